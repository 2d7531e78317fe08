"""A student's files, kept loaded in a worker that is replaced whenever it is lost."""

import sys
import time
from collections.abc import Iterator, Mapping
from typing import Any

from runner import wording
from runner.budget import Budget
from runner.disclosure import LONGEST_OUTPUT, MOST_NOTES
from runner.errors import Refused, missing_software
from runner.python import friendly, syntax
from runner.python.connection import Connection
from runner.python.stage import Stage
from runner.python.surroundings import Surroundings
from runner.submission import Submission
from safe_call.limits import Allowance, HostError, Lost
from safe_call.python.client import raised_from
from safe_call.worker import Output, starting

_MOST_LOSSES = 25
"""After so many, only definitions are still run; after twice as many, only harmless ones."""

_Statement = tuple[str, int]


class Program:
    """`files` gives the file of each module's name. Those in `wanted` are loaded at each start."""

    def __init__(
        self,
        stage: Stage,
        surroundings: Surroundings,
        submission: Submission,
        files: Mapping[str, str],
        wanted: list[str],
    ) -> None:
        self.submission, self.files = submission, files
        self.sources = dict(submission.sources)
        self.modules: dict[str, Any] = {}
        self.notes: dict[str, None] = {}
        self.output = ""
        self.discreet = False
        """Once it has seen hidden inputs, nothing that it says is kept."""
        self.is_script = False
        """Checks run it as a whole, and report what its top level raises there."""
        self.starts = 0
        self._stage, self.surroundings, self._wanted = stage, surroundings, wanted
        self._connection: Connection | None = None
        self._skipped: set[_Statement] = set()
        self._begun: dict[_Statement, int] = {}
        self._lingering: dict[_Statement, int] = {}
        self._suspects: dict[object, dict[_Statement, str]] = {}
        """By occasion, the statements that are left out for their threads, and the note on each."""
        self._shares: Iterator[Allowance] | None = None
        self._deadline = 0.0

    @property
    def connection(self) -> Connection:
        if not self._connection:
            raise HostError("no worker is running")
        return self._connection

    def prepare(self, budget: Budget, by_section: bool) -> None:
        """Start it for the first time. Raises `Refused` or `NoGrade`."""
        connection = self._connect()
        for package in self._stage.settings.packages:
            if not connection.request("installed", package):
                raise missing_software(f"The Python package {package}")
        for file in dict.fromkeys(self.files[name] for name in self._wanted if name in self.files):
            try:
                self.sources[file], notes = syntax.usable(
                    file,
                    self.sources[file],
                    lambda *args: connection.request("syntax", *args),
                    by_section,
                )
            except Lost:
                raise Refused(f"{file} is too large or too deeply nested for Python.") from None
            self.notes.update(dict.fromkeys(notes))
        self._load(budget)

    def restart(self, budget: Budget) -> None:
        self._connect()
        self._load(budget)

    def stop(self) -> None:
        if self._connection:
            self._connection.worker.stop()

    def module(self, name: str, again: bool = False) -> Any:
        """A handle on it."""
        if again or name not in self.modules:
            self.modules[name] = self.connection.request("load", name, again)
            self.connection.notes_on(self.modules[name])["origin"] = ""
        return self.modules[name]

    def blames_threads(self, occasion: object) -> bool:
        """Whether to try again, without the statements that started threads in a worker now lost.

        If the same occasion costs a worker again, they were not to blame and are run once more.
        """
        lost = self.connection.worker.lost
        if not lost:
            return False
        if occasion in self._suspects:
            for statement, note in self._suspects[occasion].items():
                self._skipped.discard(statement)
                self.notes.pop(note, None)
            return False
        if lost.cause == "time" or not self._lingering:
            return False
        problem = f"started a thread that {wording.what_happened(lost)}"
        self._suspects[occasion] = {}
        for statement, line in self._lingering.items():
            self._skipped.add(statement)
            self._note(note := wording.top_level_note(statement[0], line, problem))
            self._suspects[occasion][statement] = note
        return True

    def _connect(self) -> Connection:
        self.stop()
        self.starts += 1
        self.modules = {}
        allowance = starting()
        worker = self._stage.worker()
        self._connection = Connection(worker, allowance, self._printed, self.surroundings)
        self._connection.services.update(
            starting=self._starting, failed=self._failed, lingers=self._lingers
        )
        self._lingering = {}
        return self._connection

    def _load(self, budget: Budget) -> None:
        lines = (line for source in self.sources.values() for line in source.split("\n"))
        # Most definitions of functions are harmless, and the worker asks no time for them.
        statements = sum(line[:1].isalpha() and not line.startswith("def ") for line in lines)
        shares = budget.for_loading().shares(statements)
        self._deadline = budget.deadline
        while True:
            self._shares, self._begun = shares, {}
            try:
                self.connection.request("offer", self.sources, dict(self.files))
                for name in self._wanted:
                    if name in self.files:
                        self._load_module(name)
                self._relay()
                return
            except Lost as lost:
                self._blame(lost)
                self._connect()
            finally:
                self._shares = None

    def _relay(self) -> None:
        if self.surroundings.relays:
            from safe_call.python import relay

            self.connection.services.update(warned=relay.warned, logged=relay.logged)
            try:
                for name in self.surroundings.relays:
                    self.connection.request("relay", name)
            except (Exception, SystemExit):
                self.connection.worker.lose("garbage")

    def _load_module(self, name: str) -> None:
        try:
            self.module(name)
        except (Exception, SystemExit):  # A statement has broken the worker's own code.
            self.connection.worker.lose("garbage")

    def _blame(self, lost: Lost) -> None:
        if not self._begun:
            raise HostError(f"a worker could not load the submission ({lost.cause})")
        (file, index), line = self._begun.popitem()
        if self.blames_threads((file, index)):
            return
        self._skipped.add((file, index))
        self._note(wording.top_level_note(file, line, wording.what_happened(lost)))

    def _starting(self, file: str, index: int, line: int, defines: bool) -> bool:
        """The worker says this, so it may be a lie. Time is granted only while loading."""
        if (file, index) in self._skipped or file not in self.sources:
            return False
        if len(self._skipped) >= _MOST_LOSSES * (2 if defines else 1):
            return False
        if self._shares and (file, index) not in self._begun and type(line) is int:
            if self._skipped and time.monotonic() > self._deadline and not defines:
                return False
            self._begun[file, index] = line
            self.connection.allowance = next(self._shares)
        return True

    def _failed(self, file: str, line: int, *parts: Any) -> None:
        raised = raised_from(list(parts))
        if raised and self.is_script:
            return
        if raised and self._shares and file in self.sources and type(line) is int:
            problem = f"raised {friendly.exception(raised)}\n{friendly.advice(raised)}".strip()
            self._note(wording.top_level_note(file, line, problem))

    def _lingers(self, file: str, index: int) -> None:
        if self._shares and (file, index) in self._begun:
            self._lingering[file, index] = self._begun[file, index]

    def _note(self, note: str) -> None:
        if not self.discreet and len(self.notes) < 10 * MOST_NOTES:
            self.notes[note] = None

    def _printed(self, output: Output) -> None:
        """To wherever the test has pointed the judge's own output."""
        for data, stream in zip(output, (sys.stdout, sys.stderr), strict=True):
            text = data.decode(errors="replace")
            if text and not self._shares:
                stream.write(text)
            if not self.discreet and not (self._shares and self.starts > 1):
                self.output += text[: LONGEST_OUTPUT + 1 - len(self.output)]
