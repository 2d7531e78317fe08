"""Test files as teachers write them, graded by a real judge."""

import pytest

from runner.errors import NoGrade, Refused
from runner.python import beside
from runner.testfile import TaskTests
from tests.support import EXAMPLES, evaluate, write


def checks(report):
    return [check for task in report.tasks for check in task.checks]


def messages(report):
    return [check.message for check in checks(report) if check.missed]


@pytest.mark.parametrize(("name", "score"), [("right", 20), ("partly_right", 17), ("blank", 0)])
def test_examples(name, score):
    folder = EXAMPLES / "python"
    assert evaluate(folder / f"{name}.py", "--tests", folder / "tests.py")["score"] == score


def test_objects_and_patches(grade):
    tests = """
        import io, unittest
        from contextlib import redirect_stdout
        from unittest import mock
        import work

        class Bank(unittest.TestCase):
            def test_classes(self):
                account = work.Savings([])
                self.assertIsInstance(account, work.Account)
                with self.assertRaises(work.Broke) as caught:
                    account.take()
                self.assertIsInstance(caught.exception, ValueError)

            def test_kept_list(self):
                kept = []
                account = work.Account(kept)
                kept.append(1)
                self.assertEqual((account.take(), kept), (1, []))

            def test_subclass(self):
                class Double(work.Account):
                    def take(self):
                        return 2 * super().take()
                self.assertEqual(Double([4]).take(), 8)

            def test_patches(self):
                with (
                    mock.patch("builtins.input", return_value="Ann"),
                    mock.patch("work.WORD", "Hi"),
                    mock.patch("random.randint", return_value=7),
                    redirect_stdout(io.StringIO()) as out,
                ):
                    work.greet()
                self.assertEqual((out.getvalue(), work.WORD), ("Hi Ann 7\\n", "Hello"))
    """
    code = """
        import random
        WORD = "Hello"
        class Broke(ValueError): pass
        class Account:
            def __init__(self, coins): self.coins = coins
            def take(self):
                if not self.coins: raise Broke
                return self.coins.pop()
        class Savings(Account): pass
        def greet(): print(WORD, input(), random.randint(0, 1))
    """
    report = grade(tests, code)
    assert (messages(report), report.score) == ([], 4)


PYTEST = """
    import pytest
    import work

    @pytest.mark.parametrize("function", [work.half, work.also_half])
    def test_half(function):
        assert function(1) == pytest.approx(0.5)

    @pytest.mark.skipif(not hasattr(work, "echo"), reason="optional")
    def test_echo(capsys, monkeypatch):
        monkeypatch.setattr("builtins.input", lambda: "a")
        work.echo()
        assert capsys.readouterr().out == "a\\n"

    def test_text():
        with pytest.raises(TypeError):
            work.half("x")

    @pytest.mark.skip
    def test_later(): ...
"""
HALF = "def half(x): return x / 2\ndef echo(): print(input())\n"


@pytest.mark.parametrize(
    ("code", "score"),
    [(HALF + "also_half = half", 4), (HALF + "def also_half(x):\n while 1: pass", 3), ("x = 1", 0)],
)
def test_pytest(grade, code, score):
    report = grade(PYTEST, code, 0.3)
    assert (report.score, report.max_score) == (score, 4), messages(report)


def test_numpy_and_pandas(grade):
    tests = """
        import numpy as np, pandas as pd
        from submission import same, clear

        def test_arrays():
            array = np.arange(6.0).reshape(2, 3)
            np.testing.assert_array_equal(same(array), array, strict=True)
            assert type(same(np.int32(3))) is np.int32
            clear(array)
            assert not array.any()

        def test_frames():
            columns = {"a": [1, 2], "b": ["x", None], "c": pd.Categorical(["u", "v"])}
            frame = pd.DataFrame(columns, pd.date_range("2020", periods=2, tz="UTC"))
            pd.testing.assert_frame_equal(same(frame), frame)
            grouped = frame.groupby(["b", "c"], observed=True).a.sum()
            pd.testing.assert_series_equal(same(grouped), grouped)
    """
    report = grade(tests, "def same(x): return x.copy()\ndef clear(x): x[:] = 0")
    assert (messages(report), report.score) == ([], 2)


