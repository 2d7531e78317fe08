"""The infix operators of CPN ML."""

import math
import operator
from collections import Counter
from collections.abc import Callable
from typing import Any

from runner.cpn.faults import Mistake
from runner.cpn.ml.sequences import List, Multiset, joined
from runner.cpn.ml.values import Delayed, Ref, brief, raised

LARGEST_COLLECTION = 1_000_000


def within_limit(size: int) -> int:
    if size > LARGEST_COLLECTION:
        raise Mistake(f"it makes a list or multiset of more than {LARGEST_COLLECTION:,} elements")
    return size


def delayed(value: Any, delay: float, since: float | None = None) -> Any:
    """Tokens that have a delay of their own keep it."""
    if type(value) is Multiset:
        return Multiset([delayed(token, delay, since) for token in value])
    return value if type(value) is Delayed else Delayed(value, delay, since)


def difference(whole: List, part: List) -> Multiset:
    counts = Counter(_tokens(whole))
    counts.subtract(_tokens(part))
    if min(counts.values(), default=0) < 0:
        raise raised("Subtract")
    return Multiset(counts.elements())


def nonzero(divisor: int) -> int:
    if not divisor:
        raise raised("Div")
    return divisor


def _tokens(value: Any) -> tuple[Any, ...]:
    if type(value) is Multiset:
        return value
    if type(value) is List:
        return value.flat()
    if type(value) is Delayed:
        return (value,)
    raise Mistake(f"{brief(value)} is not a multiset. Write 1`{brief(value)}")


def _copies(count: int, token: Any) -> Multiset:
    return Multiset((token,) if count == 1 else (token,) * within_limit(count))


def _sum(left: List, right: List) -> Multiset:
    total = _tokens(left) + _tokens(right)
    within_limit(len(total))
    return Multiset(total)


def _scaled(count: int, tokens: List) -> Multiset:
    within_limit(count * len(tokens))
    return Multiset(_tokens(tokens) * count)


def _append(left: List, right: List) -> List:
    within_limit(len(left) + len(right))
    return joined(left, right)


def _divide(left: float, right: float) -> float:
    if right:
        return left / right
    return math.copysign(math.inf, left) if left else math.nan


def _assign(reference: Ref, value: Any) -> tuple[()]:
    reference.value = value
    return ()


def _on_multisets(compare: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda left, right: compare(Counter(_tokens(left)), Counter(_tokens(right)))


OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "div": lambda left, right: left // nonzero(right),
    "mod": lambda left, right: left % nonzero(right),
    "^": operator.concat,
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "::": lambda head, tail: joined((head,), tail),
    "^^": _append,
    ":=": _assign,
    "o": lambda outer, inner: lambda value: outer(inner(value)),
    "before": lambda first, _: first,
    "`": _copies,
    "**": _scaled,
    "++": _sum,
    "+++": _sum,
    "--": difference,
    "---": difference,
    "==": _on_multisets(operator.eq),
    "<><>": _on_multisets(operator.ne),
    "<<": _on_multisets(operator.lt),
    "<<=": _on_multisets(operator.le),
    ">>": _on_multisets(operator.gt),
    ">>=": _on_multisets(operator.ge),
    "@+": delayed,
    "@++": delayed,
    "@@+": delayed,
}
