"""Each student's final mark: the attempt that counts, and the teacher's adjustments."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from runner.classes.adjustments import Adjustment
from runner.classes.grading import Result
from runner.classes.people import Person
from runner.report import Report
from runner.wording import number

_NOTHING = Report(notes=("Nothing was handed in.",))


class Mark(NamedTuple):
    """`counted` is missing for a student who has an adjustment, but handed in nothing."""

    person: Person
    counted: Result | None
    adjustments: Sequence[Adjustment]
    points: float | None
    max_points: float

    @property
    def report(self) -> Report:
        return self.counted.report if self.counted else _NOTHING

    @property
    def share(self) -> float | None:
        return None if self.points is None else self.points / (self.max_points or 1)

    @property
    def remarks(self) -> list[str]:
        """The reason for an empty grade, and for each adjustment."""
        reasons = [] if self.report.graded else [f"No grade: {reason(self.report)}"]
        for each in self.adjustments:
            signed = ("+" if each.points > 0 else "") + number(each.points)
            reasons.append(f"Adjusted by {signed}" + (f": {each.reason}" if each.reason else ""))
        return reasons


def give(
    people: Sequence[Person], adjustments: Mapping[str, Sequence[Adjustment]], best: bool
) -> list[Mark]:
    maxima = Counter(result.report.max_score for person in people for result in person.results)
    usual = max(filter(None, maxima), key=lambda each: (maxima[each], each), default=0)
    marks = []
    for person in people:
        if person.results or person.key in adjustments:
            counted, adjusted = _counted(person.results, best), adjustments.get(person.key, ())
            report = counted.report if counted else _NOTHING
            # A file without a valid id leads to no sheet, and so has no maximum of its own.
            maximum = report.max_score or usual
            points = _points(report.score, adjusted, maximum)
            marks.append(Mark(person, counted, adjusted, points, maximum))
    return marks


def reason(report: Report) -> str:
    """The first line of the first note. The rest tells a student what to do about it."""
    return report.notes[0].partition("\n")[0] if report.notes else ""


def _counted(results: Sequence[Result], best: bool) -> Result | None:
    latest_first = reversed(results)
    return max(latest_first, key=_merit, default=None) if best else next(latest_first, None)


def _merit(result: Result) -> float:
    score = result.report.score
    return -1 if score is None else score / (result.report.max_score or 1)


def _points(score: float | None, adjustments: Sequence[Adjustment], most: float) -> float | None:
    """Within 0 and the maximum, whatever the adjustments."""
    if score is None:
        return None
    return round(min(max(score + sum(each.points for each in adjustments), 0), most), 6)
