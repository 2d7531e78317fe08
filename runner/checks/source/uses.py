"""What a piece of code relies on, by itself or through the student's other functions and files."""

import ast
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from runner.checks.source.names import Names, imported_by
from runner.checks.source.parsing import COMPREHENSIONS, Function, live
from runner.checks.source.patterns import imports
from runner.checks.source.providers import Providers, providers_in

LOOPS: dict[str, tuple[type, ...]] = {
    "for": (ast.For, ast.AsyncFor),
    "while": (ast.While,),
    "comprehension": COMPREHENSIONS,
}

# Each of these can reach a function or a module without naming it.
# fmt: off
_INDIRECT = frozenset((
    "eval", "exec", "globals", "vars", "getattr", "builtins", "__import__", "__builtins__",
    "sys.modules", "importlib.import_module", "importlib.__import__", "operator.attrgetter",
    "operator.methodcaller",
))
# fmt: on
_INDIRECT_ATTRIBUTES = ("__builtins__", "__globals__", "__getattribute__", "__self__")


class Source(NamedTuple):
    file: str
    text: str
    names: Names


class Site(NamedTuple):
    """A node, in one of the student's files."""

    source: Source
    node: ast.AST


Modules = Callable[[str], Source | None]
"""Finds one of the student's files by the name under which it is imported."""


def reach(source: Source, roots: Sequence[ast.AST], modules: Modules) -> list[Site]:
    """These nodes and all below them, then the top-level statements and files that they name."""
    sites: list[Site] = []
    pending = [Site(source, root) for root in roots]
    seen = set(roots)
    providers: dict[str, Providers] = {}
    for source, root in pending:
        if source.file not in providers:
            providers[source.file] = providers_in(source.names.tree.body)
        for node in live([root]):
            sites.append(Site(source, node))
            needed = [
                Site(source, each)
                for name in _looked_up(node, source.names)
                for each in providers[source.file].pop(name, ())
            ]
            for other in filter(None, map(modules, _packages(imported_by(node)))):
                needed += [Site(other, each) for each in other.names.tree.body]
            pending += [each for each in needed if each.node not in seen]
            seen.update(each.node for each in needed)
    return sites


def calls(sites: Sequence[Site], name: str, or_mentions: bool = False) -> Iterator[Site]:
    """A name without a dot is also that of a method. `map(sorted, rows)` mentions `sorted`."""
    called = {site.node.func for site in sites if isinstance(site.node, ast.Call)}
    for site in sites:
        node, names = site.node, site.source.names
        if isinstance(node, ast.Call) and not or_mentions:
            node = node.func
        elif not or_mentions or not isinstance(getattr(node, "ctx", None), ast.Load):
            continue
        if names.means(node, name):
            if not names.is_own(node, node in called):
                yield site
        elif isinstance(node, ast.Attribute) and node.attr == name.removeprefix("_."):
            is_own = or_mentions and _is_own_member(node, names, node in called)
            if not is_own:
                yield site


def indirect(sites: Sequence[Site]) -> Iterator[Site]:
    owners = {site.node.value for site in sites if isinstance(site.node, ast.Attribute)}
    for site in sites:
        node, names = site.node, site.source.names
        if isinstance(node, ast.Name) and names.full_name(node) == "builtins" and node in owners:
            continue
        is_named = names.full_name(node) in _INDIRECT and not names.is_own(node, called=True)
        if is_named or getattr(node, "attr", "") in _INDIRECT_ATTRIBUTES:
            yield site


def importing(sites: Sequence[Site], module: str) -> Iterator[Site]:
    return (site for site in sites if imports(site.node, module))


def loops(sites: Sequence[Site], kinds: Sequence[str]) -> Iterator[Site]:
    types = tuple(each for kind in kinds for each in LOOPS[kind])
    return (site for site in sites if isinstance(site.node, types))


def recursion(sites: Sequence[Site]) -> Iterator[Site]:
    """A call by which a function comes back to itself, directly or through others."""
    made: dict[str, list[tuple[str, Site]]] = {}
    for source, node in sites:
        if name := _function_name(node):
            found = [each for each in live([node]) if isinstance(each, ast.Call)]
            made[name] = [(to, Site(source, call)) for call in found for to in _callees(call)]
    finished: set[str] = set()
    for start in made:
        path = {start: iter(made[start])}
        while path:
            callee, site = next(path[next(reversed(path))], ("", None))
            if not site:
                finished.add(path.popitem()[0])
            elif callee in path:
                yield site
                return
            elif callee in made and callee not in finished:
                path[callee] = iter(made[callee])


def _looked_up(node: ast.AST, names: Names) -> list[str]:
    match node:
        case ast.Name(name, ast.Load()) if node not in names.local:
            return [name, "*"]
        case ast.Attribute(_, name):
            return [f".{name}"]
    return []


def _is_own_member(node: ast.Attribute, names: Names, called: bool) -> bool:
    """Even in a class that has a `pop` of its own, `self.items.pop()` is the list's."""
    is_of_self = getattr(node.value, "id", "") in ("self", "cls")
    if called and _is_builtin_method(node.attr) and not is_of_self:
        return False
    return node.attr in names.members


def _is_builtin_method(name: str) -> bool:
    return any(hasattr(kind, name) for kind in (list, dict, set, str))


def _function_name(node: ast.AST) -> str:
    """A method's starts with a dot."""
    match node:
        case ast.Assign([ast.Name(name)], ast.Lambda()):
            return name
    if not isinstance(node, Function):
        return ""
    is_method = [each.arg for each in node.args.args[:1]] in (["self"], ["cls"])
    return f".{node.name}" if is_method else node.name


def _callees(call: ast.Call) -> list[str]:
    match call.func:
        case ast.Name("map" | "filter") if call.args and isinstance(call.args[0], ast.Name):
            return [call.args[0].id]
        case ast.Name(name):
            return [name]
        case ast.Attribute(ast.Call(ast.Name("super"))):
            return []
        case ast.Attribute(ast.Name("self" | "cls"), name):
            return [f".{name}"]
        case ast.Attribute(_, name) if not _is_builtin_method(name):
            return [f".{name}"]  # As in `self.left.height()`, but not `self.items.pop()`.
    return []


def _packages(names: list[str]) -> list[str]:
    return [name.rsplit(".", cut)[0] for name in names for cut in range(name.count(".") + 1)]
