"""The supervisor's end of a worker."""

import json
import os
import sys
from functools import partial
from typing import Any, get_args

from runner.cpn import worker
from runner.cpn.checks.case import BadTest
from runner.cpn.faults import Mistake, Unsupported
from runner.cpn.ml import parser
from runner.errors import for_teacher
from runner.report import Status
from runner.wording import counted, what_happened
from safe_call import host, launch
from safe_call.limits import Allowance, Limits, Lost, Sandbox
from safe_call.scratch import Scratch

_FAULTS = {fault.__name__: fault for fault in (Mistake, Unsupported, BadTest)}


class Remote:
    def __init__(self, limits: Limits) -> None:
        self._scratch = scratch = Scratch()
        self._limits = limits
        sandbox = Sandbox(scratch.root, scratch.folder, limits=limits)
        if host.has_seccomp():
            parser.parser()  # Once, before any fork: a worker may not read the grammar.
            self._worker = launch.function(partial(worker.serve, limits.memory), sandbox)
        else:
            environment = {**scratch.environment(), "PYTHONPATH": os.pathsep.join(sys.path)}
            command = [sys.executable, "-m", worker.__name__, str(limits.memory)]
            self._worker = launch.program(command, environment, sandbox)

    @property
    def lost(self) -> bool:
        return self._worker.lost is not None

    def ask(self, request: str, allowance: Allowance, **arguments: object) -> Any:
        """Raises `Mistake`, `Unsupported`, `BadTest`, `NoGrade` or `Lost`."""
        reply = self._worker.ask(json.dumps([request, arguments]).encode(), allowance)
        match _decoded(reply):
            case ["ok", result] if _answers(request, result):
                return result
            case [str(fault), str(text)] if fault in _FAULTS:
                raise _FAULTS[fault](text)
            case ["MemoryError", _]:
                self._worker.lose("memory", self._limits.memory)
            case ["bug", str(name)]:
                raise for_teacher(f"The grader itself failed ({name}).")
        # A model has no way to write to the line, so this is not the student's doing.
        raise for_teacher("The grader itself failed (its worker's reply made no sense).")

    def close(self) -> None:
        self._worker.stop()
        self._scratch.remove()


def what_became_of(lost: Lost) -> str:
    """The rest of a sentence that starts with what the worker was doing."""
    if lost.cause != "time":
        return what_happened(lost)
    within = f"within {counted(lost.amount, 'second')}" if lost.amount else "in the time left"
    return f"did not finish {within}. Look for a function or a cycle that never ends."


def _decoded(reply: bytes) -> object:
    try:
        return json.loads(reply)
    except (ValueError, RecursionError):
        return None


def _answers(request: str, result: object) -> bool:
    match request, result:
        case ("open", str()) | ("simulate" | "state_space", [str(), bool()]):
            return True
        case "check", [status, str()]:
            return status in get_args(Status)
        case "draw", list(figures):
            return all(type(each) is list and [*map(type, each)] == [str, str] for each in figures)
    return False
