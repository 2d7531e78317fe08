"""Saying where in a model something went wrong."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

from runner.cpn.faults import Mistake, Unsupported
from runner.cpn.ml.patterns import Matcher
from runner.cpn.ml.scope import Code, Frame, Slot
from runner.cpn.ml.values import Raised, brief
from runner.cpn.ml.world import MOST_CALLS, World
from runner.wording import cut

_MEANINGS = {
    "Div": "a division by zero",
    "Empty": "an empty list has no element to take",
    "Match": "no clause or case fits the value",
    "Subscript": "a position lies outside its list or string",
    "Subtract": "a multiset lacks what is to be taken from it",
}
# ML's types are not checked ahead, so a clash shows as one of these.
_TYPE_ERRORS = (TypeError, AttributeError, LookupError, ValueError, ArithmeticError)
_FAULTS = (Mistake, Unsupported, Raised, RecursionError, *_TYPE_ERRORS)


def quoting(element: str, text: str) -> str:
    return f"{element} '{cut(' '.join(text.split()), 100)}'"


@contextmanager
def at(where: str) -> Iterator[None]:
    try:
        yield
    except _FAULTS as fault:
        _raise(fault, where, {})


def running(code: Code, where: str, world: World) -> Code:
    """The code with a fresh allowance of calls each time, and with its faults explained."""

    def run(frame: Frame) -> Any:
        world.calls_left = MOST_CALLS
        try:
            return code(frame)
        except _FAULTS as fault:
            _raise(fault, where, frame)

    return run


def matching(match: Matcher, where: str) -> Matcher:
    def run(value: Any, frame: Frame) -> bool:
        try:
            return match(value, frame)
        except _FAULTS as fault:
            _raise(fault, where, {})

    return run


def binding(frame: Frame) -> str:
    """The values of the net's variables."""
    values = {slot.name: v for slot, v in frame.items() if isinstance(slot, Slot) and slot.colour}
    return ", ".join(f"{name} = {brief(values[name])}" for name in sorted(values))


def _raise(fault: Exception, where: str, frame: Frame) -> NoReturn:
    if isinstance(fault, Unsupported):
        raise Unsupported(f"{fault}\n  in {where}") from None
    values = binding(frame)
    raise Mistake(f"{where}{values and f' with {values}'}:\n{_problem(fault)}") from None


def _problem(fault: Exception) -> str:
    match fault:
        case Raised():
            shown = brief(fault.value)
            return f"it raised {shown}" + (f": {_MEANINGS[shown]}" if shown in _MEANINGS else "")
        case RecursionError():
            return "its calls or brackets nest too deeply. Look for a function that never ends"
        case Mistake():
            return str(fault)
    return "a value does not have the type that is needed here"
