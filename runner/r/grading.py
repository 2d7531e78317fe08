"""Grading one submission: the talk with the judge."""

import os
import time
from collections.abc import Iterator
from typing import Any

from runner import header
from runner.budget import Budget
from runner.errors import NoGrade, Refused, broken_test_file, missing_software
from runner.r import syntax, tally, vocabularies
from runner.r.folder import Folder
from runner.r.processes import JudgeProcess, Workers
from runner.r.relay import Relay
from runner.r.solution import Solution
from runner.r.student import Script, Student
from runner.r.tally import Finding, Plan
from runner.report import Report, Task
from runner.settings import Settings
from runner.submission import Submission
from runner.testfile import TestFile
from runner.text import decode
from runner.wording import status_of, what_happened
from safe_call.limits import Allowance, Lost

_Source = dict[str, Any]

_JUDGE_SECONDS = 10
_GRACE_SECONDS = 1
"""Past the deadline the worker is no longer asked, and the judge has this long for each check."""


class Grading:
    def __init__(
        self,
        judge: JudgeProcess,
        workers: Workers,
        solution: Solution | None,
        test_file: TestFile,
        needs: vocabularies.Needs,
        settings: Settings,
        budget: Budget,
    ) -> None:
        self._judge = judge
        self._workers = workers
        self._solution = solution
        self._test_file = test_file
        self._needs = needs
        self._settings = settings
        self._budget = budget
        self._folder = Folder(workers.scratch, test_file.data)
        self._sources: list[_Source] = []
        self._notes: list[str] = []
        self._praise = ""

    def report(self, submission: Submission) -> Report:
        plans = self._plan()
        script = self._read(submission)
        self._folder.hand_in(submission)
        echo = self._settings.verbose
        student = Student(script, self._workers, self._folder, self._budget, self._needs, echo)
        if self._solution:
            self._solution.start_loading(self._read_solution(self._solution), self._patience())
        student.load()
        self._send_transcript(student)
        self._notes += [note for _, note in sorted(student.notes.items())]
        shares = self._budget.shares(sum(len(plan.checks) for plan in plans))
        tasks = [self._run(number, plan, student, shares) for number, plan in enumerate(plans, 1)]
        if self._solution:  # Its mistake is no grade, even where no check got as far as asking it.
            self._solution.finish_loading(self._patience())
        graded = tuple(task for task in tasks if task.checks)
        return Report(graded, tuple(self._notes), output=student.output)

    def _plan(self) -> list[Plan]:
        tests, settings = self._test_file, self._settings
        shown = {"show_values": settings.show_values, "final": settings.final}
        try:
            self._command("begin", folder=self._folder.path, **shown)
            if not self._judge.planned or self._judge.planned[0] != tests:
                self._judge.planned = tests, self._read_tests()
        except Lost as lost:
            raise broken_test_file(tests.name, None, f"it {what_happened(lost)}") from None
        return self._judge.planned[1]

    def _read_tests(self) -> list[Plan]:
        tests = self._test_file
        self._folder.restore_data()
        tasks = self._command(
            "plan",
            name=tests.name,
            source=tests.source,
            tasks=[task._asdict() for task in tests.tasks],
            packages=self._settings.packages,
            vocabularies=vocabularies.code(self._needs),
            has_solution=bool(tests.solution),
        )
        plans = [Plan(**{**task, "checks": [*map(_finding, task["checks"])]}) for task in tasks]
        if not any(plan.checks for plan in plans):
            raise broken_test_file(tests.name, None, "it has no checks.")
        return plans

    def _read(self, submission: Submission) -> Script:
        name, text = submission.name, submission.text
        try:
            if self._command("parse", text=text):
                text, self._notes = syntax.readable_part(
                    name, text, lambda part: self._command("parse", text=part)
                )
            self._sources = _searched(submission, text)
            statements = self._command("submission", sources=self._sources)
        except Lost:
            raise Refused(f"R cannot read {name}: it is too long or nested too deeply.") from None
        return Script(name, text, statements)

    def _read_solution(self, solution: Solution) -> list[int]:
        name, text = solution.name, solution.text
        if complaint := self._command("parse", text=text):
            raise broken_test_file(name, syntax.place_of(complaint)[0], "R cannot read it.")
        return [index for index, _ in self._command("solution", source=_source(name, text))]

    def _send_transcript(self, student: Student) -> None:
        if self._needs.vocabularies:
            ran = {str(number): each._asdict() for number, each in student.transcript.items()}
            self._command("transcript", statements=ran)

    def _run(self, number: int, plan: Plan, student: Student, shares: Iterator[Allowance]) -> Task:
        if plan.calls_function:
            self._folder.mark_as_left_over()
        shown, self._praise = student.output, ""
        found, accidents = self._findings(number, plan, student, shares)
        checks = tally.checks(plan.checks, found, accidents)
        if any(finding.secret for finding in (*plan.checks, *found)):
            student.stop()  # It has seen hidden inputs, and may have written them down.
            student.output = shown
            self._folder.reset()
        if self._praise and not any(check.missed for check in checks):
            self._notes.append(self._praise)
        return Task(plan.name, checks, plan.points)

    def _findings(
        self, number: int, plan: Plan, student: Student, shares: Iterator[Allowance]
    ) -> tuple[list[Finding], list[Finding]]:
        found: list[Finding] = []
        accidents: list[Finding] = []
        deadline, patience = self._budget.deadline, self._patience()
        relay = Relay(student, shares, self._required_solution, self._patience, deadline)
        try:
            self._judge.send({"command": "run", "task": number}, patience)
            while (message := self._receive(patience))["kind"] != "done":
                if message["kind"] == "praise":
                    self._praise = message["text"]
                elif message["kind"] == "ask":
                    self._judge.send(relay.answers(message["requests"]), patience)
                elif message["kind"] == "check":
                    found.append(_finding(message["finding"]))
                    relay.end_check()
                    patience = self._patience()
                else:
                    accidents.append(_finding(message["finding"]))
        except Lost as lost:
            if not relay.has_asked_student and time.monotonic() < deadline:
                raise broken_test_file(plan.origin, None, f"it {what_happened(lost)}") from None
            problem = f"Checking what your code gave {what_happened(lost)}"
            accidents = [Finding(0, "", status=status_of(lost), message=problem)]
            self._replace_judge(student)
        return found, accidents

    def _required_solution(self) -> Solution:
        if not self._solution:
            raise broken_test_file(self._test_file.name, None, "it needs a solution.")
        return self._solution

    def _replace_judge(self, student: Student) -> None:
        student.stop()
        self._judge.prepare()
        self._plan()
        self._command("submission", sources=self._sources)
        if self._solution:
            self._read_solution(self._solution)
        self._send_transcript(student)
        self._folder.reset()

    def _command(self, command: str, **arguments: object) -> Any:
        patience = self._patience()
        self._judge.send({"command": command, **arguments}, patience)
        return self._receive(patience)["result"]

    def _receive(self, patience: Allowance) -> dict[str, Any]:
        while (message := self._judge.receive(patience))["kind"] == "file":
            files = dict((*self._test_file.data, *self._test_file.helpers))
            self._judge.send(_teachers_file(files, message["name"], message["as_text"]), patience)
        if message["kind"] == "mistake":
            raise self._mistake(message)
        return message

    def _patience(self) -> Allowance:
        """For the judge's own work on one check."""
        seconds = max(self._budget.time_limit, _JUDGE_SECONDS)
        return Allowance(seconds, max(self._budget.deadline, time.monotonic()) + _GRACE_SECONDS)

    def _mistake(self, message: dict[str, Any]) -> NoGrade:
        if package := message.get("package"):
            return missing_software(f"The R package {package}")
        line, problem = message.get("line"), message.get("problem")
        if complaint := message.get("complaint"):
            line, problem = syntax.place_of(complaint)[0], "R cannot read it."
        if self._settings.may_quote_tests:
            problem = " ".join(filter(None, (problem, message.get("detail"))))
        return broken_test_file(message.get("origin") or self._test_file.name, line, str(problem))


def _finding(fields: dict[str, Any]) -> Finding:
    return Finding(**{name: value for name, value in fields.items() if value is not None})


def _searched(submission: Submission, text: str) -> list[_Source]:
    """What source checks search: the main file, and the files of code that it names."""
    main = _source(submission.name, text)
    others = (
        _source(name, source)
        for name, source in submission.sources.items()
        if name != submission.name and os.path.basename(name) in main["code"]
    )
    return [main, *others]


def _source(name: str, text: str) -> _Source:
    parts = header.sections(text.removesuffix("\n") + "\n")
    sections = [{"task": task or 0, "lines": part.count("\n")} for task, part in parts]
    return {"name": name, "text": text, "code": syntax.without_comments(text), "sections": sections}


def _teachers_file(files: dict[str, bytes], name: str, as_text: bool) -> bytes | str | None:
    data = files.get(os.path.normpath(name).replace(os.sep, "/"))
    return decode(data) if data is not None and as_text else data
