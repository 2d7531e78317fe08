"""The values that options of a test can have. Each function raises `ValueError`."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

REQUIRED = object()
LARGEST_COUNT = 10_000_000

_TRUTH = {"": True, "true": True, "yes": True, "false": False, "no": False}


class Option(NamedTuple):
    parse: Callable[[str], Any]
    default: Any = None


def flag(value: str) -> bool:
    if value.lower() not in _TRUTH:
        raise ValueError("true or false is needed")
    return _TRUTH[value.lower()]


def count(value: str) -> int:
    if not (value.isdecimal() and 0 < int(value) <= LARGEST_COUNT):
        raise ValueError(f"a whole number from 1 to {LARGEST_COUNT:,} is needed")
    return int(value)


def number(value: str) -> float:
    plain = value.replace(" ", "").replace(",", ".")
    if not re.fullmatch(r"[-+]?[0-9]{0,12}\.?[0-9]+", plain):
        raise ValueError("a number is needed")
    return float(plain)


def flag_or_points(value: str) -> bool | float:
    return flag(value) if value.lower() in _TRUTH else number(value)


def names(value: str) -> tuple[str, ...]:
    return tuple(filter(None, (name.strip('" ') for name in value.split(";"))))


COMMON = {
    "name": Option(str, ""),
    "task": Option(str, ""),
    "hint": Option(str, ""),
    "hidden": Option(flag, False),
}
