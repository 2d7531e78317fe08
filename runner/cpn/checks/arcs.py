"""Where a student's new arcs lead, following ports and fusion."""

from collections.abc import Iterator
from typing import NamedTuple

from runner.cpn.checks.case import BadTest, Case, Outcome, Test, from_problems
from runner.cpn.checks.interface import pages_named
from runner.cpn.model import changes, hierarchy
from runner.cpn.model.hierarchy import Site
from runner.cpn.model.records import Arc, Model, Page, Place, Transition, answers_to, key, title

_Spot = tuple[str, str]
"""A node by the names of its page and itself, which are the same in handout and model."""


class _NewArc(NamedTuple):
    arc: Arc
    site: Site
    same_place: list[Site]

    @property
    def title(self) -> str:
        return f"Page {title(self.site.page)}: the new {self.arc.title}"


def none_added(test: Test, case: Case) -> Outcome:
    places, transitions = _protected(test.options["protect"], case.handout)
    problems: list[str] = []
    for new in _new_arcs(case):
        touched: list[Place | Transition] = [
            site.place for site in new.same_place if _spot(site.page, site.place) in places
        ]
        if _spot(new.site.page, new.arc.transition) in transitions:
            touched.append(new.arc.transition)
        problems += (f"{new.title} touches {title(node)}, which is protected." for node in touched)
    return from_problems(problems)


def flow_preserved(test: Test, case: Case) -> Outcome:
    ports, implied = _directions(case.handout)
    places = [(page, place) for page in case.handout.pages for place in page.places]
    ignored = test.options["ignore"]
    if not all(any(answers_to(name, *each) for each in places) for name in ignored):
        raise BadTest("the option ignore names a place that the handout does not have")
    problems = []
    for new in _new_arcs(case):
        if any(answers_to(name, s.page, s.place) for name in ignored for s in new.same_place):
            continue
        rules = [
            *((site, ports.get(_spot(site.page, site.place))) for site in new.site.upwards()),
            *((site, implied.get(_spot(site.page, site.place))) for site in new.same_place),
        ]
        site, direction = next((rule for rule in rules if rule[1]), (new.site, None))
        if direction == "In" and new.arc.writes:
            problems.append(f"{new.title} puts tokens on {title(site.place)}. Only take from it.")
        elif direction == "Out" and new.arc.reads:
            problems.append(f"{new.title} reads {title(site.place)}. Only put tokens on it.")
    return from_problems(problems)


def _new_arcs(case: Case) -> Iterator[_NewArc]:
    added = {
        page.after.id: [fact.element for fact in page.added if isinstance(fact.element, Arc)]
        for page in changes.compare(case.handout, case.model)
        if page.after
    }
    instances = hierarchy.unfold(case.model)
    groups = hierarchy.by_number(instances)
    for instance in instances:
        for arc in added[instance.page.id]:
            site = instance.sites[arc.place.id]
            if not arc.transition.subpage:  # No token moves along the arcs of a subpage's box.
                yield _NewArc(arc, site, groups[site.number])


def _protected(names: tuple[str, ...], handout: Model) -> tuple[set[_Spot], set[_Spot]]:
    """A page stands for all on it, but for the places that it shares with unprotected pages."""
    pages = {page for name in names for page in pages_named(name, handout)}
    places, transitions = set(), set()
    for sites in hierarchy.by_number(hierarchy.unfold(handout)).values():
        if all(site.page.id in pages for site in sites):
            places.add(_spot(sites[0].page, sites[0].place))
    unknown = {name for name in names if not pages_named(name, handout)}
    for page in handout.pages:
        for node in page.nodes:
            meant = {name for name in names if answers_to(name, page, node)}
            unknown -= meant
            if isinstance(node, Place) and meant:
                places.add(_spot(page, node))
            elif isinstance(node, Transition) and (meant or page.id in pages):
                transitions.add(_spot(page, node))
    if unknown:
        raise BadTest("the option protect names something that the handout does not have")
    return places, transitions


def _directions(handout: Model) -> tuple[dict[_Spot, str], dict[_Spot, str]]:
    """How a student may use each shared place: `In` to read, `Out` to write.

    First by its port type, and then as the counterpart of the handout's own arcs.
    """
    instances = hierarchy.unfold(handout)
    uses = [
        (arc, instance.sites[arc.place.id].number)
        for instance in instances
        for arc in instance.page.arcs
        if not arc.transition.subpage
    ]
    read = {number for arc, number in uses if arc.reads}
    written = {number for arc, number in uses if arc.writes}
    ports, implied = {}, {}
    for number, sites in hierarchy.by_number(instances).items():
        for site in sites:
            spot = _spot(site.page, site.place)
            if site.place.port.text in ("In", "Out"):
                ports[spot] = site.place.port.text
            if len(sites) > 1 and (number in read) != (number in written):
                implied[spot] = "Out" if number in read else "In"
    return ports, implied


def _spot(page: Page, node: Place | Transition) -> _Spot:
    return key(page.name), key(node.name)
