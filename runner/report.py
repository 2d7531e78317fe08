"""A report, and how its score follows from its checks."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

Status = Literal["passed", "failed", "error", "timeout", "skipped"]

_DECIMALS = 6


class Check(NamedTuple):
    """`points` is its weight within the task. A negative one is a penalty, charged on failure."""

    name: str
    status: Status
    message: str = ""
    hint: str = ""
    points: float = 1
    hidden: bool = False
    line: int | None = None
    """The line of the student's main file that the message is about."""
    misconception: str = ""

    @property
    def missed(self) -> bool:
        return self.status not in ("passed", "skipped")


class Task(NamedTuple):
    """`points` are shared among the checks. Without them, the checks' own points add up."""

    name: str
    checks: tuple[Check, ...]
    points: float | None = None

    @property
    def max_score(self) -> float:
        weight = _weight(self.checks)
        return _tidy(weight if self.points is None or not weight else self.points)

    @property
    def score(self) -> float:
        missed = [check for check in self.checks if check.missed]
        if not missed:
            return self.max_score
        lost = _weight(missed) / (_weight(self.checks) or 1)
        penalties = sum(check.points for check in missed if check.points < 0)
        return _tidy(self.max_score * (1 - lost) + penalties)


class Figure(NamedTuple):
    """A drawing for the formats that can show one. Its maker has escaped all text in it."""

    title: str
    svg: str


class Report(NamedTuple):
    """A judge fills in what it found, and the pipeline the rest."""

    tasks: tuple[Task, ...] = ()
    notes: tuple[str, ...] = ()
    figures: tuple[Figure, ...] = ()
    output: str = ""
    """What the student's code printed, with `--verbose`."""
    set_score: float | None = None
    """A score that the teacher's code set in place of the sum."""
    student: str | None = None
    sheet: str | None = None
    file: str = ""
    """The name of the student's main file."""
    handout: str = ""
    """The student's sheet, in reply to a file that holds only the header."""
    graded: bool = True
    """False when a fault that is not the student's, which the notes name, prevented a grade."""
    passed: bool = False

    @property
    def max_score(self) -> float:
        return _tidy(sum(task.max_score for task in self.tasks))

    @property
    def score(self) -> float | None:
        if not self.graded:
            return None
        if self.set_score is None:
            return _tidy(max(sum(task.score for task in self.tasks), 0))
        return _tidy(min(max(self.set_score, 0), self.max_score))

    @property
    def exit_status(self) -> int:
        return 0 if self.passed else 1 if self.graded else 2


def _weight(checks: Iterable[Check]) -> float:
    return sum([check.points for check in checks if check.points > 0 and check.status != "skipped"])


def _tidy(points: float) -> float:
    """Without the dust of floating point, and without a fraction where it has none."""
    rounded = round(points, _DECIMALS)
    return int(rounded) if rounded == int(rounded) else rounded
