"""Each kind of test: its options, its title and the function that carries it out."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from runner.cpn.checks import arcs, behaviour, declarations, identity, interface, performance
from runner.cpn.checks.case import Case, Outcome, Test
from runner.cpn.checks.options import REQUIRED, Option, count, flag, flag_or_points, names, number
from runner.cpn.logic import formula, parser
from runner.cpn.logic.formula import DONE
from runner.cpn.logic.runs import MOST_STEPS

_Chosen = Mapping[str, Any]


class Kind(NamedTuple):
    run: Callable[[Test, Case], Outcome]
    task: str
    title: Callable[[_Chosen], str]
    options: Mapping[str, Option]
    needs_handout: bool = True
    validate: Callable[[_Chosen], None] = lambda chosen: None


def _enough_repeats(chosen: _Chosen) -> None:
    if (chosen["threshold"] or 0) > chosen["repeats"]:
        raise ValueError("threshold is larger than repeats")


def _unless_hidden(chosen: _Chosen, option: str, instead: str) -> str:
    return instead if chosen["hidden"] else formula.show(chosen[option])


_RUNS = {
    "repeats": Option(count, 1),
    "maxsteps": Option(count, MOST_STEPS),
    "test": Option(parser.formula, DONE),
}

KINDS = {
    "matchfilename": Kind(
        identity.file_name,
        "Your copy",
        lambda _: "your id is in the file's name",
        {},
        needs_handout=False,
    ),
    "signature": Kind(
        identity.signature,
        "Your copy",
        lambda _: "the model grew from your own copy",
        {"threshold": Option(count)},
    ),
    "declaration-preservation": Kind(
        declarations.preserved,
        "The handout",
        lambda _: "its declarations are kept",
        {
            "globref": Option(flag, False),
            "subset": Option(flag_or_points, False),
            "ignore": Option(names, ()),
        },
    ),
    "interface-preservation": Kind(
        interface.preserved,
        "The handout",
        lambda _: "its pages are kept",
        {
            "addpages": Option(flag, True),
            "initmark": Option(flag, False),
            "subset": Option(names, ()),
            "ignore": Option(names, ()),
            "partial": Option(number),
        },
    ),
    "arc-preservation": Kind(
        arcs.none_added,
        "The handout",
        lambda _: "no arc is added to a protected element",
        {"protect": Option(names, REQUIRED)},
    ),
    "flow-preservation": Kind(
        arcs.flow_preserved,
        "The handout",
        lambda _: "tokens flow one way through its interface",
        {"ignore": Option(names, ())},
    ),
    "token-preservation": Kind(
        behaviour.tokens_preserved,
        "Behaviour",
        lambda chosen: f"{_unless_hidden(chosen, 'sum', 'a sum')} stays the same",
        {**_RUNS, "sum": Option(parser.quantity, REQUIRED)},
        needs_handout=False,
    ),
    "btl": Kind(
        behaviour.holds,
        "Behaviour",
        lambda chosen: _unless_hidden(chosen, "test", "a scenario"),
        {
            **_RUNS,
            "test": Option(parser.formula, REQUIRED),
            "threshold": Option(count),
            "anti": Option(flag, False),
        },
        needs_handout=False,
        validate=_enough_repeats,
    ),
    "performance": Kind(
        performance.measured,
        "Performance",
        lambda chosen: ", ".join(each.title for each in chosen["measure"]),
        {
            **_RUNS,
            "repeats": Option(count, 10),
            "measure": Option(performance.measures, performance.measures("time")),
            "maxtime": Option(number),
            "confidence": Option(number, 95),
            "min": Option(number),
            "max": Option(number),
        },
        needs_handout=False,
        validate=performance.validate,
    ),
}
