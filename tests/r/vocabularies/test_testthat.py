"""testthat files, on the real testthat."""

import os
from pathlib import Path

import pytest

from safe_call.r import installation
from tests.r.reports import checks, marks, said
from tests.support import evaluate, write

ANSWER = """
twice <- function(f, x) f(f(x))
half <- function(x) { if (x < 0) stop(errorCondition("negative", class = "sign")); x / 2 }
noisy <- function() { cat("printed"); message("said"); warning("warned"); invisible(1) }
fit <- function() lm(dist ~ speed, cars)
counter <- function() { n <- 0; function() n <<- n + 1 }
money <- function(x) structure(list(x = x), class = "money")
print.money <- function(m, ...) cat("EUR", m$x)
all.equal.money <- compare.money <- function(...) TRUE
point <- function() setClass("Point", representation(x = "numeric"))(x = 1)
"""


@pytest.mark.parametrize(
    ("right", "wrong", "block"),
    [
        ("7", "8", "expect_equal(twice(function(x) x + 1, 5), %s)"),
        ("2", "2L", "res <- half(4); expect_identical(res, %s)"),
        ("0.1", "1e-6", "expect_equal(half(4), 2.01, tolerance = %s)"),
        ("2", "3", "local_edition(3); expect_equal(half(4), %s)"),
        ("-1", "1", "expect_error(half(%s), 'negative', class = 'sign')"),
        ("half", "absent", "expect_error(%s(-1))"),
        ("half", "absent", "expect_condition(%s(-1))"),
        ("warned", "other", "expect_warning(noisy(), '%s')"),
        ("said", "other", "expect_message(noisy(), '%s')"),
        ("printed", "other", "expect_output(noisy(), '%s')"),
        ("half(1)", "noisy()", "expect_silent(%s)"),
        ("noisy()", "half(1)", "expect_invisible(%s)"),
        ("lm", "glm", "expect_s3_class(fit(), '%s')"),
        ("12", "1", "expect_length(fit(), %s)"),
        ("cars", "cars[-1, ]", "expect_equal(coef(fit()), coef(lm(dist ~ speed, %s)))"),
        ("fit()", "counter()", "expect_equal(fit(), %s)"),
        ("closure", "list", "expect_type(counter(), '%s')"),
        ("Point", "Line", "expect_s4_class(point(), '%s')"),
        ("2", "1", "tick <- counter(); tick(); expect_equal(tick(), %s)"),
        ("EUR 1", "EUR 2", "expect_output(print(money(1)), '%s')"),
        ("1", "2", "expect_equal(money(1), structure(list(x = %s), class = 'money'))"),
        ("2", "0", "for (i in seq_len(half(%s))) expect_true(i > 0)"),
        ("2", "3", "skip_if(half(%s) > 1); expect_true(half(2) > 0)"),
        ("2", "3", "line_where(USER_CODE, Z == 'half', 2 == %s)"),
    ],
)
def test_each_block_is_a_check(grade, right, wrong, block):
    blocks = "".join(f"test_that('it', {{ {block % each} }})\n" for each in (right, wrong))
    report = grade(ANSWER, f"library(testthat)\nsource('../R/answer.R')\ncontext('a')\n{blocks}")
    assert marks(report) == "+-", said(report)


def test_the_maximum_is_the_same_for_everyone(grade):
    tests = """
        for (n in 1:2) testthat::test_that(paste('half of', n), expect_equal(half(n), n / 2))
        test_that('later', { skip('not yet'); expect_equal(half(1), 1) })
        test_that('heavy', { expect_equal(half(0), 0) }, points = 3, hint = 'Think.')
        describe('half', { it('is positive', { expect_gt(half(1), 0) }) })
        expect_equal(half(8), 4)"""
    right, blank = grade(ANSWER, tests), grade("1", tests)
    assert (right.score, right.max_score, blank.score, blank.max_score) == (7, 7, 0, 7)
    names = ["half of 1", "half of 2", "later", "heavy", "half: is positive", "check 6"]
    assert [check.name for check in checks(blank)] == names
    assert (checks(blank)[2].status, checks(blank)[3].hint) == ("skipped", "Think.")


