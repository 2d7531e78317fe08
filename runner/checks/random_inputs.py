"""Comparing with the solution on many seeded inputs, and showing a small one that fails."""

from operator import attrgetter
from random import Random

from runner.checks import session, shrinking, sides
from runner.checks.comparisons import Complaint, Function, complaint_about
from runner.checks.reference import reference
from runner.checks.shrinking import Example, Maker

_MOST_TRIES = 200


def compare_random(function: Function, make: Maker, times: int = 50, seed: int | str = 0) -> None:
    """`make` gets a `random.Random`, and gives the argument, or a tuple of several."""
    grading, rules = session.in_check(), session.attempt().circumstances
    session.expect(isinstance(times, int) and times > 0, "times must be 1 or more.")
    try:
        source = Random(seed).randrange
        examples = sorted(
            (shrinking.example(make, source) for _ in range(times)), key=attrgetter("size")
        )
    except Exception as error:
        session.mistake(f"making a random input raised {type(error).__name__}.")
    action, complaints = sides.calling(function, ()), list[Complaint]()

    def fails(example: Example, expected: sides.Run) -> bool:
        if complaint := complaint_about(action, example.arguments, expected):
            complaints.append(complaint)
        return bool(complaint)

    def fails_too(smaller: Example) -> bool:
        """Shrinking must cause neither a timeout nor a mistake of the solution's."""
        allowance = grading.examiner.program.connection.allowance
        if allowance.used > allowance.seconds / 2:
            return False
        expected = reference().observe(action, smaller.arguments, rules)
        if expected.raised and not reference().meant(expected.raised, rules):
            return False
        return fails(smaller, expected)

    for example in examples:
        expected = reference().observe(action, example.arguments, rules)
        if fails(example, reference().vouch_for(expected, rules)):
            if not session.attempt().hidden:
                shrinking.shrink(example, make, fails_too, _MOST_TRIES)
            complaints[-1]()
