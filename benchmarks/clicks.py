"""One right submission through each interface: both VPL scripts, Praktomat, the command line."""

import os
import re
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from adapters import simulation, vpl
from benchmarks import assignments
from benchmarks.assignments import SHEET, STUDENT, Assignment
from benchmarks.measuring import ROOT, RUNNER, Row, Work, command, compare, r_checker
from runner.submission import File

_PATH = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
_Peer = tuple[str, Work]


def rows(folder: Path) -> Iterator[Row]:
    yield compare("Floor: python -I -S", command(sys.executable, "-I", "-S", "-c", ""))
    yield compare("Floor: Rscript", command("Rscript", "-e", "NULL"))
    with _served(folder / "site") as url:
        serve = partial(_publish, folder / "site", url)
        small = assignments.example("Python", folder)
        yield from _python(small, serve(small), targets=True)
        yield _on_one_core(small)
        large = assignments.generated("Python", 50, folder)
        yield from _python(large, serve(large), targets=False)
        if shutil.which("check50", path=_PATH["PATH"]):
            yield _against_check50(assignments.generated("Python", 5, folder))
        for each in (assignments.example("R", folder), assignments.generated("R", 35, folder)):
            yield from _interfaces(
                each, serve(each), ("Rscript, empty", command("Rscript", "-e", "NULL"))
            )
        yield _whole_sheet(folder / "course")
        if peer := r_checker():
            sheet = assignments.task_1(peer, folder)
            hook = ("R-Checker's hook", _hook(peer, url, sheet))
            yield from _interfaces(sheet, serve(sheet), hook, inside=2, downloaded=1.5)
            yield _on_one_core(sheet)


def _python(assignment: Assignment, url: str, targets: bool) -> Iterator[Row]:
    here = assignment.tests.parent
    unittest = (
        "python -m unittest",
        command(sys.executable, "-B", "-m", "unittest", "tests", cwd=here),
    )
    yield from _interfaces(assignment, url, unittest, inside=0.5 if targets else None)
    pytest = command(sys.executable, "-B", "-m", "pytest", "-q", *_NO_PLUGINS, "tests.py", cwd=here)
    name = f"{assignment.title}: runner evaluate"
    yield compare(name, _evaluate(assignment), "pytest", pytest, target=2 if targets else None)


_NO_PLUGINS = ("--disable-plugin-autoload", "-p", "no:cacheprovider")


def _interfaces(
    assignment: Assignment,
    url: str,
    peer: _Peer,
    inside: float | None = None,
    downloaded: float | None = None,
) -> Iterator[Row]:
    installed = (ROOT / "vpl_evaluate.sh").read_bytes()
    carrying = partial(_bundle, assignment, tests=str(assignment.tests))
    answer, checker = assignment.answer, carrying("praktomat")
    clicks = [
        ("VPL bundle, tests inside", click(carrying("vpl"), answer), inside),
        ("VPL bundle, download", click(_bundle(assignment, "vpl", url), answer), downloaded),
        ("VPL script, download", click(installed, answer, {"RUNNER_TESTS": url}), downloaded),
        (
            "Praktomat checker",
            click(checker, answer, play=simulation.praktomat),
            None,
        ),
    ]
    for name, work, target in clicks:
        yield compare(
            f"{assignment.title}: {name}", work, *peer, target=target, memory_target=vpl.MEMORY
        )
    if assignment.tests.suffix == ".R":
        yield compare(f"{assignment.title}: runner evaluate", _evaluate(assignment), *peer)


def _on_one_core(assignment: Assignment) -> Row:
    work = click(_bundle(assignment, "vpl", str(assignment.tests)), assignment.answer)
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        return compare(f"{assignment.title}: VPL bundle, on one core", work, turns=30)
    finally:
        os.sched_setaffinity(0, cores)


def _whole_sheet(course: Path) -> Row:
    """A bundle with a thousand students' tests, beside one with only the first student's."""
    command(RUNNER, "init", course, "--language", "python")()
    clicks = []
    for size in (1000, 1):
        built = course / f"built_{size}"
        (course / "students.tsv").write_text("id\n" + "".join(f"s{n}\n" for n in range(size)))
        command(RUNNER, "build", course / "sheet_1.tsv", "--solutions", "--out", built)()
        assignment = Assignment("", built, built / "s0" / "solution.py")
        clicks.append(click(_bundle(assignment, "vpl", str(built)), assignment.answer))
    name = "VPL bundle with 1,000 students' tests"
    return compare(
        name, clicks[0], "with one's", clicks[1], target=1 / 1.2, memory_target=vpl.MEMORY
    )


def _evaluate(assignment: Assignment) -> Work:
    return command(RUNNER, "evaluate", assignment.answer, "--tests", assignment.tests)


def _bundle(assignment: Assignment, platform: str, tests: str) -> bytes:
    out = assignment.tests.with_name("bundle.sh")
    command(RUNNER, "bundle", platform, "--tests", tests, "--out", out, cwd=out.parent)()
    return out.read_bytes()


def click(
    script: bytes,
    answer: Path,
    variables: Mapping[str, str] | None = None,
    play: Callable[..., simulation.Outcome] = simulation.vpl,
    least: float = 10,
) -> Work:
    """Each click starts in a fresh folder."""
    files = [File(answer.name, answer.read_bytes())]

    def work() -> None:
        with tempfile.TemporaryDirectory() as jail:
            outcome = play(script, files, Path(jail), {**_PATH, **(variables or {})})
        if outcome.status or (play is simulation.vpl and (outcome.grade or 0) < least):
            raise RuntimeError(outcome.compilation + outcome.output)

    return work


def _hook(peer: Path, url: str, assignment: Assignment) -> Work:
    """R-Checker's own script, with its placeholder host replaced by our server on loopback."""
    script = (peer / "tools" / "vpl_evaluate.sh").read_text()
    script, replaced = re.subn(r'https://[^"$]+/', f"{url}/", script)
    if replaced != 1:
        raise RuntimeError("R-Checker's hook is not the one that this benchmark knows.")
    return click(script.encode(), assignment.answer, least=29)


def _against_check50(assignment: Assignment) -> Row:
    """The same checks, each of which runs the student's code in a process of its own."""
    checks = assignment.tests.with_name("checks")
    checks.mkdir()
    (checks / ".cs50.yml").write_text("check50: true\n")
    lines = ["import check50"]
    for index, (call, value) in enumerate(
        re.findall(r"\((submission\.\S+), (\d+)\)", assignment.tests.read_text())
    ):
        program = f"{sys.executable} -c 'import submission; print({call})'"
        lines.append(f"@check50.check()\ndef check_{index}():\n    'check {index}'")
        lines.append(f"    check50.run({program!r}).stdout('{value}').exit(0)")
    (checks / "__init__.py").write_text("\n".join(lines))
    check50 = command(
        Path(RUNNER).with_name("check50"), "--dev", checks, "-o", "json", cwd=checks.parent
    )
    name = f"{assignment.title}: runner evaluate"
    return compare(name, _evaluate(assignment), "check50", check50, target=10, turns=5)


def _publish(site: Path, url: str, assignment: Assignment) -> str:
    shutil.copy(assignment.tests, site / SHEET / STUDENT)
    return f"{url}/{SHEET}/{{id}}"


@contextmanager
def _served(site: Path) -> Iterator[str]:
    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, format: str, *arguments: object) -> None:
            pass

    (site / SHEET).mkdir(parents=True)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=str(site))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
