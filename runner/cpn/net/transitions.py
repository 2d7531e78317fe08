"""One instance of a transition: when it is enabled, and what its firing does."""

from collections.abc import Callable, Sequence
from typing import Any

from runner.cpn.faults import Mistake
from runner.cpn.ml.library import PRIORITIES
from runner.cpn.ml.scope import Frame, Scope, Slot
from runner.cpn.ml.values import brief
from runner.cpn.model.hierarchy import Instance
from runner.cpn.model.records import Arc, Transition, title
from runner.cpn.net import arcs, binding, inscriptions
from runner.cpn.net.arcs import Flow
from runner.cpn.net.places import Store
from runner.cpn.net.search import Progress


class Event:
    def __init__(
        self,
        instance: Instance,
        transition: Transition,
        joined: Sequence[tuple[Arc, Store]],
        scope: Scope,
    ) -> None:
        self.name = f"{instance.name}.{title(transition)}"
        self.page, self.transition = instance.page, transition
        page = f"page {title(instance.page)}"
        element = f"{page}, transition {title(transition)}"

        def flow(arc: Arc, store: Store) -> Flow:
            text, where = arc.inscription.text, f"{page}, {arc.title}"
            made = Flow(store, inscriptions.of_arc(text, where, store.colour, scope))
            made.check_types()
            return made

        inputs = [flow(arc, store) for arc, store in joined if arc.kind in ("input", "double")]
        outputs = [flow(arc, store) for arc, store in joined if arc.writes]
        self.inhibitors = [store for arc, store in joined if arc.kind == "inhibitor"]
        self._resets = [store for arc, store in joined if arc.kind == "reset"]
        self.reads = [each.store for each in inputs]
        self.fills = [each.store for each in outputs]
        self.empties = [*self.reads, *self._resets]

        self.priority = PRIORITIES["P_NORMAL"]
        if priority := inscriptions.parse(transition.priority.text, f"{element}, priority", scope):
            self.priority = priority.constant(inscriptions.number)({})
        supplies = [arcs.supply(each) for each in outputs]
        self._supplies = [add for add, _ in supplies]
        needed = [variable for _, variables in supplies for variable in variables]
        self._delay = self._action = None
        if delay := inscriptions.of_delay(transition.time.text, element, scope):
            self._delay, variables = delay.compile(inscriptions.number)
            needed += variables
        self._results, action = inscriptions.of_code(transition.code.text, element, scope)
        needed = [variable for variable in needed if variable not in self._results]
        if action:
            self._action, variables = action.compile(_as_results(self._results))
            needed += variables

        self._world = scope.world
        self.progress = Progress(scope.world)
        guards = inscriptions.of_guard(transition.guard.text, element, scope)
        plan = binding.plan(inputs, guards, needed, element, self.progress)
        self._search, self._single, self._several, self.variables = plan
        self._must_have_tokens = [store.tokens for store in self._single]

    def find(self) -> Frame | None:
        """A random one of the bindings that are enabled now."""
        if not all(self._must_have_tokens):
            return None
        if self.inhibitors and any(store.size for store in self.inhibitors):
            return None
        frame: Frame = {}
        return frame if self._search(frame) else None

    def find_all(self) -> list[Frame]:
        found = self.progress.collected = []
        try:
            self.find()
        finally:
            self.progress.collected = None
        distinct = {tuple(map(frame.get, self.variables)): frame for frame in found}
        return list(distinct.values())

    def fire(self, frame: Frame) -> None:
        now = self._world.clock
        self._world.steps += 1
        if self._action:
            frame.update(zip(self._results, self._action(frame), strict=False))
        for store in self._single:
            store.take(frame[store], now)
        for store in self._several:
            for token, (count, early) in frame[store].items():
                for _ in range(count):
                    store.take(token, now + early)
        for store in self._resets:
            store.clear()
        stamp = now + self._delay(frame) if self._delay else now
        for add in self._supplies:
            add(frame, stamp)


def _as_results(variables: Sequence[Slot]) -> Callable[[Any], Sequence[Any]]:
    def convert(value: Any) -> Sequence[Any]:
        values = (value,) if len(variables) == 1 else value if variables else ()
        for variable, each in zip(variables, values, strict=True):
            if variable.colour and not variable.colour.admits(each):
                shown, colour = brief(each), variable.colour.name
                raise Mistake(f"{variable.name} = {shown} is not in the colour set {colour}")
        return values

    return convert
