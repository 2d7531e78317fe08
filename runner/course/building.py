"""Building a sheet for a whole roster: check everything, draw, and only then write."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from runner import published, settings
from runner.course import draws, output, packet, roster, staging, tables
from runner.course import sheet as sheets
from runner.course.database import Task
from runner.course.draws import Record
from runner.course.output import Output
from runner.course.problems import Problems
from runner.course.roster import Student
from runner.course.sheet import Sheet
from runner.errors import NoGrade
from runner.published import SECRET_FILE
from runner.wording import counted

BUILD_FOLDER = "build"
SETTINGS = f"""\
# `runner evaluate FILE` finds the tests of the sheet that the file's header names.
tests = "{BUILD_FOLDER}/{{task}}"

# Where the folders tests and sheets are on your web server.
# url = "https://example.org/course"
"""

Progress = Callable[[Sequence[Student]], Iterable[Student]]


class Order(NamedTuple):
    """What the teacher asks for. The fields are the options of `runner build`."""

    table: Path
    out: Path | None = None
    roster: Path | None = None
    url: str | None = None
    solutions: bool = False
    only: tuple[str, ...] = ()
    redraw: tuple[str, ...] = ()
    redraw_all: bool = False
    new_secret: bool = False


class Result(NamedTuple):
    sheet: Sheet
    folder: Path
    key: str
    students: int
    newly_drawn: int
    notes: list[str]


class _Plan(NamedTuple):
    sheet: Sheet
    folder: Path
    students: list[Student]
    chosen: list[Student]
    secret: str
    signing_key: str
    record: Record

    def tasks_by_student(self) -> dict[str, list[Task]]:
        by_name = self.sheet.tasks_by_name
        return {
            student.id: [by_name[name] for name in draw.tasks]
            for student in self.students
            if (draw := self.record.get(student.id.casefold()))
        }


def build(order: Order, progress: Progress = iter) -> Result:
    """Raises `NoGrade` with every problem that the course has."""
    problems = Problems()
    order = order._replace(table=Path(os.path.abspath(order.table)))
    plan, before = _plan(order, problems)
    key, tasks = published.key_of(plan.secret), plan.tasks_by_student()
    with staging.replacing(plan.folder) as new:
        _fill(Output(new, plan.sheet, key), plan, tasks, order, progress)
        _remember(plan, before, order)
    newly_drawn = sum(draw != before.get(id_) for id_, draw in plan.record.items())
    notes = problems.notes + _unequal_totals(tasks.values())
    return Result(plan.sheet, plan.folder, key, len(plan.chosen), newly_drawn, notes)


def _plan(order: Order, problems: Problems) -> tuple[_Plan, Record]:
    sheet = sheets.read(order.table, problems)
    sheet_is_sound = not problems.found
    if order.url is not None:
        sheet = sheet._replace(settings=sheet.settings._replace(url=order.url))
    if (url := sheet.settings.url) and not _is_address(url):
        problems.add("url", f"{url!r} is not an address such as https://example.org/course.")
    table = order.roster or tables.find_one(sheet.course, roster.NAMES, problems)
    students = roster.read(table, sheet.settings.id_pattern, problems) if table else []
    chosen = _named(order.only, students, problems) if order.only else students
    redrawn = chosen if order.redraw_all else _named(order.redraw, students, problems)
    chosen = list(dict.fromkeys([*chosen, *redrawn]))
    again = {student.id.casefold() for student in redrawn}
    folder = (order.out or sheet.course / BUILD_FOLDER / sheet.name).resolve()
    staging.recover(folder)
    secret = _secret(sheet, folder, order, problems)
    record = draws.read(sheet, problems)
    if sheet_is_sound:
        if not draws.path_of(sheet).exists():
            record |= draws.from_build(folder, sheet, students, problems)
        draws.check(record, sheet, students, again, problems)
    output.check(folder, sheet, students, published.key_of(secret) if order.only else "", problems)
    problems.stop_if_any()
    extended = draws.extend(record, sheet, chosen, again, secret)
    signing_key = draws.signing_key(sheet, published.key_of(secret))
    return _Plan(sheet, folder, students, chosen, secret, signing_key, extended), record


def _is_address(url: str) -> bool:
    """Of a folder: the names of files are appended to it."""
    is_plain = url.isprintable() and not set(url) & set(" ?#")
    return is_plain and url.startswith(("https://", "http://"))


def _named(ids: Sequence[str], students: Sequence[Student], problems: Problems) -> list[Student]:
    by_id = {student.id.casefold(): student for student in students}
    for id_ in ids:
        if id_.casefold() not in by_id:
            problems.add(id_, "no student on the roster has this id.")
    return [by_id[id_] for id_ in map(str.casefold, ids) if id_ in by_id]


def _secret(sheet: Sheet, folder: Path, order: Order, problems: Problems) -> str:
    path = sheet.course / SECRET_FILE
    if path.exists() and not order.new_secret:
        return published.read_secret(str(path))
    if order.new_secret:
        problems.notes.append("The key and all links are new. Build and publish every sheet again.")
    elif any((sheet.course / draws.FOLDER).glob("*.json")) or published.find_built(str(folder)):
        problems.add(
            SECRET_FILE,
            "it is missing. Restore it from a backup, or use --new-secret, "
            "which keeps everyone's tasks but changes the key and all links.",
        )
    return published.new_secret()


def _fill(
    new: Output, plan: _Plan, tasks: dict[str, list[Task]], order: Order, progress: Progress
) -> None:
    sheet = plan.sheet
    link_to = new.link_to if sheet.settings.url else None
    for student in progress(plan.chosen):
        created = plan.record[student.id.casefold()].created
        made = packet.compose(
            sheet, tasks[student.id], student.id, plan.signing_key, created, link_to
        )
        new.add(student, made, order.solutions)
    only = {student.id.casefold() for student in plan.chosen} if order.only else None
    new.keep_from(plan.folder, only)
    listed = [each for each in plan.students if each.id in tasks and (not only or new.has(each))]
    new.finish((new.row_of(each, tasks[each.id]) for each in listed), order.table)


def _remember(plan: _Plan, before: Record, order: Order) -> None:
    """This comes before the new folder takes its place: no sheet is ever out without its record."""
    course, record_file = plan.sheet.course, draws.path_of(plan.sheet)
    if order.new_secret:
        (course / SECRET_FILE).unlink(missing_ok=True)
    if not (course / SECRET_FILE).exists():
        staging.create_private(course / SECRET_FILE, plan.secret + "\n")
    elif published.read_secret(str(course / SECRET_FILE)) != plan.secret:
        raise NoGrade("Another build has made the course's secret meanwhile. Build again.")
    if plan.record != before or not record_file.exists():
        staging.replace_file(record_file, draws.as_text(plan.record))
    if plan.sheet.language == "cpn":
        staging.replace_file(draws.signing_file(plan.sheet), plan.signing_key + "\n")
    if not order.out and not settings.find_file(str(course)):
        staging.replace_file(course / settings.FILE_NAME, SETTINGS)


def _unequal_totals(drawn: Iterable[Sequence[Task]]) -> list[str]:
    totals = Counter(map(packet.points_of, drawn))
    if len(totals) < 2:
        return []
    each = (
        f"{total} for {counted(totals[total], 'student')}" for total in sorted(totals, key=float)
    )
    return [
        f"The draws give students different totals of points: {', '.join(each)}. "
        "For equal totals, give the tasks of each competency the same points."
    ]
