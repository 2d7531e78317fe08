"""Plain words for the errors that beginners meet."""

import re
from collections.abc import Iterable

from runner.python.showing import without_addresses
from runner.wording import counted, cut
from safe_call.python.client import Raised

_LONGEST_TEXT = 300
_LONGEST_LINE = 120
_NONE = "A value is None here. A function without a return statement returns None."

_SYNTAX = {
    "expected an indented block": "The line before it needs an indented block below it.",
    "unexpected indent": "This line is indented, but should not be.",
    "unindent does not match": "Its indentation does not line up with any line above it.",
    "inconsistent use of tabs": "It mixes tabs and spaces. Indent with spaces only.",
    "expected ':'": "A colon (:) is missing at its end.",
    "was never closed": "A bracket is opened here and never closed.",
    "unmatched|does not match opening": "A closing bracket has no opening one that fits it.",
    "unterminated": "A text is missing its closing quotation mark.",
    "Missing parentheses": "A call needs brackets, as in print(x).",
    "Maybe you meant '=='": "To compare, write == and not =.",
    "invalid (non-printable )?character": "It has a character that is not Python. Type it again.",
    "'return' outside": "This return is not inside a function. Check its indentation.",
}
_RUNNING = {
    "^(Name|UnboundLocal)Error": "Check the name's spelling, and that it is given a value first.",
    "NoneType": _NONE,
    "object is not callable": "Look for a variable that has the same name as a function.",
    "^RecursionError": "A function keeps calling itself. Check that it reaches its base case.",
    "^EOFError": "Nobody types input while your code is graded. Use the function's parameters.",
    "^MemoryError": "It ran out of memory. Look for something that keeps growing.",
    "^IndexError": "The first position is 0, and the last is one less than the length.",
    "^ModuleNotFoundError": "That module is not available here. Check its spelling.",
    "^SystemExit": "It tried to end the whole program. Return a result instead of quitting.",
    "^NotImplementedError": "This part has not been written yet.",
    "^(PermissionError|FileNotFoundError)": "Your code can use only the files in its own folder.",
}
_PARAMETERS = r"takes (from )?\d+ |missing \d+ required|unexpected keyword|takes no arguments"


def line_of(source: str, line: int) -> str:
    """As a message quotes it. A worker may name a line that is not there."""
    return cut("".join(source.split("\n")[line - 1 : line]).strip(), _LONGEST_LINE)


def syntax_error(file: str, source: str, line: int, words: str) -> str:
    text = line_of(source, line)
    lines = (
        f"{file}:{line}: Python cannot read this line ({cut(words, _LONGEST_TEXT)}).",
        f"    {text}" if text else "",
        _advice(_SYNTAX, words),
    )
    return "\n".join(filter(None, lines))


def exception(raised: Raised) -> str:
    """As in 'ValueError: too small'."""
    name = cut(type(raised.error).__name__, 80)
    text = cut(without_addresses(raised.text).strip(), _LONGEST_TEXT)
    if isinstance(raised.error, RecursionError):
        return name  # Its text depends on where exactly the limit was met.
    return f"{name}: {text}" if text else name


def advice(raised: Raised, arguments: int | None = None) -> str:
    """`arguments` is how many the test gave, if the error may be about them."""
    said = exception(raised)
    if arguments is not None and not raised.file and re.search(_PARAMETERS, said):
        given = counted(arguments, "argument")
        return f"The check passes {given}. Compare your parameters with the task."
    return _advice(_RUNNING, said)


def missing(owner: str, name: str, defined: Iterable[str]) -> str:
    from difflib import get_close_matches

    by_letters = {each.lower(): each for each in defined if not each.startswith("__")}
    close = get_close_matches(name.lower(), by_letters, n=1, cutoff=0.75)
    guess = f" It has '{by_letters[close[0]]}': check the spelling." if close else ""
    return f"{owner} does not define '{name}'.{guess}"


def missing_file(file: str) -> str:
    return f"The file {file} is missing. Hand it in too."


def not_a_function(name: str, kind: str) -> str:
    return (
        f"'{name}' is a value of the type {cut(kind, 60)}, and not a function.\n"
        f"Look for a line such as {name} = ..., and give that value another name."
    )


def no_result(printed: bool) -> str:
    if printed:
        return "It prints something but returns nothing. Use return instead of print."
    return "A function returns None when it ends without reaching a return statement."


def _advice(table: dict[str, str], text: str) -> str:
    return next((words for pattern, words in table.items() if re.search(pattern, text)), "")
