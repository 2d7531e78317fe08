"""Which parts of a test file depend on the submission."""

import ast
import builtins
from collections.abc import Collection, Iterable, Iterator
from unittest import TestCase

from runner.python.outline import Function, Outline, bound_by, within

# fmt: off
LIKELY_TASKS = frozenset((
    "abs", "all", "any", "bin", "chr", "divmod", "enumerate", "filter", "hex", "len", "map", "max",
    "min", "oct", "ord", "pow", "range", "reversed", "round", "sorted", "sum", "zip",
))
"""The builtins that students are asked to write for themselves."""
# fmt: on
_ASSERTIONS = frozenset(name for name in vars(TestCase) if name.startswith("assert"))
"""One of these without its `self.` is the teacher's slip, and not for a student to define."""
_RUNNING = ("eval", "exec", "runpy", "run_module", "run_path", "subprocess")


class Dependence:
    """`modules` are the names under which the submission, or a helper that uses it, is imported."""

    def __init__(self, outline: Outline, modules: Collection[str]) -> None:
        self._modules = modules
        self.free = outline.used - outline.bound - vars(builtins).keys() - _ASSERTIONS
        """What `import *` may bind. It never replaces a builtin or one of the file's own names."""
        self.names = {"submission", *_RUNNING}
        if "runner.checks" in outline.imports:
            self.names |= {"code", "run_program"} & outline.used
        statements = outline.tree.body
        self.starred = next(filter(None, map(self._imports_all, statements)), None)
        """The module of which it imports all."""
        if self.starred or "exec" in outline.used:
            self.names |= self.free
        contents = [(set(changed_by(each)), *self._contents([each])) for each in statements]
        size = 0
        while size < len(self.names):
            size = len(self.names)
            for bound, names, direct in contents:
                if direct or names & self.names:
                    self.names |= bound

    def holds_for(self, nodes: Iterable[ast.AST]) -> bool:
        names, direct = self._contents(nodes)
        return direct or not names.isdisjoint(self.names)

    def is_theirs(self, module: str | None) -> bool:
        return (module or "").partition(".")[0] in self._modules

    def _contents(self, nodes: Iterable[ast.AST]) -> tuple[set[str], bool]:
        """The names used, and whether one of the modules is named outright."""
        names: set[str] = set()
        local: set[str] = set()
        direct = False
        for node in within(nodes):
            if isinstance(node, ast.Name):
                (local if isinstance(node.ctx, ast.Store) else names).add(node.id)
            elif isinstance(node, ast.arg):
                local.add(node.arg)
            elif isinstance(node, ast.alias):
                direct |= self.is_theirs(node.name)
            elif isinstance(node, ast.ImportFrom):
                direct |= self.is_theirs(node.module)
            elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                direct |= self.is_theirs(node.value) or node.value.endswith(".py")
        return names - (local & self.free), direct

    def _imports_all(self, statement: ast.stmt) -> str | None:
        match statement:
            case ast.Try(body):
                return next(filter(None, map(self._imports_all, body)), None)
            case ast.ImportFrom(module, [ast.alias("*")]) if self.is_theirs(module):
                return module
        return None


def changed_by(statement: ast.stmt) -> Iterator[str]:
    """The names that it binds, and the containers that it adds to."""
    yield from bound_by(statement)
    is_definition = isinstance(statement, Function | ast.ClassDef)
    for node in () if is_definition else within([statement]):
        match node:
            case ast.Call(ast.Name("exec"), [_, ast.Name(name), *_]):
                yield name
            case ast.Call(ast.Attribute(ast.Name(name), "append" | "extend" | "add" | "update")):
                yield name
