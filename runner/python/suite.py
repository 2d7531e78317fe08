"""Running the top level of a test file and of its helpers."""

import os
import random
import sys
from collections.abc import Iterator
from functools import cached_property
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any
from unittest import SkipTest, skip

from runner.budget import Budget
from runner.errors import NoGrade, broken_test_file
from runner.python import friendly, naming, verdict
from runner.python.absent import Outcome, Unavailable
from runner.python.assertions import RELATIONS, Comparison, Failed
from runner.python.compiling import Prepared
from runner.python.examiner import Examiner
from runner.python.importing import Importer, StudentModule
from runner.python.outline import Outline
from runner.python.rewriting import HOOKS
from safe_call.limits import Allowance, HostError

if TYPE_CHECKING:
    from runner.python.inputs import Inputs

_ABOUT_SO_MANY_STATEMENTS = 10
_UNEARNED = Outcome("failed", "This check could not run: your file lacks something that it needs.")


class _WorkerLost(BaseException):
    """The test file must be run again, without the statement that did it."""


class Suite:
    """The test file's modules, which hold handles and so last as long as one worker does."""

    def __init__(self, prepared: Prepared, examiner: Examiner, budget: Budget) -> None:
        outlines, students = prepared.outlines, {*prepared.students, naming.MAIN}
        self.outlines, self.examiner, self.budget = outlines, examiner, budget
        imported = {name.partition(".")[0] for each in outlines.all for name in each.imports}
        drawing = imported.intersection(naming.DRAWING)
        self.importer = Importer(students, outlines.helpers, drawing, self.find, self._execute)
        self.fatal: dict[tuple[str, int], Outcome] = {}
        self.shares: Iterator[Allowance] | None = None
        """Set while a test file's top level runs."""
        self.provided: dict[str, Any] = {}
        """Names that each of its modules starts with."""
        self._modules: dict[int, ModuleType] = {}
        self.compiled = prepared.compiled
        for each in outlines.all:
            examiner.sources[self.compiled[id(each)].code.co_filename] = each.origin, each.source

    @cached_property
    def inputs(self) -> "Inputs":
        from runner.python.inputs import Inputs

        return Inputs()

    def module(self, outline: Outline) -> ModuleType:
        """Ready to be used with a live worker. Raises `NoGrade`."""
        program = self.examiner.program
        while self.examiner.lost or id(outline) not in self._modules:
            if self.examiner.lost:
                self._modules.clear()
                self.importer.forget()
                program.restart(self.budget)
            self._load(outline)
        return self._modules[id(outline)]

    def _load(self, outline: Outline) -> None:
        module = ModuleType(f"_tests_{self.outlines.tests.index(outline)}")
        self.shares = self.budget.for_loading().shares(_ABOUT_SO_MANY_STATEMENTS)
        sys.modules[module.__name__] = module
        _seed(outline)
        self.examiner.begin(next(self.shares))
        try:
            if outline.task:
                vars(module)[naming.MAIN] = import_module(naming.MAIN)
            if "conftest" in self.outlines.helpers:
                import_module("conftest")
            self._run(outline, module)
            self._modules[id(outline)] = module
        except _WorkerLost:
            pass
        except (KeyboardInterrupt, HostError):
            raise
        except BaseException as error:
            raise verdict.mistake(error, self.examiner.sources) from None
        finally:
            self.shares = self.examiner.lenient = None
            self.examiner.timer.hold_to(None)
        if self.examiner.lost and id(outline) in self._modules:
            raise broken_test_file(outline.origin, None, "it uses the submission in a hidden way.")

    def _run(self, outline: Outline, module: ModuleType) -> None:
        compiled = self.compiled[id(outline)]
        folder = self.examiner.stage.scratch.folder
        name = (
            outline.origin
            if outline in self.outlines.helpers.values()
            else os.path.basename(outline.origin)
        )
        module.__file__ = os.path.join(folder, name)
        vars(module).update(self.provided)
        vars(module)[HOOKS] = Hooks(self, compiled.code.co_filename, compiled.free)
        exec(compiled.code, vars(module))

    def _execute(self, module: ModuleType) -> None:
        name = module.__name__
        if not isinstance(module, StudentModule):
            self._run(self.outlines.helpers[name], module)
        elif file := self.examiner.program.files.get(name):
            module.__file__ = os.path.join(self.examiner.stage.scratch.folder, file)
            self.run_again(name)

    def run_again(self, name: str) -> None:
        """A check that imports a student's module wants to see it run."""
        if not self.shares and name in self.examiner.program.files:
            self.examiner.program.module(name, again=True)

    def find(self, name: str) -> Any:
        if name.partition(".")[0] in naming.DRAWING:
            connection = self.examiner.program.connection
            library = connection.ask("import", name)
            connection.notes_on(library)["origin"] = name.rpartition(".")[2]
            return library
        if name in self.examiner.program.files:
            return self.examiner.program.module(name)
        message = friendly.missing_file(f"{name.replace('.', '/')}.py")
        return self.examiner.absent(Outcome("failed", message))

    def close(self) -> None:
        for number in range(len(self.outlines.tests)):
            sys.modules.pop(f"_tests_{number}", None)


