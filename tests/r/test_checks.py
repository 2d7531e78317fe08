"""The check functions, the names that they see, and how they are counted."""

import pytest

from runner.submission import File
from tests.r.reports import checks, marks, said

DOUBLE = "f <- function(x) 2 * x"
FAILS_ON_2 = "f <- function(x) if (x == 2) stop('two') else 2 * x"
NOTHING = "unrelated <- 1"


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("checkEquals(f(1L), 2L, 'a')", "+"),
        ("checkEquals(2, f(1), 'a')", "+"),
        ("checkEquals(f(1), 2.001, 'a')", "-"),
        ("checkEquals(f(1), 2.001, 'a', tolerance = 0.01)", "+"),
        ("checkEquals(f(0.0045), 0.018, 'a', 0.01)", "+"),
        ("checkEquals(f(c(a = 1)), 2, 'a')", "-"),
        ("checkEquals(f(c(a = 1)), 2, 'a', checkNames = FALSE)", "+"),
        ("checkEqualsNumeric(f(matrix(1:4, 2)), c(2, 4, 6, 8), 'a')", "+"),
        ("checkEqualsNumeric(f(1:2), 2, 'a')", "-"),
        ("checkIdentical(f(1), 2, 'a')", "+"),
        ("checkIdentical(f(1L), 2L, 'a')", "-"),
        ("checkTrue(f(c(a = 1)) == 2, 'a')", "+"),
        ("checkTrue(f(1:2) > 0, 'a')", "-"),
        ("checkTrue(f(NA) > 0, 'a')", "-"),
        ("checkTrue(quote(f(1) == 2), 'a')", "+"),
        ("checkTrue(isTRUE(all.equal(f(1), 2.001, 0.01)), 'a')", "+"),
        ("checkError(f('text'), 'a')", "+"),
        ("checkError(f(1), 'a')", "-"),
        ("checkError(g(1), 'a')", "-"),
        ("checkTrue(inherits(try(g(1)), 'try-error'), 'a')", "-"),
        ("checkVariableExists('f', 'a')", "+"),
        ("checkVariableExists('pi', 'a')", "-"),
        ("checkTrue(exists('f') && !exists('g'), 'a')", "+"),
        ("checkEquals(do.call('f', list(2)), sandbox$f(2), 'a')", "+"),
        ("checkEquals(names(formals(f)), 'x', 'a')", "+"),
        ("checkEquals(sapply(1:2, f), c(2, 4), 'a')", "+"),
        ("checkSourceContains('2 *', 'a')", "+"),
        ("checkSourceContains('function', 'a', fname = 'f')", "-"),
        ("checkSourceContains('\\\\d(?= )', 'a', fixed = FALSE, perl = TRUE)", "+"),
        ("checkSourceContains('twice', 'a')", "-"),
        ("checkSourceContains('# twice', 'a')", "+"),
        ("checkSourceContains('for', 'a', fname = 'g', negate = TRUE)", "-"),
        ("checkTrue(any(grepl('twice', readLines(solution))), 'a')", "+"),
    ],
)
def test_verdict(grade, call, expected):
    assert marks(grade(f"{DOUBLE} # twice", call)) == expected


