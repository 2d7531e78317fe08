"""The stages of the search for a binding. Each tries its choices in random order.

A stage is given the rest of the search, and gives the search from itself on.
"""

from collections.abc import Callable, Sequence
from math import inf
from typing import Any

from runner.cpn.ml.patterns import Matcher
from runner.cpn.ml.scope import Code, Frame, Slot
from runner.cpn.ml.world import World
from runner.cpn.net.arcs import Demand
from runner.cpn.net.places import Store

Search = Callable[[Frame], bool]
Stage = Callable[[Search], Search]


class Progress:
    """What the stages of one transition's search share."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.alarm = inf
        """No token that was passed over for its time stamp is ready before this."""
        self.collected: list[Frame] | None = None
        """If a list, every binding goes into it and the search goes on."""

    def found(self, frame: Frame) -> bool:
        if self.collected is None:
            return True
        self.collected.append(frame.copy())
        return False

    def must_wait_until(self, time: float) -> None:
        if time < self.alarm:
            self.alarm = time


def choose(store: Store, key: object, match: Matcher, timed: bool, progress: Progress) -> Stage:
    """Any token of the place that matches. It goes into the frame under `key`."""
    tokens, world, random = store.tokens, progress.world, progress.world.random.random

    def stage(rest: Search) -> Search:
        def search(frame: Frame) -> bool:
            if timed:
                now = world.clock
                left = [token for token, stamps in tokens.items() if stamps[0] <= now]
            else:
                left = list(tokens)
            ready = len(left)
            while left:
                frame[key] = token = left.pop(int(random() * len(left)))
                if match(token, frame) and rest(frame):
                    return True
            if ready < len(tokens):
                progress.must_wait_until(
                    min([each[0] for each in tokens.values() if each[0] > now])
                )
            return False

        return search

    return stage


def look_up(store: Store, token_of: Code, progress: Progress) -> Stage:
    """The one token that the variables already decide."""
    tokens, world, timed = store.tokens, progress.world, store.colour.timed

    def stage(rest: Search) -> Search:
        def search(frame: Frame) -> bool:
            frame[store] = token = token_of(frame)
            if token not in tokens:
                return False
            if timed and tokens[token][0] > world.clock:
                progress.must_wait_until(tokens[token][0])
                return False
            return rest(frame)

        return search

    return stage


def supplied(store: Store, needed: Callable[[Frame], Demand], progress: Progress) -> Stage:
    """All that the arcs from a place take."""
    ready_at, world = store.ready_at, progress.world

    def stage(rest: Search) -> Search:
        def search(frame: Frame) -> bool:
            frame[store] = demand = needed(frame)
            for token, (count, early) in demand.items():
                time = ready_at(token, count)
                if time is None:
                    return False
                if time - early > world.clock:
                    progress.must_wait_until(time - early)
                    return False
            return rest(frame)

        return search

    return stage


def each_value(variable: Slot, values: Sequence[Any], progress: Progress) -> Stage:
    random = progress.world.random.random

    def stage(rest: Search) -> Search:
        def search(frame: Frame) -> bool:
            left = list(values)
            while left:
                frame[variable] = left.pop(int(random() * len(left)))
                if rest(frame):
                    return True
            return False

        return search

    return stage


def provided(holds: Code) -> Stage:
    return lambda rest: lambda frame: holds(frame) and rest(frame)


def equated(match: Matcher, value: Code) -> Stage:
    return provided(lambda frame: match(value(frame), frame))