class Hooks:
    """What the code that `rewriting` makes calls."""

    def __init__(self, suite: Suite, file: str, free: set[str]) -> None:
        self._suite, self._examiner = suite, suite.examiner
        self._file, self._free = file, free
        self._lines: list[int] = []
        self._compared = Comparison("")

    def begin(self, first: int, last: int) -> None:
        """A statement that depends on the submission starts."""
        self._lines.append(first)
        if self._suite.shares:
            self._examiner.begin(next(self._suite.shares))
            self._examiner.lenient = self._file, range(first, last + 1)
            if fatal := self._suite.fatal.get((self._file, first)):
                self._examiner.program.connection.instead = self._examiner.absent(fatal)

    def end(self) -> None:
        if self._examiner.lost and self._suite.shares:
            raise self._examiner.lost
        self._leave()

    def recover(self, names: tuple[str, ...]) -> None:
        """It has raised."""
        error, line = sys.exc_info()[1], self._leave()
        if not self._suite.shares or isinstance(error, _WorkerLost | NoGrade | KeyboardInterrupt):
            raise
        outcome = _UNEARNED if isinstance(error, SkipTest) else self._examiner.outcome(error)
        if self._examiner.program.blames_threads((self._file, line)):
            raise _WorkerLost
        if self._examiner.lost:
            if (self._file, line) in self._suite.fatal:
                raise verdict.mistake(error or Exception(), self._examiner.sources)
            self._suite.fatal[self._file, line] = outcome
            raise _WorkerLost
        self._examiner.begin(next(self._suite.shares))
        sys._getframe(1).f_locals.update(dict.fromkeys(names, self._examiner.absent(outcome)))

    def _leave(self) -> int:
        self._examiner.lenient = self._examiner.program.connection.instead = None
        return self._lines.pop()

    def take(self, module: str, name: str) -> Any:
        try:
            return getattr(import_module(module), name)
        except Unavailable as error:
            return self._examiner.absent(error.outcome)

    def take_all(self, module: str) -> None:
        namespace = sys._getframe(1).f_globals
        for name in sorted(self._free - namespace.keys()):
            if not name.startswith("__"):
                namespace[name] = self.take(module, name)

    def take_from(self, names: dict[str, Any], namespace: dict[str, Any]) -> None:
        """The same for the names that `exec` has bound in the worker."""
        for name in sorted(self._free - namespace.keys()):
            if not name.startswith("__"):
                missing = Outcome("failed", friendly.missing("Your file", name, names))
                namespace[name] = names.get(name, self._examiner.absent(missing))

    def holds(self, relation: str, first: object, second: object = None) -> bool:
        held = bool(RELATIONS[relation](first, second))
        self._compared = Comparison("") if held else Comparison(relation, first, second)
        return held

    def failure(self, hint: object) -> Failed:
        return Failed(self._compared._replace(hint="" if hint is None else str(hint)))

    def keep(self, value: object) -> object:
        return self._suite.inputs.keep(value)

    def given(self, value: object) -> object:
        return self._suite.inputs.given(value, self._examiner.program.connection.calls)

    def listed(self, values: Any) -> list[Any]:
        from runner.python.parameters import listed

        return listed(values)

    def cases(self, values: Any, names: object, size: int | None) -> list[Any]:
        from runner.python.parameters import cases

        return cases(values, names, size)

    def skipped(self) -> Any:
        return skip("by the teacher")

    def unearned_skip(self) -> None:
        self._examiner.fail(_UNEARNED)


def _seed(outline: Outline) -> None:
    random.seed(0)
    if "numpy" in outline.imports and "random" in outline.attributes:
        import_module("numpy.random.mtrand").seed(0)
