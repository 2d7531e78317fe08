"""A student's solution for a sheet that was built without solutions, made in memory."""

from pathlib import Path

from runner import published
from runner.course import draws, output, packet, roster
from runner.course import sheet as sheets
from runner.course.problems import Problems
from runner.submission import File


def solution_for(folder: Path) -> File | None:
    """The first student's. `None` if the course is not where, or what, it was when built."""
    built = published.build_record(str(folder))
    if not (built and (table := Path(built["table"])).is_file()):
        return None
    problems = Problems()
    sheet = sheets.read(table, problems)
    students = roster.read(folder / output.LINKS_FILE, sheet.settings.id_pattern, problems)
    record = draws.read(sheet, problems)
    if problems.found or not (draw := record.get(students[0].id.casefold())):
        return None
    by_name = sheet.tasks_by_name
    if not all(name in by_name for name in draw.tasks):
        return None
    tasks = [by_name[name] for name in draw.tasks]
    signing_key = draws.signing_key(sheet, built["key"])
    return packet.compose(sheet, tasks, students[0].id, signing_key, draw.created).solution
