"""The rows of a course's `task_db` table."""

import re
from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import NamedTuple

from runner.course import tables
from runner.course.problems import Problems
from runner.course.tables import Row
from runner.submission import File

NAME = "task_db"

_COLUMNS = {
    "competency": ("competence",),
    "points": (),
    "function": ("function name", "task name"),
    "signature": (),
    "stdparams": ("standard parameters",),
    "has_gap_body": ("gap body",),
    "depends": ("dependency", "dependencies", "depends on"),
    "no_surrounding_function": (),
    "data": ("data files",),
}
_YES = ("x", "yes", "y", "true", "t", "1", "ja", "wahr")
_NO = ("", "no", "n", "false", "f", "0", "nein", "falsch", "-")
_STRAIGHT = str.maketrans("\u201c\u201d\u201e\u2018\u2019\u201a", '"' * 3 + "'" * 3)
_FILE_NAME = re.compile(r'(?!\.+$)[^\\/:*?"<>|\x00-\x1f]+')


class Task(NamedTuple):
    """A row of the table. `runner.course.material` fills in the fields that come from files."""

    competency: str
    name: str
    points: float
    signature: str = ""
    standard_parameters: str = ""
    has_gap_body: bool = False
    top_level: bool = False
    depends: tuple[str, ...] = ()
    data_names: tuple[str, ...] = ()
    place: str = ""
    description: str = ""
    tests: str = ""
    tests_file: str = ""
    solution: str = ""
    gap_body: str = ""
    data: tuple[File, ...] = ()
    models: tuple[File, ...] = ()
    """A Petri net's handout and solution."""
    conditions: frozenset[str] = frozenset()
    """The tasks that its files name in `@IF_FUN@`."""

    @property
    def full_name(self) -> str:
        """Also where its files are, within each of the course's folders."""
        return f"{self.competency}/{self.name}"


Pools = dict[str, list[Task]]
"""The tasks of each competency, in the table's order. Competencies are in lower case."""


def read(path: Path, problems: Problems) -> Pools:
    before = len(problems.found)
    pools: Pools = {}
    seen: dict[str, Task] = {}
    for row in tables.read(path, _COLUMNS, ["competency", "points", "function"], problems):
        if not (task := _task(row, problems)):
            continue
        if (first := seen.setdefault(task.full_name.casefold(), task)) is task:
            pools.setdefault(task.competency, []).append(task)
        else:
            problems.add(task.place, f"the task '{task.name}' is a duplicate of {first.place}.")
    if not pools and len(problems.found) == before:
        problems.add(path.name, "it lists no tasks.")
    _check_dependencies(list(seen.values()), pools, problems)
    return pools


def _task(row: Row, problems: Problems) -> Task | None:
    # R writes an empty cell as NA.
    row = row._replace(cells={name: cell for name, cell in row.cells.items() if cell != "NA"})
    for column in ("competency", "function"):
        if not row.get(column):
            problems.add(row.place, f"the {column} is empty.")
            return None
        if not _FILE_NAME.fullmatch(row.get(column)):
            problems.add(row.place, f"the {column} {row.get(column)!r} cannot name a file.")
            return None
    points = tables.number(row.get("points"))
    if points is None or points < 0:
        problems.add(row.place, f"the points must be a number, not '{row.get('points')}'.")
    return Task(
        competency=row.get("competency").casefold(),
        name=row.get("function"),
        points=points or 0,
        signature=_as_code(row.get("signature")),
        standard_parameters=_as_code(row.get("stdparams")),
        has_gap_body=_flag(row, "has_gap_body", problems),
        top_level=_flag(row, "no_surrounding_function", problems),
        depends=_listed(row.get("depends").casefold()),
        data_names=_listed(row.get("data")),
        place=row.place,
    )


def _as_code(cell: str) -> str:
    """On one line. A spreadsheet curls the quotes as one types, so a cell that has no straight
    ones cannot mean the curled ones as text."""
    line = re.sub("[\n\xa0]", " ", cell)
    return line if set(line) & set("\"'") else line.translate(_STRAIGHT)


def _flag(row: Row, column: str, problems: Problems) -> bool:
    cell = row.get(column).casefold()
    if cell not in _YES + _NO:
        problems.add(row.place, f"{column} must be x or empty, not '{row.get(column)}'.")
    return cell in _YES


def _listed(cell: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(str.strip, re.split("[,;\n]", cell)))))


def _check_dependencies(tasks: Sequence[Task], pools: Pools, problems: Problems) -> None:
    needs: dict[str, dict[str, Task]] = {competency: {} for competency in pools}
    for task in tasks:
        for competency in task.depends:
            if competency in pools:
                needs[task.competency].setdefault(competency, task)
            else:
                problems.add(task.place, f"it depends on the unknown competency '{competency}'.")
    while cycle := _cycle(needs):
        task = needs[cycle[0]].pop(cycle[1])
        problems.add(task.place, f"the dependencies form a cycle: {' -> '.join(cycle)}.")


def _cycle(needs: dict[str, dict[str, Task]]) -> list[str]:
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        return list(reversed(error.args[1]))
    return []
