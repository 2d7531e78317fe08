"""The two ways in which grading stops early."""

_ADVICE = "\nPlease tell your teacher."


class Refused(Exception):
    """A fault of the student's that spoils the whole submission. It gets the lowest grade."""


class NoGrade(Exception):
    """A fault that is not the student's. The message says who must do what."""


def for_teacher(problem: str) -> NoGrade:
    return NoGrade(problem + _ADVICE)


def without_advice(message: str) -> str:
    """A message that was written for a student, as the teacher should read it."""
    return message.removesuffix(_ADVICE)


def broken_test_file(origin: str, line: int | None, problem: str) -> NoGrade:
    """`problem` must not quote the test file: a student reads it too."""
    place = f"{origin}, line {line}" if line else origin
    return for_teacher(f"The test file has a mistake ({place}): {problem}")


def missing_software(name: str) -> NoGrade:
    return for_teacher(f"{name} is not installed on this machine, and the tasks need it.")
