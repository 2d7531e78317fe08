"""The teacher's part of a bundle: the files that it carries, and the settings that find them."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from runner import languages, sources, storage
from runner.course import roster
from runner.course.problems import Problems
from runner.errors import NoGrade
from runner.header import Header
from runner.python import libraries_for
from runner.settings import Settings, is_url
from runner.storage import CARRIED
from runner.submission import File
from runner.testfile import TestFile

_DATA = f"{CARRIED}data/"


class Cargo(NamedTuple):
    """`needs` are the parts of the runner and the libraries that these tests call for."""

    settings: Settings
    files: dict[str, bytes]
    needs: set[str]


def load(settings: Settings) -> Cargo:
    """`settings` are resolved: a folder of tests is spelled out."""
    files: dict[str, bytes]
    if is_url(settings.tests) or not settings.tests:
        tests, files, needs = settings.tests, {}, _needs_unseen(settings)
    elif sources.differ_by_student(settings):
        tests, files, needs = _per_student(settings)
    else:
        test_file = sources.get(settings, Header())
        tests, needs = f"{CARRIED}tests/{test_file.name}", _needs(test_file)
        files = {tests: test_file.source.encode()} | _folder(
            sources.CARRIED_HELPERS, test_file.helpers
        )
    data = [file for location in settings.data for file in storage.files_at(location, settings)]
    carried = settings._replace(tests=tests, data=(_DATA,) if data else ())
    if settings.solution:
        solution = storage.required(settings.solution, settings)
        carried = carried._replace(solution=f"{CARRIED}solution/{solution.name}")
        files[carried.solution] = solution.data
    return Cargo(
        carried, files | _folder(_DATA, data), needs | {"python", "r"} if settings.doctor else needs
    )


def variables(settings: Settings) -> dict[str, str]:
    """The settings that differ from their defaults, as a script gives them to the runner."""

    def spelled(value: object) -> str:
        return ",".join(value) if isinstance(value, tuple) else str(value)

    return {
        f"RUNNER_{name.upper()}": spelled(value)
        for name, value in settings._asdict().items()
        if value != Settings._field_defaults[name] and name not in ("url", "backslashes")
    }


def students(settings: Settings) -> list[str]:
    """The ids that have tests on disk. A built sheet lists them, since its file names hide them."""
    before, _, after = settings.tests.replace("{task}", settings.sheet).partition("{id}")
    folder, start = os.path.split(before)
    if settings.key:
        problems = Problems()
        listed = roster.read(Path(folder).parent / "links.csv", settings.id_pattern, problems)
        problems.stop_if_any()
        return [student.id for student in listed]
    names = (str(path.relative_to(folder)) for path in Path(folder).glob(f"{start}*{after}"))
    return sorted(name.removeprefix(start).removesuffix(after) for name in names)


def _per_student(settings: Settings) -> tuple[str, dict[str, bytes], set[str]]:
    ids = students(settings)
    if not ids:
        place = settings.tests.replace("{task}", settings.sheet)
        raise NoGrade(f"There are no test files at {place}. Has the sheet been built?")
    suffix = os.path.splitext(settings.tests)[1] if sources.expected_language(settings) else ""
    inside = settings._replace(tests=f"{CARRIED}tests/{{id}}{suffix}")
    files, needs = {}, set()
    for student in ids:
        test_file = sources.get(settings._replace(data=(), solution=""), Header(student))
        needs |= _needs(test_file)
        if test_file.solution:
            files[sources.SOLUTIONS_SIGN] = b""
        original = sources.locate(settings, student)
        files[sources.locate(inside, student)] = storage.read(original, settings)
    return inside.tests, files, needs


def _needs(test_file: TestFile) -> set[str]:
    return {
        test_file.language,
        *(libraries_for(test_file) if test_file.language == "python" else ()),
    }


def _needs_unseen(settings: Settings) -> set[str]:
    """Tests on a server may be in either language, unless a name's ending says which."""
    language = sources.expected_language(settings) or languages.language_of(settings.solution)
    wanted = {"pytest", "pycodestyle"}.intersection(settings.packages)
    return {*([language] if language else ["python", "r"]), "download", *wanted}


def _folder(location: str, files: Iterable[File]) -> dict[str, bytes]:
    contents = {location + name: data for name, data in files}
    if unfit := [name for name in contents if re.search(r"[\t\r\n]", name)]:
        raise NoGrade(f"A bundle cannot carry a file named {unfit[0]!r}.")
    listing = "\n".join(name.removeprefix(location) for name in contents)
    return {location: listing.encode()} | contents
