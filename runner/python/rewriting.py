"""Changing a test file so that no submission can stop it, shorten it or skip a part of it.

The result calls `HOOKS`, a `suite.Hooks`. Every line keeps its number.
"""

import ast
from collections.abc import Collection, Iterator, Mapping
from typing import Any, TypeVar

from runner.python.dependence import Dependence, changed_by
from runner.python.outline import Function, bound_by, is_check, is_marking, last_name, within

HOOKS = "__judge__"

_SKIPPING_DECORATORS = ("skipIf", "skipUnless", "skipif", "xfail")
_SKIPPING_CALLS = ("skipTest", "SkipTest", "skip", "xfail")
_PARAMETRIZING = ("parametrize", "fixture")
_BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")

_Node = TypeVar("_Node", bound=ast.AST)


class Uncountable(Exception):
    """The loop on this line would make as many checks as the submission likes."""


def rewrite(tree: ast.Module, dependence: Dependence, modules: Collection[str]) -> ast.Module:
    """`modules` are the submission's. The tree is used up."""
    rewriter = _Rewriter(tree, dependence, modules)
    body = [each for each in tree.body if not _starts_a_test_runner(each)]
    return ast.Module(list(rewriter.guarded(body)), [])


class _Rewriter:
    def __init__(self, tree: ast.Module, dependence: Dependence, modules: Collection[str]) -> None:
        self._top_level = tree.body
        self._dependence = dependence
        self._modules = modules

    def guarded(self, statements: list[ast.stmt]) -> Iterator[ast.stmt]:
        """The statements of a module or a class, each of which may fail on its own."""
        for statement in statements:
            if self._marks_a_skip(statement):
                continue
            for decorator in getattr(statement, "decorator_list", ()):
                yield from self._parameters_for(decorator)
            if isinstance(statement, ast.ClassDef):
                self._drop_skips(statement)
                depends = self._dependence.holds_for([*statement.bases, *statement.decorator_list])
                statement.body = [*self.guarded(statement.body), _at(statement, ast.Pass())]
            elif isinstance(statement, Function):
                self._drop_skips(statement)
                depends = self._dependence.holds_for([statement.args, *statement.decorator_list])
                self._change_inside(statement, False)
                if is_check(statement) and any(map(_is_skip, statement.body)):
                    # Or a fixture that fails first would make it count.
                    statement.decorator_list.insert(0, _at(statement, hook("skipped")))
            else:
                depends = self._dependence.holds_for([statement])
                if depends and self._makes_any_number_of_checks(statement):
                    raise Uncountable(statement.lineno)
                yield from (
                    _guard(each) if depends else each for each in self._changed(statement, False)
                )
                continue
            yield _guard(statement) if depends else statement

    def _parameters_for(self, decorator: ast.expr) -> Iterator[ast.stmt]:
        """Work them out beforehand, if they depend on the submission. See `parameters`."""
        if not isinstance(decorator, ast.Call) or last_name(decorator) not in _PARAMETRIZING:
            return
        given = dict(zip(("argnames", "argvalues"), decorator.args, strict=False))
        given.update((str(each.arg), each.value) for each in decorator.keywords)
        values = given.get("argvalues") or given.get("params")
        if not values or not self._dependence.holds_for([values]):
            return
        size, name = self._size_of(values), f"__cases_{values.lineno}_{values.col_offset}__"
        if not size:
            decorator.keywords = [each for each in decorator.keywords if each.arg != "ids"]
        cases = hook("cases", ast.Name(name, ast.Load()), given.get("argnames"), size)
        replace(decorator, {values: cases})
        yield _guard(_at(values, ast.Assign([ast.Name(name, ast.Store())], hook("listed", values))))

    def _makes_any_number_of_checks(self, loop: ast.stmt) -> bool:
        if not isinstance(loop, ast.For) or not self._dependence.holds_for([loop.iter]):
            return False
        texts = (node.value for node in ast.walk(loop) if isinstance(node, ast.Constant))
        names_checks = any(str(text).startswith("test_") for text in texts)
        return names_checks and not self._size_of(loop.iter)

    def _size_of(self, values: ast.expr) -> int | None:
        """How many there are, if the test file writes them out."""
        match values:
            case ast.List(items) | ast.Tuple(items):
                return None if any(isinstance(each, ast.Starred) for each in items) else len(items)
            case ast.Name(name):
                match [each for each in self._top_level if name in changed_by(each)]:
                    case [ast.Assign([ast.Name()], ast.List() | ast.Tuple() as written)]:
                        return self._size_of(written)
        return None

    def _changed(self, statement: ast.stmt, conditional: bool) -> list[ast.stmt]:
        """`conditional` is whether the submission may decide if the statement is reached."""
        match statement:
            case ast.Assert():
                return [_explained(statement)]
            case ast.ImportFrom(str(module), names) if module in self._modules:
                return [self._taking(statement, module, alias) for alias in names]
            case _ if conditional and _is_skip(statement):
                return [_at(statement, ast.Expr(hook("unearned_skip")))]
        self._change_inside(statement, conditional)
        return [statement]

    def _change_inside(self, node: ast.AST, conditional: bool) -> None:
        if isinstance(node, ast.If | ast.While):
            conditional |= self._may_depend(node.test)
        elif isinstance(node, ast.Try):
            conditional |= self._dependence.holds_for(node.body)
        for field in _BLOCKS:
            block = getattr(node, field, [])
            if block and isinstance(block[0], ast.stmt):
                block[:] = [new for old in block for new in self._changed(old, conditional)]
            else:
                for clause in block:
                    self._change_inside(clause, conditional)

    def _may_depend(self, test: ast.expr) -> bool:
        """A local name, `self` among them, may hold anything."""
        names = {node.id for node in ast.walk(test) if isinstance(node, ast.Name)}
        return bool(names & self._dependence.free) or self._dependence.holds_for([test])

    def _taking(self, statement: ast.stmt, module: str, alias: ast.alias) -> ast.stmt:
        if alias.name == "*":
            return _at(statement, ast.Expr(hook("take_all", module)))
        target = ast.Name(alias.asname or alias.name, ast.Store())
        return _at(statement, ast.Assign([target], hook("take", module, alias.name)))

    def _drop_skips(self, definition: ast.ClassDef | Function) -> None:
        """The check runs instead, and fails for lack of whatever the condition was about."""
        definition.decorator_list = [
            each
            for each in definition.decorator_list
            if not (last_name(each) in _SKIPPING_DECORATORS and self._dependence.holds_for([each]))
        ]

    def _marks_a_skip(self, statement: ast.stmt) -> bool:
        match statement:
            case ast.Assign([ast.Name("pytestmark")], value):
                return self._dependence.holds_for([value])
        return False


