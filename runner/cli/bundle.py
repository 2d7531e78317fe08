"""`runner bundle`: write the one file that a platform needs."""

import os
import sys
from pathlib import Path

import click

from adapters import text
from adapters.bundle import cargo, libraries, packages, praktomat_task, script, trial
from runner import pipeline, settings, sources, storage
from runner.cli import Failure
from runner.cli.options import grading
from runner.errors import without_advice
from runner.header import Header
from runner.languages import SUFFIXES, language_of
from runner.settings import Settings
from runner.submission import File
from safe_call import host
from safe_call.limits import MIB

_LARGEST = 96 * MIB
"""VPL sends at most 128 MB to its jail, the student's files included."""

_NAMES = {"vpl": "build/vpl_evaluate.sh", "praktomat": "build/praktomat_task.zip"}
_UPLOAD = {
    "vpl": (
        'In the activity, open "Execution files" and upload it as vpl_evaluate.sh.\n'
        'Then turn on "Evaluate" and "Automatic grade" under "Execution options".'
    ),
    "praktomat": (
        'In the administration, open "Tasks", choose "Import" and upload it. Then set the dates.'
    ),
    "checker": 'In the administration, open the task and add it as a "Script Checker".',
}


@click.command("bundle")
@click.argument("platform", type=click.Choice(list(_NAMES)))
@grading
@click.option(
    "--out",
    type=click.Path(dir_okay=False),
    metavar="FILE",
    help="For Praktomat, a name in .sh gives just the checker.",
)
@click.option(
    "--python", metavar="PATH", default=sys.executable, help="Make bytecode for this one."
)
@click.option(
    "--doctor", is_flag=True, default=None, help="Report on the server instead of grading."
)
def command(platform: str, out: str | None, python: str, **flags: object) -> None:
    """Write one file that grades on VPL or Praktomat, with nothing installed there."""
    chosen = sources.resolve(settings.load(flags, os.curdir))
    if not (chosen.tests or chosen.doctor):
        raise Failure("Name the tests with --tests.")
    if "{task}" in chosen.tests and not chosen.sheet:
        raise Failure("Name the sheet with --sheet.")
    target = Path(out or _NAMES[platform])
    _check_target(target, chosen)
    solution = _solution(chosen)
    chosen = _requiring_packages_of(solution, chosen) if solution else chosen
    content = _assemble(platform, chosen, python)
    advice = []
    if not chosen.doctor:
        advice = _try(platform, content, solution, chosen) if solution else _try_unsolved(chosen)
    kind = "checker" if (platform, target.suffix) == ("praktomat", ".sh") else platform
    if kind == "praktomat":
        content = praktomat_task.archive(content, chosen.sheet or target.stem)
    target.parent.mkdir(parents=True, exist_ok=True)
    target.touch()
    target.chmod(0o600 if kind == "praktomat" else 0o700)  # Before it holds the tests and the key.
    target.write_bytes(content)
    click.echo(f"Wrote {target} ({target.stat().st_size / 1000:,.0f} kB). Keep it from students.")
    click.echo("\n".join([_UPLOAD[kind], *advice]))


def _check_target(target: Path, chosen: Settings) -> None:
    inputs = [each for each in (chosen.tests, chosen.solution, *chosen.data) if each]
    if target.resolve() in (script.template(), *(Path(each).resolve() for each in inputs)):
        raise Failure(f"The bundle is made from {target}. Name another file with --out.")


def _solution(chosen: Settings) -> File | None:
    """The teacher's own, or else one student's of a built sheet."""
    if chosen.solution:
        return storage.required(chosen.solution, chosen)
    if chosen.key and storage.on_disk(chosen.tests):
        from runner.course.trial import solution_for

        return solution_for(Path(chosen.tests).parents[1])
    return None


def _requiring_packages_of(solution: File, chosen: Settings) -> Settings:
    data = (file for location in chosen.data for file in storage.files_at(location, chosen))
    loaded = packages.loaded_by(
        solution, {Path(file.name).parts[0].removesuffix(".py") for file in data}
    )
    return chosen._replace(packages=tuple(sorted({*chosen.packages, *loaded})))


def _assemble(platform: str, chosen: Settings, python: str) -> bytes:
    load = cargo.load(chosen)
    code = libraries.collect(sorted(load.needs))
    files = code | libraries.bytecode(code, python) | load.files
    content = script.assemble(
        platform, cargo.variables(load.settings), libraries.notices(code), files
    )
    if len(content) > _LARGEST:
        raise Failure(f"The bundle would pass {_LARGEST // MIB} MB. Put the tests on a web server.")
    return content


def _try(platform: str, content: bytes, solution: File, chosen: Settings) -> list[str]:
    """Fails unless the solution passes. A Petri net's is the handout, which need only be graded."""
    if host.has_seccomp():
        tried = trial.run(platform, content, solution)
    else:
        report = pipeline.evaluate([solution], chosen._replace(pass_mark="100%"))
        tried = trial.Trial(
            report.graded, report.passed, text.render(report, chosen).decode(), 0, 0
        )
    is_handout = chosen.solution and language_of(solution.name) == "cpn"
    if not (tried.graded if is_handout else tried.passed):
        raise Failure(f"Nothing was written, as {solution.name} does not pass:\n\n{tried.report}")
    if tried.seconds:
        click.echo(f"Tried on {solution.name}: {tried.seconds:.1f} s, {tried.memory / MIB:.0f} MB.")
    else:
        click.echo(f"Tried the tests on {solution.name}. Only Linux can try the bundle itself.")
    return trial.advice(platform, tried)


def _try_unsolved(chosen: Settings) -> list[str]:
    """This only warns, since the server may have an R or a package that this machine lacks."""
    if not storage.on_disk(chosen.tests) or sources.differ_by_student(chosen):
        return []
    language = sources.get(chosen, Header()).language
    if language == "cpn":
        return []
    report = pipeline.evaluate([File(f"unsolved{SUFFIXES[language]}", b"0")], chosen)
    if report.graded:
        return []
    return [
        "",
        "But on this machine, these tests give no grade:",
        *map(without_advice, report.notes),
    ]
