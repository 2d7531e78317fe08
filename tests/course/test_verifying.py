import pytest

from runner.course import coverage, sheet
from runner.course.problems import Problems
from tests.course.courses import CHECK, contents, course, pool, task
from tests.support import runner


def covering(folder, tasks, counts):
    found = sheet.read(course(folder, tasks, counts) / "sheet.tsv", problems := Problems())
    assert problems.found == []
    return [{each.name for each in draw} for draw in coverage.draws(found)]


def test_every_task_is_tried_with_each_dependency_however_far(tmp_path):
    tasks = [*pool("a", 3, depends="b"), task("b", "b0"), task("b", "b1", depends="c")]
    draws = covering(tmp_path, [*tasks, *pool("c", 4), *pool("unused", 1)], {"a": 1})
    pairs = [{f"a{a}", f"b{b}"} for a in range(3) for b in range(2)]
    pairs += [{"b1", f"c{c}"} for c in range(4)]
    assert all(any(pair <= draw for draw in draws) for pair in pairs)
    assert not any("unused0" in draw for draw in draws)


def test_a_condition_is_tried_both_ways(tmp_path):
    tasks = [task("a", "f", solution="@IF_FUN b0@\n1\n@ENDIF@"), task("a", "g"), *pool("b", 2)]
    draws = covering(tmp_path, tasks, {"a": 1, "b": 1})
    assert {"f", "b0"} in draws
    assert {"f", "b1"} in draws


def test_independent_tasks_take_few_draws(tmp_path):
    draws = covering(tmp_path, [*pool("a", 10), *pool("b", 10)], {"a": 2, "b": 2})
    assert (len(draws), len(set().union(*draws))) == (5, 20)


@pytest.mark.parametrize("language", ["python", "r", "cpn"])
def test_a_new_course_verifies_and_builds(tmp_path, language):
    assert runner("init", "course", "--language", language, cwd=tmp_path).returncode == 0
    before = contents(tmp_path)
    done = runner("verify", "course/sheet_1.tsv", cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    assert contents(tmp_path) == before
    assert language == "cpn" or "blank stub" not in done.stdout
    done = runner("build", "course/sheet_1.tsv", cwd=tmp_path)
    assert (done.returncode, "Note" in done.stdout) == (0, False)


def test_a_missed_point_fails_and_free_points_are_listed(tmp_path):
    tasks = [
        *pool("a", 2),
        task("b", "uses", depends="a", solution="a0()"),
        task("c", "free", tests='checkTrue(TRUE, "always")\ncheckEquals(res, 1, "right")'),
        task("c", "late", tests='checkTrue(res == 1, "a")\ncheckTrue(FALSE, "z", final = TRUE)'),
    ]
    done = runner("verify", course(tmp_path, tasks, {"b": 1, "c": 2}) / "sheet.tsv")
    assert done.returncode == 1
    assert (
        "ok    c/free\n      The blank stub passes: always\nFAIL  c/late\n      z:" in done.stdout
    )
    assert "FAIL  b/uses" in done.stdout
    assert "(when drawn with a1)" in done.stdout
    assert "2 of 5 tasks failed" in done.stdout


def test_tasks_that_overwrite_each_others_variable_fail(tmp_path):
    def sets(competency, name, variable, value):
        tests = CHECK.format(value).replace("res", f"submission.{variable}")
        solution = f"{variable} = {value}"
        return task(competency, name, no_surrounding_function="x", tests=tests, solution=solution)

    tasks = [sets("a", "one", "x", 1), sets("a", "two", "y", 2)]
    tasks += [sets("b", "three", "z", 3), sets("b", "four", "x", 4)]
    course(tmp_path, tasks, {"a": 1, "b": 1}, language="python")
    done = runner("verify", tmp_path / "sheet.tsv")
    assert "FAIL  a/one" in done.stdout
    assert "(when drawn with four)" in done.stdout
    assert "1 of 4 tasks failed" in done.stdout


@pytest.mark.parametrize(
    ("tests", "message"), [("x <- 1", "tests/a/f.R"), ("\nx <- (", "f.R, line")]
)
def test_tests_that_cannot_run_fail(tmp_path, tests, message):
    done = runner(
        "verify",
        course(tmp_path, [task("a", "f", tests=tests), task("a", "g")], {"a": 2}) / "sheet.tsv",
    )
    assert done.returncode == 1
    assert "ok    a/g" in done.stdout
    assert message in done.stdout


def test_the_teacher_learns_why_a_hidden_check_failed(tmp_path):
    tests = CHECK.format(4711).replace("@check", "@check(hidden=True)")
    course(tmp_path, [task("a", "f", tests=tests)], {"a": 1}, language="python")
    done = runner("verify", tmp_path / "sheet.tsv")
    assert (done.returncode, "expected 4711" in done.stdout) == (1, True), done.stdout


def test_an_error_is_placed_in_the_teachers_own_file(tmp_path):
    tasks = [task("a", "f"), task("b", "g", solution="\nx = 0\nreturn 1 / x\n")]
    course(tmp_path, tasks, {"a": 1, "b": 1}, language="python")
    done = runner("verify", tmp_path / "sheet.tsv")
    assert "solutions/b/g.py:3: return 1 / x" in done.stdout
