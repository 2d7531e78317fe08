"""Passing the judge's requests on to the workers, while it runs one task."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from runner.r.solution import Solution
from runner.r.student import Student
from runner.wording import status_of, what_happened
from safe_call.limits import Allowance, Lost
from safe_call.r.wire import Malformed

_Answer = dict[str, object]


class Relay:
    """All that one check asks of the student comes out of one of the `shares`."""

    def __init__(
        self,
        student: Student,
        shares: Iterator[Allowance],
        solution: Callable[[], Solution],
        patience: Callable[[], Allowance],
        deadline: float,
    ) -> None:
        self.has_asked_student = False
        self._student = student
        self._shares = shares
        self._share: Allowance | None = None
        self._solution = solution
        self._patience = patience
        self._deadline = deadline

    def answers(self, requests: Mapping[str, bytes]) -> dict[str, _Answer]:
        """The solution works on its request while the student's worker does."""
        answers = {}
        if "solution" in requests:
            with self._off_the_clock():
                self._solution().start_answering(requests["solution"], self._patience())
        if "student" in requests:
            answers["student"] = self._ask_student(requests["student"])
        if "solution" in requests:
            with self._off_the_clock():
                answers["solution"] = self._solution().finish_answering(self._patience())
        return answers

    def end_check(self) -> None:
        self._share = None

    @contextmanager
    def _off_the_clock(self) -> Iterator[None]:
        """The student's share is put off by a wait for the solution, up to the click's deadline."""
        started = time.monotonic()
        yield
        if share := self._share:
            share.deadline = min(share.deadline + time.monotonic() - started, self._deadline)

    def _ask_student(self, request: bytes) -> _Answer:
        self._student.load()
        self._share, self.has_asked_student = self._share or next(self._shares), True
        try:
            return self._student.relay(request, self._share)
        except Lost as lost:
            self._share = None
            return {"lost": what_happened(lost), "status": status_of(lost)}
        except Malformed as malformed:
            self._share = None
            problem = f"gave a result that cannot be checked: {malformed}."
            return {"lost": problem, "status": "error"}
