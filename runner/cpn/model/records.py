"""What a `.cpn` file says."""

from typing import NamedTuple

Point = tuple[float, float]


class Label(NamedTuple):
    """An inscription or a remark, and where its middle stands. `y` grows upwards."""

    text: str = ""
    at: Point = (0, 0)


class Place(NamedTuple):
    id: str
    name: str
    at: Point
    size: Point
    colour: Label
    marking: Label
    port: Label
    fusion: Label


class Transition(NamedTuple):
    """One with a `subpage` stands for that page. `sockets` pairs the ids of ports and sockets."""

    id: str
    name: str
    at: Point
    size: Point
    guard: Label
    time: Label
    code: Label
    priority: Label
    subpage: str
    sockets: tuple[tuple[str, str], ...]


class Arc(NamedTuple):
    """`kind` is input, output, double, inhibitor or reset. Bends run from the transition.

    `number` tells it from the other arcs of its page.
    """

    number: int
    kind: str
    place: Place
    transition: Transition
    inscription: Label
    bends: tuple[Point, ...]

    @property
    def reads(self) -> bool:
        return self.kind != "output"

    @property
    def writes(self) -> bool:
        return self.kind in ("output", "double")

    @property
    def title(self) -> str:
        place, transition = title(self.place), title(self.transition)
        if self.kind == "output":
            return f"arc from {transition} to {place}"
        return f"{'' if self.kind == 'input' else self.kind + ' '}arc from {place} to {transition}"


class Page(NamedTuple):
    id: str
    name: str
    places: tuple[Place, ...]
    transitions: tuple[Transition, ...]
    arcs: tuple[Arc, ...]
    remarks: tuple[Label, ...]

    @property
    def nodes(self) -> tuple[Place | Transition, ...]:
        return *self.places, *self.transitions


class Declaration(NamedTuple):
    """`kind` is ml, use, var, globref or a kind of colour set. `text` is how a person writes it."""

    kind: str
    text: str
    names: tuple[str, ...] = ()
    parts: tuple[str, ...] = ()
    """The colour sets that it is made of, or the value of a `globref`."""
    labels: tuple[str, ...] = ()
    """Constructors or fields."""
    bounds: tuple[str, ...] = ()
    timed: bool = False

    @property
    def is_colour_set(self) -> bool:
        return self.kind not in ("ml", "use", "var", "globref")


class Model(NamedTuple):
    declarations: tuple[Declaration, ...] = ()
    pages: tuple[Page, ...] = ()
    real_time: bool = False
    ids: frozenset[str] = frozenset()
    """Of all that signing gives an id and CPN Tools keeps."""
    monitors: tuple[str, ...] = ()


def title(element: Page | Place | Transition) -> str:
    return " ".join(element.name.split()) or "(no name)"


def key(name: str) -> str:
    """What counts of a name: neither case, nor spaces, nor punctuation."""
    return "".join(filter(str.isalnum, name.casefold())) or name.strip()


def answers_to(wanted: str, page: Page, node: Place | Transition) -> bool:
    """Whether `Name` or `Page.Name` means this node."""
    page_name, dot, name = wanted.rpartition(".")
    qualified = bool(dot) and (key(page_name), key(name)) == (key(page.name), key(node.name))
    return qualified or key(wanted) == key(node.name)
