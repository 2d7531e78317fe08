"""A student's code as coloured lines, with what went wrong on each."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from adapters.colouring import LANGUAGES, Span, coloured
from adapters.text import printable
from runner.languages import language_of
from runner.report import Report
from runner.submission import LARGEST_SOURCE, File
from runner.text import decode
from runner.wording import NOT_REACHED

MOST_FILES = 10
MOST_LINES = 2_000
LONGEST_LINE = 500

_DEFINITION = re.compile(r"\s*(?:def (\w+)|([\w.]+) *(?:<-|=) *function\b)")
_CALL = re.compile(r"(?<![\w.])([\w.]+)\(")


class Line(NamedTuple):
    number: int
    spans: Sequence[Span]
    marks: Sequence[str]


class Listing(NamedTuple):
    name: str
    lines: Sequence[Line]
    lines_left_out: int


def of(report: Report, files: Sequence[File]) -> Iterator[Listing]:
    """The main file first. A Petri net has figures instead."""
    code = [file for file in files if language_of(file.name) in LANGUAGES]
    for file in sorted(code, key=lambda file: file.name != report.file)[:MOST_FILES]:
        language = language_of(file.name) or ""
        text = decode(file.data) if len(file.data) <= LARGEST_SOURCE[language] else None
        if text and "\0" not in text:
            yield _listing(file.name, text, language, _marks(report, file.name, text))


def _listing(name: str, text: str, language: str, marks: Mapping[int, list[str]]) -> Listing:
    whole = text.removesuffix("\n").split("\n")
    kept = (line[:LONGEST_LINE] + "..." * (len(line) > LONGEST_LINE) for line in whole[:MOST_LINES])
    shown = printable("\n".join(kept)).expandtabs(4)
    lines = [
        Line(number, spans, marks.get(number, ()))
        for number, spans in enumerate(coloured(shown, language), 1)
    ]
    return Listing(name, lines, len(whole) - len(lines))


def _marks(report: Report, name: str, text: str) -> dict[int, list[str]]:
    """A wrong result has no line of its own, so it marks the definition of the function."""
    defined = {
        found[1] or found[2]: number
        for number, code in enumerate(text.split("\n"), 1)
        if (found := _DEFINITION.match(code))
    }
    marks: dict[int, list[str]] = {}
    for note in report.notes:
        if found := re.match(rf"{re.escape(name)}:(\d{{1,9}}): (.*)", note):
            marks.setdefault(int(found[1]), []).append(found[2])
    for task in report.tasks if name == report.file else ():
        for check in task.checks:
            if check.missed and check.message != NOT_REACHED:
                named = [*_CALL.findall(check.message), task.name]
                if line := check.line or next(filter(None, map(defined.get, named)), None):
                    marks.setdefault(line, []).append(f"{task.name}: {check.name}")
    return marks
