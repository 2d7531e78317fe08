"""What a test patches in the judge for the submission's sake, such as `input`."""

import ast
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module
from types import ModuleType
from typing import Any

from runner.python.outline import Outline, last_name
from runner.python.private import PrivateFiles
from safe_call.python.classes import LIBRARIES

_Name = tuple[str, str]
_Patch = tuple[dict[str, Any], str, object]

_ALWAYS = (("builtins", "input"), ("builtins", "print"), ("builtins", "open"), ("sys", "stdin"))
_PATCHING = ("patch", "object", "setattr")
_RELAYS = {
    "relay_warnings": (
        "assertWarns",
        "assertWarnsRegex",
        "warns",
        "deprecated_call",
        "recwarn",
        "catch_warnings",
    ),
    "relay_logs": ("assertLogs", "assertNoLogs", "caplog", "addHandler"),
}
_REPLAYED = (("sys", "stdout"), ("sys", "stderr"))
"""No worker needs a patch of these: what it prints is written to the judge's afterwards."""


class Surroundings:
    """Make it once the judge's own changes are in place, and before any test runs."""

    def __init__(self, outlines: Sequence[Outline], files: PrivateFiles) -> None:
        self.files = files
        names = {*_ALWAYS, *(name for each in outlines for name in _patched_by(each))}
        self._watched = [
            (name, namespace, namespace[name[1]])
            for name in sorted(names.difference(_REPLAYED))
            if name[1] in (namespace := _namespace(name[0]))
        ]
        mentioned = {name for each in outlines for name in (*each.attributes, *each.texts)}
        words = mentioned.union(*(each.used for each in outlines))
        self.relays = [name for name, signs in _RELAYS.items() if not words.isdisjoint(signs)]
        """The functions of `relay` that a worker must run."""
        self._follows_folder = "chdir" in mentioned
        self._follows_variables = not mentioned.isdisjoint(("environ", "os.environ", "setenv"))
        self._folder, self._variables = os.getcwd(), dict(os.environ)
        self._errands: list[tuple[Any, ...]] = []
        self._substituted: list[_Patch] = []
        if "seed" in mentioned:
            self._seed_both("random")
            if any(name.startswith("numpy") for each in outlines for name in each.imports):
                self._seed_both("numpy.random")

    def substitute(self, module: ModuleType, name: str, value: object) -> None:
        """Put the judge's own version in place. Unlike a test's patch, no worker gets it."""
        self._substituted.append((vars(module), name, getattr(module, name)))
        setattr(module, name, value)
        self._watched = [
            (key, namespace, value if namespace is vars(module) and key[1] == name else original)
            for key, namespace, original in self._watched
        ]

    def changes(self, forwarded: dict[_Name, object]) -> Iterator[tuple[Any, ...]]:
        """The requests that bring a worker up to date. `forwarded` is what it has got so far."""
        for name, namespace, original in self._watched:
            current = namespace.get(name[1], original)
            if current is not forwarded.get(name, original):
                if current is original:
                    del forwarded[name]
                    yield "restore", *name
                else:
                    forwarded[name] = current
                    yield "replace", *name, current
        while self._errands:
            yield self._errands.pop(0)
        if self._follows_folder:
            yield "run", "os", "chdir", os.getcwd()
        if self._follows_variables:
            changed = os.environ.items() - self._variables.items()
            yield "variables", tuple(sorted(changed))

    def lift(self) -> list[_Patch]:
        """Take the test's patches off: the judge's own work needs the real `open` and clock."""
        patches = []
        for (_, name), namespace, original in self._watched:
            if (current := namespace.get(name, original)) is not original:
                patches.append((namespace, name, current))
                namespace[name] = original
        return patches

    def lay(self, patches: Iterable[_Patch]) -> None:
        for namespace, name, patch in patches:
            namespace[name] = patch

    def restore(self) -> None:
        self.lift()
        self.lay(reversed(self._substituted))
        if self._follows_variables:
            os.environ.clear()
            os.environ.update(self._variables)

    def _seed_both(self, name: str) -> None:
        module = import_module(name)
        real = module.seed

        def both(a: Any = 0, seed: Any = None) -> None:
            value = a if seed is None else seed  # numpy has its own name for the parameter.
            real(value)
            self._errands.append(("run", name, "seed", value))

        self.substitute(module, "seed", both)


def _namespace(module: str) -> dict[str, Any]:
    try:
        return vars(sys.modules.get(module) or import_module(module))
    except ImportError:
        return {}


def _patched_by(outline: Outline) -> Iterator[_Name]:
    if "argv" in outline.attributes:
        yield "sys", "argv"
    if outline.methods.isdisjoint(_PATCHING) and "patch" not in outline.used:
        return
    for node in ast.walk(outline.tree):
        if isinstance(node, ast.Call) and last_name(node) in _PATCHING:
            module, _, name = _target(node.args).rpartition(".")
            if module.partition(".")[0] in LIBRARIES | {"requests"}:
                yield module, name


def _target(arguments: list[ast.expr]) -> str:
    match arguments:
        case [ast.Constant(str(path)), *_]:
            return path
        case [owner, ast.Constant(str(name)), *_]:
            return f"{ast.unparse(owner)}.{name}"
    return ""
