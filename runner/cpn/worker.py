"""The confined process in which a model is read and run. Requests and replies are JSON.

A request is `[name, arguments]`. A reply is `["ok", result]`, or a kind of fault and its text.
"""

import json
import sys
import threading
from typing import Any

from runner.cpn import drawing, trial
from runner.cpn.checks import config, identity
from runner.cpn.checks.case import BadTest, Case, Outcome, Test
from runner.cpn.checks.kinds import KINDS
from runner.cpn.faults import Mistake, Unsupported
from runner.cpn.logic import accounts
from runner.cpn.model import reader
from runner.cpn.model.records import Model
from runner.cpn.signing import Signing
from safe_call.limits import MIB
from safe_call.line import Line

# ML loops by recursion, and each call of it takes a few frames here.
_FRAMES = 150_000
_BYTES_PER_FRAME = 1_500
_STACK = 200 * MIB


class _Session:
    case: Case
    tests: tuple[Test, ...]

    def open(self, model: str, handout: str | None, tests: str, signing: Any, **whose: str) -> str:
        """Gives the reason, if any, to think that the model is a classmate's."""
        try:
            given = Model() if handout is None else reader.read(handout, "The handout")
        except Mistake as mistake:
            raise BadTest(f"{mistake}.") from None
        self.tests = config.read(tests, "")
        submitted = reader.read(model, whose["file"])
        self.case = Case(submitted, given, signing and Signing(*signing), **whose)
        return identity.copied(self.case)

    def draw(self) -> object:
        return drawing.figures(self.case.handout, self.case.model)

    def check(self, index: int) -> Outcome:
        test = self.tests[index]
        try:
            return KINDS[test.kind].run(test, self.case)
        except Mistake as mistake:
            return Outcome("error", accounts.sentence(str(mistake)))

    simulate = staticmethod(trial.simulate)
    state_space = staticmethod(trial.state_space)


def serve(memory: int) -> None:
    """An endless recursion ends before it fills `memory`, so that its inscription can be named."""
    threading.stack_size(_STACK)
    sys.setrecursionlimit(min(_FRAMES, memory // _BYTES_PER_FRAME))
    thread = threading.Thread(target=_answer_requests)
    thread.start()
    thread.join()


def _answer_requests() -> None:
    line, session = Line(), _Session()
    while True:
        name, arguments = json.loads(line.receive())
        try:
            reply = "ok", getattr(session, name)(**arguments)
        except (Mistake, Unsupported, BadTest, MemoryError) as fault:
            reply = type(fault).__name__, str(fault)
        except Exception as fault:
            reply = "bug", type(fault).__name__
        line.send(json.dumps(reply).encode())


if __name__ == "__main__":
    serve(int(sys.argv[1]))
