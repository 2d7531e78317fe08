"""Which tasks each student has: drawn once from the course's secret, and recorded for good."""

import json
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from datetime import date
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from runner import published
from runner.course import sheet as sheets
from runner.course import tables
from runner.course.database import Task
from runner.course.problems import Problems
from runner.course.roster import Student
from runner.course.sheet import Sheet
from runner.errors import NoGrade
from runner.text import decode
from runner.wording import counted

FOLDER = "draws"
VERSION = 1

_SIGNING = f"vpl-runner signing {VERSION} "


class Draw(NamedTuple):
    """`tasks` are names. `round` counts how often the student was drawn again."""

    tasks: Sequence[str]
    created: str
    round: int = 0


Record = dict[str, Draw]
"""By the id in lower case. A student who leaves stays in it, in case they come back."""


def path_of(sheet: Sheet) -> Path:
    return sheet.course / FOLDER / f"{sheet.name.casefold()}.json"


def signing_file(sheet: Sheet) -> Path:
    return path_of(sheet).with_suffix(".key")


def signing_key(sheet: Sheet, course_key: str) -> str:
    """For Petri nets. The first build records it, so that signed copies outlive a new secret."""
    fresh = _SIGNING + published.derive(course_key, "model ids", sheet.name).hex()
    if not (path := signing_file(sheet)).exists():
        return fresh
    recorded = (decode(path.read_bytes()) or "").strip()
    if not recorded.startswith(_SIGNING) or len(recorded) != len(fresh):
        raise NoGrade(f"{FOLDER}/{path.name} is damaged. Restore it from a backup.")
    return recorded


def read(sheet: Sheet, problems: Problems) -> Record:
    path = path_of(sheet)
    if not path.exists():
        return _from_r_checker(sheet, problems)
    try:
        stored = json.loads(decode(path.read_bytes()) or "")
        if stored["version"] == VERSION:
            return {student: Draw(**draw) for student, draw in stored["students"].items()}
        problem = "a newer version of the runner wrote it."
    except (ValueError, LookupError, TypeError, AttributeError):
        problem = "it is damaged. Restore it from a backup."
    problems.add(f"{FOLDER}/{path.name}", problem)
    return {}


def from_build(
    folder: Path, sheet: Sheet, students: Sequence[Student], problems: Problems
) -> Record:
    """Where the record is lost, the test files of the last build still tell everyone's tasks."""
    if not (built := published.find_built(str(folder))):
        return {}
    by_file = {task.tests_file: task.name for task in sheet.tasks}
    record = {}
    for id_ in (student.id.casefold() for student in students):
        path = Path(built.tests).with_name(published.name(built.key, sheet.name, id_))
        if path.is_file():
            tests = published.unseal(path.read_bytes(), built.key, sheet.name, id_)
            names = [task.name for task in tests.tasks] or [by_file.get(tests.name, tests.name)]
            record[id_] = Draw(names, _day_of(path))
    if record:
        problems.notes.append(f"{FOLDER}/ was lost. Students keep the tasks of the last build.")
    return record


def as_text(record: Record) -> str:
    """A line for each student, so that a change shows well under version control."""
    lines = (f"{json.dumps(id_)}: {json.dumps(record[id_]._asdict())}" for id_ in sorted(record))
    return f'{{"version": {VERSION}, "students": {{\n' + ",\n".join(lines) + "\n}}\n"


def check(
    record: Record,
    sheet: Sheet,
    students: Sequence[Student],
    again: Collection[str],
    problems: Problems,
) -> None:
    """Whether the recorded draws can stand, other than those of the ids to draw `again`."""
    _check_zeros(record, students, problems)
    by_name = sheet.tasks_by_name
    gone: dict[str, list[str]] = {}
    outdated = []
    for student in students:
        if student.id.casefold() in again or not (draw := record.get(student.id.casefold())):
            continue
        if missing := [name for name in draw.tasks if name not in by_name]:
            for name in missing:
                gone.setdefault(name, []).append(student.id)
        elif not _fits([by_name[name] for name in draw.tasks], sheet):
            outdated.append(student.id)
    remedy = "draw again with --redraw ID or --redraw-all"
    for name, ids in gone.items():
        problems.add(
            f"{FOLDER}/{path_of(sheet).name}",
            f"the sheet no longer has the task '{name}', drawn for {_some(ids)}. "
            f"Put it back, or {remedy}.",
        )
    if outdated:
        problems.notes.append(
            f"The sheet has changed since it was drawn for {_some(outdated)}. "
            f"They keep their tasks, unless you {remedy}."
        )


def extend(
    record: Record, sheet: Sheet, students: Sequence[Student], again: Collection[str], secret: str
) -> Record:
    today = date.today().isoformat()
    extended = dict(record)
    for id_ in (student.id.casefold() for student in students):
        if id_ not in record or id_ in again:
            round_ = record[id_].round + 1 if id_ in record else 0
            tasks = _draw(sheet, published.derive(secret, "draw", sheet.name, id_, str(round_)))
            extended[id_] = Draw([task.name for task in tasks], today, round_)
    return extended


def _draw(sheet: Sheet, seed: bytes) -> list[Task]:
    """Each task gets a lot, and the lowest win. Unlike `random`, that is the same on every
    version of Python, and for any order of the table's rows."""

    def pick(pool: Sequence[Task], count: int) -> Sequence[Task]:
        if count == len(pool):
            return pool
        lots = [sha256(seed + task.name.encode()).digest() for task in pool]
        highest = sorted(lots)[count - 1]
        return [task for task, lot in zip(pool, lots, strict=True) if lot <= highest]

    return sheets.draw(sheet, pick)


def _fits(tasks: Sequence[Task], sheet: Sheet) -> bool:
    wanted: Mapping[str, int] = {needed: 1 for task in tasks for needed in task.depends}
    return Counter(task.competency for task in tasks) == {**wanted, **sheet.counts}


def _check_zeros(record: Record, students: Sequence[Student], problems: Problems) -> None:
    """A spreadsheet turns 012345 into 12345, who would be a new student with other tasks."""
    enrolled = {student.id.casefold() for student in students}
    left = {id_.lstrip("0"): id_ for id_ in record if id_ not in enrolled and id_.isdecimal()}
    for student in students:
        if student.id not in record and (before := left.get(student.id)):
            problems.add(
                student.place,
                f"the id {student.id} was {before} in the last build. "
                "Put its leading zeros back, and format that column as text.",
            )


def _from_r_checker(sheet: Sheet, problems: Problems) -> Record:
    """Students who have a sheet from R-Checker keep its tasks."""
    record = {}
    for path in sorted((sheet.course / sheet.name).glob("*/tasks.tsv")):
        rows = tables.read(path, {"function": ()}, ["function"], problems)
        names = [row.get("function") for row in rows]
        record[path.parent.name.casefold()] = Draw(names, _day_of(path))
    if record:
        found = f"R-Checker's draws for {counted(len(record), 'student')} in {sheet.name}/"
        problems.notes.append(f"Found {found}, and kept them.")
    return record


def _day_of(path: Path) -> str:
    return date.fromtimestamp(path.stat().st_mtime).isoformat()


def _some(ids: Sequence[str]) -> str:
    return ", ".join(ids[:5]) + (f" and {len(ids) - 5} more" if len(ids) > 5 else "")
