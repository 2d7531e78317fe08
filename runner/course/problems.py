"""What is wrong with a teacher's files, gathered so that all of it is reported at once."""

from runner.errors import NoGrade
from runner.wording import counted

MOST_SHOWN = 100


class Mistake(Exception):
    """In a task's row or files. Its text becomes a problem of that row."""


class Problems:
    """`notes` are for what the teacher should know, though it stops nothing."""

    def __init__(self) -> None:
        self.found: list[str] = []
        self.notes: list[str] = []

    def add(self, place: str, problem: str) -> None:
        self.found.append(f"{place}: {problem}")

    def stop_if_any(self) -> None:
        if not (found := list(dict.fromkeys(self.found))):
            return
        lines = [f"Found {counted(len(found), 'problem')}. Nothing was written."]
        lines += found[:MOST_SHOWN]
        if len(found) > MOST_SHOWN:
            lines.append(f"... and {len(found) - MOST_SHOWN} more.")
        raise NoGrade("\n  ".join(lines))
