"""The student's own methods serve a test, but never settle its comparisons."""

import pytest

from tests.r.reports import marks, said

HEAT = """heat <- function(v) structure(list(v = v), class = 'heat')
    '+.heat' <- function(a, b) if (is.numeric(a)) heat(a + b$v) else heat(a$v + b)
    '==.heat' <- function(a, b) a$v == b$v
    print.heat <- function(x, ...) cat(x$v, 'C')
    '[.heat' <- function(x, i, j) if (missing(j)) x$v[i] else 'both'
    '[<-.heat' <- function(x, i, value) heat(replace(x$v, i, value))
    max.heat <- function(x, ...) max(x$v)
    Math.heat <- function(x, ...) heat(get(.Generic)(x$v, ...))
    'second<-' <- function(x, value) replace(x, 2, value)
    metres <- function(n) structure(n, class = 'metres')
    format.metres <- function(x, ...) paste(unclass(x), 'm')
    '$.record' <- function(x, name) toupper(name)
    '$<-.record' <- function(x, name, value) paste(name, value)
    record <- function() structure(list(), class = 'record')
    setClass('P', representation(x = 'numeric')); point <- function(x) new('P', x = x)
    setMethod('*', c('P', 'numeric'), function(e1, e2) point(e1@x * e2))
    setMethod('show', 'P', function(object) cat('P'))"""
TRUTHS = [
    "(p + 5)$v == 25 && (5 + p + 1)$v == 26",
    "identical(p + 5, heat(25)) && p + 5 == heat(25) && class(p + 5) == 'heat'",
    "identical(capture.output(p), '20 C') && identical(capture.output(print(p + 1)), '21 C')",
    "p[1] == 20 && p[1, ] == 20 && p[1, 1] == 'both'",
    "{ q <- p; q[2] <- 30; max(q) == 30 }",
    "abs(heat(-2))$v == 2",
    "{ x <- 1:3; second(x) <- 9; identical(x, c(1, 9, 3)) }",
    "format(metres(2) + 1) == '3 m' && identical(metres(2) + 1, metres(3))",
    "abs(metres(2) - 2) < 1e-9 && mean(metres(1:3) - 1) == 1",
    "{ r <- record(); a <- r$a; r$b <- 1; a == 'A' && r == 'b 1' }",
    "(point(2) * 3)@x == 6 && identical(capture.output(point(1)), 'P')",
]


@pytest.mark.parametrize("truth", TRUTHS)
def test_methods_work(grade, truth):
    report = grade(HEAT, f"p <- heat(20)\ncheckTrue({truth})")
    assert marks(report) == "+", said(report)


COMPARISONS = [
    "all(r == e)",
    "!any(r != e)",
    "all(abs(r - e) < 0.1)",
    "all(r - e < 0.1)",
    "max(abs(r - e)) < 0.1",
    "sum((r - e)^2) < 0.1",
    "mean((r - e)^2) < 0.1",
    "max(abs(as.numeric(r - e))) < 0.1 && length(r) > 0",
    "max(abs(unlist(r - e))) < 0.1 && length(r) > 0",
    "{ d <- r - 5; abs(d[1]) < 0.1 }",
    "abs((r - 5) / r) < 0.1",
]


@pytest.mark.parametrize("content", ["9", "list(9)", "new.env()", "numeric()", "list()"])
@pytest.mark.parametrize("reply", ["0", "f()"])
def test_methods_settle_no_comparison(grade, content, reply):
    answer = f"""f <- function() structure({content}, class = 'yes')
        Ops.yes <- function(e1, e2) if (.Generic %in% c('-', '/', '^')) {reply} else TRUE
        Math.yes <- Summary.yes <- mean.yes <- `[.yes` <- as.double.yes <- function(...) 0"""
    tests = "r <- f(); e <- 5:7\n" + "\n".join(f"checkTrue({each})" for each in COMPARISONS)
    assert marks(grade(answer, tests)) == "-" * len(COMPARISONS)


def test_an_empty_result_matches_no_values(grade):
    tests = """r <- f(); checkTrue(all(r == 1:3)); checkTrue(!any(f() != 1:3))
        near <- max(abs(r - 1:3)) < 0.1; checkTrue(near); checkTrue(!all(r == 3:1))"""
    assert marks(grade("f <- function() 1:3", tests)) == "++++"
    assert marks(grade("f <- function() c()", tests)) == "----"


@pytest.mark.parametrize(
    "tests",
    [
        "r <- f(1:3); checkTrue(all(r > 0))",
        "checkTrue(!anyNA(f(1:3)))",
        "checkEquals(length(f(c())), 0)",
        "checkTrue(all(unlist(lapply(1:3, f)) > 0))",
        "test_that('a', expect_silent(f(1)))",
        "ex() %>% check_fun_def('f') %>% check_call(1) %>% check_result()",
    ],
)
def test_a_function_left_blank_earns_nothing(grade, tests):
    assert marks(grade("f <- function(x) x", tests)) == "+"
    report = grade("f <- function(x) {\n  # Your code\n}", tests)
    assert (marks(report), said(report)) == ("-", "The body of f is still empty.")


def test_a_result_may_be_a_function_that_does_nothing(grade):
    answer = "log <- function(x) {}\nlogger <- function() function(x) {}"
    assert marks(grade(answer, "log <- logger(); checkTrue(is.null(log(1)))")) == "+"


def test_all_of_a_rightly_empty_result_holds(grade):
    tests = "checkTrue(all(f() %% 2 == 0)); checkTrue(all(f() == integer()))"
    assert marks(grade("f <- function() c()", tests)) == "++"


def test_sum_max_and_all_work_as_ever(grade):
    tests = """checkEquals(f(1:2), mapply(max, 1:2, 0:1))
        checkEquals(f(3), sum(NA, 3, na.rm = TRUE))
        checkEquals(f(c(1, 3)), Reduce(sum, 1:2, accumulate = TRUE))
        checkEquals(f(3), do.call(max, list(1, 3)))
        checkEquals(f(3), (function(...) sum(...))(1, 2))
        checkEquals(f(0), sum(numeric() * 1:3)); checkEquals(f(sum)(1:2), 3)
        checkTrue(all(f(quote(a)) == f(quote(a))))"""
    report = grade("f <- identity", tests)
    assert marks(report) == "+" * 8, said(report)
