"""The ways besides `import` in which a test file runs code. Each is led to the worker, or refused.

This is imported only for a test file that mentions one of them.
"""

import marshal
import os
import runpy
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import CodeType, FrameType, ModuleType
from typing import Any
from unittest.mock import patch

from runner.python import commands, friendly, tripwire
from runner.python.absent import Outcome
from runner.python.importing import StudentModule, is_under
from runner.python.outline import module_name
from runner.python.rewriting import HOOKS
from runner.python.suite import Suite
from safe_call.python.classes import LIBRARIES
from safe_call.python.handles import is_dunder, is_handle

_Names = dict[str, Any]


def install(suite: Suite, stack: ExitStack) -> None:
    detours, surroundings = _Detours(suite), suite.examiner.program.surroundings
    suite.provided.update(eval=partial(detours.run, eval), exec=partial(detours.run, exec))
    surroundings.substitute(runpy, "run_path", detours.run_path)
    surroundings.substitute(runpy, "run_module", detours.run_module)
    _lead_loaders(suite, stack)
    if suite.outlines.mention("subprocess", "system", "popen"):
        commands.install(suite.examiner)
    stack.enter_context(tripwire.armed(suite.examiner, suite.outlines))


def _lead_loaders(suite: Suite, stack: ExitStack) -> None:
    """`spec_from_file_location` and its older relatives all end in this loader."""
    scratch, execute = suite.examiner.stage.scratch, SourceFileLoader.exec_module

    def name_of(loader: SourceFileLoader) -> str:
        return module_name(_submitted(suite, loader.path))

    def create_module(loader: SourceFileLoader, spec: ModuleSpec) -> ModuleType | None:
        if not is_under(scratch.root, loader.path):
            return None
        name = name_of(loader)
        return StudentModule(spec.name, lambda _: suite.find(name))

    def exec_module(loader: SourceFileLoader, module: ModuleType) -> None:
        if isinstance(module, StudentModule):
            suite.run_again(name_of(loader))
        else:
            execute(loader, module)

    methods = {"create_module": create_module, "exec_module": exec_module}
    stack.enter_context(patch.multiple(SourceFileLoader, spec=None, **methods))  # type: ignore[call-overload]


def _submitted(suite: Suite, path: Any) -> str:
    """The name that this file has in the submission, or would have."""
    examiner = suite.examiner
    file = os.path.relpath(path, examiner.stage.scratch.folder).replace(os.sep, "/")
    if file not in examiner.program.sources and os.path.exists(path):
        examiner.refuse("it runs a file that is not part of the submission.")
    return file


class _Detours:
    def __init__(self, suite: Suite) -> None:
        self._suite, self._examiner, self._program = suite, suite.examiner, suite.examiner.program
        self._own_texts = {
            id(text) for each in suite.compiled.values() for text in _texts_in(each.code)
        }
        """By `id`, since a student can return an equal text. Single letters share theirs."""

    def run_path(self, path_name: Any, init_globals: Any = None, run_name: Any = None) -> _Names:
        file = _submitted(self._suite, path_name)
        if file not in self._program.sources:
            self._examiner.fail(Outcome("failed", friendly.missing_file(file)))
        names = {**(init_globals or {}), "__name__": run_name or "<run_path>"}
        self._in_worker("exec", self._program.sources[file], names)
        return names

    def run_module(
        self, mod_name: str, init_globals: Any = None, run_name: Any = None, alter_sys: bool = False
    ) -> _Names:
        file = self._program.files.get(mod_name, f"{mod_name}.py")
        path = os.path.join(self._examiner.stage.scratch.folder, file)
        return self.run_path(path, init_globals, run_name or mod_name)

    def run(
        self, builtin: Callable[..., Any], code: Any, outer: Any = None, inner: Any = None
    ) -> Any:
        """`eval` or `exec`. Only text that stands in the test file as it is runs in the judge."""
        caller: FrameType = sys._getframe(1)
        if outer is None:
            outer, inner = caller.f_globals, caller.f_locals if inner is None else inner
        inner = outer if inner is None else inner
        if id(code) in self._own_texts and len(code) > 1:
            return builtin(code, outer, inner)
        visible = {**outer, **inner}
        is_the_tests = HOOKS in outer
        names = {
            name: self._crossing(value)
            for name, value in visible.items()
            if name == "__name__"
            or (not is_dunder(name) and (not is_the_tests or _is_known(value)))
        }
        try:
            result = self._in_worker(builtin.__name__, code, names)
        except NameError as error:
            if any(f"'{name}'" in str(error) for name in visible.keys() - names.keys()):
                self._examiner.refuse("the text that it evaluates cannot see the test's variables.")
            raise
        if not is_the_tests:
            inner.update(names)
        elif builtin is exec and inner is outer:
            outer[HOOKS].take_from(names, outer)
        return result

    def _crossing(self, value: object) -> object:
        if isinstance(value, StudentModule):
            return self._suite.find(value.__name__)
        if isinstance(value, ModuleType):
            return self._program.connection.request("import", value.__name__)
        return value

    def _in_worker(self, mode: str, code: Any, names: _Names) -> Any:
        sources = self._program.submission.sources
        file = "<string>"
        if isinstance(code, CodeType):
            file, code = os.path.basename(code.co_filename), (marshal.dumps(code),)
        elif isinstance(code, str):
            lines = code.splitlines()
            file = next(
                (name for name, text in sources.items() if text.splitlines() == lines), file
            )
        shown = file if file in sources or isinstance(code, tuple) else code
        connection = self._program.connection
        result = connection.perform(mode, shown, "execute", code, file, mode, names)
        for name, value in names.items():
            connection.notes_on(value).setdefault("origin", name)
        return result


def _texts_in(constant: object) -> Iterator[str]:
    if isinstance(constant, str):
        yield constant
    elif isinstance(constant, CodeType | tuple | frozenset):
        for each in constant.co_consts if isinstance(constant, CodeType) else constant:
            yield from _texts_in(each)


def _is_known(value: object) -> bool:
    """Whether the worker has it anyway. Any other variable of a test may hold an answer."""
    if type(value) is ModuleType:
        return value.__name__.partition(".")[0] in LIBRARIES
    return is_handle(value) or isinstance(value, StudentModule)
