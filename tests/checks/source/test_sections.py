"""`code().task()` finds a task's answer, wherever on the sheet the student put it."""

import pytest

from runner import pipeline
from runner.settings import Settings
from runner.submission import File
from runner.testfile import TaskTests
from runner.testfile import TestFile as Tests

FIRST = "def test_it(): assert submission.ordered == [1, 2]"
SECOND = """
from runner.checks import code
def test_it():
    code().task().forbid("sorted(___)")
    assert submission.largest == submission.ordered[-1]
"""
ORDERED = "ordered = sorted([2, 1])"
FORBIDDEN = "largest = sorted([2, 1])[-1]"


def second_check(sheet):
    tasks = TaskTests("order", 1, FIRST, "order.py"), TaskTests("top", 1, SECOND, "top.py")
    tests = Tests("python", "sheet", "", tasks=tasks)
    files = [File("task.py", sheet.encode())]
    report = pipeline.evaluate(files, Settings(tests="tests.py"), get_tests=lambda *_: tests)
    assert report.tasks[0].score == 1
    return report.tasks[1].checks[0]


def test_what_another_task_does_is_not_held_against_it():
    assert second_check(f"# Task 1:\n{ORDERED}\n# Task 2:\nlargest = 2").status == "passed"


@pytest.mark.parametrize(
    "sheet",
    [
        f"# Task 1:\n{ORDERED}\n# Task 2:\n{FORBIDDEN}",
        f"# Task 1:\n{ORDERED}\n{FORBIDDEN}\n# Task 2:\n",
        f"if True:\n    {FORBIDDEN}\n# Task 1:\n{ORDERED}\n# Task 2:\npass",
        f"# Task 2:\nlargest = 0\n# Task 1:\n{ORDERED}\n{FORBIDDEN}",
    ],
)
def test_moving_the_answer_does_not_hide_it(sheet):
    assert "Task 2 should not be written this way" in second_check(sheet).message


def test_a_missing_marker_is_named():
    assert "'# Task 2:' is missing" in second_check(f"# Task 1:\n{ORDERED}\nlargest = 2").message


def test_a_later_task_may_call_a_method_of_its_variable():
    later = "for n in sorted([1]):\n    largest.bit_length()"
    sheet = f"# Task 1:\n{ORDERED}\n# Task 2:\nlargest = 2\n# Task 3:\n{later}"
    assert second_check(sheet).status == "passed"
