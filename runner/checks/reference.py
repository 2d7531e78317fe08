"""The teacher's solution, in a worker and a folder that the student's code cannot look into."""

import io
import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from typing import Any, NoReturn

from runner import wording
from runner.checks import session, sides
from runner.checks.freezing import TooLarge
from runner.checks.session import Circumstances, Session
from runner.errors import NoGrade, for_teacher
from runner.python.stage import Stage
from runner.submission import File
from runner.text import decode
from safe_call import host, scratch
from safe_call.limits import Allowance, HostError, Lost
from safe_call.python.client import Client, Raised, raised_from
from safe_call.python.handles import is_handle
from safe_call.scratch import Scratch
from safe_call.worker import Output, starting

_FILE = "solution.py"
_UNLISTABLE = 0o300
_LEAST_SECONDS = 3.0
_FOREIGN = (
    "the solution cannot take an object of the submission's. "
    "Give compare_call a function that makes one from each module."
)


class Reference:
    """Its source reaches its worker as a message, and is never on disk."""

    def __init__(self, grading: Session, file: File, stack: ExitStack) -> None:
        self._grading, self._source = grading, decode(file.data) or ""
        self._module: Any = None
        self._failures: list[Raised] = []
        self._starts = 1
        self._due_overrides: dict[ExitStack, dict[str, object]] = {}
        self._stage = self._hidden_stage(stack)
        with self.in_folder():
            worker = self._stage.worker()
        stack.callback(worker.stop)
        allowance = starting()
        self.client = Client(worker, allowance, _print)
        self.client.services = {"starting": lambda *_: True, "failed": self._failed}
        if host.has_seccomp():  # Without Landlock, nothing else keeps others out of its memory.
            from safe_call.kernel import SET_DUMPABLE

            self.client.ask("run", "safe_call.kernel", "prctl", SET_DUMPABLE, 0)
        if error := self.client.ask("syntax", _FILE, self._source):
            raise for_teacher(f"The solution has a syntax error in line {error[1]}.")
        self.client.ask("offer", {_FILE: self._source}, {"solution": _FILE})

    def module(self) -> Any:
        if self._module is None:
            with redirect_stdout(io.StringIO()):
                self._module = self.client.ask("load", "solution", True)
            is_script = self._failures and isinstance(
                self._failures[0].error, EOFError | SystemExit
            )
            if self._failures and not is_script:
                self._blame(self._failures[0])
        return self._module

    def run_main(self, overrides: dict[str, object]) -> None:
        self.client.ask("main", _FILE, overrides)

    def own_copy(self, value: Any) -> Any:
        """Of a mock too, or the solution would use up the answers that it has ready."""
        session.expect(not is_handle(value), _FOREIGN)
        return sides.deep_copy(value)

    def keep_in_step(self) -> None:
        """A submission that lost its worker starts afresh, so the solution forgets as much."""
        starts = self._grading.examiner.program.starts
        if starts != self._starts:
            self._starts, self._module = starts, None
            scratch.empty(self._stage.scratch.folder)
            with self.in_folder():
                self._stage.reset()

    @contextmanager
    def overridden(self, names: dict[str, object]) -> Iterator[None]:
        """They are set when the module is first used: a whole program may not bear loading."""
        stack = ExitStack()
        self._due_overrides[stack] = names
        try:
            yield
        finally:
            self._due_overrides.pop(stack, None)
            with self._on_its_own_time():
                stack.close()

    def observe(
        self, action: sides.Action, arguments: list[Any], rules: Circumstances, whole: bool = False
    ) -> sides.Run:
        """`whole` is for the whole program, which needs no loading."""
        with self._on_its_own_time():
            self._share_data(arguments)
            self.client.ask("type", None)
            if not whole:
                self.module()
                for stack, names in self._due_overrides.items():
                    stack.enter_context(sides.overridden(self, names))
                self._due_overrides.clear()
            return sides.observe(self, action, arguments, rules)

    def meant(self, raised: Raised, rules: Circumstances) -> bool:
        """Whether the exception is its answer, and no accident."""
        is_allowed = isinstance(raised.error, (SystemExit, rules.errors))
        return is_allowed or sides.is_stated(raised, self._source)

    def vouch_for(self, run: sides.Run, rules: Circumstances) -> sides.Run:
        if run.raised and not self.meant(run.raised, rules):
            self._blame(run.raised)
        return run

    @contextmanager
    def in_folder(self) -> Iterator[None]:
        before = os.getcwd()
        os.chdir(self._stage.scratch.folder)
        try:
            yield
        finally:
            os.chdir(before)

    def _hidden_stage(self, stack: ExitStack) -> Stage:
        """A worker cannot change a mode, so it cannot learn the random name inside this folder."""
        students, vault = self._grading.examiner.stage, Scratch()
        stack.callback(vault.remove)
        os.chmod(vault.temp, _UNLISTABLE)
        data = self._grading.test_file.data
        return Stage(students.nursery, students.settings, (), data, inside=vault.temp)

    def _share_data(self, arguments: list[Any]) -> None:
        names = {each for each in arguments if type(each) is str}
        self._stage.scratch.write(f for f in self._grading.test_file.helpers if f.name in names)
        with self.in_folder():
            self._stage.reset()

    @contextmanager
    def _on_its_own_time(self) -> Iterator[None]:
        examiner, budget = self._grading.examiner, self._grading.budget
        students, started = examiner.program.connection.allowance, time.monotonic()
        allowance = Allowance(max(budget.time_limit, _LEAST_SECONDS), budget.deadline)
        self.client.allowance = allowance
        examiner.timer.hold_to(None)
        try:
            yield
        except TooLarge:
            session.mistake("the solution's result is too large or too deep to compare.")
        except Lost as lost:
            if lost.cause == "time" and not lost.amount and allowance.used < _LEAST_SECONDS:
                raise  # The submission has used up the time.
            what = wording.what_happened(lost).partition(". ")[0].removesuffix(".")
            session.mistake(f"the solution {what}.")
        except (NoGrade, HostError):
            raise
        except Exception as error:  # In the test's own function, which got the solution.
            session.mistake(f"with the solution, it raised {type(error).__name__}.")
        finally:
            students.deadline = min(students.deadline + time.monotonic() - started, budget.deadline)
            examiner.timer.hold_to(students)

    def _failed(self, file: str, line: int, *parts: Any) -> None:
        self._failures += filter(None, [raised_from(list(parts))])

    def _blame(self, raised: Raised) -> NoReturn:
        """The error's text may hold an answer."""
        kind = type(raised.error).__name__
        if not raised.file:
            session.mistake(f"the solution lacks this name, or takes other arguments ({kind}).")
        session.mistake(f"the solution raised {kind} in its line {raised.line}.")


def reference() -> Reference:
    return session.current().reference or session.mistake(
        "it compares with a solution, and none is set with --solution."
    )


def _print(output: Output) -> None:
    sys.stdout.write(output.stdout.decode(errors="replace"))
