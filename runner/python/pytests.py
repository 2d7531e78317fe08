"""Running a test file with the real pytest, which is given the module and finds no file itself."""

import os
import sys
import unittest
from collections import Counter
from collections.abc import Generator
from functools import partial
from inspect import iscoroutinefunction
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest

from runner.errors import broken_test_file
from runner.python import verdict
from runner.python.absent import Absent, Outcome
from runner.python.agenda import Agenda, Case, case
from runner.python.examiner import SKIPPED, Examiner
from runner.python.parameters import FAILING, TOGETHER
from runner.python.unittests import compare_quickly
from safe_call.python.handles import is_handle

# A worker could have written a configuration or a plugin, so none is read.
_ARGUMENTS = (
    *("-c", os.devnull, "--noconftest", "--assert=plain", "--capture=no", "--tb=no", "-q"),
    *(f"-pno:{name}" for name in ("cacheprovider", "faulthandler", "warnings", "doctest")),
    *(f"-pno:{name}" for name in ("unraisableexception", "threadexception", "junitxml")),
)
_UNNAMED = "unnamed_value"
_VARIABLES = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": "", "PYTEST_PLUGINS": ""}


def run(module: ModuleType, agenda: Agenda, examiner: Examiner) -> None:
    """Run the checks that are due, until the worker is lost."""
    plugin = _Plugin(module, agenda, examiner)
    conftest = [sys.modules["conftest"]] if "conftest" in examiner.helpers else []
    scratch = examiner.stage.scratch
    places = ("--rootdir", scratch.folder, "--basetemp", f"{scratch.temp}/{os.urandom(8).hex()}")
    with pytest.MonkeyPatch.context() as patch:
        for name, value in _VARIABLES.items():
            patch.setenv(name, value)
        pytest.main([*_ARGUMENTS, *places], [plugin, *conftest])
    if plugin.fault:
        raise plugin.fault


class _Plugin:
    def __init__(self, module: ModuleType, agenda: Agenda, examiner: Examiner) -> None:
        self.fault: BaseException | None = None
        self._module, self._agenda, self._examiner = module, agenda, examiner
        self._ending: BaseException | Outcome | None = None

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> bool:
        collector = pytest.Module.from_parent(session, path=Path(str(self._module.__file__)))
        collector.obj = self._module
        session.items = list(session.genitems(collector))
        session.testscollected = len(session.items)
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, obj: object) -> list[object] | None:
        """Nothing of the student's is a check, whatever its name."""
        return [] if is_handle(obj) or type(obj) is Absent else None

    def pytest_make_parametrize_id(self) -> str:
        """pytest would name a check after its values, the expected one among them."""
        return _UNNAMED

    def pytest_exception_interact(self, call: pytest.CallInfo[Any]) -> None:
        if call.when == "collect" and call.excinfo:
            self.fault = verdict.mistake(call.excinfo.value, self._examiner.sources)

    def pytest_internalerror(self, excinfo: pytest.ExceptionInfo[BaseException]) -> bool:
        self.fault = excinfo.value
        return True

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        self.fault = excinfo.value

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        checks = _checks(session.items)
        self._agenda.enter(each for each, _ in checks)
        due = [(each, items) for each, items in checks if self._agenda.is_due(each.key)]
        successors = [*(items[0] for _, items in due[1:]), None]
        for (each, items), following in zip(due, successors, strict=False):
            self._agenda.run(each, partial(self._run_all, items, following))
            if self._examiner.lost:
                break
        return True

    def pytest_runtest_call(self, item: Any) -> None:
        if isinstance(item.instance, unittest.TestCase):
            compare_quickly(item.instance)
        elif iscoroutinefunction(function := item.obj):  # pytest would need a plugin for it.
            import asyncio

            item.obj = lambda **fixtures: asyncio.run(function(**fixtures))

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Generator[None, Any, Any]:
        report = yield
        error = call.excinfo.value if call.excinfo else None
        if isinstance(error, pytest.FixtureLookupError):
            code = _case(item, "").function.__code__
            origin, problem = self._examiner.sources[code.co_filename][0], "a fixture is missing."
            error = broken_test_file(origin, code.co_firstlineno, problem)
        if report.failed and not isinstance(self._ending, BaseException):
            self._ending = error or SKIPPED
        elif (report.skipped or hasattr(report, "wasxfail")) and not self._ending:
            self._ending = SKIPPED
        return report

    @pytest.hookimpl(wrapper=True)
    def pytest_sessionfinish(self) -> Generator[None, Any, Any]:
        """Fixtures that are still up cannot be torn down once their worker is lost."""
        try:
            return (yield)
        except BaseException:
            if not self._examiner.lost:
                raise

    def _run_all(
        self, items: list[Any], following: pytest.Item | None
    ) -> BaseException | Outcome | None:
        """A skip among several parameters does not excuse the others."""
        endings = []
        for item in items:
            endings.append(self._run(item, following))
            if self._examiner.lost or not (endings[-1] is None or endings[-1] is SKIPPED):
                return endings[-1]
        return None if None in endings else SKIPPED

    def _run(self, item: Any, following: pytest.Item | None) -> BaseException | Outcome | None:
        self._ending = None
        if any(not mark.args for mark in item.iter_markers("xfail")):
            return SKIPPED
        if failing := item.get_closest_marker(FAILING):
            failure: Outcome = failing.args[0]
            return failure
        item.repr_failure = lambda *args, **named: ""
        item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
        return self._ending


def _checks(items: list[Any]) -> list[tuple[Case, list[Any]]]:
    """Each check, and the items that it is made of."""
    checks: dict[str, tuple[Case, list[Any]]] = {}
    counts: Counter[str] = Counter()
    for item in items:
        function, variant = _function_of(item), item.name.removeprefix(item.originalname)
        counts[function] += 1
        if item.get_closest_marker(TOGETHER):
            variant = ""
        elif _UNNAMED in variant:
            variant = f"[case {counts[function]}]"
        checks.setdefault(function + variant, (_case(item, variant), []))[1].append(item)
    return list(checks.values())


def _function_of(item: Any) -> str:
    path = item.nodeid.partition("::")[2]
    return str(path.removesuffix(item.name) + item.originalname)


def _case(item: Any, variant: str) -> Case:
    return case(_function_of(item) + variant, item.function, item.cls, variant)
