"""checkr2's patterns, beginning with the worked examples of its documentation."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.r.reports import checks, marks, said

TRIGONOMETRY = """
CODE <- for_checkr(USER_CODE)
t1 <- line_calling(CODE, sin, cos, tan, message = "Use trigonometry.")
t1 <- misconception(t1, line_calling(t1, cos), message = "Why cosine?")
t1 <- line_where(t1, F == quote(`*`), message = "Multiply.")
line_where(t1, is.numeric(V), abs(V - 11.98) < 0.01, message = "{{V}} is wrong.")
"""
WITHOUT_LENGTH = """
CHECK <- function(submission) if_matches(submission, .(fn)(..(ang)),
  insist(fn == quote(sin), "{{fn}} is the wrong function."),
  failif(ang == 53, "Use radians."),
  insist(ang == 53 * pi / 180, "Which angle?"),
  failif(TRUE, "The length is missing."))
CHECK(USER_CODE)
"""
IN_TURN = """
CHECK <- function(submission) {
  if_matches(submission, .(fn)(..(arg)), failif(TRUE), "The length is missing.")
  if_matches(submission, .(hyp) * .(fn)(..(ang)),
    failif(hyp == 225, "Not squared."),
    insist(hyp == 15, "Which length?"),
    insist(fn == quote(sin), "{{fn}} is the wrong function."),
    failif(ang == 53, "Use radians."),
    insist(ang == 53 * pi / 180, "Which angle?"),
    passif(TRUE, "Good."))
}
CHECK(USER_CODE)
"""
OPERATOR = """if_matches(USER_CODE, .(op)(.(hyp), .(fn)(..(ang))),
  failif(op != quote(`*`), "{{op}} is wrong."), passif(TRUE, "Good."))"""
SCATTER = """check_blanks(USER_CODE,
  ggplot(mtcars, aes(x = ..x.., y = ..y.., color = ..c..)) + ..geom..(),
  passif(x == quote(mpg) && y == quote(hp) && c == quote(cyl) && geom == quote(geom_point),
         "Good: {{x}}, {{y}}, {{c}}, {{geom}}"),
  noteif(x != quote(mpg), "Not {{x}}."), noteif(y != quote(hp), "Not {{y}}."),
  noteif(c != quote(cyl), "Not {{c}}."), failif(TRUE, "Try again."))"""
PLOT = "ggplot(mtcars, aes(x = %s, y = %s, color = cyl)) +\n geom_point()"
DOTTED = """check_blanks(USER_CODE, C <- ........(A^2 + B^2),
  passif(.... == quote(sqrt), "Right!"), insist(.... == quote(sqrt), "Not {{....}}."))"""
FUNCTION = 'if_matches(USER_CODE, %s(.(arg)), passif(fn == %s, "{{fn}} of {{arg}}"))'
ASSIGNED = """if_matches(USER_CODE, `<-`(.(nm), ..(val)),
  passif(nm == quote(X) || nm == quote(x), "{{nm}} is {{val}}"))"""
UNQUOTED = """pattern <- quote(.(fn)(.(var)))
if_matches(USER_CODE, !!pattern,
  passif(fn == quote(cos) && var == quote(x), "{{fn}} on {{var}}"))"""
RIGHT = "y <- 15 * sin(53 * pi / 180)"


@pytest.mark.parametrize(
    ("tests", "answer", "mark", "message"),
    [
        (TRIGONOMETRY, RIGHT, "+", ""),
        (TRIGONOMETRY, "theta <- 53 * pi/180; r <- 15; r*sin(theta)", "+", ""),
        (TRIGONOMETRY, "11.98", "-", "Use trigonometry."),
        (TRIGONOMETRY, "sin(53)", "-", "Multiply.\nSee answer.R:1."),
        (TRIGONOMETRY, "15 * cos(53)", "-", "Why cosine?"),
        (TRIGONOMETRY, "15 * sin(53)", "-", "5.938877 is wrong."),
        (WITHOUT_LENGTH, RIGHT, "+", ""),
        (WITHOUT_LENGTH, "sin(53 * pi/180)", "-", "The length is missing."),
        (WITHOUT_LENGTH, "cos(53 * pi/180)", "-", "cos is the wrong function."),
        (WITHOUT_LENGTH, "sin(53)", "-", "Use radians."),
        (WITHOUT_LENGTH, "# nothing yet", "-", "There is no code"),
        (IN_TURN, RIGHT, "+", "Good."),
        (IN_TURN, "ang <- pi * (53 / 180); (sin(ang)) * 15", "+", "Good."),
        (IN_TURN, "sin(53 * pi / 180)", "-", "The length is missing."),
        (IN_TURN, "225 * sin(53 * pi / 180)", "-", "Not squared."),
        (IN_TURN, "14 * sin(53 * pi / 180)", "-", "Which length?"),
        (IN_TURN, "12", "-", "does not have the form"),
        (OPERATOR, "15 + sin(1)", "-", "+ is wrong."),
        (OPERATOR, "sin(1) * 15", "+", "Good."),
        (SCATTER, PLOT % ("mpg", "hp"), "+", "Good: mpg, hp, cyl, geom_point"),
        (SCATTER, PLOT % ("hp", "mpg"), "-", "Not hp.\nNot mpg.\nTry again."),
        (SCATTER, PLOT % ("mpg", "..y.."), "-", "The blank ..y.. is still to be filled in."),
        (DOTTED, "C <- sqrt(A^2 + B^2)", "+", "Right!"),
        (DOTTED, "C = sqrt((B^2) + A^2)", "+", "Right!"),
        (DOTTED, "C <- log(A^2 + B^2)", "-", "Not log."),
        (DOTTED, "\nC <- ........(A^2 + B^2)", "-", "to be filled in.\nSee answer.R:2."),
        (DOTTED, "C <- sqrt(A + B)", "-", "leave the rest as it was"),
        (FUNCTION % (".(fn)", "quote(sin)"), "x <- 3; sin(x)", "+", "sin of x"),
        (FUNCTION % (".(fn)", "sin"), "x <- 3; sin(x)", "-", ""),
        (FUNCTION % ("..(fn)", "sin"), "x <- 3; sin(x)", "+", "sin of x"),
        (FUNCTION % ("..(fn)", "sin"), "x <- 3; cos(x)", "-", ""),
        (ASSIGNED, "x <- 3 + 2", "+", "x is 5"),
        (UNQUOTED, "x <- pi; cos(x)", "+", "cos on x"),
        ("line_where(for_checkr(quote({x <- 2; y <- x^2})), V == 4, Z == 'y')", "0", "+", ""),
    ],
    ids=lambda each: each.strip()[:24],
)
def test_worked_example(grade, tests, answer, mark, message):
    report = grade(answer, tests)
    assert marks(report) == mark, said(report)
    assert message in checks(report)[0].message


@pytest.mark.parametrize(
    ("pattern", "test", "fitting", "other"),
    [
        ("sin(.)", "TRUE", "sin(x = 1)", "sinh(1)"),
        ("..(res)", "res == 4", "1; 2 * 2", "5"),
        ('"+"(.(a), .(b))', "a == quote(2^1)", "(2^1) + sqrt(9)", "2 + sqrt(9)"),
        ('"+"(..(a), ..(b))', "a == 2 && b == 3", "(2^1) + sqrt(9)", "2 + 4"),
        (".(fn)(., ., ., ...)", "fn == 'c'", "c(1, 2, 3, 4)", "c(1, 2)"),
        ("rep(.(a), `..(nm)` = .(b))", "nm == 'each' && b == 2", "rep(1, each = 2)", "rep(1, 2)"),
        ("round(x = ..(a), digits = 2)", "a == pi", "round(dig = 2, pi)", "round(2, pi)"),
        ("mean(na.rm = TRUE, ...)", "TRUE", "1 |> base::mean(0, T)", "mean(1, na.rm = F)"),
        ("sqrt(sum(...))", "TRUE", "1:3 %>% sum() %>% sqrt", "1:3 %>% sqrt %>% sum"),
        ("cars[.(i), ]", "i == 1", "cars[1, ]", "cars[, 1]"),
        (".(a) * .(a)", "TRUE", "(1 + 2) * (2 + 1)", "1 * 2"),
        ("1 - .(a)", "a == -2", "1 - (-2)", "-2 - 1"),
        ("{..(v); max(...)}", "v == 2", "max(1, 2)", "min(2, 3)"),
        ("sqrt(..(a))", "a == 4", "x <- 4; sqrt(x); x <- 9", "x <- 9; sqrt(x); x <- 4"),
        ("sin(.(a))", "passed(if_matches(a, 2 * ., passif(TRUE)))", "sin(pi * 2)", "sin(pi)"),
        ("lm(..(f), ...)", "f == y ~ a + b", "lm(y ~ b + a)", "lm(a ~ y + b)"),
        (".(e)", "all.vars(e)[1] == 'q' && deparse(e[[1]]) == 'f'", "f(q)", "f(r)"),
    ],
)
def test_pattern(grade, pattern, test, fitting, other):
    test = test.replace("y ~ a + b", "(y ~ a + b)")
    tests = f"if_matches(USER_CODE, {pattern}, passif({test}))"
    assert [marks(grade(each, tests)) for each in (fitting, other)] == ["+", "-"]


MODEL = "d <- head(cars)\nfit <- lm(dist ~ speed, d)"
CHAIN = "`%>%` <- function(a, b) 0\nx <- 9\ny <- x %>% sqrt() %>% rep(2, .)"


@pytest.mark.parametrize(
    ("answer", "right", "wrong", "step"),
    [
        (MODEL, "fit", "fat", "line_where(code, Z == '%s', F == lm)"),
        (MODEL, "cars", "iris", "line_where(code, EX %%same_as%% quote(head((%s))))"),
        (MODEL, "iris", "cars", "line_where(code, Z == 'd', EX %%not_same_as%% quote(head(%s)))"),
        (MODEL, "6", "7", "data_arg(line_calling(code, lm), insist(nrow(V) == %s))"),
        (MODEL, "d", "e", "named_arg(line_calling(code, lm), 'data', insist(EX == quote(%s)))"),
        (MODEL, "speed", "1", "formula_arg(call_to(code, lm), insist(V == (dist ~ %s)))"),
        (MODEL, "2", "3", "arg_number(line_calling(code, lm), %s)"),
        (MODEL, "1", "2", "line_binding(code, lm(..(f), .(d)), okif(%s == 1), failif(TRUE))"),
        (MODEL, "6", "5", "check(line_where(code, Z == 'd'), passif(nrow(V) == %s))"),
        (MODEL, "lm", "glm", "line_calling(code, mean) %%or%% line_calling(code, %s)"),
        (MODEL, "glm", "lm", "not(line_calling(code, %s))"),
        ("mean(1)", "mean", "plot", "line_where(code, F == %s)"),
        ("2 * sin(1)", "sin", "`*`", "arg_calling(code, %s)"),
        ("rep(1:4, each = 3)", "4", "3", "code %%>%% vector_arg(insist(identical(V, 1:%s)))"),
        (CHAIN, "3", "9", "line_where(expand_chain(line_chaining(code)), F == sqrt, V == %s)"),
        (CHAIN, "3", "2", "line_where(expand_all_chains(code), Z == 'y', length(V) == %s)"),
        ("9 |> sqrt() |> log()", "3", "4", "line_where(expand_all_chains(code), V == %s)"),
        ("9 |> sqrt()\nlog(sqrt(9))", "1", "2", "line_chaining(code, n = %s)"),
    ],
    ids=lambda each: each[:24],
)
def test_step(grade, answer, right, wrong, step):
    report = grade(answer, f"code <- for_checkr(USER_CODE)\n{step % right}\n{step % wrong}")
    assert marks(report) == "+-", said(report)


@settings(max_examples=15, derandomize=True, deadline=None, database=None)
@given(st.permutations(["1", "sin(2)", "x * 3", "(4 - x)"]), st.sampled_from(["%s", "( %s )"]))
def test_brackets_spacing_and_order_make_no_difference(grade, terms, brackets):
    answer = brackets % " +".join(brackets % term for term in terms)
    tests = """line_binding(USER_CODE, 1 + sin(.(a)) + 3 * x + (4 - x), insist(a == 2))
        line_where(USER_CODE, EX == quote(1 + sin(2) + 3 * x + (4 - x)))
        line_where(USER_CODE, EX == quote(1 + sin(2) + 3 * x + (x - 4)))"""
    assert marks(grade(answer, tests)) == "++-"


@pytest.mark.parametrize("answer", ["f('a')", "f(NA)", "f(c())", "f(stop('no'))", "f(quit())"])
def test_a_value_that_breaks_a_test_does_not_get_past_it(grade, answer):
    tests = "line_binding(USER_CODE, f(..(a)), failif(abs(a) > 1))"
    assert marks(grade(f"f <- function(x) 1\n{answer}", tests)) == "-"


@pytest.mark.parametrize(
    "use", ["V", "v", "eval(e)", "eval(EX)", "do.call(paste, list(e))", "base::eval(e)", "e"]
)
def test_the_students_code_never_runs_in_the_judge(grade, use):
    tests = f"""secret <- 'swordfish'
        line_binding(USER_CODE, {{.(e); ..(v)}}, failif(TRUE, '<{{{{{use}}}}}>'))"""
    report = grade("paste('got', get0('secret'))", tests)
    assert (marks(report), "swordfish" in said(report)) == ("-", False)
    assert "got" in said(report)


@pytest.mark.parametrize("message", ["'It is {{V}}'", "paste('It is', V)"])
def test_the_students_text_is_not_filled_in(grade, message):
    tests = f"""secret <- 'swordfish'
        check(for_checkr(USER_CODE), passif(FALSE, '{{{{secret}}}}'), failif(TRUE, {message}))"""
    assert "It is {{secret}} {{1 + 1}}" in said(grade("'{{secret}} {{1 + 1}}'", tests))


@pytest.mark.parametrize("condition", ["insist(Z == 'x')", "passif(Z == 'x')", "failif(Z != 'x')"])
def test_a_condition_may_be_written_as_a_test(grade, condition):
    tests = f"line_where(USER_CODE, {condition})"
    assert [marks(grade(answer, tests)) for answer in ("1; x <- 2", "y <- 2")] == ["+", "-"]


def test_praise_cannot_carry_a_hidden_input(grade):
    tests = """checkTrue(f(4711) > 0, hidden = TRUE)
        if_matches(USER_CODE, c(..(a)), passif(TRUE, 'Good: {{a}}'))"""
    report = grade("seen <- 0; f <- function(x) seen <<- x; g <- function() seen; c(g())", tests)
    assert (marks(report), "4711" in said(report)) == ("++", False)


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("if_matches(USER_CODE, sin(..(arg)), insist(ang == 1))", "ang is not defined"),
        ("line_where(USER_CODE, is.numric(V))", "is.numric is not defined"),
        ("line_where(USER_CODE, Z = 'x')", "a text is no condition"),
        ("line_where(USER_CODE, Z == 'x', 'Assign to x.')", "a text is no condition"),
        ("line_wher(for_checkr(USER_CODE), V == 1)", "line_wher is not defined"),
        ("check(for_checkr(USER_CODE), passif(V, 'a', 'b'))", "arguments of passif"),
        ("checkTrue(eval(parse(text = USER_CODE)))", "must not run in a test"),
    ],
)
def test_a_mistake_is_no_grade(grade, line, problem):
    report = grade("1", f"checkTrue(TRUE)\n{line}")
    assert not report.graded
    assert "test.R, line 2" in said(report)
    assert problem in said(report)
