"""The R processes of a judge, and the folders in which they run."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from runner.r import folder
from runner.settings import Settings
from safe_call.limits import MIB, Allowance, Limits, Sandbox
from safe_call.r import process, wire
from safe_call.r.installation import Installation
from safe_call.scratch import Scratch
from safe_call.worker import Worker

if TYPE_CHECKING:
    from runner.r.tally import Plan
    from runner.testfile import TestFile
    from safe_call.nursery import Nursery

_BEFORE_WARMING = 2
"""One click may take two submissions: the student's, and a blank one to count the checks."""

_LEAST_TO_PRELOAD = 64 * MIB
"""With less memory, what a script loads may be too much, and that must cost only its own checks."""

# A click waits for its worker, while the judge must leave room in VPL's default limit on memory.
_WORKERS_HEAP = process.Heap(16 * MIB)
_JUDGES_HEAP = process.Heap(4 * MIB, 280_000)

_JUDGE = (
    "syntax",
    "testfile",
    "ownership",
    "scope",
    "remote",
    "handles",
    "methods",
    "steps",
    "counting",
    "slips",
    "checks",
    "source",
    "searching",
    "feedback",
    "judge",
)


class JudgeProcess:
    """It runs only the teacher's code, so one serves many submissions.

    `planned` is the test file that it has last read, with the plans of its tasks.
    """

    def __init__(self, r: Installation, settings: Settings) -> None:
        self._r = r
        self._scratch = Scratch()
        self._limits = Limits(max(2 * settings.limits.memory, Limits().memory), message=1 << 30)
        self._process = self._start()
        self.planned: tuple[TestFile, list[Plan]] | None = None

    def prepare(self) -> None:
        if self._process.lost:
            self._process, self.planned = self._start(), None

    def send(self, message: object, allowance: Allowance) -> None:
        self._process.send(wire.write(message), allowance)

    def receive(self, allowance: Allowance) -> dict[str, Any]:
        message: dict[str, Any] = wire.plain(wire.read(self._process.receive(allowance)).value)
        return message

    def stop(self) -> None:
        self._process.stop()

    def close(self) -> None:
        self.stop()
        self._scratch.remove()

    def _start(self) -> Worker:
        sandbox = Sandbox(self._scratch.root, self._scratch.folder, limits=self._limits)
        code = process.code("safe_call.r", *process.SHARED) + process.code("runner.r", *_JUDGE)
        environment = self._scratch.environment()
        judge = process.start(self._r, code, environment, sandbox, _JUDGES_HEAP, trusted=True)
        process.serve(judge)
        return judge


class Workers:
    """Gives out workers that have run nothing yet. Each submission has its own `scratch`."""

    def __init__(self, r: Installation, settings: Settings) -> None:
        self.scratch = Scratch()
        self._r = r
        self._settings = settings
        self._submissions = 0
        self._warm: Nursery | None = None
        self._started: list[Worker] = []
        self._next: Worker | None = self._start()
        self._is_serving = False

    def anticipate(self, script: bytes) -> None:
        """Only the first worker is there before its submission begins."""
        if self._next:
            self.prepare(script)

    def prepare(self, script: bytes = b"") -> Worker:
        """Let the next worker get ready for this script, without waiting for that."""
        if not self._next:
            self._next, self._is_serving = self._start(), False
        if not self._is_serving:
            preloads = not self._warm and self._settings.limits.memory >= _LEAST_TO_PRELOAD
            process.serve(self._next, script if preloads else b"")
            self._is_serving = True
        return self._next

    def take(self) -> Worker:
        worker, self._next = self.prepare(), None
        return worker

    def finish_submission(self) -> None:
        self._clean_up()
        self._submissions += 1

    def begin_submission(self) -> None:
        if self._submissions:
            self.scratch = Scratch()
        if self._submissions == _BEFORE_WARMING:
            from safe_call.r import warm

            self._warm = warm.nursery(self._r, self._settings.limits.memory)

    def close(self) -> None:
        self._clean_up()
        if self._warm:
            self._warm.close()

    def _clean_up(self) -> None:
        self._next = None
        while self._started:
            self._started.pop().stop()
        self.scratch.remove()

    def _start(self) -> Worker:
        scratch, settings = self.scratch, self._settings
        for path in (scratch.folder, scratch.temp):
            folder.ensure(path)
        sandbox = Sandbox(
            scratch.root, scratch.folder, self._r.runtime, settings.network, settings.limits
        )
        if self._warm:
            worker = self._warm.worker(sandbox, scratch.environment())
        else:
            code = process.code("safe_call.r", *process.WORKER)
            worker = process.start(self._r, code, scratch.environment(), sandbox, _WORKERS_HEAP)
        self._started.append(worker)
        return worker
