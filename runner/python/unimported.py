"""A library that a test file uses without importing it, under `from submission import *`.

The solution imports it too, so nothing seems wrong. But a student who does not import it would
fail, and one who defines that name would choose the expected values.
"""

import ast
from collections.abc import Iterator
from importlib import import_module

from runner.errors import broken_test_file
from runner.python.dependence import Dependence
from runner.python.outline import Outline, bound_by, within
from runner.submission import File
from runner.text import decode

_UNMISTAKABLE = ("datetime", "np", "numpy", "pd", "pandas", "plt", "pytest")
# fmt: off
_STANDARD = (
    "cmath", "collections", "copy", "csv", "decimal", "fractions", "functools", "io", "itertools",
    "json", "math", "operator", "os", "random", "re", "statistics", "string", "sys", "time",
)
"""A student's variable may have such a name too, but hardly with the module's attributes."""
# fmt: on


def refuse(outline: Outline, dependence: Dependence, solution: File | None) -> None:
    """Raises `NoGrade`."""
    tools = _tools_of(solution) if solution else set()
    suspects = dependence.free & {*tools, *_UNMISTAKABLE, *_STANDARD}
    nodes = within([outline.tree]) if suspects else []
    for node in nodes:
        match node:
            case ast.ImportFrom(module, [ast.alias("*")]) if not dependence.is_theirs(module):
                return
            case ast.arg(name):
                suspects.discard(name)
            case ast.Name() | ast.alias() | ast.FunctionDef() | ast.ClassDef():
                suspects.difference_update(bound_by(node))
    for name, line in _uses(nodes, suspects, tools):
        problem = f"it uses {name} without importing it, and would get the student's."
        raise broken_test_file(outline.origin, line, problem)


def _tools_of(solution: File) -> set[str]:
    """What it takes from libraries and works with. An import that it never uses is an answer."""
    text = decode(solution.data) or ""
    try:
        nodes = within([ast.parse(text)]) if "import" in text else []
    except (SyntaxError, ValueError):
        return set()
    imports = (each for each in nodes if isinstance(each, ast.ImportFrom))
    taken = {name for each in imports for name in bound_by(each)}
    return taken & {each.id for each in nodes if isinstance(each, ast.Name)}


def _uses(nodes: list[ast.AST], suspects: set[str], tools: set[str]) -> Iterator[tuple[str, int]]:
    for node in nodes:
        match node:
            case ast.Name(name) if name in suspects and name in tools:
                yield name, node.lineno
            case ast.Attribute(ast.Name(name), member) if name in suspects and _has(name, member):
                yield name, node.lineno


def _has(library: str, member: str) -> bool:
    """A task may be to import it, and its check may read `np.__name__`."""
    if member.startswith("_"):
        return False
    return library not in _STANDARD or hasattr(import_module(library), member)
