"""Grading one Python submission, from an empty folder to its report."""

import io
import os
import random
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

from runner.budget import Budget
from runner.errors import broken_test_file
from runner.python import compiling, naming, unittests
from runner.python.agenda import Agenda
from runner.python.examiner import Examiner
from runner.python.importing import barred
from runner.python.outline import Outline
from runner.python.private import PrivateFiles
from runner.python.program import Program
from runner.python.stage import Stage
from runner.python.suite import Suite
from runner.python.surroundings import Surroundings
from runner.report import Report
from runner.settings import Settings
from runner.submission import Submission
from runner.testfile import TestFile
from safe_call.nursery import Nursery

# fmt: off
_DETOURS = (
    "eval", "exec", "runpy", "imp", "importlib.util", "importlib.machinery", "SourceFileLoader",
    "spec_from_file_location", "subprocess", "system", "popen", "create_subprocess_exec",
    "create_subprocess_shell", "execv", "execl", "spawnv", "spawnl", "posix_spawn", "pexpect",
    "pty", "doctest", "InteractiveConsole", "InteractiveInterpreter", "cProfile", "trace",
    "timeit",
)
"""The words that give away a test file which runs code by other means than `import`."""
# fmt: on


def judge(
    submission: Submission,
    test_file: TestFile,
    budget: Budget,
    settings: Settings,
    nursery: Nursery,
) -> Report:
    opening = partial(_opened, submission, test_file, budget, settings)
    with ExitStack() as afterwards, opening(nursery) as (suite, agenda):
        examiner, program = suite.examiner, suite.examiner.program
        _run_all(suite, agenda, opening)
        if not (tasks := tuple(agenda.tasks())):
            raise broken_test_file(suite.outlines.tests[0].origin, None, "it has no checks.")
        output = program.output if settings.verbose else ""
        report = _without_paths(Report(tasks, tuple(program.notes), output=output), examiner.stage)
        return agenda.session.finish(report, afterwards) if agenda.session else report


@contextmanager
def _opened(
    submission: Submission,
    test_file: TestFile,
    budget: Budget,
    settings: Settings,
    nursery: Nursery,
) -> Iterator[tuple[Suite, Agenda]]:
    """With the submission loaded, and no check run yet."""
    with ExitStack() as stack:
        stage = Stage(nursery, settings, submission.files, test_file.data)
        stack.callback(stage.scratch.remove)
        stack.enter_context(_isolated())
        stack.enter_context(barred(stage.scratch.root))
        stack.callback(stage.start_ahead().stop)
        prepared = compiling.prepare(test_file)
        outlines, students, _ = prepared
        if outlines.needs_pytest or any("tempfile" in each.imports for each in outlines.all):
            _share_temporary_files(stage, stack)
        private = PrivateFiles(test_file.helpers, stage)
        if any(map(_reads_code, outlines.all)):
            private.hold(submission.sources)
        private.make_readable(stack)
        surroundings = Surroundings(outlines.all, private)
        stack.callback(surroundings.restore)
        program = Program(
            stage, surroundings, submission, naming.files_of(submission, students), students
        )
        stack.callback(program.stop)
        examiner = Examiner(program, stage, outlines)
        suite = Suite(prepared, examiner, budget)
        stack.callback(suite.close)
        if outlines.mention(*_DETOURS):
            from runner.python import detours

            detours.install(suite, stack)
        if outlines.mention("getsource", "getsourcelines"):
            from runner.python import reading

            reading.install(program)
        agenda = Agenda(outlines.tests, examiner, budget)
        if outlines.mention("runner", "runner.checks"):
            from runner.checks.session import Session

            agenda.session = Session(examiner, test_file, budget)
            agenda.session.open(stack)
        program.prepare(budget, by_section=bool(test_file.tasks))
        stack.enter_context(suite.importer.installed())
        stack.enter_context(examiner.timer.running())
        yield suite, agenda
        if examiner.refusal:
            raise examiner.refusal


def _reads_code(outline: Outline) -> bool:
    return "__file__" in outline.attributes or any(text.endswith(".py") for text in outline.texts)


def _run_all(suite: Suite, agenda: Agenda, opening: Callable[[Nursery], Any]) -> None:
    for hidden in (False, True):
        suite.examiner.program.discreet = hidden
        for index, tests in enumerate(suite.outlines.tests):
            agenda.turn_to(index, hidden)
            if hidden and not agenda.due():
                continue
            suite.module(tests)
            if agenda.session and (jobs := agenda.session.jobs.get(f"<tests {index}>")):
                from runner.checks.lanes import in_lanes

                work = partial(_lane, opening, index, hidden, jobs)
                for outcomes, differences, output in in_lanes(jobs, work):
                    agenda.outcomes.update(outcomes)
                    agenda.session.differences += differences
                    suite.examiner.program.output += output
            _run_due(suite, agenda, index)


def _lane(
    opening: Callable[[Nursery], Any],
    index: int,
    hidden: bool,
    jobs: int,
    number: int,
    nursery: Nursery,
) -> object:
    with opening(nursery) as (suite, agenda):
        program = suite.examiner.program
        agenda.lane, program.discreet, program.output = (number, jobs), hidden, ""
        agenda.turn_to(index, hidden)
        _run_due(suite, agenda, index)
        return agenda.outcomes, agenda.session.differences, program.output


def _run_due(suite: Suite, agenda: Agenda, index: int) -> None:
    """Again after each lost worker, and for the checks that were waiting for others."""
    run = unittests.run
    if suite.outlines.needs_pytest:
        from runner.python.pytests import run
    due = None
    while due != []:
        run(suite.module(suite.outlines.tests[index]), agenda, suite.examiner)
        before, due = due, agenda.due()
        if due == before and not suite.examiner.lost:
            return


class _Nowhere(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


@contextmanager
def _isolated() -> Iterator[None]:
    """Whatever a test does to this process, the next submission does not meet it."""
    streams, path, argv = (sys.stdin, sys.stdout, sys.stderr), sys.path, sys.argv
    folder, limit = os.getcwd(), sys.getrecursionlimit()
    state = random.getstate()
    sys.stdin, sys.stdout, sys.stderr = io.StringIO(), _Nowhere(), _Nowhere()
    sys.path, sys.argv = naming.library_path(), ["tests"]
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    finally:
        (sys.stdin, sys.stdout, sys.stderr), sys.path, sys.argv = streams, path, argv
        sys.setrecursionlimit(limit)
        random.setstate(state)
        os.chdir(folder)


def _share_temporary_files(stage: Stage, stack: ExitStack) -> None:
    """A test may hand one to the submission."""
    import tempfile

    stack.callback(setattr, tempfile, "tempdir", tempfile.tempdir)
    tempfile.tempdir = stage.scratch.temp


def _without_paths(report: Report, stage: Stage) -> Report:
    """The scratch folder has another name each time, and where Python lies is no one's business."""
    scratch = stage.scratch

    def clean(text: str) -> str:
        for folder in (scratch.folder, scratch.temp, *sorted(sys.path, reverse=True)):
            text = text.replace(folder + os.sep, "")
        return text.replace(scratch.folder, ".").replace(scratch.root, "")

    tasks = []
    for task in report.tasks:
        checks = (each._replace(message=clean(each.message)) for each in task.checks)
        tasks.append(task._replace(checks=tuple(checks)))
    return Report(tuple(tasks), tuple(map(clean, report.notes)), output=clean(report.output))
