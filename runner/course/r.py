"""How a task is written in R."""

import re

from runner.course import code
from runner.course.database import Task
from runner.course.problems import Mistake
from runner.r import vocabularies

ASSIGN = "<-"
CALL = "res <- {}"
TRIAL = "\n{}"

_NAME = re.compile(r"(?![\d_])[\w.]+")
_PLAIN_ESCAPE = re.compile(r"""(?<!\\)\\\\(?![\\nt"'])""")
_DOUBLED = re.compile(r"(?<!\\)((?:\\\\)+)\1(?!\\)")


def function(task: Task, body: str) -> str:
    if not _NAME.fullmatch(task.name):
        raise Mistake(f"'{task.name}' cannot be the name of an R function.")
    opening = f"{task.name} <- function{code.parameter_list(task.signature)}{{"
    return "\n".join([opening, code.indent(body, "  "), "}"])


def is_whole_function(name: str, body: str) -> bool:
    bare = code.bare(body)
    is_defined = re.match(rf"\s*{re.escape(name)}\s*(<-|=)\s*function\b", bare)
    return bool(is_defined) and len(code.split(bare.replace(";", "\n"), at="\n")) == 1


def call_first(tests: str, call: str) -> str:
    return f"{call}; {tests}"


def check_syntax(source: str, what: str) -> None:
    """Building needs no R, so that is left to `runner verify`."""


def assigned(source: str, line: int) -> set[str]:
    """The variables that get a value up to that line."""
    patterns = (
        r"([\w.]+)\s*<<?-",
        r"->>?\s*([\w.]+)",
        r"(?:^|[;{])\s*([\w.]+)\s*=(?!=)",
        r"\bfor\s*\(\s*([\w.]+)",
    )
    bare = code.bare("\n".join(source.split("\n")[:line]))
    return {name for pattern in patterns for name in re.findall(pattern, bare, re.MULTILINE)}


def needs_solution(tests: str) -> bool:
    return vocabularies.needs_of_text(tests).solution


def halve_backslashes(tests: str) -> str:
    """R-Checker halves them as it builds, so its tests have four where R wants two. A line with a
    pair that R-Checker would have broken is plain R already."""
    lines = tests.split("\n")
    return "\n".join(
        line if _PLAIN_ESCAPE.search(line) else _DOUBLED.sub(r"\1", line) for line in lines
    )
