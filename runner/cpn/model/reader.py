"""Reading a `.cpn` file. Its DOCTYPE is accepted, and never fetched."""

import re
from collections.abc import Mapping
from xml.etree.ElementTree import Element

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import ParseError, fromstring

from runner.cpn.faults import Mistake, Unsupported
from runner.cpn.model import declarations
from runner.cpn.model.records import Arc, Label, Model, Page, Place, Point, Transition

_ARCS = {
    "ptot": "input",
    "ttop": "output",
    "bothdir": "double",
    "inhibitor": "inhibitor",
    "reset": "reset",
}
_SOCKETS = re.compile(r"\(\s*([^,()\s]+)\s*,\s*([^,()\s]+)\s*\)")
_FARTHEST = 1e6


def read(text: str, name: str = "the file") -> Model:
    """`name` is what a `Mistake` calls the file."""
    try:
        return _model(text)
    except Mistake as mistake:
        raise Mistake(f"{name} {mistake}") from None


def _model(text: str) -> Model:
    try:
        net = fromstring(text.strip()).find("cpnet")
    except DefusedXmlException:
        raise Mistake("declares XML entities, which no model from CPN Tools does") from None
    except ParseError as error:
        if not text.lstrip().startswith("<"):
            raise Mistake("is not a model that CPN Tools saved") from None
        raise Mistake(f"is cut off or damaged at line {error.position[0]}") from None
    if net is None:
        raise Mistake("is not a model that CPN Tools saved")
    fusions = {
        member.get("idref", ""): fusion.get("name") or fusion.get("id", "")
        for fusion in net.iterfind("fusion")
        for member in fusion
    }
    real_time = net.findtext("options/option[@name='realtimestamp']/value/boolean", "")
    return Model(
        tuple(each for box in net.iterfind("globbox") for each in declarations.read(box)),
        tuple(_page(page, fusions) for page in net.iterfind("page")),
        real_time.strip() == "true",
        frozenset(
            element.attrib["id"]
            for part in (*net.iterfind("globbox"), *net.iterfind("page"))
            for element in part.iterfind(".//*[@id]")
        ),
        tuple(each.get("name", "") for each in net.iterfind("monitorblock//monitor")),
    )


def _page(page: Element, fusions: Mapping[str, str]) -> Page:
    places = {each.get("id"): _place(each, fusions) for each in page.iterfind("place")}
    transitions = {each.get("id"): _transition(each) for each in page.iterfind("trans")}
    name, arcs = _attribute(page, "pageattr", "name"), []
    for number, arc in enumerate(page.iterfind("arc")):
        place = places.get(_attribute(arc, "placeend", "idref"))
        transition = transitions.get(_attribute(arc, "transend", "idref"))
        if not place or not transition:
            raise Mistake(f"is damaged: an arc on page {name} has a loose end")
        if not (kind := _ARCS.get(arc.get("orientation", "").lower())):
            raise Unsupported(f"an arc of the kind '{arc.get('orientation')}'\n  on page {name}")
        bends = tuple(map(_position, arc.iterfind("bendpoint")))
        arcs.append(Arc(number, kind, place, transition, _label(arc, "annot"), bends))
    remarks = tuple(_label(each, ".") for each in page.iterfind("Aux"))
    nodes = tuple(places.values()), tuple(transitions.values())
    return Page(page.get("id", ""), name, *nodes, tuple(arcs), remarks)


def _place(place: Element, fusions: Mapping[str, str]) -> Place:
    fusion = fusions.get(place.get("id", "")) or _attribute(place, "fusioninfo", "name")
    return Place(
        place.get("id", ""),
        *_label(place, "."),
        _size(place.find("ellipse")),
        _label(place, "type"),
        _label(place, "initmark"),
        _label(place, "port")._replace(text=_attribute(place, "port", "type")),
        _label(place, "fusioninfo")._replace(text=fusion),
    )


def _transition(transition: Element) -> Transition:
    if channel := _label(transition, "channel").text:
        raise Unsupported(f"the channel '{channel}'\n  of {_label(transition, '.').text}")
    return Transition(
        transition.get("id", ""),
        *_label(transition, "."),
        _size(transition.find("box")),
        _label(transition, "cond"),
        _label(transition, "time"),
        _label(transition, "code"),
        _label(transition, "priority"),
        _attribute(transition, "subst", "subpage"),
        tuple(_SOCKETS.findall(_attribute(transition, "subst", "portsock"))),
    )


def _label(parent: Element, path: str) -> Label:
    element = parent.find(path)
    if element is None:
        return Label()
    return Label(element.findtext("text", "").strip(), _position(element))


def _attribute(parent: Element, path: str, name: str) -> str:
    element = parent.find(path)
    return "" if element is None else element.get(name, "")


def _position(element: Element) -> Point:
    x, y = (_number(_attribute(element, "posattr", axis), 0) for axis in "xy")
    return x, y


def _size(shape: Element | None) -> Point:
    given = {} if shape is None else shape.attrib
    return max(_number(given.get("w", ""), 60), 1), max(_number(given.get("h", ""), 40), 1)


def _number(text: str, default: float) -> float:
    """The layout never costs a grade. Under some locales CPN Tools writes a decimal comma."""
    try:
        value = float(text.replace(",", "."))
    except ValueError:
        return default
    return value if abs(value) < _FARTHEST else default
