"""The R judge behind the interface that all languages share."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from runner import sources, storage
from runner.budget import Budget
from runner.errors import NoGrade, Refused, missing_software
from runner.r.processes import JudgeProcess, Workers
from runner.r.solution import Solution
from runner.report import Report
from runner.settings import Settings, is_url
from runner.submission import Submission
from runner.testfile import TestFile
from safe_call.r import installation


class Judge:
    def __init__(self, settings: Settings) -> None:
        r = installation.find(personal_library=not settings.on_platform)
        if not r:
            raise missing_software("R")
        self._r = r
        self._settings = settings
        self._workers = Workers(r, settings)
        self._judge = JudgeProcess(r, settings)
        self._solution = Solution(r, settings) if _looks_like_chains(settings) else None

    def anticipate(self, code: Iterable[bytes]) -> None:
        self._workers.anticipate(b"\n".join(code))

    def judge(self, submission: Submission, test_file: TestFile, budget: Budget) -> Report:
        try:
            self._workers.begin_submission()
            self._workers.prepare(submission.text.encode())
            self._judge.prepare()
            from runner.r import vocabularies  # These come late, so that R starts while they load.

            needs = vocabularies.needs_of(test_file)
            if needs.solution or (test_file.solution and "testwhat" in needs.vocabularies):
                self._solution = self._solution or Solution(self._r, self._settings)
                self._solution.prepare(test_file)
            else:
                self._close_solution()
            from runner.r.grading import Grading

            grading = Grading(
                self._judge, self._workers, self._solution, test_file, needs, self._settings, budget
            )
            return grading.report(submission)
        except Refused:
            raise  # The judge is between two commands, and can go on.
        except BaseException:
            self._judge.stop()  # It may be in the middle of a task.
            raise
        finally:
            if self._solution:
                _side_by_side(self._close_solution, self._workers.finish_submission)
            else:
                self._workers.finish_submission()

    def close(self) -> None:
        self._close_solution()
        self._judge.close()
        self._workers.close()

    def _close_solution(self) -> None:
        solution, self._solution = self._solution, None
        if solution:
            solution.close()


def _side_by_side(first: Callable[[], None], second: Callable[[], None]) -> None:
    """Each ends an R process, which takes some milliseconds."""
    from threading import Thread

    thread = Thread(target=first)
    thread.start()
    try:
        second()
    finally:
        thread.join()


def _looks_like_chains(settings: Settings) -> bool:
    """A quick guess, so that the solution's R need not wait until the tests have been read."""
    if not settings.solution:
        return settings.carried(sources.SOLUTIONS_SIGN) is not None
    if not is_url(settings.tests):  # A wrong guess beside a download could take too much memory.
        with suppress(OSError, NoGrade):
            return b"check_" in storage.read(settings.tests, settings)
    return False
