"""Slips that Python accepts, but after which a check always passes, always fails or never runs.

Only unmistakable ones belong here: each denies a whole course its grades until it is mended.
"""

import ast
import builtins
from collections.abc import Iterator

from runner.errors import broken_test_file
from runner.python.outline import (
    Function,
    Outline,
    compared_in,
    is_check,
    is_marking,
    last_name,
    scopes,
    within,
)

Slip = tuple[int, str]
"""A line, and what is wrong with it."""
Placed = tuple[ast.stmt, bool]
"""A statement of a check, and whether it may be there only to raise."""

BLOCKS = ("typed", "prints", "override", "comparing")
"""What `runner.checks` has for a `with`."""

_CATCHING_NOTHING = (*BLOCKS, "subTest", "patch", "redirect_stdout", "open")
_ADDING_NOTHING = ("parametrize", "patch", "skipIf", "skipUnless", "skipif", "weight")
"""Decorators that do nothing with what a check returns or raises."""
_EXPECTING = ("assertRaises", "assertWarns", "raises")
_VERDICTS = ("all", "any", "isinstance")


def refuse(outline: Outline, is_helper: bool) -> None:
    """Raises `NoGrade`."""
    for line, problem in _slips(outline, is_helper):
        raise broken_test_file(outline.origin, line, problem)


def _slips(outline: Outline, is_helper: bool) -> Iterator[Slip]:
    statements: list[Placed] = []
    for scope in scopes(outline.tree):
        functions = [each for each in scope.body if isinstance(each, Function)]
        goes_by_name = not is_helper and _is_for_checks(scope, outline)
        checks = list(filter(_is_run if goes_by_name else _is_marked, functions))
        if checks and goes_by_name and isinstance(scope, ast.ClassDef):
            yield from _in_class(scope, outline)
        latest = {each.name: each for each in functions}
        for check in checks:
            if latest[check.name] is not check:
                yield check.lineno, f"a later function replaces the check '{check.name}'."
            is_wrapped = _is_wrapped(check)
            for statement, may_raise in _statements(check, is_wrapped):
                statements.append((statement, may_raise))
                if problem := _in_statement(statement, outline, may_raise, is_wrapped):
                    yield statement.lineno, problem
    if "runner.checks" in outline.imports:
        from runner.checks.misuses import misuses

        yield from misuses(outline, statements)


def _is_for_checks(scope: ast.Module | ast.ClassDef, outline: Outline) -> bool:
    """A class that the checks use may have a method `test` for reasons of its own."""
    if isinstance(scope, ast.Module) or scope.name not in outline.used:
        return True
    return any(last_name(base).endswith("TestCase") for base in scope.bases)


def _is_marked(function: Function) -> bool:
    return any(map(is_marking, function.decorator_list))


def _is_run(function: Function) -> bool:
    decorators = map(last_name, function.decorator_list)
    return is_check(function) and {"skip", "fixture"}.isdisjoint(decorators)


def _is_wrapped(check: Function) -> bool:
    """Whether a decorator may judge by what it returns or raises."""
    names = map(last_name, check.decorator_list)
    return not _is_marked(check) and any(name not in _ADDING_NOTHING for name in names)


def _in_class(owner: ast.ClassDef, outline: Outline) -> Iterator[Slip]:
    if owner.name in outline.used or owner.decorator_list:
        return  # Its checks may run as those of another class.
    namesakes = [each for each in scopes(outline.tree) if getattr(each, "name", "") == owner.name]
    if namesakes[-1] is not owner:
        yield owner.lineno, f"a later class replaces '{owner.name}'."
    bases = [last_name(base) for base in owner.bases]
    if not bases and not owner.name.startswith("Test"):
        yield owner.lineno, "the checks in this class never run. Derive it from unittest.TestCase."
    for method in owner.body:
        match method, bases:
            case ast.FunctionDef("__init__"), []:
                yield method.lineno, "pytest runs no class with an __init__. Use setup_method."
            case ast.FunctionDef("setup" | "Setup" | "SetUp", decorator_list=[]), ["TestCase"]:
                if method.name not in outline.attributes:
                    yield method.lineno, "this method never runs. Spell it setUp."
            case ast.AsyncFunctionDef(), ["TestCase"] if _is_run(method):
                if not _is_wrapped(method):
                    yield method.lineno, "an async check needs unittest.IsolatedAsyncioTestCase."