def test_values_survive_the_trip(grade):
    tests = """
        from hypothesis import given, settings, strategies as s
        from submission import copied

        keys = s.one_of(s.none(), s.booleans(), s.integers(), s.text(), s.binary(), s.dates())
        leaves = s.one_of(keys, s.floats(), s.fractions(), s.decimals(), s.datetimes())
        values = s.recursive(
            leaves | s.lists(s.integers(), min_size=40),
            lambda inner: s.lists(inner) | s.tuples(inner, inner) | s.dictionaries(keys, inner),
        )

        def test_trip():
            @settings(derandomize=True, deadline=None, database=None)
            @given(values)
            def survives(value):
                assert repr(copied(value)) == repr(value)
            survives()
    """
    report = grade(tests, "from copy import deepcopy as copied")
    assert (messages(report), report.score) == ([], 1)


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("def double(x): return '4'", "double(2) returned '4', expected 4"),
        ("def double(x): print(2 * x)", "Use return instead of print"),
        ("def duoble(x): return 2 * x", "It has 'duoble'"),
        ("def double(): return 4", "The check passes 1 argument"),
        ("def double(x):\n    return y", "work.py:2: return y"),
    ],
)
def test_feedback(grade, code, said):
    tests = "import submission\ndef test_it(): assert submission.double(2) == 4"
    assert said in messages(grade(tests, code))[0]


def test_an_answer_without_input_is_withheld(grade):
    tests = "import submission\ndef test_it(): assert 1729 == submission.answer"
    assert messages(grade(tests, "answer = 5")) == [
        "answer is 5, which is not the expected result."
    ]


def test_hidden_checks_come_last_and_final_ones_are_left_out(grade):
    tests = """
        from runner.checks import check
        from submission import seen

        @check(hidden=True, points=2)
        def secret(): assert seen("secret") == ["open", "secret"]
        @check
        def visible(): assert seen("open") == ["open"]
        @check(final=True)
        def later(): assert False
    """
    report = grade(tests, "all = []\ndef seen(x):\n all.append(x)\n return all")
    assert (report.score, report.max_score) == (3, 3)


def test_a_failing_statement_of_the_test_file_costs_only_its_checks(grade):
    tests = "from submission import f\nX = f(0)\ndef test_x(): assert X\ndef test_f(): assert f(1)"
    report = grade(tests, "def f(x):\n while not x: pass\n return x", 0.3)
    assert [check.status for check in checks(report)] == ["timeout", "passed"]


def test_a_callback_does_not_lead_to_the_tests(grade):
    tests = "from submission import f\nSECRET = 5\ndef test_it(): assert f(lambda: 0) == SECRET"
    for route in ("g.__globals__", "type(g).__peer__.ask('getattr', g, '__globals__')"):
        assert grade(tests, f"def f(g): return {route}['SECRET']").score == 0


def test_a_mistake_in_the_tests_is_no_grade(grade):
    with pytest.raises(NoGrade, match=r"tests\.py, line 3"):
        grade("import submission\ndef test_it():\n assert submission.x == expcted", "x = 1")


def test_a_syntax_error_costs_its_section_or_else_everything(grade):
    code = "# Task 1:\ndef f(:\n# Task 2:\ndef g(): return 1\n"
    tasks = [TaskTests(n, 2, f"def test_it(): assert submission.{n}()", "t.py") for n in "fg"]
    assert [task.score for task in grade("", code, tasks=tuple(tasks)).tasks] == [0, 2]
    with pytest.raises(Refused, match=r"work\.py:2"):
        grade("import submission\ndef test_it(): pass", code)


def test_an_unknown_name_in_a_heading_costs_only_that_function(grade):
    tests = "import submission\ndef test_f(): submission.f(1)\ndef test_g(): submission.g(1)"
    report = grade(tests, "def f(x: Int): pass\ndef g(x: int = 0) -> None: pass")
    assert [check.status for check in checks(report)] == ["failed", "passed"]
    assert report.notes[0].startswith("work.py:1: this line raised NameError")


