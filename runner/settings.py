"""The teacher's settings: from flags, then `RUNNER_*` variables, then the nearest `runner.toml`."""

import os
import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from runner.errors import NoGrade
from safe_call.limits import MIB, Limits

FILE_NAME = "runner.toml"

Carried = Callable[[str], bytes | None]
"""Looks up a file inside the running bundle."""


def _carries_nothing(location: str) -> None:
    return None


class Settings(NamedTuple):
    """Each is described in docs/settings.md."""

    tests: str = ""
    solution: str = ""
    sheet: str = ""
    token: str = ""
    key: str = ""
    id_pattern: str = r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}"
    time_limit: float = 10
    total_time: float = 600
    memory_limit: float | None = None
    network: bool = False
    data: tuple[str, ...] = ()
    packages: tuple[str, ...] = ()
    show_values: str = "auto"
    grade: str = "scaled"
    pass_mark: str = "100%"
    doctor: bool = False
    url: str = ""
    backslashes: str = "auto"
    # How this run goes. These come from the command, not from the teacher's settings.
    click_folder: str = ""
    """Where a platform has put the student's files. Nothing there can be trusted."""
    final: bool = False
    verbose: bool = False
    progressive: bool = False
    processes: int = Limits().processes
    carried: Carried = _carries_nothing

    @property
    def on_platform(self) -> bool:
        return bool(self.click_folder)

    @property
    def may_quote_tests(self) -> bool:
        """Whether the message about a teacher's mistake may show parts of their files."""
        return self.verbose or not self.on_platform

    @property
    def limits(self) -> Limits:
        memory = int(self.memory_limit * MIB) if self.memory_limit else Limits().memory
        return Limits(memory, self.processes)

    def shows_values(self, had_input: bool) -> bool:
        """Without an input, the expected value is the whole answer."""
        return self.show_values == "all" or (self.show_values == "auto" and had_input)

    def points_to_pass(self, max_score: float) -> float:
        mark = float(self.pass_mark.removesuffix("%"))
        return mark * max_score / 100 if self.pass_mark.endswith("%") else mark

    def passes(self, score: float, max_score: float) -> bool:
        return max_score > 0 and score >= self.points_to_pass(max_score) - 1e-6


def load(flags: Mapping[str, object], *folders: str) -> Settings:
    """The file is the first found in or above one of `folders`. Flags of `None` were not given."""
    given = {name: value for name, value in flags.items() if value is not None}
    path = next(filter(None, map(find_file, folders)), None)
    chosen = _from_file(path) if path else {}
    for name in _PARSERS:
        if value := os.environ.get(variable := f"RUNNER_{name.upper()}", "").strip():
            chosen[name] = _parse(name, value, variable)
    for name, flag in given.items():
        chosen[name] = (
            _parse(name, flag, f"--{name}".replace("_", "-")) if name in _PARSERS else flag
        )
    return Settings(**chosen)


def find_file(folder: str) -> str | None:
    folder = os.path.abspath(folder)
    while not os.path.isfile(path := os.path.join(folder, FILE_NAME)):
        if folder == (folder := os.path.dirname(folder)):
            return None
    return path


def is_url(location: str) -> bool:
    return "://" in location


def _from_file(path: str) -> dict[str, Any]:
    import tomli

    from runner.text import decode

    try:
        with open(path, "rb") as file:
            table = tomli.loads(decode(file.read()) or "")
    except (OSError, tomli.TOMLDecodeError) as error:
        raise NoGrade(f"{path} cannot be read: {error}") from None
    chosen = {}
    for key, value in table.items():
        name = key.lower().replace("-", "_")
        if name not in _PARSERS:
            raise NoGrade(f"{path}: '{key}' is not a setting. These are: {', '.join(_PARSERS)}.")
        chosen[name] = _parse(name, value, f"{key} in {path}")
    folder = os.path.dirname(path)
    for name in ("tests", "solution"):
        if chosen.get(name) and not is_url(chosen[name]):
            chosen[name] = os.path.join(folder, chosen[name])
    chosen["data"] = tuple(os.path.join(folder, each) for each in chosen.get("data", ()))
    return chosen


def _parse(name: str, value: object, origin: str) -> Any:
    parse, expected = _PARSERS[name]
    try:
        return parse(value)
    except (ValueError, re.error):
        raise NoGrade(f"The teacher's setting {origin} must be {expected}.") from None


def _text(value: object) -> str:
    if not isinstance(value, str | int | float):
        raise ValueError
    return str(value).strip()


def _yes_or_no(value: object) -> bool:
    return ("false", "no", "0", "true", "yes", "1").index(_text(value).lower()) >= 3


def _positive(value: object) -> float:
    amount = float(_text(value))
    if not 0 < amount < 1e9:
        raise ValueError
    return amount


def _names(value: object) -> tuple[str, ...]:
    items = value if isinstance(value, list | tuple) else _text(value).split(",")
    return tuple(filter(None, map(_text, items)))


def _pass_mark(value: object) -> str:
    mark = _text(value).replace(" ", "")
    if not re.fullmatch(r"\d+(\.\d+)?%?", mark):
        raise ValueError
    return mark


_Parser = tuple[Callable[[object], object], str]


def _one_of(*words: str) -> _Parser:
    return lambda value: words[words.index(_text(value).lower())], " or ".join(words)


_PARSERS: dict[str, _Parser] = {
    **dict.fromkeys(("tests", "solution", "sheet", "token", "key", "url"), (_text, "text")),
    "id_pattern": (lambda value: re.compile(_text(value)).pattern, "a regular expression"),
    **dict.fromkeys(("time_limit", "total_time"), (_positive, "a number of seconds above 0")),
    "memory_limit": (_positive, "a number of megabytes above 0"),
    **dict.fromkeys(("network", "doctor"), (_yes_or_no, "true or false")),
    **dict.fromkeys(("data", "packages"), (_names, "a list of names")),
    "show_values": _one_of("auto", "all", "none"),
    "backslashes": _one_of("auto", "plain"),
    "grade": _one_of("scaled", "points"),
    "pass_mark": (_pass_mark, "points or a percentage, such as 12 or 80%"),
}
