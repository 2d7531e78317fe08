"""Judging Python. This process is the judge: it runs the test file, and a worker the submission.

`judge` sets the stage. `outline` reads a test file, `slips` and `unimported` refuse one that would
prove nothing, `rewriting` makes it safe from the submission's failures and `suite` runs it.
`unittests` and `pytests` find its checks, `agenda` orders them and `examiner` runs each. `program`
keeps the submission loaded, and `verdict` says what went wrong.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from runner import header
from safe_call.nursery import Nursery
from safe_call.python import ENTRY, WORKER_MODULES

if TYPE_CHECKING:
    from runner.budget import Budget
    from runner.report import Report
    from runner.settings import Settings
    from runner.submission import Submission
    from runner.testfile import TestFile

_CHECKS = {"runner", "runner.checks"}


class PythonJudge:
    """Its nursery starts while the rest of this package is imported."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._nursery = Nursery(ENTRY, WORKER_MODULES)

    def judge(self, submission: Submission, test_file: TestFile, budget: Budget) -> Report:
        from runner.python.judge import judge

        return judge(submission, test_file, budget, self._settings, self._nursery)

    def close(self) -> None:
        self._nursery.close()


def open_judge(settings: Settings) -> PythonJudge:
    return PythonJudge(settings)


def read_header(submission: Submission) -> header.Header:
    return header.parse(submission.text)


def libraries_for(test_file: TestFile) -> set[str]:
    """What a bundle must carry for this test file, besides what every click needs."""
    from runner.python.outline import read

    outlines = read(test_file)
    lints = any("style" in each.source and each.imports.keys() & _CHECKS for each in outlines.all)
    return {
        name
        for name, used in {"pytest": outlines.needs_pytest, "pycodestyle": lints}.items()
        if used
    }
