"""A task's part of a sheet, of its solution and of its tests, with the placeholders filled in."""

import re
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import NamedTuple, Protocol

from runner import header
from runner.course import code, conditions, python, r
from runner.course.database import Task
from runner.course.problems import Mistake, Problems
from runner.settings import Settings
from runner.testfile import TaskTests
from runner.wording import counted

_TO_DO = "# Add your solution here"


class Dialect(Protocol):
    """How a task is written in one language."""

    ASSIGN: str
    CALL: str
    TRIAL: str

    def function(self, task: Task, body: str) -> str: ...

    def is_whole_function(self, name: str, body: str) -> bool:
        """Whether what should be the function's body only defines that function."""

    def call_first(self, tests: str, call: str) -> str:
        """Tests that have no `@CALL@` still get a `res`. Every line keeps its number."""

    def check_syntax(self, source: str, what: str) -> None: ...

    def assigned(self, source: str, line: int) -> set[str]: ...

    def needs_solution(self, tests: str) -> bool:
        """Whether the tests compare with the solution. No other test file may carry it."""


DIALECTS: dict[str, Dialect] = {"python": python, "r": r}


class Section(NamedTuple):
    """`blank` and `solved` follow the task's marker, and have none of their own."""

    blank: str
    solved: str
    tests: TaskTests
    needs_solution: bool


def prepare(task: Task, language: str, settings: Settings, problems: Problems) -> Task:
    """Make a freshly read task ready for `section`, and try that."""

    @contextmanager
    def reporting(prefix: str = "") -> Iterator[None]:
        try:
            yield
        except Mistake as mistake:
            problems.add(task.place, f"{prefix}{mistake}")

    if language == "r" and settings.backslashes == "auto":
        task = task._replace(tests=r.halve_backslashes(task.tests))
    texts = {
        "tasks": task.description,
        "tests": task.tests,
        "solutions": task.solution,
        "gap_bodies": task.gap_body,
    }
    before = len(problems.found)
    for folder, text in texts.items():
        with reporting(f"in {folder}/{task.full_name}, "):
            conditions.resolve(text, ())
    names = frozenset(name for text in texts.values() for name in conditions.names(text))
    task = task._replace(conditions=names)
    if len(problems.found) == before:
        for others in [{name} for name in sorted(names)] or [set()]:
            with reporting():
                section(task, language, frozenset(others))
    return task


@lru_cache(maxsize=4096)
def section(task: Task, language: str, others: frozenset[str]) -> Section:
    """`others` are those of `task.conditions` that were drawn too."""
    dialect = DIALECTS[language]
    standard = code.bindings(task.standard_parameters, task.signature)

    def filled(text: str) -> str:
        return _tidy(conditions.resolve(text, others).replace("@FNAME@", task.name))

    def answer(body: str) -> str:
        if task.top_level:
            return body
        trial = dialect.TRIAL.format(f"{task.name}({task.standard_parameters})")
        return dialect.function(task, body) + (trial if _has_standard_call(task) else "")

    comment = _comment(task, filled(task.description))
    if not task.top_level:
        dialect.check_syntax(answer(""), "the stub made from this row")
    tests = _tests(task, dialect, standard, others)
    solution = conditions.resolve(task.solution, others, keep_numbers=True)
    solution = textwrap.dedent(solution).replace("@FNAME@", "f")
    dialect.check_syntax(solution, f"solutions/{task.full_name}")
    for folder, body in (("solutions", task.solution), ("gap_bodies", task.gap_body)):
        if not task.top_level and dialect.is_whole_function(task.name, filled(body)):
            raise Mistake(
                f"{folder}/{task.full_name} holds the whole function. Keep only its body."
            )
    needs_solution = dialect.needs_solution(tests)
    if needs_solution and not code.bare(task.solution).strip():
        raise Mistake(f"the tests compare with solutions/{task.full_name}, which is empty.")
    return Section(
        blank=header.without_markers(comment + answer(filled(task.gap_body) or f"{_TO_DO}\n")),
        solved=header.without_markers(comment + answer(filled(task.solution))),
        tests=TaskTests(task.name, task.points, tests, task.tests_file),
        needs_solution=needs_solution,
    )


def _comment(task: Task, description: str) -> str:
    lines = [counted(task.points, "Point"), *description.split("\n")]
    if task.data:
        lines.append(f"Data: {', '.join(file.name for file in task.data)}")
    if not task.top_level:
        lines += ["", "Do NOT change the following line"]
    return "".join(f"# {line}".rstrip() + "\n" for line in lines)


def _tidy(text: str) -> str:
    """A body may be saved with or without its indentation."""
    return textwrap.dedent(text).strip("\n").rstrip()


def _has_standard_call(task: Task) -> bool:
    """Whether it has standard parameters, or needs none."""
    needed = [each for each in code.parameters(task.signature) if not each.optional]
    return bool(task.standard_parameters) or not needed


def _tests(task: Task, dialect: Dialect, standard: dict[str, str], others: frozenset[str]) -> str:
    assignments = [f"{name} {dialect.ASSIGN} {value}" for name, value in standard.items()]
    tests = conditions.resolve(task.tests, others, keep_numbers=True)
    tests = tests.replace("@FNAME@", task.name).replace("@STD_PARAMS@", "; ".join(assignments))
    without_calls = tests.replace("@CALL@", "res = 0")
    dialect.check_syntax(without_calls, task.tests_file)
    if task.top_level:
        if "@CALL@" in code.bare(tests):
            raise Mistake(f"{task.tests_file} has a @CALL@, but the task has no function.")
        return tests
    if "@CALL@" not in code.bare(tests):
        if not _has_standard_call(task) and not re.search(r"\bres\b", code.bare(tests)):
            return tests  # They call the function themselves.
        call = _call(task, dialect, set(standard))
        return dialect.call_first(tests, "; ".join([*assignments, call]))
    return "\n".join(
        line.replace("@CALL@", _call(task, dialect, dialect.assigned(without_calls, number)))
        if "@CALL@" in line
        else line
        for number, line in enumerate(tests.split("\n"), 1)
    )


def _call(task: Task, dialect: Dialect, variables: set[str]) -> str:
    """A parameter that has a default is passed only if the test has a variable of its name."""
    arguments, skipped = [], False
    for parameter in code.parameters(task.signature):
        if parameter.optional and parameter.name not in variables:
            skipped = True
        elif (skipped or parameter.by_name) and not parameter.stars:
            arguments.append(f"{parameter.name}={parameter.name}")
        else:
            arguments.append(parameter.stars + parameter.name)
    return dialect.CALL.format(f"{task.name}({', '.join(arguments)})")
