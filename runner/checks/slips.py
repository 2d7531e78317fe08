"""Slips that Python accepts, but after which a check always passes or always fails."""

import ast
import re
from collections.abc import Collection, Iterator

from runner.errors import broken_test_file
from runner.python.outline import is_marking, last_name
from runner.python.verdict import Sources

_BLOCKS = ("typed", "prints", "override", "comparing")
_VERDICTS = ("all", "any", "isinstance")
_DEMANDS = ("compare_value", "compare_call", "compare_program", "compare_random", "style")
_DEMANDS_ON_CODE = "(require|forbid)_(call|import|loop|recursion)"


def refuse(sources: Sources) -> None:
    """Raises `NoGrade`."""
    for origin, text in sources.values():
        for line, problem in _slips(text) if "@check" in text else ():
            raise broken_test_file(origin, line, problem)


def _slips(text: str) -> Iterator[tuple[int, str]]:
    tree = ast.parse(text)
    functions = [each for each in tree.body if isinstance(each, ast.FunctionDef)]
    names = [each.name for each in functions]
    own = {*names, *_imported_from_elsewhere(tree)}
    for index, function in enumerate(functions):
        if not any(map(is_marking, function.decorator_list)):
            continue
        if function.name in names[index + 1 :]:
            yield function.lineno, f"a later function replaces the check '{function.name}'."
        is_plain = len(function.decorator_list) == 1 and "pytest" not in text
        if is_plain and len(function.args.args) > len(function.args.defaults):
            yield function.lineno, "a check takes no parameters, unless it imports pytest."
        for statement, may_raise in _statements(function):
            if problem := _slip_in(statement, own, may_raise):
                yield statement.lineno, problem


def _imported_from_elsewhere(tree: ast.Module) -> Iterator[str]:
    for statement in tree.body:
        if isinstance(statement, ast.ImportFrom) and statement.module != "runner.checks":
            yield from (alias.asname or alias.name for alias in statement.names)


def _slip_in(statement: ast.stmt, own: Collection[str], may_raise: bool) -> str | None:
    """`own` are the test file's own names, and one of them may be spelled like one of ours."""
    match statement:
        case ast.Expr(ast.Call(ast.Name(name))) if name in _BLOCKS and name not in own:
            return f"write it as a block: with {name}(...):"
        case ast.Expr(value) if name := _demand(value, own):
            return f"{name} is not called. Write {name}(...)."
        case ast.Expr(ast.Compare()) if not may_raise:
            return "the result of this comparison is ignored. Put assert before it."
        case ast.Expr(ast.Call(ast.Attribute(_, "find" | "find_all"))) if not may_raise:
            return "what this search finds is ignored. Use require, forbid or fail_if."
        case ast.Expr(ast.Yield()):
            return "a check cannot yield."
        case ast.Return(value) if _is_verdict(value):
            return "what a check returns is ignored. Use assert."
        case ast.Assert(ast.Tuple([_, *_])):
            return "this assert always holds. Leave out the brackets around its two parts."
        case ast.Assert(ast.Call() | ast.Name(), ast.Constant(int() | float()) | ast.List()):
            return "what follows the comma of an assert is only its message. Compare with ==."
        case ast.Assert(ast.Call(function)) if name := _demand(function, own):
            return f"{name} fails the check by itself. Leave out the assert."
    return None


def _is_verdict(value: ast.expr | None) -> bool:
    match value:
        case ast.Compare() | ast.BoolOp() | ast.UnaryOp(ast.Not()) | ast.Constant(False):
            return True
        case ast.Call(ast.Name(name)):
            return name in _VERDICTS
    return False


def _demand(function: ast.expr, own: Collection[str]) -> str:
    """Its name, if it is one of ours that fails the check by itself and returns nothing."""
    match function:
        case ast.Name(name) if name in _DEMANDS and name not in own:
            return name
        case ast.Attribute(_, name) if re.fullmatch(_DEMANDS_ON_CODE, name):
            return name
    return ""


def _statements(owner: ast.AST, may_raise: bool = False) -> Iterator[tuple[ast.stmt, bool]]:
    """Each with whether it may be there only to raise. Without those of inner functions."""
    for child in ast.iter_child_nodes(owner):
        if isinstance(child, ast.stmt) and not hasattr(child, "decorator_list"):
            yield child, may_raise
            yield from _statements(child, may_raise or _may_catch(child))


def _may_catch(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.With):
        return any(last_name(item.context_expr) not in _BLOCKS for item in statement.items)
    return isinstance(statement, ast.Try)
