"""A click with testwhat's chains or checkr2's patterns, against one with R-Checker's checks."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from adapters import vpl
from benchmarks.clicks import click
from benchmarks.measuring import EXAMPLES, RUNNER, Row, Work, command, compare

_EXAMPLE = EXAMPLES / "r-checks"
_TARGET = 1 / 1.3
_PEER = "R-Checker's checks"
_ABOUT_THE_MODEL = re.compile(r".*\b(lm|model)\b.*")
_SAME_CHECKS = """
checkEquals(length(formals(celsius)), 1, "one argument")
checkEquals(celsius(212), 100, "boiling")
checkError(celsius("warm"), "text")
checkSourceContains("is.numeric(", "the input", fname = "celsius")
checkEquals(weather$Celsius, (airquality$Temp[1:30] - 32) * 5 / 9, "the column")
checkEquals(ozone, mean(airquality$Ozone[1:30], na.rm = TRUE), "the mean")
checkEquals(sort(all.vars(formula(model))), c("Celsius", "Ozone", "Wind"), "the model")
checkSourceContains("round(ozone, 1)", "the rounding")
"""


def rows(folder: Path) -> Iterator[Row]:
    whole = shutil.copytree(_EXAMPLE, folder / "whole")
    (whole / "same.R").write_text(_SAME_CHECKS)
    peer = _PEER, _click(whole, "same.R")
    yield compare("R, checkr2's patterns", _click(whole, "patterns.R"), *peer, target=_TARGET)
    yield _chains("R, testwhat's chains", _without_the_model(whole, folder / "plain"))
    yield _chains("R, chains whose solution fits a model", whole)
    built = [_sheet(whole, tests, folder / f"course-{tests}") for tests in ("chains.R", "same.R")]
    name = "R, those chains on a built sheet"
    yield compare(name, built[0], _PEER, built[1], target=_TARGET, memory_target=vpl.MEMORY)
    yield _chains("R, those chains ten times over", _tenfold(whole, folder / "long"))
    yield compare("R, testthat", _click(whole, "test-weather.R"), *peer)


def _chains(name: str, exercise: Path) -> Row:
    """Only chains run the solution. To fit a model, its R too has to load stats."""
    chains = _click(exercise, "chains.R", "--solution", "solution.R")
    peer = _click(exercise, "same.R")
    return compare(name, chains, _PEER, peer, target=_TARGET, memory_target=vpl.MEMORY)


def _without_the_model(whole: Path, exercise: Path) -> Path:
    exercise.mkdir()
    for name in ("chains.R", "same.R", "right.R", "solution.R"):
        (exercise / name).write_text(_ABOUT_THE_MODEL.sub("", (whole / name).read_text()))
    return exercise


def _tenfold(whole: Path, exercise: Path) -> Path:
    shutil.copytree(whole, exercise)
    for name in ("chains.R", "same.R"):
        (exercise / name).write_text(10 * (whole / name).read_text())
    return exercise


def _sheet(exercise: Path, tests: str, course: Path) -> Work:
    """The exercise as the one task of a course."""
    files = {
        "task_db.tsv": "competency\tpoints\tfunction\tno_surrounding_function\nr\t6\tweather\tx\n",
        "sheet.tsv": "competency\tn_tasks\nr\t1\n",
        "students.tsv": "id\n001\n",
        "tasks/r/weather.txt": "Fit the model.\n",
        "tests/r/weather.R": (exercise / tests).read_text(),
        "solutions/r/weather.R": (exercise / "solution.R").read_text(),
        "right.R": "# id: 001\n" + (exercise / "right.R").read_text(),
    }
    for name, text in files.items():
        (course / name).parent.mkdir(parents=True, exist_ok=True)
        (course / name).write_text(text)
    command(RUNNER, "build", "sheet.tsv", "--out", "built", cwd=course)()
    return _click(course, "built")


def _click(exercise: Path, tests: str, *options: str) -> Work:
    command(RUNNER, "bundle", "vpl", "--tests", tests, *options, "--out", "b.sh", cwd=exercise)()
    return click((exercise / "b.sh").read_bytes(), exercise / "right.R")
