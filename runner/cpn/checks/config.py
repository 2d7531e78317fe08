"""Reading a `.cfg` file: lines of `POINTS: test, option, option=value` in two sections."""

import re
from collections.abc import Mapping
from functools import lru_cache
from types import MappingProxyType
from typing import Any

from runner.cpn.checks import options
from runner.cpn.checks.case import Test
from runner.cpn.checks.kinds import KINDS
from runner.errors import broken_test_file

# What a word processor or a web page makes of a formula.
_TYPOGRAPHY = {"\u2013>": "-->", "\u2014>": "--->", "\u201c": '"', "\u201d": '"', "\u2212": "-"}
_STRING = r'"(?:[^"\\]|\\.)*"'
_BEFORE_COMMENT = re.compile(rf"(?:{_STRING}|[^#/]|/(?!/))*")
_OPTION = re.compile(rf"(?:{_STRING}|[^,])+")
_SECTION = re.compile(r"\[\s*(\w+)\s*\](.*)")
_TEST = re.compile(r"([-+]?\s*[0-9]*[.,]?[0-9]+)\s*:(?!=)(.*)")


@lru_cache(maxsize=16)
def read(source: str, origin: str) -> tuple[Test, ...]:
    """Raises `NoGrade`."""
    tests: list[Test] = []
    lines = [(number, _TEST.fullmatch(line)) for number, line in _lines(source)]
    # A line that lacks its + would first show as a formula that ends too early.
    for number, found in sorted(lines, key=lambda line: bool(line[1])):
        try:
            tests += _in_parts(_test(number, found))
        except ValueError as problem:
            raise broken_test_file(origin, number, f"{problem}.") from None
    if not tests:
        raise broken_test_file(origin, None, "it has no tests.")
    return tuple(tests)


def _lines(source: str) -> list[tuple[int, str]]:
    for typeset, plain in _TYPOGRAPHY.items():
        source = source.replace(typeset, plain)
    joined: list[tuple[int, str]] = []
    continued = False
    for number, raw in enumerate(source.split("\n"), 1):
        line = (_BEFORE_COMMENT.match(raw) or [""])[0].strip()
        if not continued and (section := _SECTION.fullmatch(line)):
            known = section[1].lower() in ("matcher", "matchers", "tests")
            line = section[2].strip() if known else line
        if not line:
            continue
        text = line.removesuffix("\\")
        if joined and (continued or (line[0] == "+" and not _TEST.fullmatch(line))):
            rest = text if continued else text[1:]
            joined[-1] = joined[-1][0], f"{joined[-1][1]} {rest}"
        else:
            joined.append((number, text))
        continued = line.endswith("\\")
    return joined


def _test(number: int, found: re.Match[str] | None) -> Test:
    if not found:
        raise ValueError("a line must be [matcher], [tests], POINTS: test, options or start with +")
    name, *given = [part.strip() for part in _OPTION.findall(found[2]) if part.strip()] or [""]
    kind = re.sub(r"[\s_]+", "-", name.lower())
    if kind not in KINDS:
        raise ValueError(f"that is not a test. These are: {', '.join(KINDS)}")
    chosen = _options(given, {**options.COMMON, **KINDS[kind].options})
    KINDS[kind].validate(chosen)
    title = chosen["name"] or KINDS[kind].title(chosen)
    task = chosen["task"] or KINDS[kind].task
    return Test(kind, number, options.number(found[1]), title, task, MappingProxyType(chosen))


def _options(given: list[str], known: Mapping[str, options.Option]) -> dict[str, Any]:
    chosen = {}
    for text in given:
        written, _, value = text.partition("=")
        name = re.sub(r"[\s_-]", "", written.lower())
        name = f"{name}s" if f"{name}s" in known else name
        if name not in known:
            raise ValueError(
                f"an option is unknown. This test has: {', '.join(known)}. "
                "Lists use ; and a value with a comma needs double quotes"
            )
        if name in chosen:
            raise ValueError(f"the option {name} is given twice")
        try:
            chosen[name] = known[name].parse(_unquoted(value.strip()))
        except ValueError as problem:
            raise ValueError(f"in the option {name}, {problem}") from None
    chosen = {name: option.default for name, option in known.items()} | chosen
    if missing := [name for name, value in chosen.items() if value is options.REQUIRED]:
        raise ValueError(f"the option {missing[0]} is missing")
    return chosen


def _unquoted(value: str) -> str:
    return value[1:-1].replace('\\"', '"') if re.fullmatch(_STRING, value) else value


def _in_parts(test: Test) -> list[Test]:
    """Points for a model that only has too much make a second check: one for what is kept."""
    partial = test.options.get("subset" if test.kind == "declaration-preservation" else "partial")
    if not isinstance(partial, float) or (partial == 0 and test.points >= 0):
        return [test]
    if not min(test.points, 0) <= partial <= max(test.points, 0):
        raise ValueError("partial points must lie between 0 and the points of the test")
    kept = partial if test.points > 0 else test.points - partial
    return [
        test._replace(points=kept, allows_additions=True),
        test._replace(points=test.points - kept, name=f"{test.name}, and nothing is added"),
    ]
