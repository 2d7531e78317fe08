"""The forms of a test file, their options, and the teacher's mistakes."""

import pytest

from tests.r.reports import checks, marks, said
from tests.support import EXAMPLES, evaluate, write

RIGHT = (EXAMPLES / "r" / "right.R").read_text()
TESTS = (EXAMPLES / "r" / "test.R").read_text()

HARNESS = """
library(stats)
n_cases <- 1
close_to <- function(a, b) abs(a - b) < 0.1
checkEquals <- function(...) stop("the file's own check functions are not used")
solution <- commandArgs(trailingOnly = TRUE)[1]
res <- try(sys.source(solution, envir = sandbox))
if (inherits(res, "try-error")) {
  stop("the harness must not run")
} else {
  sandbox$%s <- function() {
    sink(file = nullfile())
    res <- f(1)
    sink()
    checkEquals(res, 2, "value")
    checkTrue(close_to(res, 2), "near")
  }
}
file.remove(solution)
"""


@pytest.mark.parametrize(("name", "score"), [("right", 14), ("partly_right", 10), ("blank", 1)])
def test_examples(name, score):
    report = evaluate(f"{name}.R", "--tests", "test.R", cwd=EXAMPLES / "r")
    assert (report["score"], report["max_score"], report["notes"]) == (score, 14, [])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_a_resaved_file_gets_the_same_score(grade, encoding):
    text = f"\n\n# Gr\xfc\xdfe\n{RIGHT}gr\xf6\xdfe <- '\xe9'\n".replace("\n", "\r\n")
    report = grade(text.encode(encoding), TESTS)
    assert (report.score, report.notes) == (14, ())


@pytest.mark.parametrize(("defined", "task"), [("test.f", "f"), ("test_solution", "solution")])
def test_only_the_tests_of_an_r_checker_file_run(grade, defined, task):
    report = grade("f <- function(x) 2 * x", HARNESS % defined)
    assert (marks(report), report.tasks[0].name) == ("++", task)


def test_points_and_hints(grade):
    tests = """checkTrue(f() == 1, 'a', points = 3); checkTrue(f() == 2, 'b', hint = 'Think.')
        checkSourceContains('1', 'c', negate = TRUE, points = -0.25)"""
    report = grade("f <- function() 1", {"f": tests})
    assert (report.score, report.max_score) == (2 * 3 / 4 - 0.25, 2)
    assert [check.hint for check in checks(report)] == ["", "Think.", ""]


@pytest.mark.parametrize(("final", "expected"), [(False, "+"), (True, "+-")])
def test_final_checks_wait_for_the_final_grading(grade, final, expected):
    tests = {"f": "checkTrue(f() == 1); checkTrue(f() == 2, final = TRUE)"}
    assert marks(grade("f <- function() 1", tests, final=final)) == expected


@pytest.mark.parametrize("option", ["hidden", "final"])
def test_a_hidden_input_is_never_shown(grade, option):
    answer = """f <- g <- function(x) {
        places <- c('seen', '~/seen', '../seen'); kept <<- c(get0('kept'), x)
        for (place in places) cat(x, '', file = place, append = TRUE)
        stop(toString(c(kept, sapply(places, scan)))) }"""
    tests = {
        "f": f"""checkTrue(f(11)); a <- f(4242); b <- f(12)
            checkTrue(b); checkTrue(a, {option} = TRUE); checkTrue(f(13))""",
        "g": "checkTrue(g(14))",
    }
    text = said(grade(answer, tests))
    assert "4242" not in text
    assert "11, 11" in text
    assert "14, 14" in text


@pytest.mark.parametrize(
    "tests",
    [
        "checkTrue(f(4242), hidden = TRUE); checkEquals(readLines('seen'), ''); checkTrue(f(1))",
        "r <- f(4242); checkTrue(r, hidden = TRUE); checkTrue(file.exists('none'))",
        "if (f(4242)) checkTrue(TRUE, hidden = TRUE); if (f(1)) checkTrue(TRUE)",
    ],
)
def test_nor_does_a_hidden_input_show_in_a_check_on_files_or_an_unreached_one(grade, tests):
    answer = "f <- function(x) { cat(x, '', file = 'seen', append = TRUE); stop(scan('seen')) }"
    assert "4242" not in said(grade(answer, tests))


def test_a_syntax_error_costs_only_its_section(grade):
    answer = "# Task 1:\nf <- function() {\n  1\n\n# Task 2:\ng <- function() stop('x')\nh <- 1\n"
    report = grade(
        answer, {"f": "checkTrue(f() == 1)", "g": "checkTrue(g())", "h": "checkTrue(h > 0)"}
    )
    assert marks(report) == "--+"
    assert "answer.R:2: R cannot read this line: the { on this line is never closed" in said(report)
    assert checks(report)[1].line == 6


