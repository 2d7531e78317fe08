"""A whole model, compiled: its places with their tokens, and its transitions."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from runner.cpn.faults import Mistake
from runner.cpn.ml import blame
from runner.cpn.ml.colours import SIMPLE, Colour
from runner.cpn.ml.program import Program
from runner.cpn.ml.scope import Code
from runner.cpn.ml.text import without_comments
from runner.cpn.model import hierarchy
from runner.cpn.model.hierarchy import Instance, Site
from runner.cpn.model.records import Arc, Model, title
from runner.cpn.net import arcs, inscriptions
from runner.cpn.net.places import Contents, Store, TimedStore
from runner.cpn.net.transitions import Event


class State(NamedTuple):
    contents: tuple[Contents, ...]
    references: tuple[Any, ...]
    clock: float
    steps: int


class Net:
    """Building one raises `Mistake` or `Unsupported`, and so may running it."""

    def __init__(self, model: Model) -> None:
        self.program = Program(model)
        self.world = self.program.world
        self.stores: list[Store] = []
        self.sites: list[Site] = []
        self.events: list[Event] = []
        self._initial: dict[Store, Code] = {}
        for instance in hierarchy.unfold(model):
            for site in instance.sites.values():
                self._add_site(instance, site)
            self._add_events(instance)
        self._blank = self.state()

    def reset(self, seed: int) -> None:
        self.restore(self._blank)
        self.world.random.seed(seed)
        for store, tokens in self._initial.items():
            self.mark(store, tokens({}))

    def marking_code(self, text: str, element: str, store: Store) -> Code | None:
        marking = inscriptions.parse(text, element, self.program.scope)
        return marking and marking.constant(inscriptions.as_tokens(store.colour))

    def mark(self, store: Store, tokens: Sequence[Any]) -> None:
        store.clear()
        arcs.fill(store, tokens, self.world.clock)

    def state(self) -> State:
        contents = tuple([store.contents() for store in self.stores])
        references = tuple(reference.value for reference in self.world.references)
        return State(contents, references, self.world.clock, self.world.steps)

    def restore(self, state: State) -> None:
        for store, contents in zip(self.stores, state.contents, strict=True):
            store.restore(contents)
        for reference, value in zip(self.world.references, state.references, strict=True):
            reference.value = value
        self.world.clock, self.world.steps = state.clock, state.steps

    def _add_site(self, instance: Instance, site: Site) -> None:
        self.sites.append(site)
        element = f"page {title(site.page)}, place {title(site.place)}"
        colour = self._colour(site.place.colour.text, element)
        if site.number == len(self.stores):
            kind = TimedStore if colour.timed else Store
            self.stores.append(kind(f"{instance.name}.{title(site.place)}", colour))
        store = self.stores[site.number]
        if not colour.same_type(store.colour):
            raise Mistake(
                f"{element}:\nit has the colour set {colour.name}, but is one with the place "
                f"{store.name}, which has {store.colour.name}"
            )
        # A port has the marking of its socket.
        if not site.socket and store not in self._initial:
            marking = site.place.marking.text
            if code := self.marking_code(marking, f"{element}, initial marking", store):
                self._initial[store] = code

    def _colour(self, text: str, element: str) -> Colour:
        name = without_comments(text).strip()
        with blame.at(blame.quoting(f"{element}, colour set", text)):
            return self.program.colour(name) if name else SIMPLE["unit"]._replace(name="UNIT")

    def _add_events(self, instance: Instance) -> None:
        joined: dict[str, list[tuple[Arc, Store]]] = {}
        for arc in instance.page.arcs:
            store = self.stores[instance.sites[arc.place.id].number]
            joined.setdefault(arc.transition.id, []).append((arc, store))
        self.events += (
            Event(instance, transition, joined.get(transition.id, ()), self.program.scope)
            for transition in instance.page.transitions
            if not transition.subpage
        )
