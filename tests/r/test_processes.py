"""Finding R and starting it, freshly or by a fork."""

import os
import re
from contextlib import closing
from pathlib import Path

import pytest

from runner import pipeline
from runner.settings import Settings
from runner.submission import File
from safe_call.limits import Limits, Sandbox
from safe_call.r import installation, process
from safe_call.r.warm import nursery
from tests.r.reports import marks, said
from tests.support import EXAMPLES, RUNNER, run, write

TESTS = EXAMPLES / "r" / "test.R"
RIGHT = (EXAMPLES / "r" / "right.R").read_text()
ACCIDENTS = Path(__file__).parent / "cases" / "accidents"


@pytest.mark.parametrize("host", ["full+user", "no-landlock+user"])
def test_r_starts_under_praktomats_limits(host):
    limits = ["prlimit", "--nofile=128", "--fsize=65536"]
    done = run(
        [*limits, RUNNER, "evaluate", "right.R", "--tests", TESTS], cwd=TESTS.parent, host=host
    )
    assert done.returncode == 0, done.stdout


def test_the_r_on_the_path_comes_first(tmp_path, monkeypatch):
    home = tmp_path / "lib" / "R"
    script = f'#!/bin/sh\nR_HOME_DIR="{home}"\nR_SHARE_DIR={home}/share\n'
    write(tmp_path, {"bin/R": script, "lib/R/bin/R": script, "lib/R/bin/exec/R": ""})
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    found = installation.find(personal_library=False)
    assert found.binary == str(home / "bin" / "exec" / "R")
    assert found.environment["R_SHARE_DIR"] == f"{home}/share"
    assert str(tmp_path) not in found.runtime


def test_a_platform_takes_no_library_from_the_home_folder(tmp_path, monkeypatch):
    write(tmp_path, {"R/x86_64-pc-linux-gnu-library/4.2/planted/DESCRIPTION": ""})
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("R_LIBS_USER", raising=False)
    for personal in (True, False):
        assert (str(tmp_path) in installation.find(personal).environment["R_LIBS"]) == personal


def test_missing_r_is_no_grade(monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.delenv("R_HOME", raising=False)
    monkeypatch.setattr(installation, "_USUAL_HOMES", ())
    report = pipeline.evaluate([File("a.R", RIGHT.encode())], Settings(tests=str(TESTS)))
    assert report.score is None
    assert "R is not installed" in said(report)


@pytest.fixture
def warm(grade):
    for _ in range(2):
        grade("x <- 1", "checkTrue(x == 1)")
    return grade


def test_a_forked_worker_is_confined(warm, tmp_path):
    write(tmp_path, {"secret": "1"})
    answer = f"""read <- function() readLines('{tmp_path}/secret')
        write <- function() writeLines('2', '{tmp_path}/secret')
        is_forked <- isNamespaceLoaded('compiler')"""
    tests = "checkTrue(is_forked); checkError(read()); checkError(write())"
    assert marks(warm(answer, tests)) == "+++"


@pytest.mark.parametrize(
    "case",
    [
        "changed_directory",
        "closed_connections",
        "crash",
        "default_packages",
        "endless_recursion",
        "open_sink",
        "quit",
        "top_level_options",
        "waits_for_input",
    ],
)
def test_a_forked_worker_gives_the_report_of_a_fresh_one(warm, case):
    answer = RIGHT + (ACCIDENTS / f"{case}.R").read_text()
    fresh = pipeline.evaluate([File("answer.R", answer.encode())], Settings(tests=str(TESTS)))
    assert warm(answer, TESTS.read_text()) == fresh


def test_the_same_file_gets_the_same_report(grade):
    answer = "f <- function() stop(tempfile(), ' ', getwd(), ' ', format(new.env()))"
    report = grade(answer, "checkTrue(f())")
    assert not re.search("runner-|Rtmp|0x", said(report))
    assert grade(answer, "checkTrue(f())") == report


def test_a_recursion_that_fills_the_c_stack_is_reported_alike(grade):
    answer = "options(expressions = 500000)\nf <- function() f()"
    assert re.search(r"keeps calling itself", said(grade(answer, "checkTrue(f())")))
    assert not re.search(r"\d{6}", said(grade(answer, "checkTrue(f())")))


@pytest.mark.parametrize(
    "code",
    [
        "sapply(search()[-1], function(place) sort(ls(place)))[-8]",
        "{ data(mtcars); data('iris', package = 'datasets'); c(ncol(mtcars), ncol(iris)) }",
        "{ library(utils); require(methods); library(splines); dim(bs(1:9, df = 4)) }",
        "capture.output(AirPassengers, summary(sleep), Titanic, str(women))",
        "{ A <- setRefClass('A', list(n = 'numeric')); capture.output(show(A$new(n = 1))) }",
        "{ methods::setClass('B', list(n = 'numeric')); isVirtualClass('B') }",
        "{ plot(lm(dist ~ speed, cars), 1); c(names(dev.cur()), pdf.options()$width) }",
    ],
)
def test_a_fresh_worker_is_like_rscript(folder, code):
    script = f"f <- function() paste(unlist({code}), collapse = '\\n')\n"
    write(folder, {"a.R": script, "alone.R": f"{script}writeLines(f(), 'expected.txt')"})
    run(["Rscript", "--vanilla", "alone.R"], cwd=folder, env={"LC_ALL": "C.UTF-8"}, check=True)
    write(folder, {"test.R": "checkEquals(strsplit(f(), '\\n')[[1]], readLines('expected.txt'))"})
    settings = {"RUNNER_DATA": "expected.txt", "RUNNER_SHOW_VALUES": "all"}
    done = run([RUNNER, "evaluate", "a.R", "--tests", "test.R"], cwd=folder, env=settings)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(
    "garbage",
    [
        "for (i in 1:300) x <- sum(numeric(2e5) + i)",
        "for (i in 1:30) x <- lapply(1:2e4, function(j) list(paste(i, j)))",
        "kept <- runif(1e6); for (i in 1:100) x <- median(kept[1:2e5] * i)",
    ],
)
def test_garbage_does_not_count_against_a_small_limit(grade, garbage):
    report = grade(f"f <- function() {{ {garbage}; TRUE }}", "checkTrue(f())", memory_limit=64)
    assert marks(report) == "+", said(report)


def test_what_r_prints_as_it_starts_is_no_reply_of_the_nursery(tmp_path, monkeypatch):
    monkeypatch.setattr(process, "_OPTIONS", (*process._OPTIONS, "--makes-r-print-a-warning"))
    with closing(nursery(installation.find(personal_library=False), Limits().memory)) as parent:
        worker = parent.worker(Sandbox(str(tmp_path), str(tmp_path)), {"TMPDIR": str(tmp_path)})
        worker.wait_until_ready()
        assert worker.stop() < 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_worker_loads_ahead_what_the_script_calls_and_leaves_no_trace(grade, encoding):
    answer = """later <- function() { png('a.png'); barplot(read.csv('a.csv')) } # median(1)
        loaded <- c('graphics', 'utils', 'stats') %in% loadedNamespaces()
        traces <- c(dir(), names(dev.list()))"""
    tests = "checkEquals(loaded, c(TRUE, TRUE, FALSE)); checkEquals(traces, 'answer.R')"
    assert marks(grade(answer.encode(encoding), tests, show_values="all")) == "++"


def test_utils_loads_without_a_shell_but_a_script_can_still_look_for_one(grade):
    answer = "system <- utils::osVersion; found <- nzchar(Sys.which('sh'))"
    assert marks(grade(answer, "checkTrue(is.null(sandbox$system) && found)")) == "+"
