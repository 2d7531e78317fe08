"""The students of a course, from the teacher's own table or Moodle's export of participants."""

import re
from pathlib import Path
from typing import NamedTuple

from runner.course import tables
from runner.course.problems import Problems
from runner.course.tables import Row
from runner.owner import Owner
from runner.wording import cut

NAMES = ("students", r"courseid_\d+_participants.*")
"""What a course's roster is called, for `tables.find`."""

_COLUMNS = {
    "id": ("student id",),
    "name": ("full name", "student name"),
    "first name": ("given name", "Vorname"),
    "last name": ("surname", "family name", "Nachname"),
    "email": ("email address", "mail", "E-Mail-Adresse"),
    "moodle id": ("moodle user id",),
    "id number": ("ID-Nummer",),
    "matriculation": ("matriculation number", "student number", "Matrikelnummer"),
    "username": ("Anmeldename",),
}
# An id names a folder, also on Windows, which drops a final dot and has devices with these names.
_FOLDER_NAME = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)(\.|$))\w[\w.@+-]{0,99}(?<!\.)", re.I)
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)


class Student(NamedTuple):
    id: str
    name: str = ""
    owner: Owner = Owner()
    place: str = ""


def read(path: Path, id_pattern: str, problems: Problems) -> list[Student]:
    before = len(problems.found)
    required = ["id|id number|matriculation|username|email"]
    students: dict[str, Student] = {}
    for row in tables.read(path, _COLUMNS, required, problems):
        student = _student(row)
        if problem := _problem_with(student, id_pattern):
            problems.add(row.place, problem)
        elif (first := students.setdefault(student.id.casefold(), student)) is not student:
            problems.add(row.place, f"the id '{student.id}' is a duplicate of {first.place}.")
    if not students and len(problems.found) == before:
        problems.add(path.name, "it lists no students.")
    return list(students.values())


def _student(row: Row) -> Student:
    """Moodle's export has no column `id`, and leaves the ID number of some people empty."""
    number = row.get("matriculation") or row.get("id number")
    login = (row.get("username") or row.get("email")).partition("@")[0]
    id_ = row.cells.get("id", number or re.sub("['+]", "", login))
    name = row.get("name") or f"{row.get('first name')} {row.get('last name')}"
    name = " ".join(name.split())  # A class is matched by name, and a pasted one has odd spaces.
    matriculation = next((each for each in (number, id_) if each.isdecimal()), "")
    owner = Owner(row.get("moodle id"), row.get("email"), matriculation)
    return Student(id_, name, owner, row.place)


def _problem_with(student: Student, id_pattern: str) -> str | None:
    if not student.id:
        return "the id is empty."
    if _ROUNDED.fullmatch(student.id):
        return f"a spreadsheet has rounded the id to {student.id}. Format that column as text."
    if not (re.fullmatch(id_pattern, student.id) and _FOLDER_NAME.fullmatch(student.id)):
        return f"the id {cut(student.id, 70)!r} is unsafe. Use letters, digits, '.', '_' and '-'."
    if student.owner.moodle_id and not student.owner.moodle_id.isdecimal():
        return f"the Moodle id {cut(student.owner.moodle_id, 70)!r} is not a number."
    return None
