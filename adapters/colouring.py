"""Code as lines of coloured spans."""

import builtins
import keyword
from functools import cache

from pygments.lexer import Lexer, inherit
from pygments.lexers import get_lexer_by_name
from pygments.lexers.python import PythonLexer
from pygments.token import Token, _TokenType, is_token_subtype

LANGUAGES = ("python", "r")
COLOURS = {
    "comment": "#636c76",
    "keyword": "#a626a4",
    "string": "#1a7f37",
    "number": "#b35900",
    "name": "#0b5cad",
}

_KINDS = (
    (Token.Comment, "comment"),
    (Token.Keyword, "keyword"),
    (Token.Operator.Word, "keyword"),
    (Token.String, "string"),
    (Token.Number, "number"),
    (Token.Name.Function, "name"),
    (Token.Name.Class, "name"),
    (Token.Name.Builtin, "name"),
)
_MOST_COLOURED = 50_000
"""Characters in a file. A lexer can take far longer than the length of its text."""

_SPECIAL = "|".join([*keyword.kwlist, *filter(str.islower, dir(builtins)), "self", "cls"])
_PLAIN_NAME = rf"""(?!(?:{_SPECIAL}|match|case)\b)[a-z]\w*\b(?!["'])"""
_PLAIN_SIGN = r"(?:[-+*/%<>=,:()\[\]{}]|\.(?!\d)|\s+(?!\s|match\b|case\b))"

Span = tuple[str, str]
"""A key of `COLOURS`, or nothing, and some text."""


class _QuickPythonLexer(PythonLexer):
    """Takes a run of uncoloured code in one step, instead of trying each rule on each token."""

    tokens = {"root": [(f"(?:{_PLAIN_SIGN}|{_PLAIN_NAME})+", Token.Text), inherit]}  # noqa: RUF012


def coloured(text: str, language: str) -> list[list[Span]]:
    if len(text) > _MOST_COLOURED:
        return [[("", line)] for line in text.split("\n")]
    spans: list[Span] = []
    for _, token, part in _lexer(language).get_tokens_unprocessed(text + "\n"):
        kind = _kind(token)
        if spans and spans[-1][0] == kind:
            part = spans.pop()[1] + part
        spans.append((kind, part))
    lines: list[list[Span]] = [[]]
    for kind, part in spans:
        first, *others = part.split("\n")
        lines[-1].append((kind, first))
        lines += ([(kind, other)] for other in others)
    return lines[:-1]


@cache
def _lexer(language: str) -> Lexer:
    return _QuickPythonLexer() if language == "python" else get_lexer_by_name("splus")


@cache
def _kind(token: _TokenType) -> str:
    return next((kind for family, kind in _KINDS if is_token_subtype(token, family)), "")
