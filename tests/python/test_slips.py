"""A teacher's slip is no grade: it neither gives a point away nor costs a student one."""

from textwrap import indent

import pytest

from runner.errors import NoGrade
from runner.submission import File

RIGHT = "def f(x):\n    if x < 0: raise ValueError\n    return x + 1\n"
TOP = "import unittest\nfrom submission import *\n"
SOUND = "def test_sound(self): self.assertEqual(f(1), 2)"


def a_class(body, heading="Case(unittest.TestCase)"):
    """At the top of a file, its body starts in line 4."""
    return f"class {heading}:\n{indent(body, '    ')}\n"


def a_method(body):
    return a_class(f"def test_it(self):\n{indent(body, '    ')}")


@pytest.mark.parametrize(
    ("tests", "line", "said"),
    [
        ("def test_it(): f(1) == 3", 3, "Put assert before it"),
        ("def test_it(): assert (f(1) == 3, 'no')", 3, "always holds"),
        ("def test_it(): assert f(1), -3", 3, "Compare with =="),
        ("def test_it(): return f(1) == 3", 3, "returns is ignored"),
        ("def test_it(): assert f(1)\ndef test_it(): assert f(2)", 3, "a later function"),
        ("import pytest\ndef test_it(): pytest.raises(KeyError); f(1)", 4, "nothing to run"),
        ("import pytest\ndef test_it(): assert pytest.approx(f(1), 2)", 4, "one side"),
        (a_method("for x in 1, 2:\n  with self.subTest(x): f(x) == 0"), 6, "Put assert"),
        ("def test_it(): assert f(1) == math.sqrt(4)", 3, "uses math without importing"),
        ("def test_it(): assert np.isclose(f(1), 2)", 3, "uses np without importing"),
        (a_class(f"{SOUND}\ndef test_it(s): s.assertRaises(OSError, f(-1))"), 5, "raises before"),
        (a_method("self.assertTrue(f(1), 3)"), 5, "Use assertEqual"),
        (a_method("self.assertRaises(KeyError)\nf(1)"), 5, "nothing to run"),
        (a_method("self.assertAlmostEqual(f(1), 2, 'Add one.')"), 5, "decimal places"),
        (a_method("self.assertAlmostEqual(f(1), 2, 0.01)"), 5, "decimal places"),
        (a_method("f.assert_called_once"), 5, "is not called"),
        (a_method("yield f(1)"), 5, "cannot yield"),
        (a_method("try: f(1); self.fail()\nexcept Exception: pass"), 5, "own failure"),
        (a_method("f(1)\ndef test_next(self): assert not f(1)"), 6, "Indent it less"),
        (a_method("assertEqual(f(1), 2)"), 5, "NameError for 'assertEqual'"),
        (a_method("self.assertEqual(f(1), self.wanted)"), 5, "AttributeError for 'wanted'"),
        (a_class(SOUND, "TestF"), 4, "AttributeError for 'assertEqual'"),
        (a_class(f"{SOUND}\n{SOUND}"), 4, "a later function"),
        (a_class(SOUND) * 2, 3, "a later class"),
        (a_class(SOUND, "Case"), 3, "never run"),
        (a_class(f"async {SOUND}"), 4, "IsolatedAsyncioTestCase"),
        (a_class(f"def setup(self): self.x = 1\n{SOUND}"), 4, "Spell it setUp"),
        (a_class(f"def __init__(self): pass\n{SOUND}", "TestF"), 4, "__init__"),
    ],
)
def test_a_slip_is_named_with_its_line(grade, tests, line, said):
    with pytest.raises(NoGrade, match=f"tests.py, line {line}\\): .*{said}"):
        grade(TOP + tests, RIGHT)


