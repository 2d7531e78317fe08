"""testwhat's chains, beginning with the worked example of its documentation."""

import pytest

from tests.r.reports import checks, marks, said

SIGN = 'x <- 4\nif (x %s 0) {\n  print("x is %s")\n}'
BRANCHES = r"""
ex() %>% check_if_else() %>% {
  check_cond(.) %>% check_code(c("x\\s+>\\s+0", "0\\s+<\\s+x"))
  check_if(.) %>% check_function("print") %>% check_arg("x") %>% check_equal()
}"""
EQUAL = "check_object('x') %>% check_equal()"
ARGUMENT = "check_function('{}') %>% check_arg('{}') %>% check_equal({})".format
CALL = "check_fun_def('f') %>% check_call({}) %>% check_{}() %>% check_equal()".format
PLOT = "library(ggplot2); x <- ggplot(cars, aes(speed, dist)) + geom_%s()"
POINT = "x <- setClass('P', representation(a = 'numeric'))(a = %d)"


@pytest.mark.parametrize(
    ("answer", "message", "line"),
    [
        (SIGN % ("<", "negative"), "In the condition of the first `if` statement, your code", 2),
        (
            SIGN % (">", "negative"),
            "In the call of print() in the body of the first `if` statement, "
            'the argument x is "x is negative", which is not what was expected.',
            3,
        ),
        ("x <- 4", "There is no `if` statement.", None),
        (SIGN % (">", "positive"), "", None),
    ],
)
def test_worked_example(grade, answer, message, line):
    (check,) = checks(grade(answer, BRANCHES, solution=SIGN % (">", "positive")))
    assert (check.missed, check.line) == (bool(message), line)
    assert check.message.startswith(message)
    assert "positive" not in check.message


