"""Syntax errors in a submission: what each spoils, and what is left to run."""

from collections.abc import Callable
from typing import Any

from runner import header
from runner.errors import Refused
from runner.python import friendly

Finder = Callable[[str, str], Any]
"""`loading.syntax_error`, run in a worker: a hostile source can crash the parser."""


def usable(file: str, source: str, find: Finder, by_section: bool) -> tuple[str, list[str]]:
    """The source without its broken sections, and a note on each of them. Raises `Refused`."""
    error = find(file, source)
    if not error:
        return source, []
    refusal = Refused(friendly.syntax_error(file, source, *error[1:]))
    sections = header.sections(source)
    if not by_section or len(sections) == 1:
        raise refusal
    kept, notes = "", []
    for _, section in sections:
        if error := find(file, "\n" * kept.count("\n") + section):
            problem = friendly.syntax_error(file, source, *error[1:])
            notes.append(f"{problem}\n{header.SECTION_LEFT_OUT}")
            section = "\n" * section.count("\n")
        kept += section
    if find(file, kept):
        raise refusal
    return kept, notes
