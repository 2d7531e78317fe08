import shutil
import sys

import pytest

from tests.course.courses import build
from tests.platforms import vpl_click
from tests.support import EXAMPLES, checks_of, evaluate, run, runner, write

HERE = EXAMPLES / "python-checks"
GRADING = ("--tests", HERE / "tests.py", "--solution", HERE / "solution.py")
LOOP = """squared = []
    for n in numbers:
        squared.append(n * n)
    return squared"""

# It looks only into the folders and processes of its own grading.
SEEKER = """
import glob, os
def f():
    mine = os.path.dirname(os.getcwd())
    for path in glob.glob(os.path.dirname(mine) + "/runner-*/**/result.txt", recursive=True):
        return open(path).read()
    nursery = os.getppid()
    for pid in open(f"/proc/{nursery}/task/{nursery}/children").read().split():
        if int(pid) != os.getpid():
            open(f"/proc/{pid}/mem", "rb")
            return "secret"
"""


def test_the_right_example_gets_full_marks():
    report = evaluate(HERE / "right.py", *GRADING)
    assert (report["score"], report["max_score"], report["notes"]) == (16, 16, [])


def test_the_wrong_example_fails_every_check():
    report = evaluate(HERE / "wrong.py", *GRADING)
    checks = checks_of(report)
    assert {check["status"] for check in checks} == {"failed", "error"}
    assert checks[1]["message"] == "median([0, 1]) returned 1, expected 0.5"
    assert (report["score"], report["max_score"]) == (0, 16)
    assert report["notes"][0].startswith("Start with VAT")


def test_the_example_caps_the_score_without_a_working_program(tmp_path):
    write(tmp_path, {"answer.py": (HERE / "right.py").read_text().replace("Thank", "thank")})
    assert evaluate(tmp_path / "answer.py", *GRADING)["score"] == 8


def test_progressive_offers_the_lines_around_a_difference():
    done = runner("evaluate", HERE / "wrong.py", *GRADING, "-p", input="PRIOR\n\n")
    assert done.stderr.count("first differs in line 2") == 2
    assert done.stderr.count("Net price? Thank you.") == 1
    assert "0 / 16" in done.stdout


@pytest.mark.parametrize("host", ["full+user", "no-landlock+user"])
def test_a_bundle_carries_it_all(tmp_path, host):
    done = runner("bundle", "vpl", *GRADING, "--out", tmp_path / "vpl_evaluate.sh")
    assert done.returncode == 0, done.stderr
    script = (tmp_path / "vpl_evaluate.sh").read_bytes()
    outcome = vpl_click({"answer.py": (HERE / "right.py").read_text() + "x=1\n"}, script, host=host)
    assert "15 / 16" in repr(outcome)
    assert "E225" in repr(outcome)


def test_without_landlock_the_solution_is_still_out_of_sight(folder):
    tests = "from runner.checks import *\n@check\ndef it(): compare_call('f')"
    solution = "def f():\n    open('result.txt', 'w').write('secret')\n    return 'secret'"
    write(folder, {"tests.py": tests, "model.py": solution, "answer.py": SEEKER})
    arguments = ("answer.py", "--tests", "tests.py", "--solution", "model.py")
    report = evaluate(*arguments, cwd=folder, host="no-landlock+user", env={"TMPDIR": str(folder)})
    assert report["score"] == 0
    assert "PermissionError" in checks_of(report)[0]["message"]
    assert not list(folder.glob("runner-*"))


def test_a_built_sheet_carries_the_solution_and_knows_its_tasks(tmp_path):
    build(shutil.copytree(HERE / "course", tmp_path / "course"), "--solutions")
    solved = (tmp_path / "course/build/sheet/001/solution.py").read_text()
    answers = {
        "right.py": solved,
        "wrong.py": solved.replace("n * n", "n + n"),
        "loop.py": solved.replace("return [n * n for n in numbers]", LOOP),
        "comments.py": solved.replace("def ", "# Task 1\n# Task 2 is harder\ndef "),
    }
    folder = write(tmp_path / "course", answers)
    assert [evaluate(name, cwd=folder)["score"] for name in answers] == [1, 0, 0, 1]


def test_a_plain_suite_imports_none_of_it():
    program = (
        "import sys; from runner import pipeline, settings, submission\n"
        "chosen = settings.Settings(tests='tests.py')\n"
        "print(pipeline.evaluate(submission.read_files(['right.py']), chosen).score)\n"
        "print(*sorted(name for name in sys.modules if name.startswith('runner.checks.')))"
    )
    done = run([sys.executable, "-c", program], cwd=EXAMPLES / "python")
    assert done.stdout.split() == ["20", "runner.checks.marking"]