@pytest.mark.parametrize(
    ("tests", "name"),
    [
        (a_class("def test_it(): assert f(1)"), "Case.test_it"),
        (a_class("def test_it(): assert f(1)", "TestF"), "TestF.test_it"),
        (a_class(f"def setUpClass(cls): pass\n{SOUND}"), "Case.setUpClass"),
        (a_class(f"def __init__(self): pass\n{SOUND}"), "Case.__init__"),
        ("import unittest.mock\n" + a_class(f"@unittest.mock.patch('os.nice')\n{SOUND}"), "sound"),
        ("import pytest\n@pytest.fixture\ndef one(): pass\ndef test_it(): f(one())", "fixture one"),
    ],
)
def test_what_the_framework_cannot_call_is_named(grade, tests, name):
    with pytest.raises(NoGrade, match=name):
        grade(TOP + tests, RIGHT)


@pytest.mark.parametrize(
    "tests",
    [
        "def test_it(): assert string.upper() == 'A' and math.__name__ == 'math'",
        "def test_it():\n    import time\n    assert f(1) < time.time()",
        "def test_it(np=1): assert f(np.real) == 2",
        "from numpy import *\ndef test_it(): assert f(random.random()) < 2",
        a_class("def test_it(self): self.assertRaises(ValueError, later(-1))"),
    ],
)
def test_a_namesake_of_a_library_and_a_function_that_makes_one_are_graded(grade, tests):
    answer = f"import math\nstring = 'a'\ndef later(x): return lambda: f(x)\n{RIGHT}"
    assert grade(TOP + tests, answer).score == 1


def test_a_solution_shows_which_other_names_are_a_library_s(grade):
    answer = "from math import floor, sqrt\ndef f(x): return sqrt(x)"
    solution = File("solution.py", answer.encode())
    with pytest.raises(NoGrade, match="uses sqrt without importing"):
        grade(f"{TOP}def test_it(): assert f(2) == sqrt(2)", answer, solution=solution)
    assert (
        grade(f"{TOP}def test_it(): assert floor(f(2)) == 1", answer, solution=solution).score == 1
    )


def test_what_only_looks_like_a_slip_is_graded(grade):
    tests = """
        import pytest, unittest
        from runner.checks import check
        from submission import *
        import aids

        def judged(function):
            def test(): assert function()
            return test

        @judged
        def test_wrapped(): return f(1) == 2
        @pytest.fixture
        def test_data(): yield 1
        def test_fixture(test_data): assert f(test_data), [test_data]
        async def test_async(test_data): assert f(test_data) == 2
        @pytest.mark.skip
        def test_later(): f(1) == 2
        @check
        def namesakes():
            prints()
            "a".find("b")

        class Even:
            def test(self, x): return x % 2 == 0
        class Shared:
            def test_shared(self): self.assertTrue(Even().test(f(1)), True)
        class Case(Shared, unittest.TestCase):
            def test_raising(self):
                self.assertRaises(ValueError, f, -1)
                with self.assertRaises(TypeError): f(1) < "a"
    """
    helper = File("aids.py", b"def test_parity(x): return x % 2 == 0")
    report = grade(tests, RIGHT + "def prints(): pass", helpers=(helper,))
    assert (report.score, report.max_score) == (6, 6)


@pytest.mark.parametrize(
    "body",
    [
        "def setUp(self):\n  if f(1) == 2: self.x = 1\ndef test_it(self): assert self.x",
        "def same(self, a, b): assert a == b\ndef test_it(self): self.same(*f(1))",
        "def test_it(self): assert f(self).wanted",
    ],
)
def test_what_a_submission_has_caused_is_still_graded(grade, body):
    assert grade(TOP + a_class(body), "def f(x): return [1] if x == 1 else x").score == 0


def test_getattr_may_give_data_in_one_assertion_and_a_function_in_another(grade):
    body = (
        "self.assertEqual(getattr(f(1), 'real'), 2)\nself.assertRaises(TypeError, getattr(f, 'g'))"
    )
    assert grade(TOP + a_method(body), f"{RIGHT}f.g = f").score == 1
