"""A module that is loaded late makes a click quicker, and changes no report."""

import pytest

from tests.support import EXAMPLES, checks_of, evaluate, runner, write

TESTS = """
import unittest
import {name}

class Case(unittest.TestCase):
    def test_right(self): self.assertEqual({name}.f(1), [1])
    def test_wrong(self): self.assertListEqual({name}.f(2), [3])
    def test_lines(self): self.assertMultiLineEqual(str({name}.f(2)), "3")
"""


def test_a_right_answer_never_loads_them():
    verbose = {"PYTHONVERBOSE": "1"}
    done = runner(
        "evaluate", "right.py", "--tests", "tests.py", cwd=EXAMPLES / "python", env=verbose
    )
    loaded = [name for name in ("suite", "difflib", "pprint") if f"/{name}.py\n" in done.stderr]
    assert (done.returncode, loaded) == (0, ["suite"])


@pytest.mark.parametrize("name", ["work", "difflib", "heapq", "pprint", "dataclasses", "textwrap"])
def test_the_submission_may_be_named_like_one_or_like_what_it_imports(tmp_path, name):
    files = {"tests.py": TESTS.format(name=name), f"class/{name}.py": "def f(x): return [x]"}
    report = evaluate(f"class/{name}.py", "--tests", "tests.py", cwd=write(tmp_path, files))
    right, wrong, lines = checks_of(report)
    assert [right["status"], wrong["status"], lines["status"]] == ["passed", "failed", "failed"]
    assert "returned [2], expected [3]" in wrong["message"]
