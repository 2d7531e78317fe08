"""What the names in a piece of ML stand for."""

import pkgutil
import re
from collections import ChainMap
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from runner.cpn.faults import Mistake, Unsupported
from runner.cpn.ml.values import Variant
from runner.cpn.ml.world import World

if TYPE_CHECKING:
    from runner.cpn.ml.colours import Colour

Frame = dict[object, Any]
"""The values of the variables, each under its `Slot`."""
Code = Callable[[Frame], Any]

# Read at once, since a worker may not read the file.
_ABSENT = (pkgutil.get_data("runner.cpn.ml", "absent.txt") or b"").decode()


class Constant(NamedTuple):
    value: Any


class Constructor(NamedTuple):
    """`value` is what it stands for in an expression: a function, if it takes an argument."""

    name: str
    value: Any


class Slot:
    """A variable of ML or, if it has a colour set, of the net."""

    def __init__(self, name: str, colour: "Colour | None" = None) -> None:
        self.name = name
        self.colour = colour


class Broken(NamedTuple):
    """A name whose declaration failed. As in CPN Tools, that only matters to what uses it.

    `NAME.` stands for all the functions of a colour set or a monitor.
    """

    fault: Mistake | Unsupported


Meaning = Constant | Constructor | Slot | Broken


class Scope(NamedTuple):
    names: ChainMap[str, Meaning]
    world: World
    used: dict[str, Meaning]
    """Collects what the code refers to."""
    held: set[str]
    """Collects its operators, and the constants that it does more with than to read with `!`."""
    unread: list[Unsupported]
    """Declarations that were skipped, and might have declared any name."""

    def inner(self) -> "Scope":
        return self._replace(names=self.names.new_child())

    def find(self, name: str) -> Constant | Constructor | Slot:
        meaning = self.names.get(name) or self._undeclared(name)
        if isinstance(meaning, Broken):
            raise meaning.fault
        if not isinstance(meaning, Slot) or meaning.colour:
            self.used[name] = meaning
        return meaning

    def _undeclared(self, name: str) -> Meaning:
        structure, dot, member = name.partition(".")
        if whole := self.names.get(structure + dot):
            return whole
        of_colour_set = f"{structure}.legal" in self.names
        absent = "|".join(re.sub("#.*", "", _ABSENT).split())
        if re.fullmatch(absent, f"COLSET.{member}" if of_colour_set else name):
            return Broken(Unsupported(name))
        return Broken(self.unread[0] if self.unread else Mistake(f"{name} is not declared"))


def constructor(rank: int, name: str, takes_argument: bool) -> Constructor:
    if takes_argument:
        return Constructor(name, lambda argument: Variant(rank, name, argument))
    return Constructor(name, Variant(rank, name))
