"""A student's file as a tree, within limits of size and depth."""

import ast
from collections.abc import Iterable, Iterator

LONGEST_SOURCE = 200_000
DEEPEST = 200

Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = Function | ast.ClassDef
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)

_JUMPS = (ast.Return, ast.Raise, ast.Break, ast.Continue)


class Unreadable(Exception):
    """Its text continues a sentence that starts with the file's name."""


def parse(source: str) -> ast.Module:
    if len(source) > LONGEST_SOURCE:
        raise Unreadable(f"is too long to check: it has more than {LONGEST_SOURCE:,} characters.")
    too_deep = Unreadable(f"is too deeply nested to check: it has more than {DEEPEST} levels.")
    try:
        # The compiler guards its own depth. In some versions of Python, making a tree does not.
        compile(source, "", "exec", dont_inherit=True)
        tree = ast.parse(source)
    except SyntaxError as error:
        raise Unreadable(f"has a syntax error in line {error.lineno}.") from None
    except (RecursionError, MemoryError, ValueError, OverflowError):
        raise too_deep from None
    level: list[ast.AST] = [tree]
    for _ in range(DEEPEST):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    if level:
        raise too_deep
    return tree


def live(roots: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Each node, in the order of the text, except for code that plainly never runs."""
    pending = list(roots)[::-1]
    while pending:
        node = pending.pop()
        yield node
        pending += reversed(list(_live_children(node)))


def blocks_of(node: ast.AST) -> Iterator[list[ast.stmt]]:
    for field in ("body", "orelse", "finalbody"):
        block = getattr(node, field, None)
        if block and isinstance(block, list):
            yield block


def is_remark(statement: object) -> bool:
    """A docstring, or a text that serves as a comment."""
    match statement:
        case ast.Expr(ast.Constant(str())):
            return True
    return False


def _live_children(node: ast.AST) -> Iterator[ast.AST]:
    never = ""
    if isinstance(node, ast.If | ast.While | ast.IfExp) and isinstance(node.test, ast.Constant):
        never = "orelse" if node.test.value else "body"
    for field, content in ast.iter_fields(node):
        if field != never:
            for child in content if isinstance(content, list) else [content]:
                if isinstance(child, ast.AST):
                    yield child
                if isinstance(child, _JUMPS):
                    break
