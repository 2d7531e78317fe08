"""What a failed assertion compared."""

import operator
import re
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any, NamedTuple


class Comparison(NamedTuple):
    """`relation` is what should have held, named as in `ast` or as in `unittest`."""

    relation: str
    first: Any = None
    second: Any = None
    hint: str = ""


class Failed(AssertionError):
    """From a plain `assert`."""

    def __init__(self, comparison: Comparison) -> None:
        super().__init__(comparison.hint)
        self.comparison = comparison


RELATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "Eq": operator.eq,
    "NotEq": operator.ne,
    "Lt": operator.lt,
    "LtE": operator.le,
    "Gt": operator.gt,
    "GtE": operator.ge,
    "Is": operator.is_,
    "IsNot": operator.is_not,
    "In": lambda item, container: item in container,
    "NotIn": lambda item, container: item not in container,
    "True": lambda value, _: value,
    "False": lambda value, _: not value,
}
# unittest's methods whose relation has another name: `assert...Equal`, and then the rest.
_EQUAL_METHODS = {
    **dict.fromkeys(("", "List", "Tuple", "Dict", "Set", "Sequence", "MultiLine"), "Eq"),
    "Not": "NotEq", "NotAlmost": "NotEq", "Less": "LtE", "Greater": "GtE",
}  # fmt: skip
_OTHER_METHODS = {"Less": "Lt", "Greater": "Gt", "IsNone": "Is", "IsNotNone": "IsNot"}


def frames_of(error: BaseException) -> Iterator[tuple[FrameType, int]]:
    """Each frame that it passed and the line, from the outside in."""
    traceback = error.__traceback__
    while traceback:
        yield traceback.tb_frame, traceback.tb_lineno
        traceback = traceback.tb_next


def comparison_in(error: BaseException) -> Comparison | None:
    if isinstance(error, Failed):
        return error.comparison
    for frame, _ in frames_of(error):
        module, name = frame.f_globals.get("__name__", ""), frame.f_code.co_name
        if module == "unittest.case" and name == "__exit__":
            context = frame.f_locals["self"]
            if hasattr(context, "expected") and not frame.f_locals.get("exc_type"):
                return Comparison("Raises", None, context.expected, str(context.msg or ""))
        elif module == "unittest.case" and re.match("assert(?!Raises|Warns|Logs)", name):
            return _from_method(frame, name.removeprefix("assert"), error)
        elif re.match(r"(numpy|pandas)\._?testing", module) and name.startswith("assert_"):
            first, second, *_ = *_arguments(frame), None
            return Comparison("Eq" if "equal" in name else "Almost", first, second)
    return None


def _arguments(frame: FrameType) -> list[Any]:
    code = frame.f_code
    names = code.co_varnames[: code.co_argcount]
    return [frame.f_locals.get(name) for name in names if name not in ("self", "msg")]


def _from_method(frame: FrameType, name: str, error: BaseException) -> Comparison:
    stem = name.removesuffix("Equal")
    relation = (_EQUAL_METHODS if name.endswith("Equal") else _OTHER_METHODS).get(stem, stem)
    hint = str(frame.f_locals.get("msg") or "")
    if hint == str(error):  # The method has put its own words before it, or in its place.
        hint = hint.rpartition(" : ")[2] if " : " in hint else ""
    first, second, *_ = *_arguments(frame), None
    return Comparison(relation, first, second, hint)
