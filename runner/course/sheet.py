"""A sheet: how many tasks to draw from each competency, and the tasks that can be drawn."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from runner import header, settings
from runner.course import database, material, sections, tables
from runner.course.database import Pools, Task
from runner.course.problems import Problems
from runner.errors import NoGrade, without_advice
from runner.settings import Settings
from runner.wording import counted, number
from safe_call.limits import MIB

_COLUMNS = {"competency": ("competence",), "n_tasks": ("number of tasks", "tasks")}

Pick = Callable[[Sequence[Task], int], Sequence[Task]]
"""Chooses so many of a competency's tasks."""


class Sheet(NamedTuple):
    """`pools` has the competencies in `counts`, and those that they depend on."""

    name: str
    course: Path
    settings: Settings
    language: str
    counts: Mapping[str, int]
    pools: Pools

    @property
    def tasks(self) -> list[Task]:
        return [task for pool in self.pools.values() for task in pool]

    @property
    def tasks_by_name(self) -> dict[str, Task]:
        return {task.name: task for task in self.tasks}


def read(path: Path, problems: Problems) -> Sheet:
    """The sheet is fit for use only if no problem was added."""
    course = _course_around(path)
    if not header.identify(header.Header(task=path.stem), Settings(), False).task:
        problems.add(path.name, "a sheet's name may have letters, digits, spaces, '.', '_', '-'.")
    table = tables.find_one(course, [database.NAME], problems)
    everything = database.read(table, problems) if table else {}
    counts = _counts(path, everything, problems)
    pools = _within_reach(counts, everything)
    sheet = Sheet(path.stem, course, settings.load({}, str(course)), "", counts, pools)
    sheet = _with_material(sheet, path.name, problems)
    _note_unknown_conditions(sheet, everything, problems)
    return sheet


def draw(sheet: Sheet, pick: Pick) -> list[Task]:
    """Each task comes after those that it depends on. Of a competency that a task needs and the
    sheet does not list, one task is drawn."""
    drawn: dict[str, Sequence[Task]] = {}

    def visit(competency: str) -> None:
        if competency not in drawn:
            picked = pick(sheet.pools[competency], sheet.counts.get(competency, 1))
            for task in picked:
                for needed in task.depends:
                    visit(needed)
            drawn[competency] = picked

    for competency in sheet.counts:
        visit(competency)
    return [task for picked in drawn.values() for task in picked]


def _course_around(path: Path) -> Path:
    for folder in path.absolute().parents:
        if tables.find(folder, database.NAME):
            return folder
    raise NoGrade(f"There is no {database.NAME}.tsv beside {path}, or in a folder above it.")


def _counts(path: Path, pools: Pools, problems: Problems) -> dict[str, int]:
    before = len(problems.found)
    counts: dict[str, int] = {}
    for row in tables.read(path, _COLUMNS, _COLUMNS, problems):
        competency, count = row.get("competency").casefold(), tables.number(row.get("n_tasks"))
        if count is None or count < 0 or count % 1:
            problems.add(row.place, f"'{row.get('n_tasks')}' is not a number of tasks.")
            count = 0
        if competency in counts:
            problems.add(row.place, f"the competency '{competency}' is listed twice.")
        elif competency in pools:
            counts[competency] = int(count)
            if count > len(pools[competency]):
                asked = f"it asks for {counted(count, 'task')} of '{competency}'"
                problems.add(
                    row.place, f"too few tasks: {asked}, which has {len(pools[competency])}."
                )
        elif pools:
            problems.add(row.place, f"unknown competency '{row.get('competency')}'.")
    if pools and not any(counts.values()) and len(problems.found) == before:
        problems.add(path.name, "it asks for no tasks.")
    return {competency: count for competency, count in counts.items() if count}


def _within_reach(counts: Mapping[str, int], pools: Pools) -> Pools:
    reached = list(counts)
    for competency in reached:
        needed = {each: None for task in pools[competency] for each in task.depends}
        reached += [each for each in needed if each in pools and each not in reached]
    return {competency: pools[competency] for competency in reached}


def _with_material(sheet: Sheet, file: str, problems: Problems) -> Sheet:
    folder = material.Folder(sheet.course)
    language = material.language_of(sheet.tasks, folder)
    if not language:
        for task in sheet.tasks:
            problems.add(task.place, f"the file tests/{task.full_name}.py, .R or .cfg is missing.")
        return sheet

    def complete(task: Task) -> Task:
        before = len(problems.found)
        task = material.read(task, language, folder, problems)
        if language != "cpn":
            return sections.prepare(task, language, sheet.settings, problems)
        if len(problems.found) == before:
            _check_petri_net(task, problems)
        return task

    pools = {name: list(map(complete, pool)) for name, pool in sheet.pools.items()}
    sheet = sheet._replace(language=language, pools=pools)
    _check_together(sheet, file, problems)
    return sheet


def _note_unknown_conditions(sheet: Sheet, everything: Pools, problems: Problems) -> None:
    """No problem: a task may have been retired, and the lines about it left behind."""
    known = {task.name for pool in everything.values() for task in pool}
    for task in sheet.tasks:
        for name in sorted(task.conditions - known):
            problems.notes.append(
                f"The lines under @IF_FUN {name}@ in {task.full_name} never apply: "
                f"{database.NAME} has no task '{name}'."
            )


def _check_petri_net(task: Task, problems: Problems) -> None:
    from runner.cpn.course import points_of

    handout, solution = task.models
    try:
        given = number(points_of(handout.data, solution.data, task.tests, task.tests_file))
    except NoGrade as problem:
        problems.add(task.place, without_advice(str(problem)))
        return
    if given != number(task.points):
        worth = counted(task.points, "point")
        problems.add(task.place, f"it has {worth}, but {task.tests_file} gives {given}.")


def _check_together(sheet: Sheet, file: str, problems: Problems) -> None:
    """What may be wrong with tasks that are each right by themselves."""
    by_name: dict[str, Task] = {}
    for task in sheet.tasks:
        if (first := by_name.setdefault(task.name, task)) is not task:
            problems.add(
                task.place, f"this sheet can also draw the '{task.name}' of {first.place}."
            )
    data = {file.name: len(file.data) for task in sheet.tasks for file in task.data}
    if sum(data.values()) > material.LARGEST_FILE:
        problems.add(
            file, f"its data files have more than {material.LARGEST_FILE // MIB} MB in all."
        )
    if sheet.language == "cpn" and (len(sheet.pools) > 1 or sum(sheet.counts.values()) > 1):
        problems.add(file, "a student hands in one Petri net, so a sheet draws exactly one task.")