def _in_statement(
    statement: ast.stmt, outline: Outline, may_raise: bool, is_wrapped: bool
) -> str | None:
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(_, name), arguments, keywords)):
            return _in_call(name, arguments, keywords, outline)
        case ast.Expr(ast.Attribute(_, name)) if name.startswith("assert"):
            return f"{name} is not called. Write {name}(...)."
        case ast.Expr(ast.Compare()) if not may_raise:
            return "the result of this comparison is ignored. Put assert before it."
        case ast.Expr(ast.Yield()) if not is_wrapped:
            return "a check cannot yield."
        case ast.Return(value) if _is_verdict(value) and not is_wrapped:
            return "what a check returns is ignored. Use assert."
        case ast.Assert(ast.Tuple([_, *_])):
            return "this assert always holds. Leave out the brackets around its two parts."
        case ast.Assert(ast.Call(ast.Attribute(ast.Name("pytest"), "approx"))):
            return "approx is one side of a comparison: assert result == pytest.approx(...)."
        case ast.Assert(ast.Call() | ast.Name(), message) if _is_expected_value(message):
            return "what follows the comma of an assert is only its message. Compare with ==."
        case ast.Try([*_, last], [handler], []) if _always_fails(last) and _swallows_all(handler):
            return "this except catches the check's own failure too. Name the error's kind."
        case ast.FunctionDef(name, ast.arguments(args=[ast.arg("self")]), decorator_list=[]):
            if name.startswith("test_") and name not in outline.used:
                return f"'{name}' is inside another check, and never runs. Indent it less."
    return None


def _in_call(
    method: str, arguments: list[ast.expr], keywords: list[ast.keyword], outline: Outline
) -> str | None:
    match method, arguments:
        case "assertTrue", [ast.Call() | ast.Name(), message] if _is_expected_value(message):
            return "the second argument of assertTrue is only its message. Use assertEqual."
        case "assertAlmostEqual", [_, _, ast.Constant(str() | float()), *_]:
            return "the third argument counts decimal places. Write delta=... or msg=..."
        case _, [_, ast.Call(function)] if method in _EXPECTING and _gives_data(function, outline):
            return f"this call raises before {method} can see it. Write it as a block, after with."
        case _, [ast.Name() | ast.Attribute()] if method in _EXPECTING:
            if all(each.arg in ("match", "msg") for each in keywords):
                return f"{method} has nothing to run. Write it as a block, after with."
    return None


def _gives_data(function: ast.expr, outline: Outline) -> bool:
    """Whether another assertion compares its result, which is then no function to be called."""
    if isinstance(function, ast.Name) and function.id in vars(builtins):
        return False  # Such as `getattr`, which gives both.
    sides = (side for node in within([outline.tree]) for side in compared_in(node))
    called = (ast.dump(side.func) for side in sides if isinstance(side, ast.Call))
    return ast.dump(function) in called


def _is_verdict(value: ast.expr | None) -> bool:
    match value:
        case ast.Compare() | ast.BoolOp() | ast.UnaryOp(ast.Not()) | ast.Constant(False):
            return True
        case ast.Call(ast.Name(name)):
            return name in _VERDICTS
    return False


def _is_expected_value(message: ast.expr | None) -> bool:
    """Whether it is written out, and no text."""
    match message:
        case ast.Constant(int() | float() as number):
            return number is not True
        case ast.UnaryOp(ast.USub(), number):
            return _is_expected_value(number)
        case ast.List(items):
            return not any(isinstance(each, ast.Name | ast.Call) for each in items)
    return False


def _always_fails(statement: ast.stmt) -> bool:
    match statement:
        case ast.Assert(ast.Constant(False)):
            return True
        case ast.Expr(ast.Call(ast.Attribute(ast.Name("self"), "fail"))):
            return True
    return False


def _swallows_all(handler: ast.ExceptHandler) -> bool:
    catches_all = not handler.type or last_name(handler.type) == "Exception"
    return catches_all and all(isinstance(each, ast.Pass) for each in handler.body)


def _statements(owner: ast.stmt, may_raise: bool) -> Iterator[Placed]:
    """Those that the check itself runs: none from inside a definition, or from a handler."""
    for field in ("body", "orelse", "finalbody"):
        for statement in getattr(owner, field, ()):
            yield statement, may_raise
            if hasattr(statement, "body") and not hasattr(statement, "decorator_list"):
                yield from _statements(statement, may_raise or _may_catch(statement))


def _may_catch(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.With | ast.AsyncWith):
        managers = (last_name(item.context_expr) for item in statement.items)
        return any(name not in _CATCHING_NOTHING for name in managers)
    return isinstance(statement, ast.Try)
