"""Judging R.

The judge is an R process that runs the test file; its code is the `.R` files here, starting from
`judge.R`. The worker is another, which runs the submission. Python stands between them: `judge`
owns the processes, `grading` commands the judge, `relay` passes on its requests, `student` loads
and replaces the worker, and `tally` turns what the judge found into checks.
"""

from runner import header
from runner.header import Header
from runner.r.judge import Judge
from runner.settings import Settings
from runner.submission import Submission


def open_judge(settings: Settings) -> Judge:
    return Judge(settings)


def read_header(submission: Submission) -> Header:
    return header.parse(submission.text)