def test_a_syntax_error_above_the_sections_is_refused(grade):
    report = grade("x <- )\n# Task 1:\nf <- function() 1", {"f": "checkTrue(f() == 1)"})
    assert (report.score, report.max_score) == (0, 2)


@pytest.mark.parametrize("clearing", ["rm(list=ls())", "remove(list = ls(all.names = TRUE))"])
def test_clearing_the_workspace_costs_no_other_task(grade, clearing):
    tests = {"f": "checkTrue(f() == 1)", "g": "checkTrue(g() == 2 && !exists('y'))"}
    answer = f"f <- function() 1\n{clearing}\ng <- function() 2; y <- 1; rm(y)"
    assert marks(grade(answer, tests)) == "++"


def test_a_trial_call_runs_only_where_the_task_has_no_function(grade):
    tests = {"f": "f(); checkEquals(n, 1)", "plot": "checkTrue(file.exists('Rplots.pdf'))"}
    answer = "n <- 0\nf <- function() n <<- n + 1\nf()\nplot(1)"
    assert marks(grade(answer, tests)) == "++"


@pytest.mark.parametrize(
    "mistake",
    [
        "checkEquals(f(1), 2,, 'SECRET' 'b')",
        "checkEqals(f(1), 'SECRET')",
        "CheckEquals(f(1), 'SECRET')",
        "for (i in 1:2) checkFalse(f(i) == 'SECRET')",
        "expect_equal(f(1), 'SECRET')",
        "checkVariableExists(f, 'SECRET')",
        "checkSourceContains('SECRET', fname = f)",
        "checkEquals(f(1), 'SECRET', hnt = 'a')",
        "checkEquals(f('SECRET'))",
        "checkEquals(f(1), 'SECRET', points = 'two')",
        "checkEquals(f(1), log('SECRET'))",
        "expected <- stop('SECRET')",
        "checkSourceContains('(SECRET', fixed = FALSE)",
    ],
)
def test_a_mistake_in_the_tests_is_no_grade_and_names_its_line(grade, mistake):
    report = grade(
        "f <- function(x) x", {"f": f"checkTrue(f(TRUE))\n\n{mistake}"}, click_folder="/home/p1"
    )
    assert report.score is None
    assert "(f.R, line 3)" in said(report)
    assert "SECRET" not in said(report)


@pytest.mark.parametrize(
    "tests",
    [
        "r <- f(); x <- r$a; checkTrue(x)",
        "f <- f + 1; checkTrue(f)",
        "f(); x <- read.csv('out.csv'); checkTrue(nrow(x) > 0)",
        "h <- function() r$a; r <- f(); checkTrue(h())",
        "h <- function(r) { x <- r$a; checkTrue(x) }; h(f())",
    ],
)
def test_a_result_that_breaks_the_test_is_the_students_fault(grade, tests):
    assert marks(grade("f <- function() 1", tests)) == "-"


@pytest.mark.parametrize("name", ["checkSum", "checkType", "checkTime"])
def test_a_students_function_may_be_named_like_a_check(grade, name):
    for tests in (f"checkTrue({name}(1)); {name}(2)", f"r <- {name}(1); checkTrue(r)"):
        assert marks(grade(f"{name} <- function(x) TRUE", tests)) == "+"


def test_a_file_that_the_test_cannot_open_is_named_as_the_cause(grade):
    report = grade("f <- nrow", "days <- read.csv('days.csv'); checkEquals(f(days), 7)")
    assert "reads a file that is not there" in said(report)


def test_a_missing_package_is_no_grade(grade):
    for report in (
        grade("f <- 1", "checkTrue(f == 1)", packages=("nosuchpackage",)),
        grade("f <- 1", "library(nosuchpackage)\ncheckTrue(f == 1)"),
    ):
        assert report.score is None
        assert "The R package nosuchpackage is not installed" in said(report)


def test_a_file_without_checks_is_no_grade(grade):
    assert grade("f <- 1", "x <- 1").score is None


@pytest.mark.parametrize(("network", "score"), [("false", 0), ("true", 1)])
def test_the_network_is_closed_unless_the_teacher_opens_it(folder, server, network, score):
    server.pages["/n"] = b"7\n"
    answer = f"f <- function() readLines('{server.url}/n')"
    write(folder, {"a.R": answer, "test.R": "checkEquals(f(), '7')"})
    report = evaluate("a.R", "--tests", "test.R", cwd=folder, env={"RUNNER_NETWORK": network})
    assert report["score"] == len(server.requests) == score


def test_sections_also_contain_a_syntax_error_under_a_plain_test_file(grade):
    answer = "# Task 1:\nf <- function() {\n  1\n\n# Task 2:\ng <- function() 2\n"
    assert marks(grade(answer, "checkEquals(f(), 1); checkEquals(g(), 2)")) == "-+"
    assert marks(grade(answer.replace("# Task", "#"), "checkEquals(g(), 2)")) == "-"
