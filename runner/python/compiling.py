"""All that follows from a test file alone. A class shares one, so it is worked out once."""

from functools import lru_cache
from types import CodeType
from typing import NamedTuple

from runner.errors import broken_test_file
from runner.python import naming, outline, slips, unimported
from runner.python.dependence import LIKELY_TASKS, Dependence
from runner.python.rewriting import Uncountable, rewrite
from runner.testfile import TestFile


class Compiled(NamedTuple):
    code: CodeType
    free: set[str]
    """The names that `import *` may bind."""


class Prepared(NamedTuple):
    outlines: outline.Outlines
    students: list[str]
    """The names under which it imports the student's files."""
    compiled: dict[int, Compiled]
    """By the `id` of each outline."""


@lru_cache(maxsize=4)
def prepare(test_file: TestFile) -> Prepared:
    """Raises `NoGrade`."""
    outlines = outline.read(test_file)
    students = naming.students_modules(outlines)
    modules = {*students, naming.MAIN}
    users = [name for name, each in outlines.helpers.items() if each.imports.keys() & modules]
    roots = {name.partition(".")[0] for name in (*modules, *users, *naming.DRAWING)}
    compiled = {}
    for number, each in enumerate(outlines.all):
        slips.refuse(each, is_helper=number >= len(outlines.tests))
        dependence = Dependence(each, roots)
        if dependence.starred:
            unimported.refuse(each, dependence, test_file.solution)
        if dependence.starred and not each.used.isdisjoint(LIKELY_TASKS):
            from runner.python import namesakes

            namesakes.lead_to(dependence.starred, each, dependence)
        if each.computes:
            from runner.python import expectations

            expectations.protect(each.tree, dependence)
        try:
            tree = rewrite(each.tree, dependence, modules)
            code = compile(tree, f"<tests {number}>", "exec", dont_inherit=True, optimize=0)
        except Uncountable as error:
            problem = "the submission would decide how many checks there are. Use subTest."
            raise broken_test_file(each.origin, error.args[0], problem) from None
        except SyntaxError as error:
            raise broken_test_file(each.origin, error.lineno, outline.NOT_PYTHON) from None
        compiled[id(each)] = Compiled(code, dependence.free & _global_names(code))
    return Prepared(outlines, students, compiled)


def _global_names(code: CodeType) -> set[str]:
    """With the names of attributes, which code lists along with them, but with no local ones."""
    inner = (each for each in code.co_consts if isinstance(each, CodeType))
    return set(code.co_names).union(*map(_global_names, inner))