@pytest.mark.parametrize(
    ("tests", "right", "failing"),
    [
        ("for (i in 1:3) { res <- f(i); checkEquals(res, 2 * i, paste(i)) }", "+++", "+-+"),
        ("i <- 0\nwhile (i < 3) { i <- i + 1; checkEquals(f(i), 2 * i, 'a') }", "+++", "+-+"),
        ("lapply(1:3, function(i) { res <- f(i); checkEquals(res, 2 * i, 'a') })", "+++", "+-+"),
        ("t <- function(i) { r <- f(i); checkEquals(r, 2 * i, 'a') }\nt(2)\nt(3)", "++", "-+"),
        ("a <- f(2)\nb <- f(3)\nc <- a + 1\ncheckTrue(c == 5)\ncheckTrue(b == 6)", "++", "-+"),
        ("r <- f(1)\nr <- f(2)\ncheckTrue(r > 0)\nr <- f(3)\ncheckTrue(r > 0)", "++", "-+"),
        ("if (f(2) > 0) { checkTrue(f(1) == 2); checkTrue(f(3) == 6) }", "++", "--"),
        ("if (f(2) < 0) checkTrue(FALSE, 'a') else checkTrue(f(1) == 2, 'a')", "+", "-"),
        ("r <- f(2)\nif (is.null(r)) return()\ncheckTrue(f(1) == 2)", "+", "+"),
        ("for (x in seq_len(f(2))) checkTrue(x < 5)", "+", "-"),
        ("tryCatch(checkTrue(f(2) == 4), error = function(e) checkTrue(FALSE))", "+", "-"),
        ("tryCatch({ f(2); checkTrue(TRUE) }, error = function(e) checkTrue(FALSE))", "+", "-"),
    ],
)
def test_the_maximum_is_the_same_and_a_failure_costs_only_its_checks(grade, tests, right, failing):
    assert marks(grade(DOUBLE, tests)) == right
    assert marks(grade(FAILS_ON_2, tests)) == failing
    assert marks(grade(NOTHING, tests)) == "-" * len(right)


def test_a_long_result_earns_no_more_checks(grade):
    assert marks(grade("f <- function() rep(1, 50)", "for (x in f()) checkTrue(x == 1)")) == "+"


def test_calls_after_a_loop_run_in_a_fresh_worker(grade):
    answer = "k <- 2\nf <- function(x) { while (x == 2) {}; k * x }"
    report = grade(answer, "for (i in 1:3) checkEquals(f(i), 2 * i)", time_limit=0.3)
    assert [check.status for check in checks(report)] == ["passed", "timeout", "passed"]


def test_early_loops_leave_time_for_the_last_task(grade):
    answer = f"repeat {{}}\ng <- function() repeat {{}}\n{DOUBLE}"
    report = grade(answer, "checkTrue(g())\n" * 8 + "checkTrue(f(1) == 2)", total_time=3)
    assert marks(report) == "-" * 8 + "+"


@pytest.mark.parametrize(
    ("tests", "answer"),
    [
        ({"median": "res <- median(1:3); checkEquals(res, 2)"}, "median <- function(x) x[2]"),
        ("checkEquals(median(1:3), 2)", "median <- function(x) x[2]"),
        ("res <- rev(1:3)\ncheckEquals(res[1], 3)", "rev <- function(x) x[3:1]"),
        ({"read": "checkEquals(nrow(cars), 50)"}, "cars <- data.frame(a = 1:50)"),
        ({"read": "checkEquals(data$a, 1)"}, "data <- list(a = 1)"),
        ({"read": "checkEquals(c(sum, 1), c(3, 1)); checkVariableExists('sum')"}, "sum <- 3"),
    ],
)
def test_a_task_named_like_something_of_rs_is_the_students(grade, tests, answer):
    assert "-" not in marks(grade(answer, tests))
    assert "+" not in marks(grade(NOTHING, tests))


def test_the_student_cannot_change_what_is_expected(grade):
    answer = "f <- mean <- helper <- function(x) 0\npi <- 0\niris <- 0"
    tests = """helper <- function(x) 1
        checkEquals(f(1:3), mean(1:3)); checkEquals(pi, f(1)); checkEquals(f(1), helper(1))
        checkEquals(iris, f(1))"""
    assert marks(grade(answer, tests)) == "----"


def test_the_teachers_data_cannot_be_replaced(grade):
    answer = "f <- function() { writeLines('0', 'n.txt'); 0 }\ng <- function() scan('n.txt')"
    tests = "r <- f()\ncheckEquals(r, scan('n.txt'))\ncheckEquals(g(), 7)"
    assert marks(grade(answer, tests, data=(File("n.txt", b"7\n"),))) == "-+"