@pytest.mark.parametrize("second", ["global x", "from __future__ import annotations", "return x"])
def test_a_file_that_python_refuses_as_a_whole_is_refused(grade, second):
    with pytest.raises(Refused, match=r"work\.py:2"):
        grade("import submission\ndef test_it(): pass", f"x = 1\n{second}\n")


def test_files_beside_the_tests(grade, tmp_path):
    tests = """import work, cases
def test_shared(): assert work.read("in.txt") == cases.TEXT == open("answer.txt").read()
def test_private(): assert not work.sees_answer()
"""
    files = {"cases.py": "TEXT = 'a'", "in.txt": "a", "answer.txt": "a", "work.py": "", "x.txt": ""}
    path = str(write(tmp_path, files) / "tests.py")
    helpers = beside.helpers(path, tests, lambda name: (tmp_path / name).read_bytes())
    assert {file.name for file in helpers} == {"cases.py", "in.txt", "answer.txt"}
    code = "import os\ndef read(f): return open(f).read()\n"
    code += "def sees_answer(): return os.path.exists('answer.txt')"
    assert grade(tests, code, helpers=helpers).score == 2


def test_asking_for_a_missing_name_is_no_fault(grade):
    tests = """
        from unittest import mock
        import submission

        def test_absent(): assert not hasattr(submission, "cheat")
        def test_patch():
            with mock.patch("submission.input", return_value="3"):
                assert submission.read() == 3
    """
    report = grade(tests, "def read(): return int(input())")
    assert (messages(report), report.score) == ([], 2)


def test_a_students_name_error_is_never_the_teachers(grade):
    tests = "from submission import A\ndef test_it(): assert len({A()}) == 1"
    assert "NameError" in messages(grade(tests, "class A:\n def __hash__(self): return y"))[0]


def test_enums_dataclasses_and_coroutines(grade):
    tests = """
        import asyncio, inspect
        from submission import *

        def test_enum(): assert [each.name for each in Colour] == ["RED"]
        def test_keys(): assert keyed() == {Point(1): Colour(1)}
        def test_fields(): assert Pair(1, 2).b == 2 and Pair(1, 2) == (1, 2)
        def test_async(): assert asyncio.run(later(3)) == 3
        def test_signature(): assert list(inspect.signature(later).parameters) == ["x"]
    """
    code = """
        import collections, dataclasses, enum
        class Colour(enum.Enum): RED = 1
        @dataclasses.dataclass(frozen=True)
        class Point: x: int
        Pair = collections.namedtuple("Pair", "a b")
        def keyed(): return {Point(1): Colour.RED}
        async def later(x): return x
    """
    report = grade(tests, code)
    assert (messages(report), report.score) == ([], 5)


@pytest.mark.parametrize(("code", "score"), [("def f(): pass", 2), ("x = 1", 0)])
def test_skips_leave_the_maximum_alone(grade, code, score):
    tests = """
        import unittest, submission

        class Fixture(unittest.TestCase):
            def setUp(self): submission.f()
            def test_later(self): self.skipTest("next week")
            def test_now(self): pass

        class Optional(unittest.TestCase):
            def test_it(self):
                if not hasattr(submission, "f"): self.skipTest("not done")
    """
    report = grade(tests, code)
    assert (report.score, report.max_score) == (score, 2)


def test_an_error_before_any_result_is_the_teachers(grade):
    with pytest.raises(NoGrade, match="line 2"):
        grade("from submission import f\ndef test_it(): assert 1 / 0 == f()", "def f(): pass")


def test_a_loop_in_the_judge_ends_and_cannot_be_caught(grade):
    tests = """
        from submission import step

        def test_it():
            left, size = 1, step()
            try:
                while left > 0: left -= size
            except BaseException:
                pass
    """
    assert checks(grade(tests, "def step(): return 0", 0.3))[0].status == "timeout"
