"""Trying a model on each test of a `.cfg` file."""

from collections.abc import Iterator, Sequence
from contextlib import closing, suppress

from runner import header, sources
from runner.budget import Budget
from runner.cpn import file_names, read_header, signing
from runner.cpn.checks import config, identity
from runner.cpn.checks.case import BadTest, Outcome, Test
from runner.cpn.checks.kinds import KINDS
from runner.cpn.faults import Mistake, Unsupported
from runner.cpn.remote import Remote, what_became_of
from runner.errors import NoGrade, Refused, broken_test_file, for_teacher
from runner.header import Header
from runner.report import Check, Figure, Report, Task
from runner.settings import Settings
from runner.submission import Submission
from runner.testfile import TestFile
from runner.text import decode
from runner.wording import NOT_REACHED, status_of
from safe_call.limits import Allowance, Lost

_READING_SECONDS = 10
_MOST_LOOK_UPS = 5


class NetJudge:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def judge(self, submission: Submission, test_file: TestFile, budget: Budget) -> Report:
        tests = config.read(test_file.source, test_file.name)
        if not test_file.solution and any(KINDS[test.kind].needs_handout for test in tests):
            raise for_teacher("These tests need the handout, which is named with --solution.")
        if not submission.text:
            return Report(_tasks(tests, [_unreached(test, test_file) for test in tests]))
        with closing(_Examination(submission, test_file, self._settings, budget)) as examination:
            try:
                suspicion = examination.open()
                figures = examination.figures()
                tasks = _tasks(tests, list(examination.outcomes(tests)))
            except Unsupported as construct:
                raise for_teacher(f"This grader's simulator does not support {construct}") from None
        return Report(tasks, notes=(suspicion,) if suspicion else (), figures=figures)

    def close(self) -> None:
        """No process outlasts a submission."""


class _Examination:
    """One submission's worker, which is replaced when it is lost."""

    def __init__(
        self, submission: Submission, test_file: TestFile, settings: Settings, budget: Budget
    ) -> None:
        self._origin, self._limits, self._budget = test_file.name, settings.limits, budget
        self._file = submission.name
        student, signer = _student(submission, settings), _signing(test_file)
        handout = test_file.solution and (decode(test_file.solution.data) or "")
        self._case = {
            "model": submission.text,
            "handout": handout,
            "tests": test_file.source,
            "file": submission.name,
            "student": student,
            "named_for": _named_for(submission, student, settings) if signer else "",
            "signing": signer,
        }
        self._remote = Remote(self._limits)

    def open(self) -> str:
        try:
            return str(self._remote.ask("open", self._for_reading(), **self._case))
        except Mistake as mistake:
            raise Refused(f"{mistake}.\nSave it in CPN Tools again.") from None
        except BadTest as problem:
            raise for_teacher(str(problem)) from None
        except Lost:
            raise Refused(f"{self._file} is too large to read within the limits.") from None

    def figures(self) -> tuple[Figure, ...]:
        with suppress(Lost):  # A drawing is not worth a grade.
            return tuple(Figure(*each) for each in self._remote.ask("draw", self._for_reading()))
        return ()

    def outcomes(self, tests: Sequence[Test]) -> Iterator[Outcome]:
        allowances = self._budget.shares(len(tests))
        for index, test in enumerate(tests):
            try:
                self._revive()
                yield Outcome(*self._remote.ask("check", next(allowances), index=index))
            except BadTest as problem:
                raise broken_test_file(self._origin, test.line, f"{problem}.") from None
            except Lost as lost:
                yield Outcome(status_of(lost), f"Running the model {what_became_of(lost)}")

    def close(self) -> None:
        self._remote.close()

    def _revive(self) -> None:
        if self._remote.lost:
            self._remote.close()
            self._remote = Remote(self._limits)
            self._remote.ask("open", self._for_reading(), **self._case)

    def _for_reading(self) -> Allowance:
        return Allowance(max(self._budget.time_limit, _READING_SECONDS), self._budget.deadline)


def _student(submission: Submission, settings: Settings) -> str:
    """A pattern of the teacher's own also finds an id that is no number in the file's name."""
    if student := header.identify(read_header(submission), settings, id_needed=False).id:
        return student
    if settings.id_pattern == Settings().id_pattern:
        return ""
    return next(iter(file_names.possible_ids(submission.name, settings.id_pattern)), "")


def _named_for(submission: Submission, student: str, settings: Settings) -> str:
    """Whoever has tests is enrolled. A platform says who handed the file in, whatever its name."""
    if settings.on_platform or file_names.has(submission.name, student):
        return ""
    sheet = read_header(submission).task
    for other in file_names.possible_ids(submission.name, settings.id_pattern)[:_MOST_LOOK_UPS]:
        with suppress(NoGrade):
            if sources.differ_by_student(settings) and sources.get(settings, Header(other, sheet)):
                return other
    return ""


def _signing(test_file: TestFile) -> signing.Signing | None:
    for file in test_file.helpers:
        if file.name == signing.FILE_NAME:
            return signing.from_bytes(file.data)
    return None


def _unreached(test: Test, test_file: TestFile) -> Outcome:
    unsigned = test.kind == "signature" and not _signing(test_file)
    return identity.UNSIGNED if unsigned else Outcome("failed", NOT_REACHED)


def _tasks(tests: Sequence[Test], outcomes: Sequence[Outcome]) -> tuple[Task, ...]:
    checks: dict[str, list[Check]] = {}
    for test, (status, message) in zip(tests, outcomes, strict=True):
        hint, hidden = test.options["hint"], test.options["hidden"]
        check = Check(test.name, status, message, hint, test.points, hidden)
        checks.setdefault(test.task, []).append(check)
    return tuple(Task(name, tuple(own)) for name, own in checks.items())
