"""Which statements of a built sheet answer one of its tasks."""

import ast
import re
from collections.abc import Sequence

from runner import header
from runner.checks import session
from runner.checks.source.providers import providers_in
from runner.checks.source.uses import Source
from runner.python.outline import bound_by
from runner.testfile import TaskTests

_READ = re.compile(r"\bsubmission\.(\w+)")


def answer_to(number: int, source: Source) -> list[ast.stmt]:
    """Those in its section, and those elsewhere that define what its checks look at."""
    lines = _lines_of_task(source.text, number)
    if not lines:
        session.fail(f"The line '# Task {number}:' is missing. Put it back above your answer.")
    statements = source.names.tree.body
    providers = providers_in(statements)
    names = _names_of_task(session.current().test_file.tasks[:number])
    # A provider may only call a method, as a later task does with `table.plot()`.
    defining = {
        each for name in names for each in providers.get(name, ()) if name in bound_by(each)
    }
    return [
        each
        for each in statements
        if each.lineno in lines or not defining.isdisjoint(ast.walk(each))
    ]


def _lines_of_task(text: str, number: int) -> range | None:
    first = 1
    for task, section in header.sections(text):
        last = first + section.count("\n")
        if task == number:
            return range(first, last + 1)
        first = last
    return None


def _names_of_task(up_to_it: Sequence[TaskTests]) -> set[str]:
    """A name that an earlier task reads too is that task's."""
    *earlier, own = [{task.name, *_READ.findall(task.source)} for task in up_to_it] or [set()]
    return own.difference(*earlier)
