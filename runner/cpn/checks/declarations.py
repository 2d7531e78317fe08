"""Whether the handout's declarations survive, and still mean what they meant."""

from collections.abc import Callable, Container, Hashable, Iterator
from contextlib import suppress
from typing import NamedTuple

from runner.cpn.checks.case import BadTest, Case, Outcome, Test, from_problems
from runner.cpn.faults import Mistake, Unsupported
from runner.cpn.ml import blame
from runner.cpn.ml.program import Program
from runner.cpn.ml.scope import Scope
from runner.cpn.ml.text import words
from runner.cpn.ml.values import Ref, holds_reference
from runner.cpn.model.records import Declaration, Label, Model, Page, key, title
from runner.cpn.net import inscriptions
from runner.cpn.net.inscriptions import Inscription

_RELIED_ON = "which the handout relies on"
_ASSIGNING = {":=", "inc", "dec"}
_Parser = Callable[[str, str, Scope], Inscription | None]


class _Fact(NamedTuple):
    essence: Hashable
    """What is compared of the declaration."""
    declaration: Declaration
    names: set[str]
    changed: set[str]
    held: set[str]


class _Handout(NamedTuple):
    facts: list[_Fact]
    inscriptions: Container[Hashable]
    used: set[str]
    """The names that its declarations and inscriptions refer to."""
    names: set[str]
    """Those that it declares, or takes from the library."""


def preserved(test: Test, case: Case) -> Outcome:
    free_values, ignored = test.options["globref"], set(map(key, test.options["ignore"]))
    closed = test.options["subset"] is not False

    def counts(fact: _Fact) -> bool:
        return ignored.isdisjoint(map(key, fact.names))

    handout, program = _study(case.handout, free_values), Program(case.model)
    if not closed and ignored - set(map(key, handout.names)):
        raise BadTest("the option ignore names a declaration that the handout does not have")
    given = list(filter(counts, handout.facts))
    present = list(_facts(case.model, program, free_values))
    exempt = (fact.names for fact in handout.facts if not counts(fact))
    relied_on = {name for name in handout.names.difference(*exempt) if key(name) not in ignored}
    free = (fact.names for fact in given if free_values and fact.declaration.kind == "globref")
    guarded = (relied_on & handout.used).difference(*free)

    missing, added = _without(given, present), _without(present, handout.facts)
    problems = [f"{_quoted('The', fact)} is missing or was changed." for fact in missing]
    references = {n: v for n, v in program.constants(guarded).items() if holds_reference(v)}
    inscribed = _inscriptions(case.model, program.scope) if references else {}
    written = [new for identity, new in inscribed.items() if identity not in handout.inscriptions]
    holding = [*(fact.held for fact in added), *(new.scope.held for new in written)]
    exposed = _exposed(references, set().union(*holding))
    for fact in added:
        if any(fact.names & each.names for each in missing):
            continue
        if again := fact.names & relied_on:
            problems.append(f"{_quoted('Your', fact)} redefines {min(again)}, {_RELIED_ON}.")
        elif changed := (fact.changed & guarded) | (fact.held & exposed):
            problems.append(_can_change(_quoted("Your", fact), changed))
        elif closed and counts(fact) and not test.allows_additions:
            problems.append(f"{_quoted('Your', fact)} is new, and none may be added.")
    for new in written:
        if changed := new.scope.held & exposed:
            problems.append(_can_change(new.where, changed))
    return from_problems(problems or _out_of_order(given, list(filter(counts, present))))


def _exposed(references: dict[str, object], held: set[str]) -> set[str]:
    """A tuple or a list with a reference in it has honest uses, if no addition assigns at all."""
    assigns = not held.isdisjoint(_ASSIGNING)
    return {name for name, value in references.items() if assigns or isinstance(value, Ref)}


def _study(handout: Model, free_values: bool) -> _Handout:
    program = Program(handout)
    facts = list(_facts(handout, program, free_values))
    inscribed, used = _inscriptions(handout, program.scope), program.scope.used
    from_library = {name for name in used if used[name] is program.library.get(name)}
    names = from_library.union(*(fact.names for fact in facts))
    return _Handout(facts, inscribed, set(used), names)


def _facts(model: Model, program: Program, free_values: bool) -> Iterator[_Fact]:
    for declaration, effect in zip(model.declarations, program.effects, strict=True):
        for single in _one_by_one(declaration):
            names = set(single.names) if single.kind == "var" else effect.declared
            by_name = free_values and single.kind == "globref"
            if text := words(single.text):
                essence = single.kind, single.names if by_name else text
                yield _Fact(essence, single, names, effect.changed, effect.held)


def _one_by_one(declaration: Declaration) -> Iterator[Declaration]:
    """`var a, b : T` is two declarations."""
    if declaration.kind != "var":
        yield declaration
        return
    for name in declaration.names:
        yield declaration._replace(names=(name,), text=f"var {name} : {declaration.parts[0]}")


def _inscriptions(model: Model, scope: Scope) -> dict[Hashable, Inscription]:
    """Each has its own `scope.held`, and a key that stays the same if the inscription does."""
    found: dict[Hashable, Inscription] = {}
    for page in model.pages:
        for element, label, parse in _labels(page):
            where, own = f"Page {title(page)}, {element}", scope._replace(held=set())
            with suppress(Mistake, Unsupported):  # A handout may wait for a student's declaration.
                if inscription := parse(label.text, where, own):
                    inscription.compile()
                    found[key(page.name), key(element), words(label.text)] = inscription
    return found


def _labels(page: Page) -> Iterator[tuple[str, Label, _Parser]]:
    for place in page.places:
        yield f"place {title(place)}", place.marking, inscriptions.parse
    for arc in page.arcs:
        yield f"arc of {title(arc.transition)}", arc.inscription, inscriptions.parse
    for transition in page.transitions:
        element = f"transition {title(transition)}"
        yield element, transition.guard, inscriptions.parse
        yield element, transition.priority, inscriptions.parse
        yield element, transition.time, inscriptions.of_delay
        yield element, transition.code, lambda *given: inscriptions.of_code(*given)[1]


def _without(facts: list[_Fact], others: list[_Fact]) -> list[_Fact]:
    essences = {fact.essence for fact in others}
    return [fact for fact in facts if fact.essence not in essences]


def _out_of_order(given: list[_Fact], present: list[_Fact]) -> list[str]:
    """Of two declarations of one name, the later counts."""
    before, now = (
        {name: fact.essence for fact in facts for name in fact.names} for facts in (given, present)
    )
    moved = [name for name in before if before[name] != now.get(name)]
    return [f"The declarations of {min(moved)} must keep their order."] if moved else []


def _quoted(whose: str, fact: _Fact) -> str:
    return blame.quoting(f"{whose} declaration", fact.declaration.text)


def _can_change(where: str, references: set[str]) -> str:
    return f"{where} can change {min(references)}, {_RELIED_ON}. Only read it, with !."
