"""The comments that mean something in a submission.

Its header names the student and the sheet. On a built sheet, markers divide the rest into sections.
"""

import re
from itertools import takewhile
from typing import NamedTuple

from runner.errors import Refused
from runner.settings import Settings
from runner.wording import cut

SECTION_LEFT_OUT = "The rest of your file was graded without this part."

_FIELD = re.compile(r"#[#'\s]*(id|task)\s*:(.*)", re.IGNORECASE)
_SAFE_SHEET = re.compile(r"\w[\w .-]{0,99}")
# Not compiled here, since most clicks never look for one.
_MARKER = r"(?im)^(?P<start>#+ *)(?P<words>(?P<end>End of )?Task +(?P<task>\d{1,9}) *(:|$))"


class Header(NamedTuple):
    id: str | None = None
    task: str | None = None
    advice: str = ""
    """How to mend it, for a kind of file that has no comments."""


def parse(text: str) -> Header:
    """Where a field stands twice, the first counts: the later one belongs to a task's text."""
    opening = list(takewhile(_is_comment_or_blank, text.split("\n")))
    fields = (_FIELD.match(line.strip()) for line in reversed(opening))
    return Header(**{field[1].lower(): field[2].strip("# \t\xa0") for field in fields if field})


def is_alone(text: str) -> bool:
    """Whether the file has no code, as a starter has none."""
    return all(map(_is_comment_or_blank, text.split("\n")))


def identify(header: Header, settings: Settings, id_needed: bool) -> Header:
    """The student and the sheet to grade, or a refusal that shows the right header."""
    valid = bool(header.id and re.fullmatch(settings.id_pattern, header.id))
    if id_needed and not valid:
        problem = f"'{cut(header.id, 70)}' is not a valid id" if header.id else "Your id is missing"
        raise Refused(f"{problem}. {header.advice or _example(None, settings.sheet)}")
    student = header.id if valid else None
    if settings.sheet and header.task and header.task.casefold() != settings.sheet.casefold():
        problem = f"This file is for the sheet '{cut(header.task, 70)}', not '{settings.sheet}'"
        raise Refused(f"{problem}. {header.advice or _example(student, settings.sheet)}")
    if settings.sheet or settings.on_platform:
        return Header(student, settings.sheet or None)
    return Header(student, header.task if _SAFE_SHEET.fullmatch(header.task or "") else None)


def sections(text: str) -> list[tuple[int | None, str]]:
    """The whole text, cut at `# Task N:` and `# End of Task N`. Each part has its task's number.

    The first part, which may be empty, belongs to no task. Nor does what follows an end.
    """
    found: list[tuple[int | None, str]] = []
    task, start = None, 0
    for marker in re.finditer(_MARKER, text):
        following = None if marker["end"] else int(marker["task"])
        if following != task:  # A student may repeat the marker in a comment of their own.
            found.append((task, text[start : marker.start()]))
            task, start = following, marker.start()
    return [*found, (task, text[start:])]


def without_markers(text: str) -> str:
    """With a dash in each comment that `sections` would take for a marker."""
    return re.sub(_MARKER, r"\g<start>- \g<words>", text)


def _is_comment_or_blank(line: str) -> bool:
    return line.lstrip()[:1] in ("", "#")


def _example(student: str | None, sheet: str) -> str:
    example = f"# id: {student or 'YOUR-ID'}" + (f"\n# task: {sheet}" if sheet else "")
    return f"Your file must start like this:\n\n{example}"
