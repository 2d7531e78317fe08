"""Compiling inscriptions: of arcs and initial markings, guards, delays and code segments."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from runner.cpn.faults import Mistake
from runner.cpn.ml import blame, compiler, parser
from runner.cpn.ml import syntax as s
from runner.cpn.ml.colours import Colour
from runner.cpn.ml.operators import delayed, within_limit
from runner.cpn.ml.scope import Code, Scope, Slot
from runner.cpn.ml.sequences import LISTS, List, Multiset
from runner.cpn.ml.text import without_comments
from runner.cpn.ml.values import Delayed, brief
from runner.cpn.net import certainty

_LARGEST_NUMBER = 1e100
_DELAY = re.compile(r"@\+\+?(.*)", re.DOTALL)
_CODE = re.compile(r"(?:input\b[^;]*;)?\s*(?:output\b([^;]*);)?\s*action\b(.*)", re.DOTALL)


class Compiled(NamedTuple):
    code: Code
    variables: tuple[Slot, ...]


class Inscription(NamedTuple):
    """A parsed inscription, or a part of one. `where` names it in messages."""

    node: s.Node
    where: str
    scope: Scope

    def compile(self, finish: Callable[[Any], Any] | None = None) -> Compiled:
        """`finish` converts its value, and may find fault with it."""
        scope = self.scope._replace(used={})
        with blame.at(self.where):
            value = compiler.expression(self.node, scope)
        self.scope.used.update(scope.used)
        variables = tuple(each for each in scope.used.values() if isinstance(each, Slot))
        if not finish and isinstance(self.node, s.Name | s.Literal):
            return Compiled(value, variables)
        code = (lambda frame: finish(value(frame))) if finish else value
        return Compiled(blame.running(code, self.where, scope.world), variables)

    def constant(self, finish: Callable[[Any], Any]) -> Code:
        code, variables = self.compile(finish)
        if variables:
            raise Mistake(f"{self.where}:\nthe variable {variables[0].name} has no value here")
        return code

    def part(self, node: s.Node) -> "Inscription":
        return self._replace(node=node)


def parse(text: str, element: str, scope: Scope, code: str | None = None) -> Inscription | None:
    """`None` if there is nothing but comments. `code` is the part of the text that is ML."""
    where = blame.quoting(element, text)
    code = without_comments(text if code is None else code).strip()
    with blame.at(where):
        return Inscription(parser.expression(code), where, scope) if code else None


def of_arc(text: str, element: str, colour: Colour, scope: Scope) -> Inscription:
    inscription = parse(text, f"{element}, inscription", scope)
    if inscription:
        return inscription.part(_with_delay_outside(inscription.node))
    if colour.kind != "unit":
        raise Mistake(f"{element}:\nit has no inscription")
    return Inscription(s.Tuple(()), element, scope)


def of_guard(text: str, element: str, scope: Scope) -> list[Inscription]:
    guard = parse(text, f"{element}, guard", scope)
    if not guard:
        return []
    return list(map(guard.part, guard.node.items)) if isinstance(guard.node, s.Items) else [guard]


def of_delay(text: str, element: str, scope: Scope) -> Inscription | None:
    code = without_comments(text).strip()
    found = _DELAY.fullmatch(code)
    if code and not found:
        raise Mistake(f"{blame.quoting(f'{element}, time', text)}:\nit must start with @+")
    return parse(text, f"{element}, time", scope, found[1] if found else "")


def of_code(text: str, element: str, scope: Scope) -> tuple[list[Slot], Inscription | None]:
    """The output variables and the action."""
    code, element = without_comments(text).strip(), f"{element}, code segment"
    found = _CODE.fullmatch(code)
    with blame.at(blame.quoting(element, text)):
        if code and not found:
            raise Mistake("it must have the form: input (...); output (...); action ...")
        names = re.findall(r"[\w']+", (found and found[1]) or "")
        outputs = [each for each in map(scope.find, names) if isinstance(each, Slot)]
        if len(outputs) < len(names):
            raise Mistake("its outputs must be variables")
    return outputs, parse(text, element, scope, found[2] if found else "")


def truth(value: Any) -> bool:
    if type(value) is bool:
        return value
    if isinstance(value, LISTS):
        return all(map(truth, value))
    raise Mistake(f"it gives {brief(value)}, not true or false")


def number(value: Any) -> float:
    if (type(value) is int or type(value) is float) and abs(value) < _LARGEST_NUMBER:
        return value
    raise Mistake(f"{brief(value)} is not a number, or is too large")


def is_one_token(inscription: Inscription, colour: Colour) -> bool:
    with blame.at(inscription.where):
        return certainty.is_token(inscription.node, colour, inscription.scope)


def tokens(inscription: Inscription, colour: Colour, within_range: bool = True) -> Compiled:
    """Code that gives a sequence of tokens, some of which may be `Delayed`."""
    with blame.at(inscription.where):
        certain = certainty.is_multiset(inscription.node, colour, inscription.scope)
    return inscription.compile(None if certain else as_tokens(colour, within_range))


def as_tokens(colour: Colour, within_range: bool = True) -> Callable[[Any], Sequence[Any]]:
    """An inscription gives one token, or a multiset or list of them."""
    has_type = colour.has_type
    legal = colour.admits if within_range else has_type

    def convert(value: Any) -> Sequence[Any]:
        if type(value) is Delayed:
            delay = number(value.delay)
            return [delayed(token, delay, value.since) for token in convert(value.value)]
        if type(value) is not Multiset and legal(value):
            return (value,)
        if type(value) is int and colour.kind == "unit":
            return ((),) * within_limit(value)
        several = type(value) is Multiset or (type(value) is List and not has_type(value))
        for token in value if several else (value,):
            if type(token) is Delayed:
                number(token.delay)
                token = token.value
            if not legal(token):
                raise Mistake(f"{brief(token)} is not in the colour set {colour.name}")
        result: Sequence[Any] = value
        return result

    return convert


def _with_delay_outside(node: s.Node) -> s.Node:
    """In `if a then b else c @+ d` the delay is the arc's, and so holds for `b` too."""
    match node:
        case s.If(_, then, otherwise) if not _has_delay(then):
            last = _with_delay_outside(otherwise)
            if isinstance(last, s.Infix) and last.operator in parser.DELAYS:
                return last._replace(left=node._replace(otherwise=last.left))
        case s.Case(_, (*others, (pattern, body))) if others and not _has_delay(tuple(others)):
            last = _with_delay_outside(body)
            if isinstance(last, s.Infix) and last.operator in parser.DELAYS:
                rules = (*others, s.Rule(pattern, last.left))
                if not s.names_in(pattern) & s.names_in(last.right):
                    return last._replace(left=node._replace(rules=rules))
    return node


def _has_delay(tree: object) -> bool:
    return any(isinstance(p, s.Infix) and p.operator in parser.DELAYS for p in s.walk(tree))
