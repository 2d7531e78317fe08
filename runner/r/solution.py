"""The teacher's solution, in a worker and a folder of its own."""

import os
from collections.abc import Sequence

from runner.errors import NoGrade, broken_test_file
from runner.settings import Settings
from runner.testfile import TestFile
from runner.text import decode
from runner.wording import what_happened
from safe_call import host
from safe_call.limits import MIB, Allowance, Limits, Lost, Sandbox
from safe_call.r import process, wire
from safe_call.r.installation import Installation
from safe_call.scratch import Scratch

_HEAP = process.Heap(4 * MIB, 200_000)
"""A third R process must still fit into VPL's default limit on memory."""
_NEGLIGIBLE_SECONDS = 0.2
_OPEN, _CLOSED = 0o700, 0
"""Without Landlock, only the folder's mode keeps a student from the files written there."""


class Solution:
    """It serves one submission. Like the judge it is trusted, and closed to the student's code."""

    def __init__(self, r: Installation, settings: Settings) -> None:
        self.name, self.text = "the solution", ""
        self._with_details = settings.may_quote_tests
        self._is_loading = False
        self._reply: bytes | None = None
        self._scratch = Scratch()
        limits = settings.limits._replace(memory=max(settings.limits.memory, Limits().memory))
        sandbox = Sandbox(self._scratch.root, self._scratch.folder, limits=limits)
        code = process.code("safe_call.r", *process.WORKER)
        environment = self._scratch.environment()
        self._worker = process.start(r, code, environment, sandbox, _HEAP, trusted=True)

    def prepare(self, test_file: TestFile) -> None:
        if file := test_file.solution:
            self.name, self.text = os.path.basename(file.name), decode(file.data) or ""
        self._scratch.write(test_file.data)
        process.serve(self._worker, self.text.encode())

    def start_loading(self, statements: Sequence[int], allowance: Allowance) -> None:
        """The checks may begin meanwhile. The first one that needs the solution waits for it."""
        request = {"name": self.name, "text": self.text, "generation": 1, "statements": statements}
        self._send(wire.write({"action": "load", **request}), allowance)
        self._is_loading = True

    def finish_loading(self, allowance: Allowance) -> None:
        """A statement that fails is no grade, since students would be held to what follows."""
        if not self._is_loading:
            return
        self._is_loading = False
        if failure := wire.plain(wire.read(self._await_reply(allowance)).value):
            detail = f" {failure['error']}" if self._with_details else ""
            raise self._mistake(f"it stopped with an error.{detail}", failure["line"])
        self._worker.take_output()

    def start_answering(self, request: bytes, allowance: Allowance) -> None:
        self.finish_loading(allowance)
        self._send(request, allowance)

    def finish_answering(self, allowance: Allowance) -> dict[str, object]:
        try:
            answer = wire.relayed(self._await_reply(allowance))
        except wire.Malformed as malformed:
            raise self._mistake(f"its result cannot be compared: {malformed}.") from None
        return {**answer, "output": self._worker.take_output().stdout.decode(errors="replace")}

    def close(self) -> None:
        self._worker.stop()
        os.chmod(self._scratch.root, _OPEN)
        self._scratch.remove()

    def _send(self, request: bytes, allowance: Allowance) -> None:
        """Returns as soon as the student's code may run: with Landlock, at once."""
        os.chmod(self._scratch.root, _OPEN)
        self._reply = None
        self._worker.write_off(_NEGLIGIBLE_SECONDS)  # It has computed while nobody waited for it.
        try:
            self._worker.send(request, allowance)
        except Lost as lost:
            raise self._mistake(f"it {what_happened(lost)}") from None
        if not host.has_landlock():
            self._await_reply(allowance)

    def _await_reply(self, allowance: Allowance) -> bytes:
        if self._reply is None:
            try:
                self._reply = self._worker.receive(allowance)
            except Lost as lost:
                raise self._mistake(f"it {what_happened(lost)}") from None
            os.chmod(self._scratch.root, _CLOSED)
        return self._reply

    def _mistake(self, problem: str, line: int | None = None) -> NoGrade:
        return broken_test_file(self.name, line, problem)