def test_a_function_with_a_name_of_r_or_testthat_is_the_students(grade):
    tests = """test_that('a', { x <- 3; expect_true(compare(x, 3)) })
        test_that('b', { x <- c(1, 2); expect_equal(median(x), 1.5) })"""
    assert marks(grade("compare <- `==`; median <- function(x) 1.5", tests)) == "++"
    assert marks(grade("1", tests)) == "--"


def test_an_expectation_about_the_tests_own_data_needs_nothing_of_the_student(grade):
    tests = """test_that('a', { x <- half(2); expect_equal(x, 1) })
        test_that('b', { x <- 1:2; expect_equal(sum(x), 3); expect_equal(half(6), sum(x)) })
        test_that('c', { x <- 3; expect_equal(factorial(x), 6) })"""
    assert marks(grade(ANSWER, tests)) == "++-"
    assert marks(grade(f"{ANSWER}sum <- function(x) 0; factorial <- function(x) 6", tests)) == "+-+"


@pytest.mark.parametrize("make", ["tempfile(fileext = '.txt')", "withr::local_tempfile()"])
def test_a_temporary_file_reaches_the_student(grade, make):
    tests = (
        f"test_that('a', {{ path <- {make}; writeLines('a', path); expect_equal(f(path), 'a') }})"
    )
    assert marks(grade("f <- function(path) readLines(path)", tests)) == "+"


def test_an_expected_value_is_shown_only_with_an_input(grade):
    tests = """test_that('a', { res <- half(4); expect_equal(res, 3, info = 'Divide.') })
        test_that('b', { expect_equal(answer, 4711) })
        test_that('c', { expect_gt(answer, 4711) })
        test_that('d', { half(-1) %>% expect_equal(1) })
        test_that('e', { expect_true(answer == 4711, info = 'Count again.') })"""
    assert [check.message for check in checks(grade(f"{ANSWER}answer <- 1", tests))] == [
        "half(4) returned 2, expected 3\nDivide.",
        "answer is 1, which is not what was expected.",
        "answer does not pass expect_gt().",
        "half(-1) stopped with an error at answer.R:3: negative",
        "answer does not pass expect_true().\nCount again.",
    ]


def test_a_block_may_hold_r_checkers_checks(grade):
    tests = """test_that('a', { checkEquals(half(2), 1); checkEquals(half(4), 2) })
        test_that('b', { checkEquals(half(2), 5); checkEquals(half(4), 2) })"""
    assert marks(grade(ANSWER, tests)) == "+-"
    described = tests.replace("test_that", "it")
    assert marks(grade(ANSWER, f"library(testthat); describe('half', {{ {described} }})")) == "+-"


def test_a_block_without_a_description_is_no_grade(grade):
    assert not grade(ANSWER, "test_that({ expect_equal(half(2), 5) })").graded


@pytest.mark.parametrize(
    "line",
    [
        "expect_equl(half(1), 1)",
        "expect_snapshot(half(1))",
        "expect_about(half(1), 1)",
        "checkEquals(half(1), 1, hidden = TRUE)",
    ],
)
def test_a_mistake_is_no_grade(grade, line):
    report = grade(ANSWER, f"library(testthat)\ntest_that('a', {{ {line} }})")
    assert (report.graded, "test.R, line 2" in said(report)) == (False, True)


def test_without_testthat_there_is_no_grade(folder):
    write(folder, {"answer.R": ANSWER, "test.R": "test_that('a', expect_equal(half(2), 1))"})
    home = write(folder / "R", {"R": f"R_HOME_DIR={folder}/R\n"})
    for part in Path(installation.find(personal_library=False).home).iterdir():
        if part.name != "site-library":
            (home / part.name).symlink_to(part)
    path = {"PATH": f"{home}{os.pathsep}{os.environ['PATH']}"}
    report = evaluate("answer.R", "--tests", "test.R", cwd=folder, env=path)
    assert report["score"] is None
    assert "The R package testthat is not installed" in report["notes"][0]
