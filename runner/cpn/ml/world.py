"""All that a model's ML can see or change besides its arguments."""

from random import Random
from typing import Any

from runner.cpn.ml.values import Ref

MOST_CALLS = 1_000_000


class World:
    def __init__(self, real_time: bool = False) -> None:
        self.start: float = 0.0 if real_time else 0
        self.clock = self.start
        self.steps = 0
        self.random = Random(0)
        self.references: list[Ref] = []
        """Those that declarations made, which last from step to step."""
        self.declaring = True
        self.calls_left = MOST_CALLS
        """For the inscription being evaluated."""
        self.consulted = False
        """Set by whatever may answer differently next time: the clock, a draw, a reference."""
        self.drew = False

    def now(self, _: Any = ()) -> float:
        self.consulted = True
        return self.clock

    def dice(self) -> Random:
        self.consulted = self.drew = True
        return self.random

    def reference(self, value: Any) -> Ref:
        made = Ref(value)
        if self.declaring:
            self.references.append(made)
        return made

    def read(self, reference: Ref) -> Any:
        self.consulted = True
        return reference.value
