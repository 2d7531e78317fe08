"""Marking a function as a check, and saying what it is worth."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar, overload

_Function = TypeVar("_Function", bound=Callable[..., object])


class Options(NamedTuple):
    points: float = 1
    hint: str = ""
    hidden: bool = False
    final: bool = False
    title: str = ""
    needs: tuple[str, ...] = ()
    """The qualified names of the checks that must pass first."""
    setup: Callable[[], object] | None = None
    cleanup: Callable[[], object] | None = None


@overload
def check(function: _Function, /) -> _Function: ...
@overload
def check(
    *,
    points: float = 1,
    hint: str = "",
    hidden: bool = False,
    final: bool = False,
    title: str = "",
    needs: Any = (),
    setup: Callable[[], object] | None = None,
    cleanup: Callable[[], object] | None = None,
) -> Callable[[_Function], _Function]: ...
def check(function: Any = None, /, **given: Any) -> Any:
    """Make a function or a test method a check. Its docstring's first line is its title.

    Negative `points` are a penalty. A `hidden` check shows only whether it passed, and a `final`
    one runs only in the final grading. It runs only if the checks that it `needs` have passed.
    """
    _expect(function is None or callable(function), 'name the option, as in @check(title="...").')
    options = _options(given)

    def mark(function: Any) -> Any:
        function.__check__ = options
        function.__test__ = True  # pytest then collects it whatever its name.
        return function

    return mark if function is None else mark(function)


def options_of(function: object) -> Options | None:
    options = getattr(function, "__check__", None)
    return options if isinstance(options, Options) else None


def _options(given: dict[str, Any]) -> Options:
    _expect(given.keys() <= {*Options._fields}, f"a check takes {', '.join(Options._fields)}.")
    options, needs = Options(**given), given.get("needs", ())
    needs = needs if type(needs) in (list, tuple) else [needs]
    is_number = isinstance(options.points, int | float) and abs(options.points) < float("inf")
    _expect(is_number, "points must be a number.")
    _expect(all(map(callable, needs)), "needs takes the checks' names without quotes.")
    for step in (options.setup, options.cleanup):
        _expect(step is None or callable(step), "setup and cleanup take a function's bare name.")
    needed = tuple(each.__qualname__ for each in needs)
    return options._replace(hint=str(options.hint), title=str(options.title), needs=needed)


def _expect(condition: bool, problem: str) -> None:
    if not condition:
        from runner.checks import session  # Every Python click loads this module; few need that.

        session.mistake(problem)