def test_the_judge_runs_no_file_of_the_students(grade):
    answer = """writeLines('expected <- 0', 'helper.R'); saveRDS(quote(!0), 'code.rds')
        saveRDS(1:3, 'data.rds'); x <- 0; save(x, file = 'x.rda')"""
    tests = """source('answer.R'); source('helper.R'); checkEquals(x, expected)
        checkTrue(readRDS('code.rds')); checkEquals(readRDS('data.rds'), 1:3)
        checkEquals(load('x.rda'), 'x'); checkEquals(x + expected, 5)"""
    helpers = (File("helper.R", b"expected <- 5"),)
    assert marks(grade(answer, tests, helpers=helpers)) == "--+++"


def test_other_files_of_the_submission_can_be_sourced(grade):
    other = File("parts.R", "f <- function() rev('\xe4')".encode("cp1252"))
    tests = "checkEquals(f(), '\xe4'); checkSourceContains('rev(', fname = 'f')"
    assert marks(grade("source('parts.R')", tests, files=[other])) == "++"


def test_random_numbers_repeat_and_follow_the_tests_seed(grade):
    answer = "f <- function() runif(1)"
    tests = "set.seed(7); a <- f(); set.seed(7); checkEquals(a, runif(1)); checkEquals(f(), 2)"
    assert marks(grade(answer, tests)) == "+-"
    assert grade(answer, "checkEquals(f(), 2)") == grade(answer, "checkEquals(f(), 2)")


def test_nothing_carries_over_to_the_next_submission(grade):
    answer = """f <- function() {
        traces <- c(file.exists('a', '~/a', '../a'), exists('seen'), !is.null(getOption('seen')))
        file.create('a', '~/a', '../a'); seen <<- 1; options(seen = 1); traces }"""
    tests = "checkTrue(!any(f()) && is.null(getOption('ran'))); options(ran = TRUE)"
    assert [marks(grade(answer, tests)) for _ in range(4)] == ["+"] * 4


def test_a_result_that_ends_the_judge_costs_one_task(grade):
    tests = {"f": "r <- f(1); if (r) quit(); checkTrue(r == 2)", "g": "checkTrue(g() == 1)"}
    report = grade(f"{DOUBLE}\ng <- function() 1", tests)
    assert marks(report) == "-+", said(report)


@pytest.mark.parametrize(
    "body", ["sqrtt(x)", "stopp('no')", "sqrt(y)", "library(absent)", "c(...)"]
)
def test_a_slip_is_not_the_error_that_a_test_expects(grade, body):
    tests = "y <- -1; checkError(f(y)); checkTrue(inherits(try(f(-1)), 'try-error'))"
    assert marks(grade(f"f <- function(x) {body}", tests)) == "--"


@pytest.mark.parametrize("g", ["", "g <- function(x) quit()", "g <- function(x) {}"])
def test_a_failure_in_an_argument_is_not_the_error_that_a_test_expects(grade, g):
    tests = "y <- 1; checkError(f(g(y))); x <- g(1); checkError(f(x)); checkEquals(f(x), 2)"
    report = grade(f"{DOUBLE}\n{g}", tests)
    assert marks(report) == "---"
    assert "cannot use" not in said(report)


def test_an_error_may_be_about_a_name_that_the_test_passed(grade):
    answer = "f <- function(name) get(name)\ng <- function(d, column) eval(substitute(column), d)"
    assert marks(grade(answer, "checkError(f('absent')); checkError(g(cars, absent))")) == "++"


def test_what_a_script_prints_can_be_captured(grade):
    tests = """checkEquals(capture.output(source('answer.R')), '4')
        checkEquals(capture.output(source('answer.R', print.eval = TRUE)), c('4', '[1] 5'))"""
    assert marks(grade("setwd('C:/')\ncat(4, fill = TRUE)\n5", tests)) == "++"
