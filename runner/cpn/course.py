"""What `runner build` makes for one student of a Petri net course."""

import re
from functools import lru_cache

from runner.cpn import REMARK, signing
from runner.cpn.checks import config
from runner.cpn.faults import Mistake, Unsupported
from runner.cpn.model import reader
from runner.cpn.model.records import Model
from runner.errors import NoGrade
from runner.submission import File
from runner.testfile import TestFile
from runner.text import decode

_LOOKS = re.compile(r"<(?:(?:pos|fill|line|text|arrow)attr|ellipse|box|snap)\b[^<>]*/>\s*")


def points_of(handout: bytes, solution: bytes, tests: str, origin: str) -> float:
    """What a task's tests give. Raises `NoGrade` if one of its files is unfit."""
    _read(handout, "handout")
    _read(solution, "solution")
    return sum(max(test.points, 0) for test in config.read(tests, origin))


def issue(
    handout: bytes, solution: bytes, tests: str, key: str, sheet: str, student: str
) -> tuple[bytes, bytes, TestFile]:
    """The student's signed handout, the solution signed for them, and their test file."""
    signer = signing.Signing(key)

    def signed(data: bytes, what: str) -> bytes:
        text = signer.sign(*_read(data, what), student, sheet)
        # ASCII is right whichever encoding the file declares.
        return text.encode("ascii", "xmlcharrefreplace")

    test_file = TestFile(
        language="cpn",
        name=sheet,
        source=tests,
        solution=File("handout.cpn", _without_looks(handout)),
        helpers=(File(signing.FILE_NAME, signer.to_bytes()),),
    )
    return signed(handout, "handout"), signed(solution, "solution"), test_file


@lru_cache(maxsize=64)
def _without_looks(handout: bytes) -> bytes:
    """Every test file carries the handout, which is compared but never drawn."""
    return _LOOKS.sub("", _read(handout, "handout")[0]).encode()


@lru_cache(maxsize=64)
def _read(data: bytes, what: str) -> tuple[str, Model]:
    text = (decode(data) or "").strip()
    try:
        model = reader.read(text, f"the {what}")
    except Mistake as mistake:
        raise NoGrade(f"{mistake}.") from None
    except Unsupported as construct:
        raise NoGrade(f"the {what} uses what cannot be simulated: {construct}") from None
    if not model.pages:
        raise NoGrade(f"the {what} has no page.")
    if REMARK.search(text):
        raise NoGrade(f"the {what} is a student's signed copy. Delete its remark '# id: ...'.")
    return text, model
