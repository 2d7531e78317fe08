"""`runner verify`: try every task that a sheet can draw."""

import sys
import textwrap
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import click
from tqdm import tqdm

from runner import settings
from runner.course import sheet as sheets
from runner.course import verifying
from runner.course.problems import Problems
from runner.course.verifying import Verdict
from runner.wording import counted

_INDENT = " " * 6


@click.command("verify")
@click.argument(
    "table", metavar="SHEET.tsv", type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@click.option("--time-limit", metavar="SECONDS", help="For each check.  [default: 10]")
@click.option("--memory-limit", metavar="MB", help="For each solution.  [default: 512]")
def command(table: Path, **flags: object) -> None:
    """Try every task that a sheet can draw, solved and blank.

    The exit status is 0 if every solution gets all its points, 1 if one does not, and 2 if the
    course cannot be read.
    """
    problems = Problems()
    sheet = sheets.read(table, problems)
    problems.stop_if_any()
    progress = partial(tqdm, unit=" draws", disable=None, leave=False)
    verdicts, notes = verifying.verify(sheet, settings.load(flags, str(sheet.course)), progress)
    for verdict in verdicts:
        click.echo("\n".join(_lines(verdict)))
    for note in [*problems.notes, *notes]:
        click.echo(f"\nNote: {note}")
    failed = sum(bool(verdict.faults) for verdict in verdicts)
    tasks = counted(len(verdicts), "task")
    click.echo(f"\n{failed} of {tasks} failed." if failed else f"\n{tasks} verified.")
    sys.exit(1 if failed else 0)


def _lines(verdict: Verdict) -> Iterator[str]:
    yield f"{'FAIL' if verdict.faults else 'ok':6}{verdict.task.full_name}"
    for fault, others in verdict.faults.items():
        company = f"\n(when drawn with {', '.join(others)})" if others else ""
        yield textwrap.indent(fault + company, _INDENT)
    for check in verdict.passed_blank:
        yield f"{_INDENT}The blank stub passes: {check}"
