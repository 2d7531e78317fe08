"""Colour sets: which values belong to each, and the functions that come with it."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from itertools import product
from typing import Any, NamedTuple

from runner.cpn.faults import Unsupported
from runner.cpn.ml.library.calling import tupled
from runner.cpn.ml.operators import within_limit
from runner.cpn.ml.sequences import LISTS, List, Multiset
from runner.cpn.ml.values import Record, Variant, raised, show, show_multiset
from runner.cpn.ml.world import World

Predicate = Callable[[Any], bool]


class Colour(NamedTuple):
    kind: str
    """How it was built, through any alias or subset: `int`, `product`, `list` and so on."""
    has_type: Predicate
    admits: Predicate
    """Has the type, and also lies within the ranges and subsets."""
    parts: tuple["Colour", ...] = ()
    size: float = math.inf
    """At most this many values."""
    values: Callable[[], Sequence[Any]] = tuple
    """All of them in order, if the size is finite."""
    name: str = ""
    timed: bool = False

    @property
    def restricted(self) -> bool:
        return self.admits is not self.has_type

    def same_type(self, other: "Colour") -> bool:
        if self.kind != other.kind:
            return {self.kind, other.kind} in ({"time", "int"}, {"time", "real"})
        parts = len(self.parts) == len(other.parts)
        return parts and all(map(Colour.same_type, self.parts, other.parts))


def _simple(kind: str, *types: type) -> Colour:
    def test(value: Any) -> bool:
        return type(value) in types

    return Colour(kind, test, test)


def _only(kind: str, value: object) -> Colour:
    def test(other: Any) -> bool:
        return type(other) is type(value) and other == value

    return Colour(kind, test, test, size=1, values=lambda: (value,))


SIMPLE = {
    "unit": _only("unit", ()),
    "bool": _simple("bool", bool)._replace(size=2, values=lambda: (False, True)),
    "int": _simple("int", int),
    "intinf": _simple("int", int),
    "real": _simple("real", float, int),
    "time": _simple("time", float, int),
    "string": _simple("string", str),
}


def subset(base: Colour, holds: Predicate) -> Colour:
    return base._replace(
        admits=lambda value: base.admits(value) and holds(value),
        values=cache(lambda: list(filter(holds, base.values()))),
    )


def integers(low: int, high: int) -> Colour:
    values = range(low, high + 1)
    within = subset(SIMPLE["int"], values.__contains__)
    return within._replace(size=max(high + 1 - low, 0), values=lambda: values)


def tuples(parts: Sequence[Colour]) -> Colour:
    def test(tests: list[Predicate]) -> Predicate:
        def each(value: Any) -> bool:
            if type(value) is not tuple or len(value) != len(tests):
                return False
            for holds, item in zip(tests, value, strict=True):  # noqa: SIM110 (twice as fast)
                if not holds(item):
                    return False
            return True

        return each

    size = math.prod(part.size for part in parts)

    def values() -> list[Any]:
        within_limit(int(size))
        return list(product(*(part.values() for part in parts)))

    return _compound("product", parts, test)._replace(size=size, values=cache(values))


def records(fields: dict[str, Colour]) -> Colour:
    labels = sorted(fields)
    row = tuples([fields[label] for label in labels])

    def test(tests: list[Predicate]) -> Predicate:
        return lambda value: (
            type(value) is Record
            and [label for label, _ in value] == labels
            and all(holds(item) for holds, (_, item) in zip(tests, value, strict=True))
        )

    values = cache(lambda: [Record(zip(labels, each, strict=True)) for each in row.values()])
    return _compound("record", row.parts, test)._replace(size=row.size, values=values)


def lists(element: Colour) -> Colour:
    def test(tests: list[Predicate]) -> Predicate:
        return lambda value: isinstance(value, LISTS) and all(map(tests[0], value))

    return _compound("list", [element], test)


def variants(fields: dict[str, Colour | None]) -> Colour:
    """An enumeration, an index or a union. `None` is for a constructor without an argument."""
    parts = [part or _only("nothing", None) for part in fields.values()]

    def test(tests: list[Predicate]) -> Predicate:
        by_name = dict(zip(fields, tests, strict=True))
        return lambda v: type(v) is Variant and v.name in by_name and by_name[v.name](v.argument)

    def values() -> list[Variant]:
        within_limit(int(size))
        named = enumerate(zip(fields, parts, strict=True))
        return [Variant(rank, name, v) for rank, (name, part) in named for v in part.values()]

    size = sum(part.size for part in parts)
    return _compound(" | ".join(fields), parts, test)._replace(size=size, values=cache(values))


def _compound(
    kind: str, parts: Sequence[Colour], test: Callable[[list[Predicate]], Predicate]
) -> Colour:
    has_type = test([part.has_type for part in parts])
    restricted = any(part.restricted for part in parts)
    admits = test([part.admits for part in parts]) if restricted else has_type
    return Colour(kind, has_type, admits, tuple(parts))


def functions(colour: Colour, world: World) -> dict[str, Any]:
    """What ML calls as `NAME.all ()` and so on."""

    def values() -> Sequence[Any]:
        if colour.size == math.inf:
            raise Unsupported(f"listing or drawing from the infinite colour set {colour.name}")
        return colour.values()

    def everything(_: object) -> Multiset:
        within_limit(len(values()))
        return Multiset(values())

    def numbered(index: int) -> Any:
        if not 0 <= index < len(values()):
            raise raised("Subscript")
        return values()[index]

    def combinations(factors: Sequence[List]) -> Multiset:
        within_limit(math.prod(map(len, factors)))
        return Multiset(product(*factors))

    return {
        "all": everything,
        "size": lambda _: len(values()),
        "ran": lambda _: world.dice().choice(values()),
        "ord": lambda value: values().index(value),
        "col": numbered,
        "legal": colour.admits,
        "mkstr": show,
        "mkstr_ms": show_multiset,
        "lt": tupled(lambda left, right: left < right),
        **({"mult": combinations} if colour.kind == "product" else {}),
    }
