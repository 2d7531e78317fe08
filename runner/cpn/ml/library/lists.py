"""Functions on lists and multisets."""

from collections import Counter
from collections.abc import Iterable
from functools import cmp_to_key
from itertools import chain
from typing import Any

from runner.cpn.ml.library.calling import Function, curried, tupled
from runner.cpn.ml.operators import difference, within_limit
from runner.cpn.ml.sequences import EMPTY, List, Multiset, as_list, joined
from runner.cpn.ml.values import NONE, raised, some


def _filled(items: List) -> List:
    if not items:
        raise raised("Empty")
    return as_list(items)


def position(index: int, last: int) -> int:
    if not 0 <= index <= last:
        raise raised("Subscript")
    return index


def _fold(function: Function, result: Any, items: Iterable[Any]) -> Any:
    for item in items:
        result = function((item, result))
    return result


def _each(function: Function, items: List) -> tuple[()]:
    for item in items:
        function(item)
    return ()


def _tabulate(count: int, function: Function) -> List:
    if count < 0:
        raise raised("Size")
    return List([function(index) for index in range(within_limit(count))])


def _partition(holds: Function, items: List) -> tuple[List, List]:
    yes: list[Any] = []
    no: list[Any] = []
    for item in items:
        (yes if holds(item) else no).append(item)
    return List(yes), List(no)


def _without_first(item: Any, items: List) -> List:
    if item not in items:
        return items
    index = tuple(items).index(item)
    return List(items[:index] + items[index + 1 :])


def _without_each(items: List, removed: List) -> List:
    difference(items, removed)  # It raises Subtract unless all of them are there.
    for item in removed:
        items = _without_first(item, items)
    return items


def _sorted(less: Function, items: List) -> List:
    # Sorting asks only whether the result is below 0.
    return List(sorted(items, key=cmp_to_key(lambda left, right: -less((left, right)))))


def _only(tokens: List) -> Any:
    if len(tokens) != 1:
        raise raised("no_singleton")
    return tokens[0]


STRUCTURES: dict[str, dict[str, Any]] = {
    "List": {
        "hd": lambda items: _filled(items).split()[0],
        "tl": lambda items: _filled(items).split()[1],
        "last": lambda items: _filled(items)[-1],
        "null": lambda items: not items,
        "length": len,
        "rev": lambda items: List(items[::-1]),
        "nth": tupled(lambda items, index: items[position(index, len(items) - 1)]),
        "take": tupled(lambda items, count: List(items[: position(count, len(items))])),
        "drop": tupled(lambda items, count: List(items[position(count, len(items)) :])),
        "concat": lambda lists: List(chain.from_iterable(lists)),
        "revAppend": tupled(lambda left, right: joined(left[::-1], right)),
        "tabulate": tupled(_tabulate),
        "map": curried(lambda f, items: type(items)([f(item) for item in items])),
        "mapPartial": curried(
            lambda f, items: List(o.argument for o in map(f, items) if o != NONE)
        ),
        "app": curried(_each),
        "filter": curried(lambda holds, items: type(items)(filter(holds, items))),
        "partition": curried(_partition),
        "find": curried(lambda holds, items: next(map(some, filter(holds, items)), NONE)),
        "exists": curried(lambda holds, items: any(map(holds, items))),
        "all": curried(lambda holds, items: all(map(holds, items))),
        "foldl": curried(_fold, 3),
        "foldr": curried(lambda f, start, items: _fold(f, start, items[::-1]), 3),
    },
    "ListPair": {
        "zip": tupled(lambda left, right: List(zip(left, right, strict=False))),
        "unzip": lambda pairs: (List(a for a, _ in pairs), List(b for _, b in pairs)),
        "map": curried(lambda f, lists: List(map(f, zip(*lists, strict=False)))),
    },
}

OF_CPN_TOOLS: dict[str, Any] = {
    "mem": curried(lambda items, item: item in items),
    "remdupl": lambda items: List(dict.fromkeys(items)),
    "rm": curried(_without_first),
    "rmall": curried(lambda item, items: List(each for each in items if each != item)),
    "contains": curried(lambda items, others: set(others) <= set(items)),
    "contains_all": curried(lambda items, others: Counter(others) <= Counter(items)),
    "intersect": curried(lambda left, right: List(filter(set(right).__contains__, left))),
    "union": curried(joined),
    "listsub": curried(_without_each),
    "ins": curried(lambda items, item: List((*items, item))),
    "ins_new": curried(lambda items, item: items if item in items else List((*items, item))),
    "sort": curried(_sorted),
    "empty": EMPTY,
    "tempty": EMPTY,
    "cf": tupled(lambda token, tokens: tuple(tokens).count(token)),
    "ms_to_col": _only,
    "ms_to_list": List,
    "list_to_ms": Multiset,
    "ext_col": curried(lambda f, tokens: Multiset(map(f, tokens))),
    "ext_ms": curried(lambda f, tokens: Multiset(chain.from_iterable(map(f, tokens)))),
}
