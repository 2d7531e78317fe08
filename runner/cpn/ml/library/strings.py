"""Functions on strings, characters and truth values."""

import operator
from itertools import groupby
from typing import Any

from runner.cpn.ml.library.calling import Function, curried, tupled
from runner.cpn.ml.library.lists import position
from runner.cpn.ml.library.numbers import ORDERED
from runner.cpn.ml.sequences import List
from runner.cpn.ml.values import NONE, Char, raised, show, some


def _substring(text: str, start: int, length: int) -> str:
    return text[position(start, len(text)) : start + position(length, len(text) - start)]


def _extract(text: str, start: int, length: Any) -> str:
    return _substring(text, start, len(text) - start if length == NONE else length.argument)


def _fields(separates: Function, text: str) -> List:
    fields = [""]
    for is_gap, run in groupby(map(Char, text), separates):
        if is_gap:
            fields += ["" for _ in run]
        else:
            fields[-1] = "".join(run)
    return List(fields)


def _character(code: int) -> Char:
    if not 0 <= code <= 255:
        raise raised("Chr")
    return Char(chr(code))


STRUCTURES: dict[str, dict[str, Any]] = {
    "String": {
        **ORDERED,
        "size": len,
        "^": "".join,
        "concat": "".join,
        "implode": "".join,
        "concatWith": curried(str.join),
        "explode": lambda text: List(map(Char, text)),
        "str": str,
        "sub": tupled(lambda text, index: Char(_substring(text, index, 1))),
        "substring": tupled(_substring),
        "extract": tupled(_extract),
        "isPrefix": curried(lambda part, text: text.startswith(part)),
        "isSuffix": curried(lambda part, text: text.endswith(part)),
        "isSubstring": curried(lambda part, text: part in text),
        **dict.fromkeys(
            ("map", "translate"), curried(lambda f, text: "".join(map(f, map(Char, text))))
        ),
        "fields": curried(_fields),
        "tokens": curried(lambda separates, text: List(filter(None, _fields(separates, text)))),
    },
    "Char": {
        **ORDERED,
        "ord": ord,
        "chr": _character,
        "toString": str,
        "toUpper": lambda char: Char(char.upper()),
        "toLower": lambda char: Char(char.lower()),
        "isDigit": str.isdigit,
        "isAlpha": str.isalpha,
        "isAlphaNum": str.isalnum,
        "isSpace": str.isspace,
        "isUpper": str.isupper,
        "isLower": str.islower,
    },
    "Bool": {
        "not": operator.not_,
        "toString": show,
        "fromString": lambda text: some(text == "true") if text in ("true", "false") else NONE,
    },
}
