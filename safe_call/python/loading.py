"""Importing untrusted files one statement at a time, so that none can stop the rest."""

import __future__

import _ast
import _thread
import marshal
import os
import sys
from collections.abc import Callable
from functools import lru_cache
from importlib.machinery import ModuleSpec
from types import CodeType, ModuleType
from typing import Any, NamedTuple

Place = tuple[str, int]
"""A file's name and a line in it."""

_DEFINITIONS = (_ast.FunctionDef, _ast.ClassDef, _ast.Import, _ast.ImportFrom)


class _Statement(NamedTuple):
    number: int
    line: int
    defines: bool
    is_harmless: bool
    code: CodeType


def syntax_error(file: str, source: str) -> tuple[str, int, str] | None:
    """The kind of error, its line and Python's words for it."""
    try:
        _statements(file, source)
        if "global" in source or "__future__" in source:  # These can clash with another statement.
            compile(source, file, "exec", dont_inherit=True)
    except SyntaxError as error:
        return type(error).__name__, error.lineno or 1, error.msg
    except (ValueError, RecursionError, MemoryError, OverflowError):
        return "SyntaxError", 1, "the code is nested too deeply"
    return None


def execute(code: str | bytes | tuple[bytes], file: str, mode: str, names: dict[str, Any]) -> Any:
    """Run text, or marshalled code in a tuple. `names` gets the names that it binds."""
    namespace = {"__file__": os.path.abspath(file), **names}
    if isinstance(code, tuple):
        compiled = marshal.loads(code[0])
    else:
        compiled = compile(code.strip() if mode == "eval" else code, file, mode, dont_inherit=True)
    result = eval(compiled, namespace)
    names.update(each for each in namespace.items() if not each[0].startswith("__"))
    return result


def override(module: ModuleType, name: str, value: object) -> Callable[[], object]:
    """Gives the way to undo it."""
    names = vars(module)
    earlier = {name: names[name]} if name in names else {}
    names[name] = value
    return lambda: names.update(earlier) if earlier else names.pop(name, None)


class Files:
    """A finder and a loader of modules. It comes last, so that no file shadows a library.

    `starting` is asked whether to run each statement that could do harm; `failed` is told if it
    raised, and `lingers` if it has left a thread running.
    """

    def __init__(
        self,
        starting: Callable[..., bool],
        failed: Callable[..., object],
        lingers: Callable[..., object],
    ) -> None:
        self._starting, self._failed, self._lingers = starting, failed, lingers
        self._threads = 0
        self._sources: dict[str, str] = {}
        self._files: dict[str, str] = {}
        self._modules: dict[str, ModuleType] = {}
        self._folder = os.getcwd()
        sys.meta_path.append(self)

    def offer(self, sources: dict[str, str], files: dict[str, str]) -> None:
        """`files` gives the file of each module. Several names may share one."""
        self._sources, self._files = dict(sources), dict(files)

    def load(self, name: str, again: bool = False) -> ModuleType:
        file = self._files[name]
        if file not in self._modules:
            spec = self.find_spec(name)
            if "." in name and spec:
                return __import__(name, fromlist=["*"])
            module = ModuleType(name)
            module.__spec__ = spec
            if spec and spec.submodule_search_locations is not None:
                module.__path__ = []
            if name not in sys.stdlib_module_names:
                sys.modules.setdefault(name, module)
            self.exec_module(module)
        elif again:
            self._run(file, self._modules[file])
        return self._modules[file]

    def run_as_main(self, file: str, overrides: dict[str, object]) -> None:
        """As `python FILE` would. No top-level statement undoes the overrides."""
        module, outer = ModuleType("__main__"), (sys.modules["__main__"], sys.argv)
        module.__file__ = os.path.join(self._folder, file)
        sys.modules["__main__"], sys.argv = module, [file]
        try:
            for *_, code in _statements(file, self._sources[file]):
                vars(module).update(overrides)
                exec(code, vars(module))
        except SystemExit:
            pass
        finally:
            sys.modules["__main__"], sys.argv = outer

    def place_of(self, error: BaseException) -> Place | None:
        """The last line of these files that the error passed."""
        place, traceback = None, error.__traceback__
        while traceback:
            if (file := traceback.tb_frame.f_code.co_filename) in self._sources:
                place = file, traceback.tb_lineno or 0
            traceback = traceback.tb_next
        return place

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        is_package = any(other.startswith(f"{name}.") for other in self._files)
        if name in self._files or is_package:
            return ModuleSpec(name, self, is_package=is_package)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> ModuleType | None:
        return self._modules.get(self._files.get(spec.name, ""))

    def exec_module(self, module: ModuleType) -> None:
        file = self._files.get(module.__name__)
        if file and file not in self._modules:
            self._modules[file] = module
            module.__file__ = os.path.join(self._folder, file)
            self._run(file, module)

    def _run(self, file: str, module: ModuleType) -> None:
        for index, line, defines, is_harmless, code in _statements(file, self._sources[file]):
            if is_harmless or self._starting(file, index, line, defines):
                self._threads = _thread._count()
                try:
                    exec(code, vars(module))
                except BaseException as error:
                    self._failed(file, line, error)
                if _thread._count() > self._threads:
                    self._threads = _thread._count()  # An import around it is not to blame.
                    self._lingers(file, index)


@lru_cache(maxsize=32)
def _statements(file: str, source: str) -> list[_Statement]:
    tree: Any = compile(source, file, "exec", _ast.PyCF_ONLY_AST, True)
    statements, flags = [], 0
    for index, node in enumerate(tree.body):
        if index and isinstance(node, _ast.Expr) and isinstance(node.value, _ast.Constant):
            continue  # On its own it would become the docstring.
        code = compile(_ast.Module([node], []), file, "exec", flags, True)
        flags |= code.co_flags & __future__.annotations.compiler_flag
        defines = isinstance(node, _DEFINITIONS)
        statements.append(_Statement(index, node.lineno, defines, _is_harmless(node), code))
    return statements


def _is_harmless(statement: object) -> bool:
    """Whether it defines a function, with no expression in its heading that could take time."""
    if not isinstance(statement, _ast.FunctionDef) or statement.decorator_list:
        return False
    given = statement.args
    parameters = (*given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs, given.kwarg)
    annotations = (each.annotation for each in parameters if each)
    heading = (*given.defaults, *given.kw_defaults, *annotations, statement.returns)
    return all(each is None or isinstance(each, _ast.Constant | _ast.Name) for each in heading)
