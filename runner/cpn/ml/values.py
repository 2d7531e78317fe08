"""ML's values in Python, and how ML writes them. Numbers, strings and tuples are Python's own."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

from runner.cpn.ml.sequences import List, Multiset
from runner.wording import cut


class Char(str):
    __slots__ = ()


class Record(tuple[tuple[str, Any], ...]):
    """Pairs of label and value, sorted by label."""

    __slots__ = ()


class Variant(NamedTuple):
    """What a constructor makes. `rank` is its position in the declaration, and gives the order."""

    rank: int
    name: str
    argument: Any = None


class Delayed(NamedTuple):
    """A token that is ready `delay` later than it would be, or than the time `since`."""

    value: Any
    delay: float
    since: float | None = None


class Ref:
    __slots__ = ("value",)

    def __init__(self, value: Any) -> None:
        self.value = value


class Raised(Exception):
    """An ML exception on its way to a handler."""

    def __init__(self, value: Variant) -> None:
        self.value = value


_HUGE = 10**1000
"""Python refuses to write a number that is much longer."""

NONE = Variant(0, "NONE")


def some(value: Any) -> Variant:
    return Variant(1, "SOME", value)


def raised(name: str) -> Raised:
    return Raised(Variant(0, name))


def holds_reference(value: Any) -> bool:
    """Whether it is one, or has one among its parts."""
    pending, seen = [value], set()
    while pending and not isinstance(pending[-1], Ref):
        part = pending.pop()
        if isinstance(part, tuple | List) and id(part) not in seen:  # Parts may be shared.
            seen.add(id(part))
            pending += part
    return bool(pending)


def show(value: Any) -> str:
    match value:
        case bool():
            return str(value).lower()
        case int():
            return str(value).replace("-", "~") if abs(value) < _HUGE else "(a huge number)"
        case float():
            return _show_real(value)
        case str():
            quoted = value.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
            return f'{"#" * isinstance(value, Char)}"{quoted}"'
        case List():
            return f"[{','.join(map(show, value))}]"
        case tuple():
            return _show_compound(value)
    return "ref" if isinstance(value, Ref) else "fn"


def brief(value: Any) -> str:
    return cut(show(value), 60)


def show_multiset(tokens: Iterable[Any]) -> str:
    counted = Counter(tokens).items()
    return " ++ ".join(f"{count}`{show(token)}" for token, count in counted) or "empty"


def _show_compound(value: tuple[Any, ...]) -> str:
    match value:
        case Variant(_, name, None):
            return name
        case Variant(_, name, argument):
            return name + (show(argument) if type(argument) is tuple else f"({show(argument)})")
        case Delayed(token, delay):
            return f"{show(token)}@+{show(delay)}"
        case Multiset():
            return show_multiset(value)
        case Record():
            return "{" + ",".join(f"{label}={show(item)}" for label, item in value) + "}"
    return f"({','.join(map(show, value))})"


def _show_real(value: float) -> str:
    text = f"{value:.12g}".replace("e+", "E").replace("e", "E").replace("-", "~")
    return text + ".0" if math.isfinite(value) and text.lstrip("~").isdigit() else text
