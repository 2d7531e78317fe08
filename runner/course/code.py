"""The little of Python's and R's syntax that building needs, in which the two agree."""

import re
from typing import NamedTuple

from runner.course.problems import Mistake

_STRING = "|".join(rf"{quote}(?:\\.|[^\\])*?{quote}" for quote in ('"""', "'''", '"', "'", "`"))
_TOKEN = re.compile(rf"{_STRING}|#[^\n]*|.", re.DOTALL)
_SIGNATURE = re.compile(r"[\w\s.\\]*\((?P<inside>.*)\)\s*(?P<returns>->.+?)?\s*:?")
_PARAMETER = re.compile(r"(?P<stars>\*{0,2})(?P<name>[\w.]*)\s*(:[^=]+)?(?P<default>=.+)?")
_NAMED = re.compile(r"([\w.]+)\s*=(?!=)\s*(.+)")


class Parameter(NamedTuple):
    name: str
    optional: bool
    by_name: bool
    stars: str


def parameter_list(signature: str) -> str:
    """`(a, b)`, whether the teacher wrote that, `function(a, b)`, `def f(a, b):` or `a, b`."""
    if whole := _SIGNATURE.fullmatch(signature):
        return f"({whole['inside']}) {whole['returns'] or ''}".strip()
    return f"({signature})"


def parameters(signature: str) -> list[Parameter]:
    whole = _SIGNATURE.fullmatch(signature)
    found, by_name = [], False
    for part in split(whole["inside"] if whole else signature):
        if part == "/":
            continue
        if not (match := _PARAMETER.fullmatch(part)):
            raise Mistake(f"'{part}' in the signature is not a parameter.")
        name, stars = match["name"], match["stars"]
        if name not in ("", "..."):
            found.append(Parameter(name, bool(match["default"] or stars), by_name, stars))
        by_name = by_name or bool(stars) or name == "..."
    return found


def bindings(arguments: str, signature: str) -> dict[str, str]:
    """The code of each argument, by the name of the parameter that it goes to."""
    parts = split(arguments)
    named = {match[1]: match[2] for match in map(_NAMED.fullmatch, parts) if match}
    unnamed = [part for part in parts if not _NAMED.fullmatch(part)]
    by_position = {}
    for parameter in parameters(signature):
        if parameter.stars == "*":
            by_position[parameter.name], unnamed = f"[{', '.join(unnamed)}]", []
        elif unnamed and parameter.name not in named and not parameter.by_name:
            by_position[parameter.name] = unnamed.pop(0)
    return by_position | named


def split(code: str, at: str = ",") -> list[str]:
    """At each such character outside of strings and brackets."""
    parts, depth = [""], 0
    for token in _TOKEN.findall(code):
        depth += (token in "([{") - (token in ")]}")
        if depth < 0 or token in ("'", '"'):
            break
        if token == at and depth == 0:
            parts.append("")
        else:
            parts[-1] += token
    else:
        if depth == 0:
            return [part.strip() for part in parts if part.strip()]
    raise Mistake(f"a bracket or a quote is not matched in: {code}")


def indent(code: str, by: str) -> str:
    """Every line that has text, except within a string, whose value that would change."""
    return re.sub(
        rf"{_STRING}|#[^\n]*|(?P<break>\n)(?=[^\n])",
        lambda token: token[0] + (by if token["break"] else ""),
        by + code,
        flags=re.DOTALL,
    )


def bare(code: str) -> str:
    """Without comments, and with nothing in its strings."""
    tokens = (token for token in _TOKEN.findall(code) if token[0] != "#")
    return "".join(token if len(token) == 1 else '""' for token in tokens)
