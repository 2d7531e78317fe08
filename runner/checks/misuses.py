"""Slips in the use of this package, after which a check always passes or always fails."""

import ast
import re
from collections.abc import Collection, Iterable, Iterator

from runner import checks
from runner.python.outline import Outline, is_marking
from runner.python.slips import BLOCKS, Placed, Slip

_DEMANDS = ("compare_value", "compare_call", "compare_program", "compare_random", "style")
_DEMANDS_ON_CODE = "(require|forbid)_(call|import|loop|recursion)"


def misuses(outline: Outline, statements: Iterable[Placed]) -> Iterator[Slip]:
    """`statements` are those of its checks."""
    for statement in outline.tree.body if "pytest" not in outline.source else ():
        match statement:
            case ast.FunctionDef(_, given, _, [decorator]) if is_marking(decorator):
                if len(given.args) > len(given.defaults):
                    yield statement.lineno, "a check takes no parameters, unless it imports pytest."
    ours = _our_names(outline)
    for statement, may_raise in statements:
        if problem := _misuse_in(statement, ours, may_raise):
            yield statement.lineno, problem


def _our_names(outline: Outline) -> set[str]:
    """Those that it uses. A function of the student's or the teacher's may be spelled like one."""
    ours: set[str] = set()
    others: set[str] = set()
    for statement in outline.tree.body:
        match statement:
            case ast.ImportFrom("runner.checks", [ast.alias("*")]):
                ours.update(checks.__all__)
            case ast.ImportFrom("runner.checks", aliases):
                ours.update(alias.name for alias in aliases if not alias.asname)
            case ast.ImportFrom(_, aliases):
                others.update(alias.asname or alias.name for alias in aliases)
            case ast.FunctionDef(name):
                others.add(name)
    return (ours - others) & outline.used


def _misuse_in(statement: ast.stmt, ours: Collection[str], may_raise: bool) -> str | None:
    match statement:
        case ast.Expr(ast.Call(ast.Name(name))) if name in BLOCKS and name in ours:
            return f"write it as a block: with {name}(...):"
        case ast.Expr(value) if name := _demand(value, ours):
            return f"{name} is not called. Write {name}(...)."
        case ast.Expr(ast.Call(ast.Attribute(_, "find" | "find_all"))):
            if "code" in ours and not may_raise:
                return "what this search finds is ignored. Use require, forbid or fail_if."
        case ast.Assert(ast.Call(function)) if name := _demand(function, ours):
            return f"{name} fails the check by itself. Leave out the assert."
    return None


def _demand(function: ast.expr, ours: Collection[str]) -> str:
    """Its name, if it is one of ours that fails the check by itself and returns nothing."""
    match function:
        case ast.Name(name) if name in _DEMANDS and name in ours:
            return name
        case ast.Attribute(_, name) if re.fullmatch(_DEMANDS_ON_CODE, name):
            return name
    return ""