@pytest.mark.parametrize(
    ("chain", "solution", "right", "wrong"),
    [
        (EQUAL, "x <- 0.3", "x = c(a = 0.1 + 0.2)", "x <- '0.3'"),
        (EQUAL, "x <- runif(2)", "x <- c(runif(1), runif(1))", "x <- rnorm(2)"),
        (EQUAL, "x <- factor(1:2)", "x <- gl(2, 1)", "x <- 1:2"),
        (EQUAL, "x <- as.Date('2020-01-02')", "x <- as.Date('2020-01-01') + 1", "x <- 18263"),
        (EQUAL, "x <- diag(2)", "x <- matrix(c(1, 0, 0, 1), 2)", "x <- c(1, 0, 0, 1)"),
        (EQUAL, "x <- y ~ a + b", "x <- y ~ b + a", "x <- y ~ a * b"),
        (EQUAL, "x <- lm(dist ~ ., cars)", "d <- cars; x <- lm(dist ~ ., d)", "x <- lm(cars)"),
        (EQUAL, "x <- function(a) a + 1", "x <- function(a)a+1", "x <- function(a) a"),
        (EQUAL, POINT % 1, POINT % 1, POINT % 2),
        (EQUAL, PLOT % "point", PLOT % "point" + "; y <- 1; print(x)", PLOT % "line"),
        ("check_object('x') %>% check_equal(eq_condition = 'equal')", "x=1", "x=1L", "x=c(a=1)"),
        (
            "check_object('x') %>% check_equal(eq_fun = function(a, b) a$rank == b$rank)",
            "x <- lm(dist ~ speed, cars)",
            "x <- lm(speed ~ dist, cars)",
            "x <- 2",
        ),
        (
            "check_object('x') %>% check_column('speed') %>% check_equal()",
            *["x <- cars"] * 2,
            "x=1",
        ),
        ("check_object('x') |> check_element('a') |> check_equal()", *["x=list(a=1)"] * 2, "x=0"),
        (ARGUMENT("grepl", "x", ""), "grepl('a', 'b')", "grepl('b', pat = 'a')", "grepl('b', 'a')"),
        (ARGUMENT("mean", "trim", ""), "mean(1, trim = 0.1)", "base::mean(1, 0.1)", "mean(0.1)"),
        (ARGUMENT("round", "digits", ""), "round(1, 2)", "1 |> round(2)", "2 |> round(1)"),
        (ARGUMENT("round", "digits", ""), "round(1, 2)", "2 %>% round(1, .)", "2 %>% round(1)"),
        (ARGUMENT("sum", "...", ""), "sum(1, 2)", "sum(na.rm = TRUE, 1, 1 + 1)", "sum(3)"),
        (ARGUMENT("abs", "x", "eval = FALSE"), "if (F) abs(a + 1)", "abs((1 + a))", "abs(a)"),
        (
            ARGUMENT("area", "unit", ""),
            "area <- function(x, unit) 1; area(1, 'm')",
            "area <- function(x, ...) UseMethod('area'); area.numeric <- function(x, unit) 1\n"
            "area(1, 'm')",
            "area <- function(unit, x) 1; area(1, 'm')",
        ),
        ("check_operator('+', 2) %>% check_result() %>% check_equal()", "1+2+3", "3+2+1", "3+3"),
        ("check_library('tools')", None, "require('tools')", "# library(tools)"),
        ("check_for() %>% check_cond() %>% check_code('in 1:3')", None, "for(i in 1 : 3)i", "1:3"),
        ("check_while() %>% check_body() %>% check_code('b')", None, "while(F) b", "while(b) 1"),
        ("check_if_else() %>% check_else() %>% check_if_else()", None, "if(T)1 else if(T)2", "1"),
        ("check_code('x <- TRUE', fixed = TRUE)", None, "x=T", "1 # x <- TRUE"),
        ("check_code('# why')", None, "1 # why", "1"),
        ("check_code('why', drop_comments = FALSE)", None, "1 # why", "1"),
        ("check_fun_def('f') %>% check_arguments()", "f=function(a)1", "f=function(b)2", "f=sum"),
        (
            "check_fun_def('f') %>% check_body() %>% check_function('abs')",
            None,
            "f <- function(x) abs(x)",
            "f <- function(x) abs(x); f <- function(x) x",
        ),
        (CALL("s = sqrt", "result"), *["f <- function(s) s(4)"] * 2, "f <- function(s) 4"),
        (CALL("2", "output"), "f = function(x) print(x)", "f = identity", "f = invisible"),
        (CALL("2", "error"), *["f = function(x) stop('no')"] * 2, "f = function(x) quit()"),
        ("check_expr('x[2]') %>% check_result() %>% check_equal()", "x=1:2", "x=c(0, 2)", "x=2"),
        ("check_output('a+', times = 2)", None, "'a'; message('a')", "'a'"),
        ("check_output_expr('x')", "x <- 12", "print(12)", "x <- 123; x"),
        ("check_output_expr('cat(2)')", None, "cat('It is 2.')", "cat(12, 2.5)"),
        ("check_error()", None, "1", "1 + 'a'"),
        ("check_wd('out')", "cat(1, file = 'out')", "cat(2, file = 'out')", "1"),
        ("check_mc(2)", None, "DM.result <- 2", "DM.result <- 1:2"),
        ("check_or(check_for(.), check_while(.))", "for (i in 1) i", "while (F) 1", "1"),
        (f"override_solution_env(x = 2) %>% {EQUAL}", "x <- 1", "x <- 2", "x <- 1"),
    ],
    ids=lambda each: str(each)[:20],
)
def test_step(grade, chain, solution, right, wrong):
    reports = [grade(each, f"ex() %>% {chain}", solution=solution) for each in (right, wrong)]
    assert [marks(each) for each in reports] == ["+", "-"], [*map(said, reports)]
    assert "cannot use" not in said(reports[1])


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ("sum <- function() 1", ""),
        ("sum <- 1", "sum is not a function.\nSee answer.R:1."),
        ("x <- sum(1)", "Your file does not define sum. Check its spelling."),
    ],
)
def test_a_definition_must_be_the_students_own_function(grade, answer, message):
    (check,) = checks(grade(answer, "ex() %>% check_fun_def('sum')"))
    assert (check.missed, check.message) == (bool(message), message)


def test_the_shape_of_a_matrix_counts(grade):
    answers = ("x <- rbind(a = c(1, 3, 5), b = c(2, 4, 6))", "x <- matrix(1:6, 3)")
    reports = [grade(each, f"ex() %>% {EQUAL}", solution="x <- matrix(1:6, 2)") for each in answers]
    assert [marks(each) for each in reports] == ["+", "-"]


