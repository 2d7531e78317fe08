"""Finding a student's test file, and all that comes with it."""

import os
from functools import partial

from runner import published, storage
from runner.errors import NoGrade, for_teacher
from runner.header import Header
from runner.settings import Settings, is_url
from runner.testfile import TestFile, language_of_tests
from runner.text import decode

CARRIED_HELPERS = f"{storage.CARRIED}helpers/"
SOLUTIONS_SIGN = f"{storage.CARRIED}has-solutions"
"""An empty file, in a bundle whose built test files hold solutions."""


def resolve(settings: Settings) -> Settings:
    """With a folder of tests spelled out as the place of each student's file, and its key."""
    tests = settings.tests
    if is_url(tests) and "{id}" in tests and not (settings.key or settings.on_platform):
        return settings._replace(key=published.course_key(os.curdir))
    folder = tests.replace("{task}", settings.sheet) if settings.sheet else tests
    if not (storage.on_disk(folder) and os.path.isdir(folder)):
        return settings
    built = published.find_built(folder)
    if not built:  # R-Checker's layout.
        return settings._replace(tests=os.path.join(folder, "{id}", "test.R"))
    if settings.sheet and settings.sheet.casefold() != built.sheet.casefold():
        raise for_teacher(f"The tests are those of '{built.sheet}', not of '{settings.sheet}'.")
    return settings._replace(**built._asdict())


def differ_by_student(settings: Settings) -> bool:
    tests = settings.tests
    sheets_folder = storage.on_disk(tests) and "{task}" in tests and not expected_language(settings)
    return "{id}" in tests or sheets_folder or os.path.isdir(tests)


def expected_language(settings: Settings) -> str | None:
    """What can be told before the test file is read."""
    return language_of_tests(storage.file_name(settings.tests))


def get(settings: Settings, who: Header) -> TestFile:
    if not settings.tests:
        raise for_teacher("No test file is set, with --tests or RUNNER_TESTS.")
    settings = resolve(settings._replace(sheet=settings.sheet or who.task or ""))
    try:
        location = locate(settings, who.id or "")
        data = storage.read(location, settings)
    except FileNotFoundError:
        raise _not_found(settings, who) from None
    if published.is_published(data) or _expects_signature(settings):
        test_file = published.unseal(data, settings.key, settings.sheet, who.id or "")
    else:
        test_file = _with_helpers(
            _plain(storage.file_name(settings.tests), data), location, settings
        )
    extra = [file for each in settings.data for file in storage.files_at(each, settings)]
    if settings.solution:
        test_file = test_file._replace(solution=storage.required(settings.solution, settings))
    return test_file._replace(data=(*test_file.data, *extra))


def _expects_signature(settings: Settings) -> bool:
    return bool(settings.key) and "{id}" in settings.tests


def locate(settings: Settings, student: str) -> str:
    location = settings.tests
    if not settings.sheet and ("{task}" in location or _expects_signature(settings)):
        raise for_teacher("The sheet is not named, by '# task:', --sheet or RUNNER_SHEET.")
    if _expects_signature(settings):
        student = published.name(settings.key, settings.sheet, student)
    for placeholder, value in (("{task}", settings.sheet), ("{id}", student)):
        if placeholder in location:
            location = location.replace(placeholder, _as_part_of(location, value))
    return location


def _as_part_of(location: str, value: str) -> str:
    """A teacher's own pattern may allow ids that would lead to another folder."""
    if not value.strip(".") or set(value) & set("/\\\0"):
        raise FileNotFoundError
    if not is_url(location):
        return value
    from urllib.parse import quote

    return quote(value)


def _plain(name: str, data: bytes) -> TestFile:
    source = decode(data) or ""
    language = language_of_tests(name, source)
    opening = source.lstrip()[:1]
    if opening == "<" and name.lower().endswith(".cpn"):
        raise for_teacher("A net is set as the test file. That must be the .cfg with the checks.")
    if opening == "<":
        raise for_teacher("A web page, perhaps for logging in, came instead of the test file.")
    if opening in ("{", "[", '"') and _is_json(source):
        raise for_teacher("An error message came instead of the test file.")
    if not language or not opening:
        raise for_teacher("The test file is empty, or is not text.")
    return TestFile(language, name if language_of_tests(name) else "test file", source)


def _is_json(source: str) -> bool:
    import json

    try:
        json.loads(source)
    except (ValueError, RecursionError):
        return False
    return True


def _with_helpers(test_file: TestFile, location: str, settings: Settings) -> TestFile:
    if location.startswith(storage.CARRIED):
        return test_file._replace(helpers=tuple(storage.files_at(CARRIED_HELPERS, settings)))
    beside_students = settings.on_platform and location.startswith(settings.click_folder + os.sep)
    if test_file.language != "python" or is_url(location) or beside_students:
        return test_file
    from runner.python import beside

    answer = os.path.splitext(storage.file_name(settings.solution))[0]
    read = partial(storage.read, settings=settings)
    return test_file._replace(helpers=beside.helpers(location, test_file.source, read, [answer]))


def _not_found(settings: Settings, who: Header) -> NoGrade:
    if "{id}" not in settings.tests:
        sheet = f" for the sheet '{settings.sheet}'" if "{task}" in settings.tests else ""
        return for_teacher(f"The test file{sheet} was not found.")
    return NoGrade(
        f"There are no tests for the id {who.id}. Please check the id at the top of your file.\n"
        "If it is right, ask your teacher."
    )
