"""Planning how a transition's variables get their values: from patterns, guards or colour sets."""

from collections.abc import Iterable, Sequence
from itertools import permutations
from typing import NamedTuple

from runner.cpn.faults import Mistake
from runner.cpn.ml import blame, patterns
from runner.cpn.ml import syntax as s
from runner.cpn.ml.colours import Colour
from runner.cpn.ml.patterns import Matcher
from runner.cpn.ml.scope import Slot
from runner.cpn.net import arcs, inscriptions, search
from runner.cpn.net.arcs import Flow
from runner.cpn.net.inscriptions import Inscription
from runner.cpn.net.places import Store
from runner.cpn.net.search import Progress, Search, Stage

LARGEST_FREE_COLOUR_SET = 10_000


class Plan(NamedTuple):
    """After the search, the frame holds under each `single` store the token to take from it,
    and under each `several` store its `Demand`."""

    search: Search
    single: list[Store]
    several: list[Store]
    variables: list[Slot]


class _Pattern(NamedTuple):
    match: Matcher
    binds: list[Slot]
    exact: bool
    """Whether a token that matches is the very value of the expression."""


class _Check(NamedTuple):
    variables: Sequence[Slot]
    stage: Stage
    guard: Inscription | None = None


def plan(
    inputs: Sequence[Flow],
    guards: Sequence[Inscription],
    needed: Iterable[Slot],
    element: str,
    progress: Progress,
) -> Plan:
    """`needed` are the variables of the transition's other inscriptions."""
    planner = _Planner(guards, progress)
    by_store: dict[Store, list[Flow]] = {}
    for flow in inputs:
        by_store.setdefault(flow.store, []).append(flow)
    for store, flows in by_store.items():
        planner.add_place(store, flows)
    planner.bind_the_rest(list(needed), element)
    whole: Search = progress.found
    for stage in reversed(planner.stages):
        whole = stage(whole)
    several = [store for store in by_store if store not in planner.single]
    return Plan(whole, planner.single, several, planner.bound)


class _Planner:
    def __init__(self, guards: Sequence[Inscription], progress: Progress) -> None:
        self.stages: list[Stage] = []
        self.bound: list[Slot] = []
        self.single: list[Store] = []
        self._progress = progress
        self._waiting: list[_Check] = []
        for guard in guards:
            code, variables = guard.compile(inscriptions.truth)
            self._check(_Check(variables, search.provided(code), guard))

    def add_place(self, store: Store, flows: list[Flow]) -> None:
        if len(flows) > 1 or not self._add_single_token(flows[0]):
            for term in (term for flow in flows for term in flow.token_terms()):
                pattern = self._pattern(term, store.colour)
                if pattern.binds:
                    choice = search.choose(store, None, pattern.match, False, self._progress)
                    self._bind(pattern.binds, choice)
            needed, variables = arcs.demand(flows)
            self._check(_Check(variables, search.supplied(store, needed, self._progress)))

    def bind_the_rest(self, needed: list[Slot], element: str) -> None:
        while True:
            while any(map(self._define, self._waiting)):
                pass
            waited_for = [variable for check in self._waiting for variable in check.variables]
            free = [each for each in (*waited_for, *needed) if each not in self.bound]
            if not free:
                return
            variable = min(free, key=lambda each: each.colour.size if each.colour else 0)
            if not variable.colour or variable.colour.size > LARGEST_FREE_COLOUR_SET:
                raise Mistake(
                    f"{element}:\nthe variable {variable.name} gets no value. No input arc or "
                    "guard binds it, and its colour set is too large to try each value"
                )
            with blame.at(f"{element}, variable {variable.name}"):
                values = variable.colour.values()
            self._bind([variable], search.each_value(variable, values, self._progress))

    def _add_single_token(self, flow: Flow) -> bool:
        """The usual arc takes one token, which needs no counting."""
        store, term = flow.store, flow.as_one_term()
        token, variables = term.compile()
        certain = inscriptions.is_one_token(term, store.colour)
        pattern = self._pattern(term, store.colour)
        if not pattern.binds and certain:
            self._check(_Check(variables, search.look_up(store, token, self._progress)))
        elif pattern.binds and pattern.exact and term.node in (t.node for t in flow.token_terms()):
            choice = search.choose(store, store, pattern.match, store.colour.timed, self._progress)
            self._bind(pattern.binds, choice)
        else:
            return False
        self.single.append(store)
        return True

    def _define(self, check: _Check) -> bool:
        """A guard `pattern = expression` binds the pattern's variables."""
        guard = check.guard
        if not (guard and isinstance(guard.node, s.Infix) and guard.node.operator == "="):
            return False
        for left, right in permutations((guard.node.left, guard.node.right)):
            pattern = self._pattern(guard.part(left))
            value, variables = guard.part(right).compile()
            if pattern.binds and set(variables) <= set(self.bound):
                if pattern.exact:  # Checking it again would make a second random draw.
                    self._waiting = [other for other in self._waiting if other is not check]
                self._bind(pattern.binds, search.equated(pattern.match, value))
                return True
        return False

    def _pattern(self, term: Inscription, source: Colour | None = None) -> _Pattern:
        """`source` is the colour set of the values that it will meet, where that is known."""
        binds: list[Slot] = []
        skipped: list[s.Node] = []
        certain = source and inscriptions.is_one_token(term, source)

        def leaf(node: s.Node) -> Matcher:
            slot = term.scope.names.get(node.text) if isinstance(node, s.Name) else None
            if not isinstance(slot, Slot) or not slot.colour:
                skipped.append(node)
                return lambda value, frame: True
            if slot in self.bound or slot in binds:
                return lambda value, frame: bool(frame[slot] == value)
            binds.append(slot)
            store, admits = patterns.storing(slot), slot.colour.admits
            if certain and not slot.colour.restricted:
                return store
            return lambda value, frame: admits(value) and store(value, frame)

        with blame.at(term.where):
            match = patterns.matcher(term.node, term.scope, leaf)
        if not certain:
            match = blame.matching(match, term.where)
        return _Pattern(match, binds, not skipped)

    def _bind(self, variables: list[Slot], stage: Stage) -> None:
        self.stages.append(stage)
        self.bound += variables
        waiting, self._waiting = self._waiting, []
        for check in waiting:
            self._check(check)

    def _check(self, check: _Check) -> None:
        """Add its stage as soon as its variables have values."""
        if set(check.variables) <= set(self.bound):
            self.stages.append(check.stage)
        else:
            self._waiting.append(check)
