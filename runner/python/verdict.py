"""From the exception that ended a check to its outcome, or to a mistake in the test file."""

import ast
import re
from collections.abc import Mapping
from functools import lru_cache
from types import ModuleType
from unittest import TestCase

from runner import checks, wording
from runner.errors import NoGrade, broken_test_file
from runner.python import friendly
from runner.python.absent import Outcome, Unavailable
from runner.python.assertions import Comparison, comparison_in, frames_of
from runner.python.calls import Call
from runner.python.outline import within
from runner.python.program import Program
from runner.python.showing import without_addresses
from runner.settings import Settings
from safe_call.limits import Lost
from safe_call.python.handles import is_handle

Sources = Mapping[str, tuple[str, str]]
"""The origin and the text of each of the teacher's sources, by the file name in its code."""

_EXPECTED_NAMES = "expect|want|correct|solution|reference"
_OURS = "|".join((r"TestCase\.assert\w+", r"Code\.\w+", *checks.__all__))
_MISCALLED = rf"({_OURS})\(\) (missing|takes|got)"
_WITHHELD = "The result is not the expected one."


def of_loss(lost: Lost, program: Program) -> Outcome:
    calls = program.connection.calls
    subject = calls[-1] if calls else "Your code"
    return Outcome(wording.status_of(lost), f"{subject} {wording.what_happened(lost)}")


def of_error(
    error: BaseException, program: Program, sources: Sources, settings: Settings
) -> Outcome:
    """Raises `NoGrade` if it is the teacher's mistake, and `Lost` if showing a value is fatal."""
    from runner.python import feedback

    connection = program.connection
    calls = list(connection.calls)
    if isinstance(error, Unavailable):
        return error.outcome
    for call in reversed(calls):
        if call.raised and call.raised.error is error:
            return of_raising(call, program)
    if connection.raised and connection.raised.error is error:
        return Outcome("error", f"Your code raised {friendly.exception(connection.raised)}")
    if is_mistake(error) or _is_never_set(error, sources):
        raise mistake(error, sources)
    if problem := _framework_refuses(error, sources):
        raise broken_test_file(next(iter(sources.values()))[0], None, problem)
    values = settings.shows_values(connection.had_input)
    failed = isinstance(error, AssertionError) or type(error).__name__ == "Failed"  # pytest's
    if comparison := comparison_in(error) or _not_raised(error):
        place = _place(error, sources)
        swapped = _expected_is_first(sources[place[0]][1], place[1]) if place else None
        return Outcome(
            "failed", feedback.explain(comparison, calls, values, swapped), comparison.hint
        )
    said = wording.cut(without_addresses(str(error)), 600)
    if failed:
        return Outcome(
            "failed", said if said and (values or _is_teachers_text(error)) else _WITHHELD
        )
    if name := _not_callable(error, calls, sources):
        return Outcome("failed", friendly.not_a_function(name, str(error).split("'")[1]))
    had_results = calls or connection.gave_data or program.starts > 1
    if not had_results and isinstance(error, ArithmeticError | ValueError | KeyError):
        raise mistake(error, sources)
    return _unusable(f"{type(error).__name__}: {said}" if values else type(error).__name__, calls)


def of_raising(call: Call, program: Program) -> Outcome:
    raised = call.raised
    if not raised:
        return Outcome("error")
    lines = [f"{call} raised {friendly.exception(raised)}"]
    if raised.file in program.sources and raised.line > 0:
        text = friendly.line_of(program.sources[raised.file], raised.line)
        lines.append(f"{raised.file}:{raised.line}: {text}")
    lines.append(friendly.advice(raised, len(call.args)))
    line = raised.line if raised.file == program.submission.name and raised.line > 0 else None
    return Outcome("error", "\n".join(lines).strip(), line=line)


def is_mistake(error: BaseException) -> bool:
    """Whether no result of the submission's could have caused it."""
    if isinstance(error, AttributeError):
        owner, name = error.obj, str(error.name)
        is_library = type(owner) is ModuleType  # A student's is of a subclass.
        is_library |= type(owner).__module__.startswith("runner.checks.source")
        return is_library or (name.startswith("assert") and hasattr(type(owner), "assertEqual"))
    if isinstance(error, TypeError):
        return bool(re.match(_MISCALLED, str(error)))
    return type(error) in (NameError, ImportError, ModuleNotFoundError)


def mistake(error: BaseException, sources: Sources) -> NoGrade:
    """Only the error's kind and a name are given: its text may hold an answer."""
    if isinstance(error, NoGrade):
        return error
    file, line = _place(error, sources) or (next(iter(sources)), None)
    if type(error) is TypeError and (found := re.match(_MISCALLED, str(error))):
        problem = f"the arguments of {found[1].rpartition('.')[2]} do not fit it."
        return broken_test_file(sources[file][0], line, problem)
    names_no_answer = is_mistake(error) or _is_never_set(error, sources)
    name = getattr(error, "name", None) if names_no_answer else None
    problem = f"{type(error).__name__} for '{name}'" if name else type(error).__name__
    return broken_test_file(sources[file][0], line, f"it raised {problem}.")


