"""How a task is written in Python."""

import ast
import keyword
import math
import re
import warnings

from runner.course import code
from runner.course.database import Task
from runner.course.problems import Mistake

ASSIGN = "="
CALL = "res = submission.{}"
TRIAL = '\n\n\nif __name__ == "__main__":\n    print({})'

_INDENT = "    "
_COMPARING = {"compare_value", "compare_call", "compare_program", "compare_random"}


def function(task: Task, body: str) -> str:
    if not task.name.isidentifier() or keyword.iskeyword(task.name):
        raise Mistake(f"'{task.name}' cannot be the name of a Python function.")
    if not code.bare(body).strip():
        body = body.rstrip() + "\npass"
    return f"def {task.name}{code.parameter_list(task.signature)}:\n{code.indent(body, _INDENT)}"


def is_whole_function(name: str, body: str) -> bool:
    """A body that defines an inner function of the same name must go on to use it."""
    bare = code.bare(body)
    is_defined = re.search(rf"^def +{name}\b", bare, re.MULTILINE)
    return bool(is_defined) and not re.search(r"^(return|yield)\b", bare, re.MULTILINE)


def call_first(tests: str, call: str) -> str:
    """Each check that reads `res` makes the call, so that a call that fails costs only checks."""
    lines = tests.encode().split(b"\n")  # Columns count bytes.
    tree = _parse(tests, "the tests")
    if "res" in _bound(tree):
        return tests
    classes = [node for node in tree.body if isinstance(node, ast.ClassDef)]
    for node in [*tree.body, *(member for each in classes for member in each.body)]:
        if isinstance(node, ast.FunctionDef) and _reads(node, "res"):
            first = node.body[0]
            if ast.get_docstring(node) is not None:
                row, column, text = first.end_lineno or 0, first.end_col_offset, f"; {call}"
            elif hasattr(first, "body") or hasattr(first, "cases"):
                raise Mistake(f"{node.name} needs a @CALL@, or a docstring, before it uses res.")
            else:
                row, column, text = first.lineno, first.col_offset, f"{call}; "
            line = lines[row - 1]
            lines[row - 1] = line[:column] + text.encode() + line[column:]
    return b"\n".join(lines).decode()


def check_syntax(source: str, what: str) -> None:
    _parse(source, what)


def assigned(source: str, line: int) -> set[str]:
    """The variables of the module, and of the function around that line."""

    def within(scope: ast.Module | ast.ClassDef) -> set[str]:
        names: set[str] = set()
        for node in scope.body:
            if not isinstance(node, ast.FunctionDef | ast.ClassDef):
                names |= _bound(node)
            elif node.lineno <= line <= (node.end_lineno or 0):
                names |= within(node) if isinstance(node, ast.ClassDef) else _bound(node, line)
        return names

    return within(_parse(source, "the tests"))


def needs_solution(tests: str) -> bool:
    """They compare, or use a name with that word in it that is not theirs or the student's."""
    tree = _parse(tests, "the tests")
    own = _bound(tree) | {node.name for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)}
    used = set(re.findall(r"(?<!submission\.)\b\w+", code.bare(tests)))
    if not _COMPARING.isdisjoint(used - own):
        return True
    return any("solution" in name.split("_") for name in used - own)


def _parse(source: str, what: str) -> ast.Module:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(source)
    except SyntaxError as error:
        raise Mistake(f"line {error.lineno} of {what} is not Python: {error.msg}.") from None


def _reads(tree: ast.AST, name: str) -> bool:
    return any(isinstance(node, ast.Name) and node.id == name for node in ast.walk(tree))


def _bound(tree: ast.AST, until: float = math.inf) -> set[str]:
    return {
        node.arg if isinstance(node, ast.arg) else node.id
        for node in ast.walk(tree)
        if isinstance(node, ast.arg) or (isinstance(node, ast.Name) and type(node.ctx) is ast.Store)
        if node.lineno <= until
    }