@pytest.mark.parametrize(
    "before",
    [
        "check_expr('f()') %>% check_result()",
        "check_expr('f()') %>% check_output()",
        "check_expr('{f(); stop()}') %>% check_error()",
        "check_expr('f()') %>% check_result() %>% check_equal() %>% check_equal()",
    ],
)
def test_the_solution_sees_the_same_calls_as_the_student(grade, before):
    counter = "n <- 0; f <- function() n <<- n + 1"
    tests = f"ex() %>% {before}\nex() %>% {CALL('', 'result')}"
    assert marks(grade(counter, tests, solution=counter)) == "++"


def test_a_solution_need_not_give_what_is_not_compared(grade):
    tests = "ex() %>% check_expr('f() + mine') %>% check_result()\n"
    tests += "ex() %>% check_fun_def('f') %>% check_call() %>% check_result()"
    report = grade("f <- function() 1; mine <- 1", tests, solution="f <- function() {}")
    assert marks(report) == "++"


def test_an_override_after_a_run_is_what_it_is_compared_with(grade):
    tests = "ex() %>% check_expr('x') %>% check_result() %>% override_solution_env(x = 2)"
    answers = ("x <- 1", "x <- 2")
    reports = [grade(each, f"{tests} %>% check_equal()", solution="x <- 1") for each in answers]
    assert [*map(marks, reports)] == ["-", "+"]


def test_each_part_of_a_plot(grade):
    plot = "ggplot({}, aes(wt, {})) + geom_{}() + scale_colour_manual(values = '{}')\n".format
    right = plot("mtcars", "hp", "point", "red")
    answers = [
        f"p <- {right.strip()} + aes(size = am) + geom_line()\n",
        plot("mtcars[-1, ]", "hp", "point", "red"),
        plot("mtcars", "am", "point", "red"),
        plot("mtcars", "hp", "line", "red"),
        plot("mtcars", "hp", "point", "blue"),
        "p + facet_wrap(~am)\n",
    ]
    tests = "for (index in 1:6) ex() %>% check_ggplot(index)"
    loading = "library(ggplot2)\n"
    report = grade(loading + "".join(answers), tests, solution=loading + right * 6)
    parts = [check.message.partition(" of your plot")[0] for check in checks(report)]
    assert parts == ["", "The data", "The aesthetics", "The layers", "The scales", "The facets"]


def test_a_diagnosis_is_made_only_for_a_wrong_result(grade):
    tests = """library(testwhat)
        ex() |> check_correct(check_object(., 'x') %>% check_equal('Not yet.'),
                              check_function(., 'mean', not_called_msg = 'Try mean.'))
        success_msg('Well done.')"""
    answers = ("x <- 2", "x <- 3", "x <- mean(3)")
    messages = [said(grade(each, tests, solution="x <- mean(1:3)")) for each in answers]
    assert messages == ["Well done.\n", "Try mean.", "Not yet.\nSee answer.R:1."]


def test_each_chain_is_a_check_whatever_is_handed_in(grade):
    tests = """
        f <- ex() %>% check_fun_def('f')
        for (n in 1:2) f %>% check_call(n) %>% check_result() %>% check_equal()
        has <- function(name) ex() %>% check_object(name)
        has('x')
        unused <- ex() %>% check_object('x')
        graded(has('f'), 'heavy', points = 3, hint = 'Think.')
        f %>% check_call(77) %>% check_result() %>% check_equal() %>% graded(hidden = TRUE)
        checkEquals(f(1), 1, 'plain')
        line_where(USER_CODE, Z == 'x')
        test_that('block', expect_equal(x, 1))"""
    solution = "f <- function(n) n; x <- 1"
    answers = (solution, "f <- function(n) 1", "1")
    reports = [grade(each, tests, solution=solution) for each in answers]
    assert [marks(each) for each in reports] == ["+++++++++", "+---+-+--", "---------"]
    assert {each.max_score for each in reports} == {11}
    assert "77" not in said(reports[1])
    assert checks(reports[2])[0].message == "Your file does not define f. Check its spelling."


