"""What the names in a file stand for, however they were imported."""

import ast
import builtins
from collections.abc import Iterator
from functools import cached_property

from runner.checks.source.parsing import COMPREHENSIONS, Definition

_CUSTOMARY = {"np": "numpy", "pd": "pandas", "plt": "matplotlib.pyplot"}


class Names:
    def __init__(self, tree: ast.Module) -> None:
        self.tree = tree
        self.imported: dict[str, str] = {}
        """The full name behind each alias."""
        self.starred: list[str] = []
        self.definitions: dict[str, Definition] = {}
        """The functions, classes and methods. Of two with one name, the later one counts."""
        nodes = list(ast.walk(tree))
        for node in reversed(nodes):
            if isinstance(node, Definition):
                self.definitions.setdefault(node.name, node)
        self.definitions |= {each.name: each for each in tree.body if isinstance(each, Definition)}
        for node in nodes:
            self._learn(node)

    def full_name(self, node: ast.AST) -> str:
        """`math.sin` for `m.sin`, after `import math as m`. Empty if it is no dotted name."""
        head, dot, rest = dotted(node).partition(".")
        return f"{self.imported.get(head, head)}{dot}{rest}".removeprefix("builtins.")

    def means(self, node: ast.AST, name: str) -> bool:
        """`name` may leave out the module that something was imported from."""
        full = self.full_name(node)
        if not full or full == name:
            return bool(full)
        if dotted(node).partition(".")[0] in self.imported:
            return full.endswith(f".{name}")
        is_starred = any(f"{module}.{full}" == name for module in self.starred)
        return is_starred and full not in self.definitions

    def is_own(self, node: ast.AST, called: bool) -> bool:
        """Whether it only shares its name with a builtin, as a variable `sum` does."""
        if not isinstance(node, ast.Name) or not hasattr(builtins, node.id):
            return False
        if node in self.local or isinstance(self._globals.get(node.id), Definition):
            return node.id not in self.imported
        return node.id in self._globals and not called

    def _learn(self, node: ast.AST) -> None:
        match node:
            case ast.Import(aliases):
                for alias in aliases:
                    package = alias.name.partition(".")[0]
                    self.imported[alias.asname or package] = alias.name if alias.asname else package
            case ast.ImportFrom(str(module), [ast.alias("*")]):
                self.starred.append(module)
            case ast.ImportFrom(str(module), aliases):
                for alias in aliases:
                    self.imported[alias.asname or alias.name] = f"{module}.{alias.name}"
            case ast.Assign([ast.Name(name)], ast.Name(module)) if module in self.imported:
                if "." not in self.imported[module]:
                    self.imported.setdefault(name, self.imported[module])

    @cached_property
    def members(self) -> set[str]:
        """The methods and attributes that the file defines."""
        members: set[str] = set()
        for node in ast.walk(self.tree):
            if isinstance(node, ast.ClassDef):
                members.update(map(_bound_by, _in_scope(_body_of(node))))
            elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
                members.add(node.attr)
        return members

    @cached_property
    def _globals(self) -> dict[str, ast.stmt]:
        """The statement that gives each its first value, unless the builtin is used before that."""
        bound: dict[str, ast.stmt] = {}
        spoiled = {
            node.id
            for node in ast.walk(self.tree)
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Del)
        }
        for statement in self.tree.body:
            found = list(_in_scope([statement]))
            names = set(filter(None, map(_bound_by, found)))
            if not isinstance(statement, ast.For | ast.While | ast.If | ast.With | ast.Try):
                spoiled |= set(map(_read_by, found)) - bound.keys()
            for name in names - spoiled:
                bound.setdefault(name, statement)
        return bound

    @cached_property
    def local(self) -> set[ast.AST]:
        """The names that stand for a function's own variables."""
        local: set[ast.AST] = set()
        pending: list[tuple[ast.AST, frozenset[str]]] = [(self.tree, frozenset())]
        while pending:
            scope, visible = pending.pop()
            inside = list(_in_scope(_body_of(scope)))
            if not isinstance(scope, ast.Module | ast.ClassDef):
                parameters = ast.walk(scope.args) if hasattr(scope, "args") else ()
                visible |= {each.arg for each in parameters if isinstance(each, ast.arg)}
                visible |= set(map(_bound_by, inside))
                visible -= {
                    n for each in inside if isinstance(each, ast.Global) for n in each.names
                }
            local.update(each for each in inside if getattr(each, "id", None) in visible)
            pending += [(each, visible) for each in inside if _body_of(each)]
        return local


def dotted(node: ast.AST) -> str:
    parts = []
    while isinstance(node, ast.Attribute):
        parts.append(node.attr)
        node = node.value
    return ".".join([node.id, *reversed(parts)]) if isinstance(node, ast.Name) else ""


def names_in_pattern(tree: ast.Module) -> Names:
    names = Names(tree)
    names.imported = {**_CUSTOMARY, **names.imported}
    return names


def imported_by(node: ast.AST) -> list[str]:
    """`from os import path` imports `os.path`."""
    match node:
        case ast.Import(aliases):
            return [alias.name for alias in aliases]
        case ast.ImportFrom(module, aliases):
            return [f"{module or ''}.{alias.name}".lstrip(".") for alias in aliases]
    return []


def _body_of(scope: ast.AST) -> list[ast.AST]:
    """What runs inside it, if it has variables of its own."""
    if isinstance(scope, ast.Module | Definition):
        return list(scope.body)
    if isinstance(scope, ast.Lambda):
        return [scope.body]
    if isinstance(scope, COMPREHENSIONS):
        first = scope.generators[0]
        rest = [each for each in ast.iter_child_nodes(scope) if each is not first]
        return [first.target, *first.ifs, *rest]
    return []


def _in_scope(roots: list[ast.AST]) -> Iterator[ast.AST]:
    pending = list(roots)
    while pending:
        node = pending.pop()
        yield node
        if isinstance(node, COMPREHENSIONS):
            pending.append(node.generators[0].iter)
        else:
            inner = set(_body_of(node))
            pending += [each for each in ast.iter_child_nodes(node) if each not in inner]


def _bound_by(node: ast.AST) -> str:
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        return node.id
    return node.name if isinstance(node, Definition) else ""


def _read_by(node: ast.AST) -> str:
    return node.id if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) else ""
