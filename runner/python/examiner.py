"""Running one step of a test file against the submission, and finding out how it went."""

import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NoReturn

from runner.errors import NoGrade, broken_test_file
from runner.python import friendly, verdict
from runner.python.absent import Absent, Outcome, Unavailable
from runner.python.assertions import frames_of
from runner.python.calls import Call
from runner.python.outline import Outlines
from runner.python.program import Program
from runner.python.stage import Stage
from runner.python.timer import Timer
from safe_call.limits import Allowance, HostError, Lost
from safe_call.python.handles import is_handle

PASSED = Outcome("passed")
SKIPPED = Outcome("skipped")

Step = Callable[[], BaseException | Outcome | None]
"""It may raise its error or return it."""


class Examiner:
    def __init__(self, program: Program, stage: Stage, outlines: Outlines) -> None:
        self.program, self.stage = program, stage
        self.sources: dict[str, tuple[str, str]] = {}
        self.helpers = outlines.helpers.keys()
        self.timer = Timer(self._is_in_test)
        self.lenient: tuple[str, range] | None = None
        """The file and lines of a statement that sets checks up. It goes on whatever fails."""
        self.refusal: NoGrade | None = None
        self._methods = {name for outline in outlines.all for name in outline.methods}
        self._unavailable: list[Unavailable] = []

    @property
    def lost(self) -> Lost | None:
        return self.program.connection.worker.lost

    @property
    def was_disturbed(self) -> bool:
        """Whether the loss of the worker may be the doing of an earlier step."""
        lost = self.lost
        return bool(lost and (lost.cause != "time" or self.program.connection.has_strays))

    def begin(self, allowance: Allowance) -> None:
        connection = self.program.connection
        connection.allowance, connection.recover = allowance, self._recover
        connection.calls.clear()
        connection.had_input = False
        self._unavailable.clear()
        self.timer.hold_to(allowance)

    def examine(self, step: Step, allowance: Allowance) -> Outcome:
        """Raises `NoGrade` for a mistake in the test file."""
        self.begin(allowance)
        try:
            self._tidy()
            ending = step()
        except (KeyboardInterrupt, HostError):
            raise
        except BaseException as error:
            ending = error
        return self.outcome(ending)

    def outcome(self, ending: BaseException | Outcome | None) -> Outcome:
        try:
            return self._outcome(ending)
        except Lost as lost:
            if not self.lost:
                with suppress(Lost):
                    self.program.connection.worker.lose(lost.cause, lost.amount)
            return verdict.of_loss(lost, self.program)
        finally:
            self.timer.hold_to(None)

    def absent(self, outcome: Outcome) -> Absent:
        return Absent(outcome, self._use)

    def fail(self, outcome: Outcome) -> NoReturn:
        """End the check. It has not passed, even if the test catches this."""
        self._unavailable.append(error := Unavailable(outcome))
        try:
            raise error
        except Unavailable:  # This gives it a traceback now, whoever catches it.
            raise

    def refuse(self, problem: str) -> NoReturn:
        """The test's current line cannot be done. That is no grade, even if the test catches it."""
        file, line = self.place() or (next(iter(self.sources)), None)
        self.refusal = self.refusal or broken_test_file(self.sources[file][0], line, problem)
        raise self.refusal

    def place(self) -> tuple[str, int] | None:
        """The file and the line of the teacher's that is under way."""
        frame: Any = sys._getframe()
        while frame and frame.f_code.co_filename not in self.sources:
            frame = frame.f_back
        return (frame.f_code.co_filename, frame.f_lineno) if frame else None

    def _tidy(self) -> None:
        connection = self.program.connection
        try:
            self.stage.reset()
        except OSError:
            connection.worker.lose("garbage")
        connection.tidy()

    def _outcome(self, ending: BaseException | Outcome | None) -> Outcome:
        if isinstance(ending, NoGrade | HostError):
            raise ending
        if lost := self.lost or self.timer.fired:
            raise lost
        if isinstance(ending, Lost):
            raise ending
        if caught := next(self._caught(), None):
            return caught.outcome
        if not isinstance(ending, BaseException):
            return ending or PASSED
        self.timer.hold_to(self.program.connection.allowance)
        outcome = verdict.of_error(ending, self.program, self.sources, self.stage.settings)
        if isinstance(ending, MemoryError):
            self.program.stop()
        return outcome

    def _caught(self) -> Iterator[Unavailable]:
        """Those that reached the test's code, unlike those that `hasattr` or `patch` asked for."""
        for error in self._unavailable:
            files = [frame.f_code.co_filename for frame, _ in frames_of(error)]
            if not files or files[0] in self.sources:  # `assertRaises` clears the traceback.
                yield error

    def _use(self, outcome: Outcome, may_go_on: bool) -> None:
        if not (may_go_on and self._is_setting_up()):
            self.fail(outcome)

    def _recover(self, call: Call, error: Exception) -> Any:
        if call.is_reading and isinstance(error, AttributeError) and call.raised:
            is_module = call.subject == ""
            if not call.raised.file and (is_module or call.name in self._methods):
                return self.absent(self._missing(call))()
        # An operator's error may be its answer, as `StopIteration` is.
        if call.operation != "special" and self._is_setting_up():
            return self.absent(verdict.of_raising(call, self.program))
        raise error

    def _missing(self, call: Call) -> Outcome:
        target = call.target
        try:
            names = self.program.connection.request("dir", target)
            defined = [name for name in names if type(name) is str and len(name) < 100][:1000]
        except Exception:
            defined = []
        owner = "Your file" if call.subject == "" else f"Your class {_class_name(target)}"
        return Outcome("failed", friendly.missing(owner, call.name, defined))

    def _is_setting_up(self) -> bool:
        if not self.lenient:
            return False
        (file, lines), place = self.lenient, self.place()
        return place is not None and place[0] == file and place[1] in lines

    def _is_in_test(self) -> bool:
        """Whether the test's own code is under way. A test framework is left to finish."""
        frame: Any = sys._getframe()
        while frame and frame.f_code.co_filename not in self.sources:
            if frame.f_code is verdict.of_error.__code__:
                break
            frame = frame.f_back
        return bool(frame) and not self.program.connection.waiting


def _class_name(target: Any) -> str:
    return str(
        (target if is_handle(target) and isinstance(target, type) else type(target)).__name__
    )
