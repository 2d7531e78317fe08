"""The names that every model starts with. None of them reaches a file, process or network."""

from collections.abc import Callable
from typing import Any

from runner.cpn.ml.library import draws, lists, numbers, strings
from runner.cpn.ml.library.calling import curried, tupled
from runner.cpn.ml.operators import OPERATORS, delayed
from runner.cpn.ml.scope import Constant, Constructor, Meaning, constructor
from runner.cpn.ml.sequences import LISTS, NIL
from runner.cpn.ml.values import NONE, Ref, Variant, raised, some
from runner.cpn.ml.world import World

PRIORITIES = {"P_HIGH": 100, "P_NORMAL": 1000, "P_LOW": 10000}

_EXCEPTIONS = "Bind Chr Div Domain Empty Match Option Overflow Size Subscript Subtract no_singleton"
_ALSO_UNQUALIFIED = {
    "List": "hd tl null length rev map app foldl foldr filter",
    "Option": "valOf isSome getOpt",
    "Real": "floor ceil round trunc abs ~",
    "String": "size concat explode implode str substring",
    "Char": "ord chr",
    "Bool": "not",
}


def names(world: World) -> dict[str, Meaning]:
    structures = {
        **lists.STRUCTURES,
        **numbers.structures(world),
        **strings.STRUCTURES,
        "Option": _OPTION,
    }
    values = {
        **{f"{s}.{name}": value for s, own in structures.items() for name, value in own.items()},
        **{n: structures[s][n] for s, own in _ALSO_UNQUALIFIED.items() for n in own.split()},
        **{name: tupled(operate) for name, operate in OPERATORS.items()},
        **lists.OF_CPN_TOOLS,
        **draws.functions(world),
        **_of_the_world(world),
        **PRIORITIES,
        "real": float,
        "ignore": lambda _: (),
        "print": lambda _: (),
    }
    constructors = (
        *(Constructor(*each) for each in (("true", True), ("false", False), ("nil", NIL))),
        Constructor("NONE", NONE),
        Constructor("SOME", some),
        *(Constructor(order.name, order) for order in numbers.ORDERS),
        *(constructor(0, name, name == "Fail") for name in (*_EXCEPTIONS.split(), "Fail")),
    )
    return {
        **{name: Constant(value) for name, value in values.items()},
        **{each.name: each for each in constructors},
    }


def _of_the_world(world: World) -> dict[str, Any]:
    def at(left: Any, right: Any) -> Any:
        if isinstance(right, LISTS):
            return OPERATORS["^^"](left, right)
        return delayed(left, right - world.now(), world.clock)

    def step(_: object) -> int:
        world.consulted = True
        return world.steps

    def change_by(amount: int) -> Callable[[Ref], Any]:
        return lambda reference: OPERATORS[":="](reference, world.read(reference) + amount)

    return {
        "time": world.now,
        "step": step,
        "@": tupled(at),
        "ref": world.reference,
        "!": world.read,
        "inc": change_by(1),
        "dec": change_by(-1),
    }


def _value_of(option: Variant) -> Any:
    if option == NONE:
        raise raised("Option")
    return option.argument


_OPTION = {
    "valOf": _value_of,
    "isSome": lambda option: option != NONE,
    "getOpt": tupled(lambda option, default: default if option == NONE else option.argument),
    "map": curried(lambda f, option: NONE if option == NONE else some(f(option.argument))),
}
