"""A model's declarations, evaluated: the scope of its inscriptions."""

import re
from collections import ChainMap
from typing import Any, NamedTuple

from runner.cpn.faults import Mistake, Unsupported
from runner.cpn.ml import blame, colours, compiler, library, parser
from runner.cpn.ml.colours import Colour
from runner.cpn.ml.library.calling import curried
from runner.cpn.ml.scope import Broken, Constant, Constructor, Frame, Scope, Slot, constructor
from runner.cpn.ml.text import without_comments
from runner.cpn.ml.values import Record
from runner.cpn.ml.world import MOST_CALLS, World
from runner.cpn.model.records import Declaration, Model

_DECLARED = re.compile(r"\b(?:val|fun|and|exception)\s+(?:rec\s+)?([\w']+)")


class Effect(NamedTuple):
    """What a declaration did."""

    declared: set[str]
    changed: set[str]
    """The names that lead to a reference which it assigned to."""
    held: set[str]
    """As in `Scope`."""


class Program:
    def __init__(self, model: Model) -> None:
        self.world = World(model.real_time)
        self.library = library.names(self.world)
        self.scope = Scope(ChainMap({}, self.library), self.world, {}, set(), [])
        for monitor in model.monitors:
            lacked = Unsupported(f"the functions of the monitor {monitor}")
            self.scope.names["_".join(monitor.split()) + "."] = Broken(lacked)
        self._colours: dict[str, Colour | Broken] = {}
        self._owners: list[set[str]] = []
        """For each of the world's references, the names that were declared with it."""
        self.effects = [self._carry_out(declaration) for declaration in model.declarations]
        self.world.declaring = False

    def colour(self, name: str) -> Colour:
        found = self._colours.get(name)
        if isinstance(found, Broken):
            raise found.fault
        if not found:
            raise Mistake(f"the colour set {name} is not declared")
        return found

    def constants(self, names: set[str]) -> dict[str, Any]:
        meanings = {name: self.scope.names.get(name) for name in names}
        return {name: each.value for name, each in meanings.items() if isinstance(each, Constant)}

    def evaluate(self, text: str) -> Any:
        scope = self.scope._replace(used={})
        code = compiler.expression(parser.expression(text), scope)
        self.scope.used.update(scope.used)
        if variables := [name for name, used in scope.used.items() if isinstance(used, Slot)]:
            raise Mistake(f"the variable {variables[0]} has no value here")
        return code({})

    def _carry_out(self, declaration: Declaration) -> Effect:
        names, references = self.scope.names, self.world.references
        before = [reference.value for reference in references]
        self.world.calls_left = MOST_CALLS
        self.scope.held.clear()
        names.maps.insert(0, {})
        try:
            with blame.at(blame.quoting("the declaration", declaration.text)):
                self._declare(declaration)
        except (Mistake, Unsupported) as fault:
            self._give_up(declaration, fault)
        own = names.maps.pop(0)
        names.update(own)
        changed: set[str] = set()
        for reference, value, owners in zip(references, before, self._owners, strict=False):
            if reference.value is not value:
                changed |= owners
        declared = {*own, *(declaration.names if declaration.is_colour_set else ())}
        self._owners += [declared] * (len(references) - len(before))
        return Effect(declared, changed, set(self.scope.held))

    def _declare(self, declaration: Declaration) -> None:
        names = self.scope.names
        match declaration.kind:
            case "ml":
                self._run(declaration.text)
            case "use":
                raise Unsupported("use")
            case "var":
                colour = self.colour(declaration.parts[0])
                names.update({name: Slot(name, colour) for name in declaration.names})
            case "globref":
                reference = self.world.reference(self.evaluate(declaration.parts[0]))
                self._export(declaration.names[0], reference)
            case _:
                name = declaration.names[0]
                colour = self._colour_set(declaration)._replace(name=name, timed=declaration.timed)
                self._colours[name] = colour
                if declaration.kind in ("alias", "subset"):
                    self._inherit(name, declaration.parts[0])
                for own, function in colours.functions(colour, self.world).items():
                    self._export(f"{name}.{own}", function)

    def _run(self, text: str) -> None:
        for declaration in parser.declarations(text):
            inner = self.scope.inner()
            frame: Frame = {}
            for code in compiler.declarations([declaration], inner):
                code(frame)
            for name, meaning in inner.names.maps[0].items():
                self.scope.names[name] = (
                    Constant(frame.get(meaning)) if isinstance(meaning, Slot) else meaning
                )

    def _export(self, name: str, value: Any) -> None:
        self.scope.names[name] = Constant(value)

    def _inherit(self, name: str, base: str) -> None:
        """Such as `set_FIELD`, which a colour set has from the one that it is made of."""
        names, prefix = self.scope.names, f"{base}."
        for function in [each for each in names if each.startswith(prefix)]:
            names[f"{name}.{function.removeprefix(prefix)}"] = names[function]

    def _give_up(self, declaration: Declaration, fault: Mistake | Unsupported) -> None:
        names = declaration.names or _DECLARED.findall(without_comments(declaration.text))
        broken = Broken(fault)
        if declaration.is_colour_set:
            self._colours[names[0]] = broken
            names = [*declaration.labels, f"{names[0]}."]
        self.scope.names.update(dict.fromkeys(names, broken))
        skipped = declaration.kind == "use" or parser.module_keyword(declaration.text)
        if skipped and isinstance(fault, Unsupported):
            self.scope.unread.append(fault)

    def _colour_set(self, declaration: Declaration) -> Colour:
        name, labels, parts = declaration.names[0], declaration.labels, declaration.parts
        bounds = [self.evaluate(text) for text in declaration.bounds]
        match declaration.kind:
            case "alias":
                return self.colour(parts[0])
            case "product":
                return colours.tuples([self.colour(part) for part in parts])
            case "record":
                for label in labels:
                    self._export(f"{name}.set_{label}", _setter(label))
                return colours.records(dict(zip(labels, map(self.colour, parts), strict=True)))
            case "list":
                return _bounded(colours.lists(self.colour(parts[0])), bounds)
            case "subset":
                return _subset(self.colour(parts[0]), bounds[0])
            case "index":
                return self._variants(name, {labels[0]: colours.integers(*bounds)})
            case "enum":
                return self._variants(name, dict.fromkeys(labels))
            case "union":
                types = [self.colour(part) if part else None for part in parts]
                return self._variants(name, dict(zip(labels, types, strict=True)))
            case kind if kind in colours.SIMPLE:
                # `unit with e` and `bool with (no, yes)` give the values further names.
                for label, value in zip(labels, colours.SIMPLE[kind].values(), strict=False):
                    self.scope.names[label] = Constructor(label, value)
                return _bounded(colours.SIMPLE[kind], bounds)
        raise Unsupported(f"a colour set of the kind '{declaration.kind}'")

    def _variants(self, name: str, fields: dict[str, Colour | None]) -> Colour:
        for rank, (label, part) in enumerate(fields.items()):
            self.scope.names[label] = constructor(rank, label, part is not None)
            self._export(f"{name}.of_{label}", lambda value, label=label: value.name == label)
        return colours.variants(fields)


def _setter(label: str) -> Any:
    return curried(lambda record, value: Record({**dict(record), label: value}.items()))


def _subset(base: Colour, chosen: Any) -> Colour:
    if callable(chosen):
        return colours.subset(base, chosen)
    values = list(dict.fromkeys(chosen))
    within = colours.subset(base, frozenset(values).__contains__)
    return within._replace(size=len(values), values=lambda: values)


def _bounded(base: Colour, bounds: list[Any]) -> Colour:
    if not bounds:
        return base
    low, high, *lengths = bounds
    if base.kind == "int":
        return colours.integers(low, high)
    if base.kind == "list":
        return colours.subset(base, lambda items: low <= len(items) <= high)
    if base.kind == "string":
        letters = colours.subset(base, lambda text: all(low <= each <= high for each in text))
        return _bounded(letters._replace(kind="list"), lengths)._replace(kind="string")
    return colours.subset(base, lambda value: low <= value <= high)
