"""`runner build`: make each student's sheet and test file."""

import shlex
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from runner.course import building, draws
from runner.course.building import Order, Result
from runner.course.output import LINKS_FILE, SHEETS_FOLDER
from runner.course.roster import Student
from runner.languages import SUFFIXES
from runner.published import SECRET_FILE, TESTS_FOLDER
from runner.settings import Settings
from runner.wording import counted

_TABLE = click.Path(exists=True, dir_okay=False, path_type=Path)
_FOLDER = click.Path(file_okay=False, path_type=Path)
_SOME_URL = "https://example.org/course"


@click.command("build")
@click.argument("table", metavar="SHEET.tsv", type=_TABLE)
@click.option("--out", type=_FOLDER, metavar="DIR", help="[default: build/SHEET in the course]")
@click.option("--solutions", is_flag=True, help="Put each student's solution beside their sheet.")
@click.option("--roster", type=_TABLE, help="The table of students.  [default: students.tsv]")
@click.option("--url", metavar="URL", help="Where the folders tests and sheets will be served.")
@click.option("--student", "only", metavar="ID", multiple=True, help="Build only for this student.")
@click.option("--redraw", metavar="ID", multiple=True, help="Draw this student's tasks again.")
@click.option("--redraw-all", is_flag=True, help="Draw everyone's tasks again.")
@click.option("--new-secret", is_flag=True, help="Replace a secret that was lost or has leaked.")
def command(**options: Any) -> None:
    """Make each student's sheet and test file.

    A student's tasks are drawn once. They stay the same in later builds, unless you redraw them.
    """
    here = Path.cwd()  # It may lie in the folder that the build replaces.
    result = building.build(Order(**options), _progress)
    click.echo(_summary(result, here))
    for note in result.notes:
        click.echo(f"\nNote: {note}")


def _progress(students: Sequence[Student]) -> Iterator[Student]:
    """click's own bar, since importing tqdm takes as long as building for 150 students."""
    with click.progressbar(students, show_pos=True, file=sys.stderr) as bar:
        yield from bar


def _summary(result: Result, here: Path) -> str:
    sheet, folder = result.sheet, result.folder
    if folder.is_relative_to(here):
        folder = folder.relative_to(here)
    url = sheet.settings.url.rstrip("/")
    variables = {
        "TESTS": f"{url or _SOME_URL}/{TESTS_FOLDER}/{{id}}",
        "SHEET": sheet.name,
        "KEY": result.key,
    }
    if sheet.settings.id_pattern != Settings().id_pattern:
        variables["ID_PATTERN"] = sheet.settings.id_pattern
    students = counted(result.students, "student")
    lines = [
        f"Built {sheet.name} for {students} ({result.newly_drawn} newly drawn) in {folder}",
        "",
        f"  {'ID/task' + SUFFIXES[sheet.language]:16} what that student gets",
        f"  {f'{TESTS_FOLDER}/, {SHEETS_FOLDER}/':16} copy these two, and nothing else, to "
        + (url or "your web server"),
        f"  {LINKS_FILE:16} the link to each student's sheet, for a mail merge",
        "",
        "Settings for vpl_evaluate.sh" + (":" if url else " (--url fills in your address):"),
        "",
        *(f"  export RUNNER_{name}={shlex.quote(value)}" for name, value in variables.items()),
        "",
        f"Keep the key from students. Back up {SECRET_FILE} and {draws.FOLDER}/ with the course.",
    ]
    return "\n".join(lines)
