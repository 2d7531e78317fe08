"""A submission's text: its comments, its sections, and plain sentences for its syntax errors."""

import re
from collections.abc import Callable

from runner import header
from runner.errors import Refused
from runner.wording import cut

Parser = Callable[[str], str | None]
"""Gives R's complaint about a text, if it has one."""

_TOKEN = re.compile(
    r"""(?<![\w.])[rR](["'])(-*)(?:\(.*?(?:\)\2\1|\Z)|\[.*?(?:\]\2\1|\Z)|\{.*?(?:\}\2\1|\Z))
    | "[^"\\]*(?:\\.[^"\\]*)*"? | '[^'\\]*(?:\\.[^'\\]*)*'? | `[^`]*`? | %[^%\n]*%
    | \#[^\n]* | [][(){}]""",
    re.DOTALL | re.VERBOSE,
)
_PLACE = re.compile(r"<text>:(\d+):\d+: (.*)|(.*?) \(?(?:at line |<text>:|<input>:|line )(\d+)")
_BLANK = re.compile(r"(?<![\w.])_{2,}")

_SENTENCES = {
    "unexpected 'else'": "else must stand on the same line as the }} before it.",
    r"unexpected ('[])}]')": "the bracket {0} has no partner, or something is missing before it.",
    "unexpected ','": "a comma is out of place. Write decimals with a point, vectors with c().",
    "unexpected '='": "= cannot stand here. To compare two values, write ==.",
    "unexpected (?:symbol|numeric constant|string constant)": (
        "a comma, an operator or a bracket is missing, here or on the line before."
    ),
    "unexpected (?:input|invalid token)": (
        "R does not know one of its characters. Retype quotes and dashes that were pasted in."
    ),
    "unrecognized escape|used without hex digits": (
        "a backslash in quotes must be doubled. In a path, write / instead."
    ),
    "zero-length variable name": "``` belongs to R Markdown. Hand in only the R code.",
    "unexpected end of input": "the last statement is not finished.",
    "unexpected (.*)": "R did not expect {0} here.",
}


def without_comments(text: str) -> str:
    """All else stays in its line and column."""
    return _TOKEN.sub(lambda token: "" if token[0][0] == "#" else token[0], text)


def bare(text: str) -> str:
    """Without comments, strings and anything else in quotes."""
    return _TOKEN.sub(lambda token: token[0] if token[0] in "()[]{}" else " ", text)


def readable_part(name: str, text: str, parse: Parser) -> tuple[str, list[str]]:
    """The text with only the marker left of each section that R cannot read, and notes on that."""
    parts: list[str] = []
    notes, offset = [], 0
    for _, part in header.sections(text):
        lines = part.count("\n")
        if complaint := parse(part):
            problem = explain(name, part, complaint, offset)
            if not parts:
                raise Refused(problem)
            notes.append(f"{problem}\n{header.SECTION_LEFT_OUT}")
            part = part.partition("\n")[0] + "\n" * lines
        parts.append(part)
        offset += lines
    return "".join(parts), notes


def explain(name: str, text: str, complaint: str, offset: int = 0) -> str:
    """`offset` lines of the file come before `text`."""
    lines = text.rstrip().split("\n")
    line, reason = place_of(complaint)
    line = min(line or _likely_line(lines, complaint), len(lines))
    if unclosed := _unclosed(text, reason):
        line = text.count("\n", 0, unclosed.start()) + 1
        sentence = f"the {unclosed[0][0]} on this line is never closed."
    elif _BLANK.search(without_comments(lines[line - 1])):
        sentence = "a blank is still to be filled in."
    else:
        sentence = _sentence(reason)
    quoted = cut(lines[line - 1].strip(), 100)
    return f"{name}:{line + offset}: R cannot read this line: {sentence}\n    {quoted}"


def place_of(complaint: str) -> tuple[int | None, str]:
    """The line that R's complaint names, and its reason without the code that it quotes."""
    if found := _PLACE.match(complaint):
        return int(found[1] or found[4]), found[2] or found[3]
    return None, complaint.partition("\n")[0]


def _sentence(reason: str) -> str:
    for pattern, sentence in _SENTENCES.items():
        if found := re.search(pattern, reason):
            return sentence.format(*found.groups())
    return f"{cut(reason, 200)}."


def _likely_line(lines: list[str], complaint: str) -> int:
    """R names no line for an empty name in backticks nor, before version 4.3, for a bad escape."""
    escape = re.match(r"'(\\.)", complaint)
    culprit = escape[1] if escape else "``"
    return next((n for n, line in enumerate(lines, 1) if culprit in line.split("#")[0]), 1)


def _unclosed(text: str, reason: str) -> re.Match[str] | None:
    """R reports where it gave up, but the mistake is where the quote or bracket was opened."""
    tokens = [token for token in _TOKEN.finditer(text) if token[0][0] != "#"]
    if "INCOMPLETE_STRING" in reason:
        quotes = [token for token in tokens if token[0][0] in "\"'`"]
        return next((quote for quote in quotes if "\n" in quote[0]), quotes[-1] if quotes else None)
    opened = []
    for token in tokens if "end of input" in reason else ():
        if token[0] in ("(", "[", "{"):
            opened.append(token)
        elif token[0] in (")", "]", "}") and opened:
            opened.pop()
    return opened[-1] if opened else None
