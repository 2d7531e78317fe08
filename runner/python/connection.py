"""A test's requests to one worker, and the record of them."""

from collections import deque
from collections.abc import Callable
from functools import partial
from types import CoroutineType
from typing import Any

from runner.python.absent import Absent
from runner.python.calls import Call, snapshot
from runner.python.surroundings import Surroundings
from safe_call.limits import Allowance
from safe_call.python.client import Client
from safe_call.python.handles import Mirror, is_handle
from safe_call.worker import Output, Worker

_MOST_CALLS = 100
_RECORDED = ("call", "getattr", "setattr", "special")


class Connection(Client):
    def __init__(
        self,
        worker: Worker,
        allowance: Allowance,
        printed: Callable[[Output], None],
        surroundings: Surroundings,
    ) -> None:
        super().__init__(worker, allowance, self._take_output)
        self.calls: deque[Call] = deque(maxlen=_MOST_CALLS)
        self.had_input = False
        self.gave_data = False
        """Whether the test has ever got more from it than handles on what it defines."""
        self.recover: Callable[[Call, Exception], Any] | None = None
        """Gives the result of a request that raised, or raises."""
        self.instead: Absent | None = None
        """While set, it is the result of every request, and the worker is left alone."""
        self.has_strays = False
        """Whether threads or processes were running in the worker when it last tidied up."""
        self.services["strays"] = partial(setattr, self, "has_strays", True)
        self._must_tidy = False
        self._pass_on = printed
        self._surroundings = surroundings
        self._forwarded: dict[tuple[str, str], object] = {}

    def ask(self, operation: str, *args: Any) -> Any:
        if self.instead is not None:
            return self.instead()
        if self.worker.lost:
            raise self.worker.lost
        if self._depth or operation not in _RECORDED:
            return self.request(operation, *args)
        call = self._record(operation, *args)
        for argument in call.args:
            if type(argument) is Absent:
                return argument()
        self._surroundings.files.share_named(call.args)
        try:
            call.result = result = self.request(operation, *args)
        except BaseException as error:
            if self.raised and self.raised.error is error:
                call.raised = self.raised
                if self.recover and isinstance(error, Exception):
                    return self.recover(call, error)
            raise
        self.gave_data = self.gave_data or not (call.is_reading and is_handle(result))
        if type(type(result)) is Mirror:
            self.notes_on(result).setdefault("origin", call)
            if type(result).__name__ == CoroutineType.__name__:
                return self._awaited(result, call)
        return result

    def request(self, operation: str, *args: Any) -> Any:
        """Ask off the record, in the surroundings that the test has set up."""
        with self._turn:
            if not self._depth:
                for change in self._surroundings.changes(self._forwarded):
                    self._send(*change)
            return self._send(operation, *args)

    def tidy(self) -> None:
        """Undo what earlier code did to the worker's process, as part of the next request."""
        self._must_tidy, self.has_strays = True, False

    def perform(self, name: str, shown: object, operation: str, *args: Any, label: str = "") -> Any:
        """A request that goes on record as the call `name(shown)`, or as `label`."""
        if self.instead is not None:
            return bool(self.instead)  # It fails: what was to be done has no stand-in.
        call = Call("call", name, "", (), [("", snapshot(shown))])
        if label:
            call = Call("getattr", "", label, (), [])
        self.calls.append(call)
        self.gave_data = True
        try:
            call.result = self.request(operation, *args)
        except BaseException as error:
            call.raised = self.raised if self.raised and self.raised.error is error else None
            raise
        self.notes_on(call.result).setdefault("origin", call)
        return call.result

    def origin_of(self, value: object) -> Call | str:
        if type(value) is Mirror:
            return value.__name__
        origin: Call | str = self.notes_on(value).get("origin", f"<{type(value).__name__} object>")
        return origin

    def _send(self, *request: Any) -> Any:
        must_tidy, self._must_tidy = self._must_tidy, False
        return super().ask("tidied", *request) if must_tidy else super().ask(*request)

    def _record(self, operation: str, target: object, *rest: Any) -> Call:
        name = ""
        named: tuple[tuple[str, object], ...] = ()
        if operation == "call":
            args, named = rest
        else:
            name, args = rest[0], rest[1] if operation == "special" else rest[1:]
        shown = [("", self._snapshot(each)) for each in args]
        for keyword, each in named:
            shown.append((keyword, self._snapshot(each)))
            args += (each,)
        call = Call(operation, self.origin_of(target), name, args, shown)
        call.target = target
        self.had_input = self.had_input or bool(args or self._forwarded)
        self.calls.append(call)
        return call

    def _snapshot(self, argument: object) -> object:
        if type(type(argument)) is Mirror and "origin" in self.notes_on(argument):
            return self.origin_of(argument)
        return snapshot(argument)

    async def _awaited(self, coroutine: object, call: Call) -> Any:
        """It runs to its end on the worker's own event loop."""
        try:
            call.result = self.request("await", coroutine)
        except Exception:
            call.raised = self.raised
            raise
        return call.result

    def _exchange(self, message: bytes) -> bytes:
        patches = self._surroundings.lift()
        try:
            return super()._exchange(message)
        finally:
            self._surroundings.lay(patches)

    def _take_output(self, output: Output) -> None:
        if output.stdout and self.calls:
            self.calls[-1].printed = True
        self._pass_on(output)
