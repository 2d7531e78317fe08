"""Which parameter each argument of a call is for."""

import ast
import builtins
from contextlib import suppress
from functools import reduce
from importlib import import_module
from typing import NamedTuple

from runner.checks.source.names import Names
from runner.checks.source.parsing import Function

# The judge imports no other module on a student's word.
# fmt: off
_LIBRARIES = (
    "matplotlib.pyplot", "numpy", "pandas", "bisect", "collections", "copy", "csv", "datetime",
    "decimal", "fractions", "functools", "heapq", "itertools", "json", "math", "random", "re",
    "statistics", "string", "textwrap",
)
# fmt: on
_WITHOUT_SIGNATURE = {
    "int": ["x", "base"],
    "str": ["object", "encoding", "errors"],
    "datetime.date": ["year", "month", "day"],
    "datetime.datetime": ["year", "month", "day", "hour", "minute", "second"],
    "datetime.timedelta": ["days", "seconds"],
    "collections.deque": ["iterable", "maxlen"],
}


class Arguments(NamedTuple):
    positional: list[ast.expr]
    named: dict[str, ast.expr]


def as_written(call: ast.Call) -> Arguments:
    return Arguments(list(call.args), {each.arg or "**": each.value for each in call.keywords})


def by_name(arguments: Arguments, parameters: list[str]) -> Arguments:
    """The arguments up to the first `*` or `...` get the names of their parameters."""
    positional, named = list(arguments.positional), dict(arguments.named)
    for name in parameters:
        match positional:
            case [] | [ast.Starred(), *_]:
                break
            case [ast.Constant(value), *_] if value is ...:
                break
        named[name] = positional.pop(0)
    return Arguments(positional, named)


def parameters_of(call: ast.Call, names: Names) -> list[str]:
    """Those that can be given by position. Empty where they cannot be told."""
    full = names.full_name(call.func)
    method = call.func.attr if isinstance(call.func, ast.Attribute) else ""
    if full in names.definitions:
        return _of_own(names.definitions[full], is_method=False)
    for name in (full, *(f"{module}.{full}" for module in names.starred)):
        if name in _WITHOUT_SIGNATURE:
            return _WITHOUT_SIGNATURE[name]
        if found := _from_library(name):
            return _of_library(found)
    if method in names.definitions:
        return _of_own(names.definitions[method], is_method=True)
    owners = ["str", "list", "dict"]
    if "pandas" in names.imported.values():
        owners.insert(0, "pandas.DataFrame")
    found = next(filter(None, (_from_library(f"{owner}.{method}") for owner in owners)), None)
    return _of_library(found)[1:] if found else []


def _of_own(definition: ast.AST, is_method: bool) -> list[str]:
    if isinstance(definition, Function):
        listed = [each.arg for each in (*definition.args.posonlyargs, *definition.args.args)]
        return listed[1:] if is_method and listed[:1] in (["self"], ["cls"]) else listed
    members = getattr(definition, "body", [])
    for member in members:
        if isinstance(member, Function) and member.name == "__init__":
            return _of_own(member, is_method=True)
    return [ast.unparse(each.target) for each in members if isinstance(each, ast.AnnAssign)]


def _from_library(name: str) -> object:
    library = next((each for each in _LIBRARIES if name.startswith(f"{each}.")), "")
    path = name.removeprefix(f"{library}." if library else "").split(".")
    if len(path) <= 2 and not any(part.startswith("_") for part in path):
        with suppress(ImportError, AttributeError):
            found = reduce(getattr, path, import_module(library) if library else builtins)
            return found if callable(found) else None
    return None


def _of_library(function: object) -> list[str]:
    from inspect import signature

    try:
        parameters = signature(function).parameters.values()  # type: ignore[arg-type]
    except (ValueError, TypeError):
        return []
    return [each.name for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]
