"""The worker's end: it does whatever the judge asks."""

import os
import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any, NoReturn

from safe_call.line import Line
from safe_call.python import loading, wire
from safe_call.python.operations import OPERATIONS
from safe_call.python.peer import Peer
from safe_call.python.process import Process

_LONGEST_TEXT = 2000


def main() -> None:
    Server(Line()).serve()


class Server(Peer):
    def __init__(self, line: Line) -> None:
        super().__init__(trusting=True)
        self._line = line
        self._pid = os.getpid()
        self._process = Process()
        self._files = loading.Files(self._starting, self._failed, partial(self.ask, "lingers"))
        self._loop: Any = None
        self._operations: dict[str, Callable[..., Any]] = {
            **OPERATIONS,
            "syntax": loading.syntax_error,
            "execute": loading.execute,
            "import": import_module,
            "offer": self._files.offer,
            "load": self._files.load,
            "main": self._files.run_as_main,
            "evaluate": lambda module, expression: eval(expression, module.__dict__),
            "override": loading.override,
            "type": self._process.type,
            "tidied": self._tidied,
            "replace": self._process.replace,
            "restore": self._process.restore,
            "variables": self._process.set_variables,
            "await": self._await,
            "relay": lambda name: getattr(import_module("safe_call.python.relay"), name)(self.ask),
            "installed": _installed,
            "run": lambda module, name, *args: getattr(import_module(module), name)(*args),
        }

    def serve(self) -> NoReturn:
        _, body = self._read(self._line.receive())
        while True:
            bare = body[0] == "hash"
            kind, body = self._answer(*body)
            with self._turn:
                _, body = self._pass_turn(kind, body, bare)

    def exporting(self, value: object) -> None:
        """The judge may have anything."""

    def _exchange(self, message: bytes) -> bytes:
        self._process.flush()
        if os.getpid() != self._pid:
            os._exit(0)  # A fork has returned from the call too.
        self._line.send(message)
        return self._line.receive()

    def _answer(self, operation: str, *args: Any) -> tuple[str, list[Any]]:
        try:
            return "return", [self._operations[operation](*args)]
        except BaseException as error:
            return "raise", self._described(error)

    def _give_up(self, error: Exception) -> NoReturn:
        too_large = isinstance(error, wire.TooLarge | RecursionError | MemoryError)
        self._line.send(wire.dumps([0, "oversize" if too_large else "", [], [], []]))
        os._exit(1)

    def _described(self, error: BaseException) -> list[Any]:
        place = self._files.place_of(error)
        error.__traceback__ = None  # Its frames may hold all the memory there is.
        try:
            text = str(error)[:_LONGEST_TEXT]
        except BaseException:
            text = ""
        return [error, text, *(place or ("", 0))]

    def _tidied(self, operation: str, *args: Any) -> Any:
        try:
            has_strays = self._process.tidy()
        except Exception as error:
            self._give_up(error)
        if has_strays:
            self.ask("strays")
        return self._operations[operation](*args)

    def _starting(self, file: str, index: int, line: int, defines: bool) -> bool:
        return bool(self.ask("starting", file, index, line, defines))

    def _failed(self, file: str, line: int, error: BaseException) -> None:
        self.ask("failed", file, line, *self._described(error))
        self._process.tidy()

    def _await(self, coroutine: Any) -> Any:
        self._loop = self._loop or import_module("asyncio").new_event_loop()
        return self._loop.run_until_complete(coroutine)


def _installed(package: str) -> bool:
    from importlib.util import find_spec

    if package in sys.modules or find_spec(package.partition(".")[0]):
        return True
    from importlib.metadata import distributions

    return any(distributions(name=package))  # `scikit-learn` is imported by another name.
