"""Plain sentences for the errors that beginners meet while their R code runs."""

import re

_NAME = r"['\"\u2018\u201c]([^'\"\u2019\u201d]{1,80})['\"\u2019\u201d]"

_ADVICE = {
    rf"(?:object|function) (?={_NAME}).(\.{{3,}}\w*\.*|_{{2,}}\w*|\.\.\w+\.\.).(?: not found|$)": (
        "The blank {0} is still to be filled in."
    ),
    r"used in an incorrect context": "A blank (...) is still to be filled in.",
    rf"object {_NAME} not found": (
        "Nothing is named {0} at that point. Check its spelling, and put text in quotes."
    ),
    rf"could not find function {_NAME}": (
        "No function is named {0}. Check its spelling, and load its package with library()."
    ),
    rf"there is no package called {_NAME}": (
        "The package {0} is not installed here. Use only the packages of your course."
    ),
    rf"argument {_NAME} is missing, with no default": "A call gave no value for {0}.",
    r"unused argument": "A function got an argument that its definition does not list.",
    r"non-numeric argument to": "Something in this calculation is not a number. Is it text?",
    r"subscript out of bounds": "An index or a name asks for an element that is not there.",
    r"undefined columns selected": "A column is not there. Check its name, and the comma in [ , ].",
    r"incorrect number of (?:dimensions|subscripts)": "The number of commas in [ ] is wrong.",
    r"\$ operator is invalid for atomic": "$ works on lists and data frames. On a vector, use [ ].",
    r"of type 'closure' is not subsettable": "A function is used as if it were data.",
    r"attempt to apply non-function": "A value is followed by ( ). Is a * missing, or [ ] meant?",
    r"missing value where TRUE/FALSE needed": "A condition is NA. Test for that with is.na().",
    r"argument is of length zero": "A condition is empty or NULL. It must be TRUE or FALSE.",
    r"the condition has length > 1": "A condition has several values. Try any() or ifelse().",
    r"differing number of rows|replacement has \d+ rows?": "The columns differ in length.",
    r"infinite recursion|C stack usage|stack overflow": (
        "A function keeps calling itself. It needs a case in which it stops."
    ),
    r"cannot allocate|memory (?:exhausted|limit)": "That needs more memory than your code may use.",
    r"cannot change working directory": "Your folders do not exist here. Leave out setwd().",
    r"cannot open (?:URL|the connection to .(?:https?|ftp)://)": (
        "An address could not be opened. While it is graded, your code usually has no network."
    ),
    r"cannot open (?:the connection|file)": (
        "A file could not be opened. Name it without a folder: your own folders do not exist here."
    ),
}

# What differs from run to run, or shows a path on the server.
_PASSING = {
    r"[^\s'\"]{0,300}runner-\w+.(?:work/?|tmp/?(?:Rtmp\w+/?(?:file[0-9a-f]+)?)?)": "./",
    r"(<environment|<bytecode|<pointer): 0x[0-9a-f]+": r"\1",
    r"(C stack usage) +\d+": r"\1",
}


def _steady(text: str) -> str:
    for pattern, replacement in _PASSING.items() if text else ():
        text = re.sub(pattern, replacement, text)
    return text


def with_advice(text: str, error: str) -> str:
    """`text`, and on a line of its own what R's message `error` means."""
    text = _steady(text)
    for pattern, sentence in _ADVICE.items() if error else ():
        if found := re.search(pattern, error):
            return f"{text}\n{sentence.format(*found.groups())}"
    return text
