"""From an empty folder to a student's grade, through the real commands and a real server."""

import functools
import re
import shutil
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.request import urlopen

import pytest

from runner import pipeline, published
from runner.course import trial
from runner.owner import Owner
from runner.settings import Settings
from runner.submission import File
from tests.course.courses import CHECK, SUFFIXES, build, course, links, printed_settings, task
from tests.platforms import vpl_click
from tests.support import checks_of, evaluate, runner, write

STUDENT_A = {"MOODLE_USER_EMAIL": "A@example.org", "VPL_GRADEMIN": "0", "VPL_GRADEMAX": "80"}


@pytest.fixture
def site(tmp_path):
    handler = functools.partial(SimpleHTTPRequestHandler, directory=tmp_path / "www")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("language", ["python", "r"])
def test_from_init_to_a_click_and_through_a_change_of_the_course(tmp_path, site, language):
    suffix, folder, www = SUFFIXES[language], tmp_path / "course", tmp_path / "www"
    out = folder / "build/sheet_1"

    def publish():
        done = runner("build", "sheet_1.tsv", "--solutions", "--url", site, cwd=folder)
        for name in ("tests", "sheets"):
            shutil.copytree(out / name, www / name, dirs_exist_ok=True)
        return printed_settings(done.stdout)

    def click(text, variables=STUDENT_A):
        return vpl_click({f"task{suffix}": text}, env=settings, variables=variables)

    runner("init", folder, "--language", language)
    settings = publish()
    with urlopen(links(folder, "sheet_1")["001001"]["link"]) as reply:
        sheet = reply.read().decode()
    assert "# achievable score: 8\n" in sheet
    assert sheet.strip() in click("# id: 001001\n").comments
    assert click(sheet).grade == 0
    answer = (out / "001001" / f"solution{suffix}").read_text()
    assert click(answer).grade == 80
    assert click(answer.replace("24 * 60 * 60", "24 * * 60 *")).grade == 70
    stolen = click(answer, STUDENT_A | {"MOODLE_USER_EMAIL": "b@example.org"})
    assert (stolen.grade, "someone else's sheet" in stolen.comments) == (0, True)

    mended = folder / f"tests/variables/seconds_per_day{suffix}"
    mended.write_text(mended.read_text().replace("the right number", "a mended count"))
    for kind in ("tasks", "tests", "solutions"):
        (original,) = folder.glob(f"{kind}/numbers/spread.*")
        shutil.copy(original, original.with_stem("width"))
    database = (folder / "task_db.tsv").read_text()
    added = re.search(r"numbers\t3\tspread.*\n", database)[0].replace("spread", "width")
    roster = (folder / "students.tsv").read_text() + "001004\tStudent D\td@example.org\n"
    write(folder, {"task_db.tsv": database + added, "students.tsv": roster})
    assert publish() == settings
    again = click(answer)
    assert (again.grade, "a mended count" in again.comments) == (80, True)
    teachers_own_run = {"VPL_GRADEMIN": "0", "VPL_GRADEMAX": "80"}
    newcomers = (out / "001004" / f"solution{suffix}").read_text()
    assert click(newcomers, teachers_own_run).grade == 80

    mine, theirs = (
        www / "tests" / published.name(settings["RUNNER_KEY"], "sheet_1", id_)
        for id_ in ("001001", "001002")
    )
    shutil.copy(theirs, mine)
    assert click(answer).grade is None


def test_tests_are_found_inside_the_course_and_outside(tmp_path):
    folder = course(tmp_path / "course", [task("a", "f", 2.5)], {"a": 1}, language="python")
    build(folder)
    solution = trial.solution_for(folder / "build/sheet")
    answer = write(tmp_path, {"answer.py": solution.data}) / "answer.py"
    report = evaluate(answer, cwd=folder)
    assert (report["student"], report["score"], report["max_score"]) == ("001", 2.5, 2.5)
    moved = shutil.move(folder / "build/sheet", tmp_path / "moved")
    for tests in (moved, moved / "tests"):
        assert evaluate(answer, "--tests", tests, cwd=tmp_path) == report
    answer.write_bytes(solution.data.replace(b"task: sheet", b"task: last_week"))
    assert evaluate(answer, "--tests", moved, cwd=tmp_path)["score"] == 0


@pytest.mark.parametrize(
    ("sender", "score"),
    [
        (Owner(matriculation="7"), 1),
        (Owner(matriculation="8"), 0),
        (Owner(moodle_id="41", email="changed@example.org"), 1),
        (Owner(moodle_id="42", email="a@example.org"), 0),
    ],
)
def test_the_id_belongs_to_the_student(tmp_path, sender, score):
    course(tmp_path, [task("a", "f")], {"a": 1}, language="python")
    write(tmp_path, {"students.tsv": "id\tMoodle ID\tE-Mail\n007\t41\ta@example.org\n"})
    build(tmp_path, "--solutions")
    files = [File("task.py", (tmp_path / "build/sheet/007/solution.py").read_bytes())]
    report = pipeline.evaluate(files, Settings(tests=str(tmp_path / "build/sheet")), sender)
    assert (report.score, report.max_score) == (score, 1)


MARKED = {
    "r": """\
checkEquals(f(1), 1, "open")
checkEquals(f(4711), 815, "secret", hidden = TRUE)
checkEquals(f(2), 2, "late", final = TRUE)
""",
    "python": CHECK.format(1).replace("res", "submission.f(1)")
    + """
@check(hidden=True)
def secret():
    assert submission.f(4711) == 815

@check(final=True)
def late():
    assert submission.f(2) == 2
""",
}


@pytest.mark.parametrize("language", ["python", "r"])
def test_a_hidden_check_counts_and_a_final_one_waits(tmp_path, language):
    tasks = [task("a", "f", 6, signature="function(x)", tests=MARKED[language])]
    build(course(tmp_path, tasks, {"a": 1}, language=language), "--solutions")
    report = evaluate(f"build/sheet/001/solution{SUFFIXES[language]}", cwd=tmp_path)
    assert (report["score"], report["max_score"]) == (3, 6)
    assert [check["status"] for check in checks_of(report)] == ["passed", "failed"]
    assert not re.search("4711|815|late", str(checks_of(report)))
