import zipfile

import pytest
from defusedxml.ElementTree import fromstring

from adapters.bundle import libraries, packages, script, trial
from runner.submission import File
from tests.platforms import SCRIPT, praktomat_check, vpl_click
from tests.support import EXAMPLES, runner, write

TESTS, RIGHT = EXAMPLES / "python/tests.py", EXAMPLES / "python/right.py"
READS_DATA = {
    "tests.py": "import unittest, submission\nfrom expected import ROWS\n"
    "class Rows(unittest.TestCase):\n"
    "    def test_rows(self): self.assertEqual(submission.rows(), ROWS)\n",
    "expected.py": "ROWS = 'a,b'",
    "it's, data.csv": "a,b",
    "runner.toml": 'tests = "tests.py"\nsolution = "solution.py"\ndata = ["it\'s, data.csv"]',
    "solution.py": 'def rows(): return open("it\'s, data.csv").read()',
}


def test_a_bundle_is_the_top_level_script_with_notices(bundle):
    text = bundle("vpl", "--tests", TESTS).decode()
    assert SCRIPT.decode().partition("runner=(runner)")[2] in text
    assert "includes charset_normalizer" in text
    assert "Permission is hereby granted" in text
    assert "\r" not in text


@pytest.mark.parametrize(
    "options",
    [
        ("--tests", TESTS),
        ("--tests", EXAMPLES / "r/test.R"),
        ("--tests", EXAMPLES / "cpn/tests.cfg", "--solution", EXAMPLES / "cpn/handout.cpn"),
    ],
)
def test_a_bundle_is_under_a_megabyte(bundle, options):
    assert len(bundle("vpl", *options)) < 1_000_000


def test_settings_data_and_helpers_travel(bundle, jail, tmp_path):
    made = bundle("vpl", "--sheet", "it's $(one) }", cwd=write(tmp_path, READS_DATA))
    answer = {"task.py": "# task: it's $(one) }\n" + READS_DATA["solution.py"]}
    assert vpl_click(answer, made, env=jail).grade == 10
    assert (
        vpl_click(
            {"task.py": "from expected import ROWS\nrows = lambda: ROWS"}, made, env=jail
        ).grade
        == 0
    )


def test_a_pytest_file_runs_where_pytest_is_not_installed(bundle, jail, tmp_path):
    tests = "import pytest, submission\n@pytest.mark.parametrize('n', [1, 2])\n"
    tests += "def test_half(n): assert submission.half(n) == pytest.approx(n / 2)"
    made = bundle("vpl", "--tests", write(tmp_path, {"tests.py": tests}) / "tests.py")
    assert vpl_click({"task.py": "def half(n): return n // 2"}, made, env=jail).grade == 5


def test_another_python_compiles_the_source(jail):
    files = libraries.collect(["python"]) | {"bundle:/tests.py": TESTS.read_bytes()}
    made = script.assemble("vpl", {"RUNNER_TESTS": "bundle:/tests.py"}, "", files)
    assert vpl_click({"task.py": RIGHT.read_text()}, made, env=jail).grade == 10


@pytest.mark.parametrize("language", ["python", "r"])
def test_a_built_sheet_travels_whole_and_knows_its_owners(language, bundle, jail, tmp_path):
    course = tmp_path / "course"
    runner("init", course, "--language", language)
    write(course, {"students.tsv": "id\tname\tmoodle id\n007\tA\t11\n008\tB\t12\n"})
    assert runner("build", "sheet_1.tsv", "--solutions", cwd=course).returncode == 0
    solution = next((course / "build/sheet_1/007").glob("solution.*"))
    files = {solution.name: solution.read_text()}
    made = bundle("vpl", "--sheet", "sheet_1", cwd=course)
    assert vpl_click(files, made, env=jail, variables={"MOODLE_USER_ID": "11"}).grade == 10
    assert vpl_click(files, made, env=jail, variables={"MOODLE_USER_ID": "12"}).grade == 0
    checker = bundle("praktomat", "--tests", course / "build/sheet_1")
    assert praktomat_check(files, checker, env=jail, variables={"USER_MATR": "7"}).status == 0
    assert praktomat_check(files, checker, env=jail, variables={"USER_MATR": "8"}).status == 1


@pytest.mark.parametrize("platform", ["vpl", "praktomat"])
def test_nothing_is_written_if_the_solution_does_not_pass(platform, tmp_path):
    wrong = RIGHT.with_stem("partly_right")
    done = runner("bundle", platform, "--tests", TESTS, "--solution", wrong, cwd=tmp_path)
    assert (done.returncode, list(tmp_path.iterdir())) == (2, [])
    assert "FAIL" in done.stderr


def test_a_server_without_the_solutions_packages_gives_no_grade(bundle, jail, tmp_path):
    write(tmp_path, {"solution.py": RIGHT.read_text() + "\nimport numpy.linalg\n"})
    made = bundle("vpl", "--tests", TESTS, "--solution", tmp_path / "solution.py")
    outcome = vpl_click({"task.py": RIGHT.read_text()}, made, env=jail)
    assert outcome.grade is None
    assert "numpy is not installed" in outcome.comments


def test_the_packages_of_an_r_solution():
    code = b'library(a)\nrequire("b")  # library(c)\nd::f("e::f", stats::sd, "library(g)")'
    assert packages.loaded_by(File("s.R", code), set()) == {"a", "b", "d"}


def test_a_trial_near_the_limits_says_which_to_raise():
    assert trial.advice("vpl", trial.Trial(True, True, "", 1, 50 << 20)) == []
    (advice,) = trial.advice("vpl", trial.Trial(True, True, "", 1, 120 << 20))
    assert "memory limit to 240 MB" in advice


def test_the_praktomat_task_has_its_checker(tmp_path, jail):
    done = runner("bundle", "praktomat", "--tests", TESTS, "--sheet", "a <b>", cwd=tmp_path)
    assert "Import" in done.stdout
    with zipfile.ZipFile(tmp_path / "build/praktomat_task.zip") as task:
        records = fromstring(task.read("data.xml"))
        fields = {field.get("name"): field.text for field in records.iter("field")}
        checker = task.read(fields["shell_script"])
    assert [record.get("model") for record in records] == ["tasks.task", "checker.scriptchecker"]
    assert (fields["title"], fields["returns_html"]) == ("a <b>", "False")
    answer = RIGHT.read_text().replace("sheet_1", "a <b>")
    assert praktomat_check({"task.py": answer}, checker, env=jail).status == 0


def test_the_doctor_reports_from_inside_a_platform(bundle, jail):
    outcome = vpl_click(
        {"task.py": ""}, bundle("vpl", "--doctor"), env=jail, host="no-landlock+user"
    )
    assert outcome.grade is None
    lines = [" ".join(line.split()) for line in outcome.comments.splitlines()]
    assert "gap Landlock missing" in lines
    assert sum("grades a right answer" in line for line in lines) == 2
    assert any(line.endswith("matplotlib it has none") for line in lines)


def test_the_doctor_names_what_prevents_grading(server):
    server.pages["/tests.py"] = TESTS.read_bytes()
    good = runner("doctor", "--tests", server.url + "/tests.py", env={"RUNNER_PACKAGES": "numpy"})
    assert (good.returncode, "FAIL" in good.stdout) == (0, False)
    bad = runner("doctor", "--tests", server.url + "/gone.py", env={"RUNNER_PACKAGES": "absent"})
    failed = [line.split()[1] for line in bad.stdout.splitlines() if line.startswith("FAIL")]
    assert (bad.returncode, failed) == (2, ["absent", "Tests"])
