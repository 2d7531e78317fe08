"""`@IF_FUN other@` ... `@ENDIF@`: lines that apply only if another task was drawn too."""

import re
from collections.abc import Collection

from runner.course.problems import Mistake

_MARK = re.compile(r"\s*@(?:IF_FUN\s+(?P<name>[^@]+?)\s*|ENDIF)@\s*")


def names(text: str) -> set[str]:
    marks = map(_MARK.fullmatch, text.split("\n"))
    return {mark["name"] for mark in marks if mark and mark["name"]}


def resolve(text: str, drawn: Collection[str], keep_numbers: bool = False) -> str:
    """With `keep_numbers`, a line that does not apply stays as an empty one."""
    kept: list[str] = []
    within: list[str] = []
    for number, line in enumerate(text.split("\n"), 1):
        if mark := _MARK.fullmatch(line):
            if mark["name"]:
                within.append(mark["name"])
            elif within:
                within.pop()
            else:
                raise Mistake(f"the @ENDIF@ in line {number} has no @IF_FUN@.")
        elif "@IF_FUN" in line or "@ENDIF@" in line:
            raise Mistake(f"@IF_FUN name@ and @ENDIF@ each need a whole line (line {number}).")
        if not mark and all(name in drawn for name in within):
            kept.append(line)
        elif keep_numbers:
            kept.append("")
    if within:
        raise Mistake(f"@IF_FUN {within[-1]}@ has no @ENDIF@.")
    return "\n".join(kept)
