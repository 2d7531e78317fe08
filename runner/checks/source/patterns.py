"""Matching code against a pattern, which is Python code with wildcards.

`_` and `___` stand for any one thing, `_name_` also binds it, and `...` stands for any number.
"""

import ast
import re
import textwrap
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import permutations
from typing import Any, NamedTuple

from runner.checks.source import arguments
from runner.checks.source.names import Names, dotted, imported_by, names_in_pattern
from runner.checks.source.parsing import Unreadable, blocks_of, is_remark, live

MOST_STEPS = 500_000

Bindings = dict[str, ast.AST]

_WILDCARD = re.compile(r"_|_{3,}|_([A-Za-z](?:\w*[A-Za-z0-9])?)_")
_NEVER_COMPARED = ("ctx", "kind", "type_comment")
_ONLY_IF_STATED = ("annotation", "returns", "orelse", "finalbody", "decorator_list", "cause")


class Pattern(NamedTuple):
    text: str
    parts: list[ast.AST]
    """One expression, or statements."""
    names: Names
    wildcards: frozenset[str]


class Match(NamedTuple):
    nodes: list[ast.AST]
    bindings: Bindings


@lru_cache(maxsize=1000)
def read(text: str) -> Pattern:
    """Raises `SyntaxError`. Imports before other code only say what its names mean."""
    text = textwrap.dedent(text).strip()
    tree = ast.parse(f"{text} ..." if text.endswith(":") and "\n" not in text else text)
    body = _essential(tree.body) or tree.body
    if not body:
        raise SyntaxError
    parts = [_comparable(body[0], None)] if len(body) == 1 else list(body)
    found = (_WILDCARD.fullmatch(word) for word in re.findall(r"\w+", text))
    wildcards = frozenset(each[1] for each in found if each and each[1])
    return Pattern(text, parts, names_in_pattern(tree), wildcards)


def is_wildcard(name: str) -> bool:
    return bool(_WILDCARD.fullmatch(name))


