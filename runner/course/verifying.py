"""Trying a sheet's tasks before students do: with their solutions, and left blank."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from runner import header, pipeline, published, sources
from runner.budget import Budget
from runner.course import coverage, packet
from runner.course.database import Task
from runner.course.packet import Packet
from runner.course.sheet import Sheet
from runner.errors import without_advice
from runner.languages import Judge, Judges
from runner.report import Check, Report
from runner.report import Task as Graded
from runner.settings import Settings
from runner.submission import File, Submission
from runner.testfile import TestFile
from runner.wording import counted, number

_STUDENT = "verify"

Progress = Callable[[Sequence[list[Task]]], Iterable[list[Task]]]


class Verdict(NamedTuple):
    """`faults` maps what went wrong with its solution to the other tasks of one such draw."""

    task: Task
    faults: dict[str, list[str]]
    passed_blank: dict[str, None]


class Findings(NamedTuple):
    verdicts: list[Verdict]
    notes: list[str]


class _FrankJudges(Judges):
    """No check of theirs is hidden, so that the teacher learns why one failed."""

    def get(self, language: str) -> Judge:
        return _FrankJudge(super().get(language))


class _FrankJudge(NamedTuple):
    usual: Judge

    def judge(self, submission: Submission, test_file: TestFile, budget: Budget) -> Report:
        report = self.usual.judge(submission, test_file, budget)
        tasks = (
            task._replace(checks=tuple(check._replace(hidden=False) for check in task.checks))
            for task in report.tasks
        )
        return report._replace(tasks=tuple(tasks))

    def close(self) -> None:
        self.usual.close()


def verify(sheet: Sheet, settings: Settings, progress: Progress = iter) -> Findings:
    verdicts = {task.name: Verdict(task, {}, {}) for task in sheet.tasks}
    notes: dict[str, None] = {}
    with TemporaryDirectory() as folder:
        settings = settings._replace(
            tests=str(Path(folder, "{id}")),
            key=published.key_of(published.new_secret()),
            sheet=sheet.name,
            id_pattern=_STUDENT,
            solution="",
            show_values="all",
            final=True,
        )
        with closing(_FrankJudges(settings)) as judges:
            for tasks in progress(coverage.draws(sheet)):
                made = packet.compose(sheet, tasks, _STUDENT, settings.key, created="today")
                located = partial(_in_teachers_files, solution=made.solution, tasks=tasks)
                for task, solved, blank in _reports(made, tasks, settings, judges):
                    verdict = verdicts[task.name]
                    for fault in _faults(task, solved, blank, sheet):
                        verdict.faults.setdefault(located(fault), _related(task, tasks))
                    free = (each.name for each in _checks(task, blank, sheet) if _earns(each))
                    verdict.passed_blank.update(dict.fromkeys(free))
                    notes |= dict.fromkeys(map(located, solved.notes if solved.graded else ()))
    return Findings(list(verdicts.values()), list(notes))


def _reports(
    made: Packet, tasks: Sequence[Task], settings: Settings, judges: Judges
) -> Iterator[tuple[Task, Report, Report]]:
    """Each task, with a report on the solved sheet and one on the blank sheet."""
    # Without a handout, a blank sheet that has only comments is graded like any other.
    whole = made.test_file._replace(handout="")

    def grade(test_file: TestFile) -> tuple[Report, Report]:
        sealed = published.seal(test_file, settings.key, settings.sheet, _STUDENT)
        Path(sources.locate(settings, _STUDENT)).write_bytes(sealed)
        return (
            pipeline.evaluate([made.solution], settings, judges=judges),
            pipeline.evaluate([made.handout], settings, judges=judges),
        )

    together = grade(whole)
    for index, task in enumerate(tasks):
        if all(report.graded for report in together):
            yield task, *together
        else:  # One broken test file stops them all, so find out which it is.
            alone = whole._replace(name=task.tests_file, tasks=whole.tasks[index : index + 1])
            yield task, *grade(alone)


def _graded(task: Task, report: Report, sheet: Sheet) -> list[Graded]:
    """A Petri net is a sheet's only task, whatever its test file calls the parts."""
    return [each for each in report.tasks if each.name == task.name or sheet.language == "cpn"]


def _checks(task: Task, report: Report, sheet: Sheet) -> list[Check]:
    return [check for graded in _graded(task, report, sheet) for check in graded.checks]


def _earns(check: Check) -> bool:
    return check.status == "passed" and check.points > 0


def _faults(task: Task, report: Report, blank: Report, sheet: Sheet) -> list[str]:
    if ungraded := [note for each in (report, blank) if not each.graded for note in each.notes]:
        return [without_advice(note) for note in ungraded]
    checks = _checks(task, report, sheet)
    if not checks:
        return [f"{task.tests_file} ran no checks."]
    if missed := [f"{check.name}: {check.message}" for check in checks if check.missed]:
        return missed
    score = number(sum(graded.score for graded in _graded(task, report, sheet)))
    if score != number(task.points):
        return [f"The solution gets {score}, but the task has {counted(task.points, 'point')}."]
    return []


def _in_teachers_files(message: str, solution: File, tasks: Sequence[Task]) -> str:
    """`solution.py:16` is a line of a whole solved sheet, which the teacher never sees."""

    def origin(place: re.Match[str]) -> str:
        above = solution.data.decode().split("\n")[: int(place[1])]
        task_number, _ = header.sections("\n".join(above))[-1]
        if task_number:
            task, wanted = tasks[task_number - 1], above[-1].strip()
            lines = [line.strip() for line in task.solution.split("\n")]
            if wanted in lines:
                line = f":{lines.index(wanted) + 1}" if lines.count(wanted) == 1 else ""
                return f"solutions/{task.full_name}{Path(solution.name).suffix}{line}"
        return place[0]

    return re.sub(rf"\b{re.escape(solution.name)}:(\d+)", origin, message)


def _related(task: Task, drawn: Sequence[Task]) -> list[str]:
    return [
        other.name
        for other in drawn
        if other.competency in task.depends
        or other.name in task.conditions
        or (other is not task and other.top_level and task.top_level)
    ]
