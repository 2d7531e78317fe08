"""One random run of a net, guided and tested by a formula."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from runner.cpn.faults import Mistake
from runner.cpn.logic import rewriting
from runner.cpn.logic.formula import DONE, Formula, Kind, within
from runner.cpn.logic.names import Names
from runner.cpn.ml.scope import Frame
from runner.cpn.net.simulator import Answer, Simulator
from runner.cpn.net.transitions import Event

MOST_STEPS = 10_000
"""Unless the teacher says otherwise."""

_REFUSALS = {Kind.FAILURE: Answer.SWITCHED_OFF, Kind.ASTRAY: Answer.PASSED_OVER}


class Step(NamedTuple):
    number: int
    time: float
    event: Event
    frame: Frame


class Run:
    """While it is the simulator's latest run, the net stays in the state that it reached."""

    def __init__(self, simulator: Simulator, names: Names, formula: Formula, kept: int) -> None:
        """`kept` is how many of the latest steps the trace holds."""
        self.simulator, self.names = simulator, names
        self.trace: deque[Step] = deque(maxlen=kept)
        self.left = formula
        """At first the formula, and in the end `DONE` or the part that did not hold."""
        self.ended = False
        """No step that the formula allows was enabled any more."""
        self.cut_short = False
        self.error = ""
        self._world = simulator.net.world
        self._looks_ahead = any(
            any(within(each.parts[0], Kind.COMPARE)) and any(within(each.parts[1], Kind.FAILURE))
            for each in within(formula, Kind.IF)
        )

    @property
    def holds(self) -> bool:
        return self.left == DONE and not self.error

    def go(self, seed: int, most_steps: int, go_on: Callable[[], bool] | None = None) -> "Run":
        """It stops when the formula is decided; or, with `go_on`, which is asked in each state,
        when the formula fails or that says no."""
        try:
            self.simulator.reset(seed)
            self.left = rewriting.settle(self.left, self.names)
            while self.left.kind not in rewriting.LOST and (
                go_on() if go_on else self.left != DONE
            ):
                if self._world.steps >= most_steps:
                    self.cut_short = self._could_go_on()
                    self.ended = not self.cut_short
                else:
                    self.ended = not self.simulator.step(self._offer)
                if self.ended or self.cut_short:
                    self.left = rewriting.owed(self.left, self.names, self.ended)
                    break
        except Mistake as mistake:
            self.error = str(mistake)
        return self

    def _offer(self, event: Event, frame: Frame) -> Answer:
        left = rewriting.after(self.left, self.names.of_event[event])
        if left.kind in _REFUSALS:
            return _REFUSALS[left.kind]
        if not self._looks_ahead:
            self.simulator.fire(event, frame)
            return self._note(event, frame, rewriting.settle(left, self.names))
        # Only the marking that a step leads to tells whether it is forbidden.
        before = self.simulator.net.state()
        for each in (frame, *event.find_all()):
            self.simulator.fire(event, each)
            if (settled := rewriting.settle(left, self.names)).kind is not Kind.FAILURE:
                return self._note(event, each, settled)
            self.simulator.net.restore(before)
        return Answer.SWITCHED_OFF

    def _note(self, event: Event, frame: Frame, left: Formula) -> Answer:
        self.trace.append(Step(self._world.steps, self._world.clock, event, frame))
        self.left = left
        return Answer.FIRED

    def _could_go_on(self) -> bool:
        """Try one more step, and take it back."""
        state, left, trace = self.simulator.net.state(), self.left, self.trace.copy()
        stepped = self.simulator.step(self._offer)
        self.simulator.net.restore(state)
        self.left, self.trace = left, trace
        return stepped
