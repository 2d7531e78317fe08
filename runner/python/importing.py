"""What a test file gets when it imports the student's modules, or its own helpers."""

import os
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from runner import deferring
from safe_call.python.handles import is_dunder


class StudentModule(ModuleType):
    """Its attributes are those of the module in the current worker."""

    __slots__ = ("_find",)

    def __init__(self, name: str, find: Callable[[str], Any]) -> None:
        super().__init__(name)
        ModuleType.__setattr__(self, "_find", find)

    def __getattr__(self, name: str) -> Any:
        if is_dunder(name) and name not in ("__author__", "__version__"):
            raise AttributeError(name)
        return getattr(self._find(self.__name__), name)

    def __setattr__(self, name: str, value: object) -> None:
        if is_dunder(name) or isinstance(value, StudentModule):
            super().__setattr__(name, value)
        else:
            setattr(self._find(self.__name__), name, value)

    def __delattr__(self, name: str) -> None:
        delattr(self._find(self.__name__), name)

    def __dir__(self) -> list[str]:
        return dir(self._find(self.__name__))

    @property
    def __doc__(self) -> Any:  # type: ignore[override]
        return self._find(self.__name__).__getattr__("__doc__")  # Or it would be the type's.


class _NoModules:
    def find_spec(self, name: str, target: object = None) -> None:
        return None


@contextmanager
def barred(root: str) -> Iterator[None]:
    """No module is found under this folder, whatever a test adds to `sys.path`."""

    def finder_for(entry: str) -> Any:
        if os.path.isabs(entry) and not is_under(root, entry):
            raise ImportError  # The usual finders take it.
        return _NoModules()

    def forget() -> None:
        for entry, finder in list(sys.path_importer_cache.items()):
            if type(finder) is _NoModules or not os.path.isabs(entry):
                del sys.path_importer_cache[entry]

    forget()
    sys.path_hooks.insert(0, finder_for)
    try:
        yield
    finally:
        sys.path_hooks.remove(finder_for)
        forget()


def is_under(root: str, path: str) -> bool:
    return (os.path.abspath(path) + os.sep).startswith(root + os.sep)


class Importer:
    """A finder and a loader. `execute` is given each module when it is imported or reloaded.

    `libraries` are packages that are the worker's, like the student's modules.
    """

    def __init__(
        self,
        students: Collection[str],
        helpers: Collection[str],
        libraries: Collection[str],
        find: Callable[[str], Any],
        execute: Callable[[ModuleType], None],
    ) -> None:
        self._students, self._find, self._execute = students, find, execute
        self._libraries = libraries
        self._names = {*students, *helpers}
        self._packages = {
            name.rsplit(".", depth)[0]
            for name in self._names
            for depth in range(1, name.count(".") + 1)
        }

    @contextmanager
    def installed(self) -> Iterator[None]:
        if not sys.stdlib_module_names.isdisjoint({*self._names, *self._packages}):
            deferring.catch_up()
        displaced = {name: sys.modules.pop(name) for name in self._imported()}
        sys.meta_path.insert(0, self)
        try:
            yield
        finally:
            sys.meta_path.remove(self)
            self.forget()
            sys.modules.update(displaced)

    def forget(self) -> None:
        for name in self._imported():
            del sys.modules[name]

    def _imported(self) -> set[str]:
        parts = filter(self._is_library, sys.modules) if self._libraries else ()
        return sys.modules.keys() & {*self._names, *self._packages, *parts}

    def _is_library(self, name: str) -> bool:
        return name.partition(".")[0] in self._libraries

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        is_package = name in self._packages or self._is_library(name)
        if is_package or name in self._names:
            return ModuleSpec(name, self, is_package=is_package)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> ModuleType | None:
        is_remote = spec.name in self._students or self._is_library(spec.name)
        return StudentModule(spec.name, self._find) if is_remote else None

    def exec_module(self, module: ModuleType) -> None:
        if module.__name__ in self._names:
            self._execute(module)
