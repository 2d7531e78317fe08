"""What a student is told."""

import pytest

from tests.r.reports import marks, said

LONG = "strrep('a', 200)"


@pytest.mark.parametrize(
    ("result", "expected", "words"),
    [
        ("3", "2.5", "f(1) returned 3, expected 2.5"),
        ("'3'", "3", 'returned "3", expected 3'),
        ("'a '", "'a'", 'returned "a ", expected "a"'),
        ("c(1:99, 0)", "1:100", "first differs at position 100: 0, expected 100"),
        (f"paste0({LONG}, 'b')", f"paste0({LONG}, 'c')", 'ab", expected "...aaa'),
        ("list(a = 1:2)", "list(a = c(1L, 5L))", "Its part $a first differs at position 2"),
        ("head(cars)", "cars", "has 6 rows and 2 columns, expected 50 rows"),
        ("as.matrix(cars)", "cars", "should be a data frame, not a numeric matrix"),
        ("factor('a')", "'a'", 'returned factor("a"), expected "a"'),
        ("mean", "1", "returned a function, expected 1"),
    ],
)
def test_differences(grade, result, expected, words):
    assert words in said(grade(f"f <- function(x) {result}", f"checkEquals(f(1), {expected})"))


def test_a_table_is_shown_with_its_labels(grade):
    report = grade("f <- function(x) table(x[-1])", "x <- c('a', 'a'); checkEquals(f(x), table(x))")
    assert "returned c(a = 1), expected c(a = 2)" in said(report)


@pytest.mark.parametrize(
    ("setting", "shown"), [("auto", {"11", "22"}), ("all", {"11", "22", "33"}), ("none", set())]
)
def test_which_values_are_shown(grade, setting, shown):
    tests = "checkEquals(f(11), 22); checkEquals(f(), 33); checkEquals(33, v); checkTrue(f() == 44)"
    text = said(grade("f <- function(x) 0\nv <- 0", tests, show_values=setting))
    assert {value for value in ("11", "22", "33", "44") if value in text} == shown


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        ("y <- c(1 2)", "a comma, an operator or a bracket is missing"),
        ("y <- (1))", "the bracket ')' has no partner"),
        ("y <- mean(c(1, 2)\n\n", "the ( on this line is never closed"),
        ("y <- 'text\nz <- 1", "the ' on this line is never closed"),
        ("else 2", "else must stand on the same line"),
        ("y <- 1,5", "Write decimals with a point"),
        ("if (x = 1) 2", "write =="),
        ("y <- \u201ctext\u201d", "Retype quotes"),
        ('setwd("C:\\Users")', "a backslash in quotes must be doubled"),
        ("```{r}", "belongs to R Markdown"),
        ("y <- ____", "a blank is still to be filled in"),
    ],
)
def test_syntax_errors(grade, mistake, words):
    report = grade(f"# it's a comment (\nx <- 1\n{mistake}", "checkTrue(x == 1)")
    assert marks(report) == "-"
    assert report.notes[0].startswith("answer.R:3: ")
    assert words in report.notes[0]


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        ("meen(1)", "No function is named meen"),
        ("1 + 'a'", "not a number"),
        ("list(1)[[3]]", "an element that is not there"),
        ("if (NA) 1", "is.na()"),
        ("read.csv('C:/data.csv')", "without a folder"),
        ("..blank..", "The blank ..blank.. is still to be filled in"),
    ],
)
def test_run_time_errors(grade, mistake, words):
    answer = f"f <- function() g()\ng <- function() {{\n  {mistake}\n}}\nf() + 1"
    report = grade(answer, "checkTrue(f())")
    assert "f() stopped with an error at answer.R:3: " in said(report)
    assert report.notes[0].startswith("answer.R:5: this line stopped with an error at answer.R:3")
    assert said(report).count(words) == 2


def test_an_address_is_not_taken_for_a_file(grade, server):
    report = grade(f"f <- function() read.csv('{server.url}/data.csv')", "checkTrue(f())")
    assert "usually has no network" in said(report)


def test_output_is_kept_only_when_asked_for(grade):
    answer, tests = "1 + 1\nf <- function() { cat('hello'); TRUE }", "checkTrue(f())"
    assert grade(answer, tests).output == ""
    assert grade(answer, tests, verbose=True).output == "[1] 2\nhello"
