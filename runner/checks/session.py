"""The grading that is under way, as the functions of this package see it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

from runner.python import friendly, verdict
from runner.python.absent import Outcome
from runner.report import Report, Status

if TYPE_CHECKING:
    from runner.budget import Budget
    from runner.checks.outputs import Difference
    from runner.checks.reference import Reference
    from runner.checks.source.uses import Source
    from runner.python.agenda import Case
    from runner.python.examiner import Examiner, Step
    from runner.testfile import TestFile

Place = tuple[str, int]
"""One of the student's files, and a line in it."""

_running: list[Session] = []


class Circumstances(NamedTuple):
    """What `typed`, `override` and `comparing` have set."""

    typed: str | None = None
    overrides: tuple[tuple[str, object], ...] = ()
    tolerance: float = 1e-12
    relative: float = 1e-9
    output: bool = True
    arguments: bool = False
    messages: bool = False
    errors: type[BaseException] | tuple[type[BaseException], ...] = ()


class Attempt:
    """One run of one check."""

    def __init__(self, title: str, hidden: bool, task_number: int) -> None:
        self.title, self.hidden, self.task_number = title, hidden, task_number
        self.circumstances = Circumstances()
        self.notes: list[str] = []
        self.misconception = ""


class Session:
    def __init__(self, examiner: Examiner, test_file: TestFile, budget: Budget) -> None:
        self.examiner, self.test_file, self.budget = examiner, test_file, budget
        self.attempt: Attempt | None = None
        self.reference: Reference | None = None
        self.parsed: dict[str, Source] = {}
        self.hooks: dict[object, Callable[..., object]] = {}
        self.differences: list[Difference] = []
        self.jobs: dict[str, int] = {}
        """By the file name in the code of each source that asks for concurrency."""

    def open(self, stack: ExitStack) -> None:
        """Before any code of the student's runs."""
        _running.append(self)
        stack.callback(_running.pop)
        texts = "\n".join(text for _, text in self.examiner.sources.values())
        if self.test_file.solution and re.search(r"\b(solution|compare_\w+)\b", texts):
            from runner.checks.reference import Reference

            self.reference = Reference(self, self.test_file.solution, stack)
        if re.search(r"\b(compare|run)_program\b", texts):
            self.examiner.program.is_script = True

    def examine(
        self, case: Case, task_number: int, step: Step, examine: Callable[[Step], Outcome]
    ) -> Outcome:
        """Run a check between its setup and its cleanup, and add its notes."""
        options, attempt = case.options, Attempt(case.title, case.options.hidden, task_number)

        def whole() -> BaseException | Outcome | None:
            if self.reference:
                self.reference.keep_in_step()
            try:
                self._set_up(options.setup)
                return step()
            finally:
                self._clean_up(options.cleanup)

        self.attempt = attempt
        try:
            outcome = examine(whole)
        finally:
            self.attempt = None
        message = "\n".join(filter(None, (*attempt.notes, outcome.message)))
        return outcome._replace(message=message, misconception=attempt.misconception)

    def finish(self, report: Report, stack: ExitStack) -> Report:
        """`stack` is left once the judge has its own input and output back."""
        if self.differences:
            from runner.checks.progressive import walk_through

            stack.callback(walk_through, self.differences)
        if self.hooks:
            from runner.checks.results import after_hooks

            report = after_hooks(self, report)
        return report

    def shows_values(self, had_input: bool) -> bool:
        return self.examiner.stage.settings.shows_values(had_input)

    def _set_up(self, setup: Callable[[], object] | None) -> None:
        """The solution's files are never copied from the student's, who could have changed them."""
        if setup and self.reference:
            try:
                with self.reference.in_folder():
                    setup()
            except Exception as error:
                if self.examiner.program.connection.calls:
                    raise
                raise verdict.mistake(error, self.examiner.sources) from None
        if setup:
            setup()

    def _clean_up(self, cleanup: Callable[[], object] | None) -> None:
        if cleanup and self.reference:
            with self.reference.in_folder():
                _run_leniently(cleanup)
        if cleanup:
            _run_leniently(cleanup)


def _run_leniently(cleanup: Callable[[], object]) -> None:
    """It may miss a file that the submission should have written."""
    try:
        cleanup()
    except Exception as error:
        if verdict.is_mistake(error):
            raise


def current() -> Session:
    if not _running:
        raise RuntimeError("run this test file with: runner evaluate ANSWER.py --tests FILE")
    return _running[-1]


def in_check() -> Session:
    attempt()
    return current()


def attempt() -> Attempt:
    return current().attempt or mistake("this belongs inside a check.")


@contextmanager
def changed(**changes: Any) -> Iterator[None]:
    this = attempt()
    before = this.circumstances
    this.circumstances = before._replace(**changes)
    try:
        yield
    finally:
        this.circumstances = before


def mistake(problem: str) -> NoReturn:
    current().examiner.refuse(problem)


def expect(condition: object, problem: str) -> None:
    """Of what the teacher passed in."""
    if not condition:
        mistake(problem)


def quoted(message: str, place: Place | None) -> str:
    if not place:
        return message
    file, line = place
    source = current().examiner.program.sources[file]
    return f"{message}\n{file}:{line}: {friendly.line_of(source, line)}"


def fail(
    message: str, place: Place | None = None, misconception: str = "", status: Status = "failed"
) -> NoReturn:
    this, examiner = attempt(), current().examiner
    this.misconception = str(misconception) or this.misconception
    line = place[1] if place and place[0] == examiner.program.submission.name else None
    examiner.fail(Outcome(status, quoted(str(message), place), line=line))