def _is_never_set(error: BaseException, sources: Sources) -> bool:
    """Whether a check has read `self.name`, and no line of the teacher's could have set it."""
    if not isinstance(error, AttributeError) or is_handle(error.obj):
        return False
    is_test = isinstance(error.obj, TestCase) or type(error.obj).__name__.startswith("Test")
    selves = (frame.f_locals.get("self") for frame, _ in frames_of(error))
    if not is_test or not any(each is error.obj for each in selves):
        return False
    for node in within(ast.parse(text) for _, text in sources.values()):
        match node:
            case ast.Attribute(_, error.name, ast.Store()) | ast.Name(error.name, ast.Store()):
                return False
            case ast.Name("setattr") | ast.Attribute(_, "__dict__") | ast.Constant(error.name):
                return False
            case ast.Call(_, given, named):
                passed = (*given, *(each.value for each in named))
                if any(isinstance(each, ast.Name) and each.id == "self" for each in passed):
                    return False  # The submission may be meant to set it.
    return True


def _framework_refuses(error: BaseException, sources: Sources) -> str | None:
    """What is wrong, if unittest or pytest cannot work with how a check or a fixture is written."""
    if isinstance(error, TypeError) and not _place(error, sources):
        found = re.match(r"([\w.]+)\(\) (missing|takes)", str(error))
        return found and f"{found[1]} cannot be called with the parameters that it has."
    found = re.match(r'Fixture "(\w+)" called directly', str(error))
    if found and type(error).__name__ == "Failed":
        return f"the fixture {found[1]} is called. Name it as a parameter instead."
    return None


def _place(error: BaseException, sources: Sources) -> tuple[str, int] | None:
    places = ((frame.f_code.co_filename, line) for frame, line in frames_of(error))
    return next((place for place in reversed(list(places)) if place[0] in sources), None)


def _not_raised(error: BaseException) -> Comparison | None:
    found = re.fullmatch(r"DID NOT RAISE (?:<class '(?:\w+\.)*)?(.*?)(?:'>)?", str(error))
    return Comparison("Raises", None, found[1]) if found else None


def _not_callable(error: BaseException, calls: list[Call], sources: Sources) -> str | None:
    """The name of what the test tried to call, if that is plain data."""
    found = re.fullmatch(r"'([\w.]+)' object is not callable", str(error))
    *_, (frame, number) = frames_of(error)
    if not found or frame.f_code.co_filename not in sources:
        return None
    line = sources[frame.f_code.co_filename][1].split("\n")[number - 1]
    values = frame.f_globals | {call.name: call.result for call in calls if call.is_reading}
    kind = found[1].rpartition(".")[2]
    called = (name for name in re.findall(r"(\w+)\(", line) if name in values)
    return next((name for name in called if type(values[name]).__name__ == kind), None)


def _is_teachers_text(error: BaseException) -> bool:
    """Whether it comes from `fail` or `raise`, and not from a library that quotes the values."""
    *_, (frame, _) = frames_of(error)
    library = str(frame.f_globals.get("__name__")).partition(".")[0]
    return frame.f_code.co_name == "fail" or library not in (
        "unittest",
        "numpy",
        "pandas",
        "_pytest",
    )


def _unusable(problem: str, calls: list[Call]) -> Outcome:
    from runner.python import feedback

    made = [call for call in calls if not call.raised]
    if not made:
        return Outcome("error", f"The check could not use what your code gave it ({problem}).")
    last = made[-1]
    text = f"{feedback.returned(last)}, and the check could not go on with that ({problem})."
    if last.result is None and not last.is_reading:
        text += f"\n{friendly.no_result(last.printed)}"
    return Outcome("failed", text)


def _expected_is_first(source: str, line: int) -> bool | None:
    if line not in (compared := _compared_on_lines(source)):
        return None
    first, second = map(_looks_expected, compared[line])
    return first if first != second else None


@lru_cache(maxsize=8)
def _compared_on_lines(source: str) -> dict[int, tuple[ast.expr, ast.expr]]:
    """The two sides of the outermost assertion on each line."""
    compared: dict[int, tuple[ast.expr, ast.expr]] = {}
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Assert(ast.Compare(first, _, [second])):
                pass
            case ast.Call(ast.Attribute(_, name), [first, second, *_]) if "assert" in name:
                if name in ("assertTrue", "assertFalse", "assertIsNone", "assertIsNotNone"):
                    continue
            case _:
                continue
        for line in range(node.lineno, (node.end_lineno or 0) + 1):
            compared.setdefault(line, (first, second))
    return compared


def _looks_expected(expression: ast.expr) -> bool:
    names = [node.id for node in ast.walk(expression) if isinstance(node, ast.Name)]
    return all(re.search(f"{_EXPECTED_NAMES}|approx|pytest", name, re.IGNORECASE) for name in names)
