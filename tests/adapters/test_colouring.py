from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pygments.lexers.python import PythonLexer

from adapters import colouring

PIECES = [
    *("def ", "class ", "from ", "import ", "yield ", "in", "match ", "case ", "len", "self", "x"),
    *("size2", "ValueError", "__init__", "f", "rb", "'a'", '"""', '"{x:>3}"', "#", "@", "_"),
    *("1", ".5", "1e3", ".", " ", "    ", "\n", "(", ")", ":", ",", "=", "-", "{", "}", "\\"),
]


def kinds(text):
    lines = colouring.coloured(text, "python")
    return [(kind, each) for line in lines for kind, part in line for each in part if each.strip()]


def assert_as_in_pygments(text):
    quick = kinds(text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(colouring, "_lexer", lambda language: PythonLexer())
        assert quick == kinds(text)


def test_each_kind_of_token_has_its_colour():
    [line] = colouring.coloured("if size: print('a', 2)  # done", "python")
    assert [span for span in line if span[0]] == [
        ("keyword", "if"),
        ("name", "print"),
        ("string", "'a'"),
        ("number", "2"),
        ("comment", "# done"),
    ]


@given(st.lists(st.sampled_from(PIECES), max_size=20))
def test_the_shortcut_changes_no_colour(pieces):
    assert_as_in_pygments("".join(pieces))


def test_nor_in_whole_programs():
    files = sorted(Path(colouring.__file__).parent.glob("*.py"))
    assert files
    for file in files:
        assert_as_in_pygments(file.read_text(encoding="utf-8"))