def _is_skip(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(owner, "skip" | "xfail"))):
            return last_name(owner) == "pytest"
        case ast.Expr(ast.Call() as skip) | ast.Raise(ast.expr() as skip):
            return last_name(skip) in _SKIPPING_CALLS
    return False


def _starts_a_test_runner(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name("unittest" | "pytest"), "main"))):
            return True
    return False


def _guard(statement: ast.stmt) -> ast.stmt:
    """If it fails, its names stand for the failure. A check that it defines is still there."""
    decorators = getattr(statement, "decorator_list", [])
    first = min(each.lineno for each in (statement, *decorators))
    handles_errors = not {ast.Try, ast.With}.isdisjoint(map(type, within([statement])))
    last = first - 1 if handles_errors and not decorators else statement.end_lineno
    begin = _at(statement, ast.Expr(hook("begin", first, last)))
    end = _at(statement, ast.Expr(hook("end")))
    recovery: list[ast.stmt] = [
        _at(statement, ast.Expr(hook("recover", tuple(bound_by(statement)))))
    ]
    if isinstance(statement, Function) and is_check(statement):
        recovery.append(_doomed(statement))
    handler = _at(statement, ast.ExceptHandler(None, None, [ast.Pass()]))
    handler.body = recovery
    return ast.copy_location(ast.Try([begin, statement, end], [handler], [], []), statement)


def _doomed(check: Function) -> ast.stmt:
    title = ast.Expr(ast.Constant(ast.get_docstring(check)))
    body: list[ast.stmt] = [title, ast.Expr(ast.Call(ast.Name("failure", ast.Load()), [], []))]
    arguments = ast.arguments(
        [], [], ast.arg("_"), [ast.arg("failure")], [ast.Name(check.name, ast.Load())], None, []
    )
    marks = [each for each in check.decorator_list if is_marking(each)]
    return _at(check, ast.FunctionDef(check.name, arguments, body, marks))


def _explained(statement: ast.Assert) -> ast.stmt:
    match statement.test:
        case ast.Compare(left, [operator], [right]):
            holds = hook("holds", type(operator).__name__, left, right)
        case ast.UnaryOp(ast.Not(), operand):
            holds = hook("holds", "False", operand)
        case test:
            holds = hook("holds", "True", test)
    failure = ast.Raise(hook("failure", statement.msg))
    return _at(statement, ast.If(ast.UnaryOp(ast.Not(), holds), [failure], []))


def hook(name: str, *arguments: object) -> ast.expr:
    values = [each if isinstance(each, ast.expr) else ast.Constant(each) for each in arguments]  # type: ignore[arg-type]
    return ast.Call(ast.Attribute(ast.Name(HOOKS, ast.Load()), name, ast.Load()), values, [])


def replace(root: ast.AST, changes: Mapping[Any, ast.expr]) -> None:
    """Put each of these nodes' replacement, which may hold it, in its place."""

    class Replacer(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> ast.AST:
            return _at(node, changes[node]) if node in changes else self.generic_visit(node)

    if changes:
        Replacer().visit(root)


def _at(original: ast.AST, node: _Node) -> _Node:
    return ast.fix_missing_locations(ast.copy_location(node, original))