class Matcher:
    """One pattern against one file. It raises `Unreadable` once that takes too many steps."""

    def __init__(self, pattern: Pattern, names: Names) -> None:
        self._pattern, self._names = pattern, names
        self._steps = 0

    def whole(self, nodes: Sequence[ast.AST]) -> Bindings | None:
        return next(self._sequence(self._pattern.parts, _essential(nodes) or nodes, {}), None)

    def search(self, roots: Sequence[ast.AST]) -> Iterator[Match]:
        """Every place where it occurs."""
        parts = self._pattern.parts
        kind = ast.expr if isinstance(parts[0], ast.expr) else ast.stmt
        if len(parts) == 1:
            for node in live(roots):
                if isinstance(node, kind):
                    for bindings in self._node(parts[0], node, {}):
                        yield Match([node], bindings)
                        break
            return
        parts = parts[1:] if _is_gap(parts[0]) else parts
        parts = parts[:-1] if _is_gap(parts[-1]) else parts
        for block in (roots, *(each for node in live(roots) for each in blocks_of(node))):
            statements = _essential(block)
            for start in range(len(statements)):
                for bindings, end in self._run(parts, statements, {}, start):
                    yield Match(statements[start:end], bindings)
                    break

    def _node(self, wanted: Any, found: Any, bound: Bindings) -> Iterator[Bindings]:
        """Each way in which the two agree."""
        self._step()
        if isinstance(wanted, ast.Expr):
            yield from self._node(wanted.value, found, bound)
        elif isinstance(wanted, ast.Name) and is_wildcard(wanted.id):
            yield from self._bind(wanted.id, found, bound)
        elif isinstance(wanted, ast.Name | ast.Attribute) and self._is_plain_name(wanted):
            if self._same_name(wanted, _comparable(found, wanted)):
                yield bound
        elif isinstance(wanted, ast.Import | ast.ImportFrom):
            if all(imports(found, name) for name in imported_by(wanted)):
                yield bound
        else:
            yield from self._by_structure(wanted, _comparable(found, wanted), bound)

    def _by_structure(self, wanted: Any, found: Any, bound: Bindings) -> Iterator[Bindings]:
        if type(wanted) is not type(found):
            return
        if isinstance(wanted, ast.Constant):
            if wanted.value == found.value and _is_truth(wanted) == _is_truth(found):
                yield bound
        elif isinstance(wanted, ast.Call):
            for more in self._node(wanted.func, found.func, bound):
                yield from self._arguments(wanted, found, more)
        elif isinstance(wanted, ast.arguments) and _is_any_parameters(wanted):
            yield bound
        else:
            pairs = [
                (content, getattr(found, field))
                for field, content in ast.iter_fields(wanted)
                if field not in _NEVER_COMPARED and (content or field not in _ONLY_IF_STATED)
            ]
            yield from self._all(pairs, found, bound)

    def _all(self, pairs: list[tuple[Any, Any]], owner: Any, bound: Bindings) -> Iterator[Bindings]:
        if not pairs:
            yield bound
            return
        wanted, found = pairs[0]
        ways: Any
        if isinstance(wanted, list):
            ways = self._sequence(_essential(wanted), _essential(found), bound)
        elif isinstance(wanted, ast.AST):
            ways = self._node(wanted, found, bound)
        elif isinstance(wanted, str) and isinstance(found, str) and is_wildcard(wanted):
            ways = self._bind(wanted, ast.Name(found, lineno=getattr(owner, "lineno", 0)), bound)
        else:
            ways = [bound] if wanted == found else []
        for more in ways:
            yield from self._all(pairs[1:], owner, more)

    def _sequence(
        self, wanted: Sequence[Any], found: Sequence[Any], bound: Bindings
    ) -> Iterator[Bindings]:
        is_open = bool(wanted) and _is_gap(wanted[-1])
        for more, end in self._run(wanted[:-1] if is_open else wanted, found, bound, 0):
            if is_open or end == len(found):
                yield more

    def _run(
        self, wanted: Sequence[Any], found: Sequence[Any], bound: Bindings, start: int
    ) -> Iterator[tuple[Bindings, int]]:
        """Each way in which the items from `start` on begin as wanted, and where that ends."""
        self._step()
        if not wanted:
            yield bound, start
        elif _is_gap(wanted[0]):
            for later in range(start, len(found) + 1):
                yield from self._run(wanted[1:], found, bound, later)
        elif start < len(found):
            for more in self._all([(wanted[0], found[start])], found[start], bound):
                yield from self._run(wanted[1:], found, more, start + 1)

    def _arguments(self, wanted: ast.Call, found: ast.Call, bound: Bindings) -> Iterator[Bindings]:
        ours, theirs = arguments.as_written(wanted), arguments.as_written(found)
        is_open = any(map(_is_gap, ours.positional))
        if ours.named.keys() != theirs.named.keys():
            parameters = arguments.parameters_of(found, self._names)
            if any(map(_is_gap, ours.positional[:-1])):  # `f(..., 3)` counts from the end.
                parameters = []
            ours, theirs = (arguments.by_name(each, parameters) for each in (ours, theirs))
        fixed = [name for name in ours.named if not is_wildcard(name)]
        free = [name for name in ours.named if is_wildcard(name)]
        others = [name for name in theirs.named if name not in fixed]
        if not theirs.named.keys() >= {*fixed} or (len(others) != len(free) and not is_open):
            return
        pairs: list[tuple[Any, Any]] = [(ours.positional, theirs.positional)]
        pairs += [(ours.named[name], theirs.named[name]) for name in fixed]
        for chosen in permutations(others, len(free)):
            loose: list[tuple[Any, Any]] = []
            for wildcard, name in zip(free, chosen, strict=True):
                loose += [(wildcard, name), (ours.named[wildcard], theirs.named[name])]
            yield from self._all([*pairs, *loose], found, bound)

    def _bind(self, wildcard: str, found: object, bound: Bindings) -> Iterator[Bindings]:
        name = wildcard.strip("_")
        found = _comparable(found, None)
        if not isinstance(found, ast.AST):
            return
        if not name:
            yield bound
        elif name not in bound:
            yield {**bound, name: found}
        elif self._fingerprint(bound[name]) == self._fingerprint(found):
            yield bound

    def _fingerprint(self, node: ast.AST) -> object:
        parts: list[object] = []
        for each in ast.walk(node):
            self._step()
            if not isinstance(each, ast.expr_context):
                fields = [content for _, content in ast.iter_fields(each)]
                plain = [len(c) if isinstance(c, list) else c for c in fields]
                parts.append((type(each), [c for c in plain if not isinstance(c, ast.AST)]))
        return self._names.full_name(node) or parts

    def _is_plain_name(self, wanted: ast.AST) -> bool:
        name = dotted(wanted)
        return bool(name) and not any(map(is_wildcard, name.split(".")))

    def _same_name(self, wanted: ast.AST, found: Any) -> bool:
        spellings = {dotted(wanted), self._pattern.names.full_name(wanted)}
        return any(self._names.means(found, each) for each in spellings)

    def _step(self) -> None:
        self._steps += 1
        if self._steps > MOST_STEPS:
            raise Unreadable("is too long or too repetitive to check.")


def imports(statement: ast.AST, module: str) -> bool:
    """Whether it imports that module, or a part of it."""
    module = module.removesuffix(".*")
    names = imported_by(statement)
    return any(is_wildcard(module) or f"{name}.".startswith(f"{module}.") for name in names)


def _essential(items: Sequence[Any]) -> list[Any]:
    return [each for each in items if not (is_remark(each) or imported_by(each))]


def _comparable(found: Any, wanted: Any) -> Any:
    """Without what the pattern does not care about."""
    match found:
        case ast.Expr(value):
            return value
        case ast.AnnAssign(target, _, value) if value and isinstance(wanted, ast.Assign):
            return ast.copy_location(ast.Assign([target], value), found)
    return found


def _is_gap(node: object) -> bool:
    node = node.value if isinstance(node, ast.Expr) else node
    return isinstance(node, ast.Constant) and node.value is ...


def _is_any_parameters(parameters: ast.arguments) -> bool:
    """`...` is not allowed among them, so `*_` takes its place."""
    return ast.unparse(parameters) == "*_"


def _is_truth(constant: ast.Constant) -> bool:
    return isinstance(constant.value, bool)
