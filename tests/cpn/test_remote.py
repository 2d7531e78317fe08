import json
from itertools import count
from unittest.mock import patch

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from adapters import text
from runner.settings import Settings
from safe_call.worker import Worker
from tests.cpn.nets import checks, grade, model, place

OPEN, DRAW, CHECK = range(3)
NO_SENSE = "The grader itself failed (its worker's reply made no sense).\nPlease tell your teacher."

STATUSES = st.sampled_from(["passed", "failed", "error", "timeout", "skipped"])
TEXT = st.text(max_size=5)
NO_TEXT = st.none() | st.booleans() | st.integers() | st.floats() | st.lists(TEXT, max_size=2)
JSON = st.recursive(
    NO_TEXT | TEXT | STATUSES,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=2),
    max_leaves=4,
)
KINDS = st.sampled_from(["ok", "Mistake", "Unsupported", "BadTest", "bug"])
NO_PAIR = JSON.filter(lambda value: not (isinstance(value, list) and len(value) == 2))
WRONG_RESULTS = {
    OPEN: NO_TEXT,
    DRAW: st.lists(NO_PAIR | st.tuples(TEXT, NO_TEXT), min_size=1, max_size=2) | TEXT,
    CHECK: NO_PAIR | st.tuples(STATUSES, NO_TEXT) | st.tuples(NO_TEXT | st.just("won"), TEXT),
}


def encoded(values):
    return values.map(lambda value: json.dumps(value).encode())


def graded_with(turn, reply):
    """A real worker is asked, and one of its replies is then replaced."""
    turns, ask = count(), Worker.ask

    def tampered(*arguments):
        genuine = ask(*arguments)
        return reply if next(turns) == turn else genuine

    with patch.object(Worker, "ask", tampered):
        return grade(model(place("A")), "1: btl,test=[|A| = 1]", None)


@pytest.mark.parametrize("turn", [OPEN, DRAW, CHECK])
@settings(max_examples=30)
@given(data=st.data())
def test_a_malformed_reply_is_no_grade(turn, data):
    replies = st.one_of(
        st.binary(max_size=8),
        encoded(NO_PAIR),
        encoded(st.tuples(KINDS.filter("ok".__ne__) | NO_TEXT, NO_TEXT)),
        encoded(st.tuples(st.just("ok"), WRONG_RESULTS[turn])),
    )
    report = graded_with(turn, data.draw(replies))
    assert (report.score, report.notes) == (None, (NO_SENSE,))


@pytest.mark.parametrize("reply", [b"[" * 100_000, b"9" * 10_000, b'["ok", ["passed", "'], ids=len)
def test_a_reply_that_is_too_deep_too_long_or_cut_off_is_no_grade(reply):
    assert graded_with(CHECK, reply).notes == (NO_SENSE,)


@settings(max_examples=30)
@given(st.sampled_from([OPEN, DRAW]), encoded(st.tuples(KINDS, JSON)))
@example(OPEN, b'["Mistake", "\\ud800"]')
def test_no_reply_to_another_request_earns_a_point(turn, reply):
    report = graded_with(turn, reply)
    assert not report.score
    assert text.render(report, Settings())


def test_a_worker_out_of_memory_costs_its_check():
    (check,) = checks(graded_with(CHECK, b'["MemoryError", ""]'))
    assert (check.status, "MB of memory" in check.message) == ("error", True)
