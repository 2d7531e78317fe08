import time
from contextlib import closing
from textwrap import dedent

import pytest

from runner import submission
from runner.budget import Budget
from runner.python import open_judge
from runner.settings import Settings
from runner.submission import File
from runner.testfile import TestFile


@pytest.fixture(scope="module")
def grade():
    """`code` is the text of `work.py`, or the texts of several files by their names."""

    def grade(tests, code, seconds=10, **extras):
        files = code if isinstance(code, dict) else {"work.py": code}
        handed_in = [File(name, dedent(text).encode()) for name, text in files.items()]
        test_file = TestFile("python", "tests.py", dedent(tests), **extras)
        budget = Budget(seconds, time.monotonic() + 60)
        return judge.judge(submission.assemble(handed_in, "python"), test_file, budget)

    with closing(open_judge(Settings())) as judge:
        yield grade
