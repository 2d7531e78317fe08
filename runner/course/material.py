"""A task's files: its description, tests, solution, gap body and data."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from runner.course.database import Task
from runner.course.problems import Problems
from runner.languages import SUFFIXES
from runner.submission import File
from runner.text import decode
from safe_call.limits import MIB

LARGEST_FILE = 16 * MIB

_TEST_SUFFIXES = {**SUFFIXES, "cpn": ".cfg"}
_STUDENTS_OWN = {
    f"{stem}{suffix}".casefold() for stem in ("task", "solution") for suffix in SUFFIXES.values()
}


class Folder:
    """A course's folder. Names match in any letter case, as on the teacher's Windows or Mac."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._listings: dict[Path, dict[str, Path]] = {}

    def find(self, name: str) -> Path | None:
        """Only what a listing shows is found, so `..` leads nowhere."""
        path = self.path
        for part in name.split("/"):
            if path not in self._listings:
                entries = sorted(path.iterdir()) if path.is_dir() else []
                self._listings[path] = {_folded(entry.name): entry for entry in entries}
            if not (entry := self._listings[path].get(_folded(part))):
                return None
            path = entry
        return path if path.is_file() else None


def _folded(name: str) -> str:
    """A Mac may store an umlaut as two characters."""
    return unicodedata.normalize("NFC", name).casefold()


def language_of(tasks: Iterable[Task], folder: Folder) -> str | None:
    """That of most of their test files."""
    votes = Counter(
        language
        for task in tasks
        for language, suffix in _TEST_SUFFIXES.items()
        if folder.find(f"tests/{task.full_name}{suffix}")
    )
    return max(votes, key=votes.__getitem__, default=None)


def read(task: Task, language: str, folder: Folder, problems: Problems) -> Task:
    def file(name: str) -> File:
        if not (path := folder.find(name)):
            problems.add(task.place, f"the file {name} is missing.")
        elif path.stat().st_size > LARGEST_FILE:
            problems.add(task.place, f"{name} is larger than {LARGEST_FILE // MIB} MB.")
        else:
            return File(path.relative_to(folder.path).as_posix(), path.read_bytes())
        return File(name, b"")

    def text(source: File) -> str:
        decoded = decode(source.data)
        if decoded is None or "\0" in decoded:
            problems.add(task.place, f"{source.name} is not a text file. Save it as UTF-8.")
            return ""
        return decoded

    def data_file(name: str) -> File:
        if name.casefold() in _STUDENTS_OWN:
            problems.add(task.place, f"a data file cannot be called {name}.")
        return file(f"data/{name}")._replace(name=name)

    own_name = task.full_name + SUFFIXES[language]
    tests = file(f"tests/{task.full_name}{_TEST_SUFFIXES[language]}")
    task = task._replace(
        description=text(file(f"tasks/{task.full_name}.txt")),
        tests=text(tests),
        tests_file=tests.name,
        data=tuple(map(data_file, task.data_names)),
    )
    if not task.tests.strip() and folder.find(tests.name):
        problems.add(task.place, f"{tests.name} has no checks.")
    solution = file(f"solutions/{own_name}")
    if language == "cpn":
        return task._replace(models=(file(f"handouts/{own_name}"), solution))
    gap_body = text(file(f"gap_bodies/{own_name}")) if task.has_gap_body else ""
    return task._replace(solution=text(solution), gap_body=gap_body)