@pytest.mark.parametrize(
    ("chain", "solution", "problem"),
    [
        ("ex() %>% check_objekt('x')", "x <- 1", "test.R, line 2): check_objekt is not defined"),
        ("ex() %>% check_object('x', colour = 1)", "x <- 1", "line 2): the arguments of"),
        ("ex() %>% check_object('y')", "x <- 1", "line 2): it looks for something"),
        ("ex() %>% check_object('x') %>% check_cond()", "x <- 1", "line 2): check_cond cannot"),
        ("ex() %>% { check_code('x', 'y') }", None, "line 2): check_code needs ex()"),
        ("ex() %>% check_function(mean)", None, "line 2): mean must stand in quotes"),
        ("ex() %>% check_fun_def(x)", None, "line 2): x must stand in quotes"),
        ("ex() %>% check_object(c('x', 'y'))", None, "line 2): it needs one name"),
        ("ex() %>% check_object('x') %>% success_msg('a')", None, "line 2): success_msg cannot"),
        ("ex() %>% check_code('(')", None, "line 2): its pattern is not"),
        ("ex() %>% check_code('y', missing_msg = advise)", None, "line 2): advise is not defined"),
        ("ex() %>% check_object('x') %>% check_equal(eq_fn = max)", "x <- 1", "line 2): the arg"),
        (f"ex() %>% {EQUAL}", None, "line 2): it compares with a solution"),
        (f"ex() %>% {EQUAL}", "x <- 1\nx <- y", "solution.R, line 2): it stopped with an error"),
        ("ex() %>% check_code('x')", "x <- 1\nx <- y", "solution.R, line 2): it stopped with an"),
        (f"ex() %>% {EQUAL}", "x <- 1\n)", "solution.R, line 2): R cannot read it"),
        (f"ex() %>% {EQUAL}", "quit()", "solution.R): it ended the whole program"),
        (f"ex() %>% {EQUAL}", "delayedAssign('x', quit())", "solution.R): it ended the whole"),
        (f"ex() %>% {EQUAL}", "x <- Reduce(list, 1:200)", "line 2): what it compares with"),
        (
            "ex() %>% check_object('x') %>% check_equal(eq_condition = 'equal')",
            "x <- structure(Reduce(list, 1:200), class = 'lm')",
            "line 2): what it compares with",
        ),
        (f"ex() %>% {EQUAL}", "delayedAssign('x', y)", "line 2): what it compares with stops"),
    ],
)
def test_a_mistake_is_no_grade(grade, chain, solution, problem):
    report = grade("x <- 1", f"checkTrue(TRUE)\n{chain}", solution=solution)
    assert not report.graded
    assert problem in said(report)


@pytest.mark.parametrize(
    "answer",
    ["x <- " + " + ".join(["abs(1)"] * 3000), "x <- 1" + " %>% c(., ., abs(.))" * 40],
    ids=["deep", "doubling"],
)
def test_outsized_code_costs_only_its_checks(grade, answer):
    tests = """ex() %>% check_function('abs', 5000)
        line_binding(USER_CODE, abs(.(a)) + 7 + .(b))
        ex() %>% check_code('x')"""
    assert marks(grade(answer, tests)) == "--+"


@pytest.mark.parametrize(
    ("chain", "name"),
    [
        ("ex() %>% check_for() %>% check_body() %>% check_code('x')", "the `for` loop"),
        ("ex() |> check_for() |> check_body() |> check_code('x')", "the `for` loop"),
        ("ex() %>% check_for %>% check_body %>% check_code('x')", "the `for` loop"),
        ("ex() %>% { check_function(., 'c'); check_object(., 'x') }", "the call of c()"),
        ("check_or(ex(), check_object(., 'x'), check_function(., 'c'))", "the variable x"),
    ],
)
def test_a_chain_is_named_after_its_first_step(grade, chain, name):
    assert [check.name for check in checks(grade("for (x in c(1)) x", chain))] == [name]


@pytest.mark.parametrize("made", ["ex() %>% check_object('x')", "line_where(USER_CODE, Z == 'x')"])
def test_a_state_may_stand_alone(grade, made):
    reports = [grade(each, f"state <- {made}\nstate") for each in ("x <- 1", "y <- 1")]
    assert [*map(marks, reports)] == ["+", "-"]
