"""Compiling a syntax tree to closures. No text is ever handed to Python as code."""

from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any

from runner.cpn.faults import Mistake
from runner.cpn.ml import patterns
from runner.cpn.ml import syntax as s
from runner.cpn.ml.operators import OPERATORS
from runner.cpn.ml.scope import Code, Constant, Frame, Scope, Slot, constructor
from runner.cpn.ml.sequences import List
from runner.cpn.ml.values import Raised, Record, raised
from runner.cpn.ml.world import MOST_CALLS

_ENDLESS = f"it makes more than {MOST_CALLS:,} calls. Look for a function or loop that never ends"
_Rules = list[tuple[patterns.Matcher, Code]]


def expression(node: s.Node, scope: Scope) -> Code:
    return _COMPILERS[type(node)](node, scope)


def declarations(block: Sequence[s.Declaration], scope: Scope) -> list[Code]:
    """Add their names to the scope. Run in order, the codes put the values into a frame."""
    codes = []
    for declaration in block:
        match declaration:
            case s.Val():
                codes += _val(declaration, scope)
            case s.Local(private, public):
                inner = scope.inner()
                codes += declarations(private, inner)
                codes += declarations(public, inner := inner.inner())
                scope.names.update(inner.names.maps[0])
            case s.Variants(variants):
                for rank, (name, takes_argument) in enumerate(variants):
                    scope.names[name] = constructor(rank, name, takes_argument)
    return codes


def _val(node: s.Val, scope: Scope) -> list[Code]:
    def matchers() -> list[patterns.Matcher]:
        return [patterns.declaring(binding.pattern, scope) for binding in node.bindings]

    def bodies() -> list[Code]:
        return [expression(binding.body, scope) for binding in node.bindings]

    if node.recursive:
        for name in s.names_in(tuple(binding.pattern for binding in node.bindings)):
            scope.names[name] = Slot(name)  # A function may take the name of a constructor.
        return list(map(_bind, matchers(), bodies()))
    values = bodies()
    return list(map(_bind, matchers(), values))


def _bind(match: patterns.Matcher, value: Code) -> Code:
    def run(frame: Frame) -> None:
        if not match(value(frame), frame):
            raise raised("Bind")

    return run


def _literal(node: s.Literal, scope: Scope) -> Code:
    value = node.value
    return lambda frame: value


def _name(node: s.Name, scope: Scope) -> Code:
    meaning = scope.find(node.text)
    if isinstance(meaning, Slot):
        return itemgetter(meaning)
    scope.held.add(node.text)
    return _literal(s.Literal(meaning.value), scope)


def _selector(node: s.Selector, scope: Scope) -> Code:
    label = node.label
    select = itemgetter(int(label) - 1) if label.isdigit() else lambda record: dict(record)[label]
    return lambda frame: select


def _tuple(node: s.Tuple, scope: Scope) -> Code:
    parts = [expression(item, scope) for item in node.items]
    if len(parts) == 2:
        first, second = parts
        return lambda frame: (first(frame), second(frame))
    return lambda frame: tuple([part(frame) for part in parts])


def _items(node: s.Items, scope: Scope) -> Code:
    parts = [expression(item, scope) for item in node.items]
    return lambda frame: List([part(frame) for part in parts])


def _fields(node: s.Fields, scope: Scope) -> Code:
    if node.open:
        raise Mistake("only a pattern may leave out fields with ...")
    values = _tuple(s.Tuple(node.items), scope)
    return lambda frame: Record(zip(node.labels, values(frame), strict=True))


def _apply(node: s.Apply, scope: Scope) -> Code:
    match node:
        case s.Apply(s.Name("!"), target) if scope.find("!") == Constant(scope.world.read):
            scope = scope._replace(held=set()) if _is_named(target) else scope
    function, argument = expression(node.function, scope), expression(node.argument, scope)
    return lambda frame: function(frame)(argument(frame))


def _is_named(node: s.Node) -> bool:
    """Whether it is a name, or a field such as `#2 (#limits settings)`."""
    while isinstance(node, s.Apply) and isinstance(node.function, s.Selector):
        node = node.argument
    return isinstance(node, s.Name)


def _infix(node: s.Infix, scope: Scope) -> Code:
    left, right = expression(node.left, scope), expression(node.right, scope)
    if node.operator == "andalso":
        return lambda frame: left(frame) and right(frame)
    if node.operator == "orelse":
        return lambda frame: left(frame) or right(frame)
    if node.operator == "as":
        raise Mistake("'as' belongs in a pattern")
    if operate := OPERATORS.get(node.operator):
        scope.held.add(node.operator)
        return lambda frame: operate(left(frame), right(frame))
    function = _name(s.Name(node.operator), scope)
    return lambda frame: function(frame)((left(frame), right(frame)))


def _if(node: s.If, scope: Scope) -> Code:
    condition, then, otherwise = (expression(part, scope) for part in node)
    return lambda frame: then(frame) if condition(frame) else otherwise(frame)


def _rules(rules: Sequence[s.Rule], scope: Scope) -> _Rules:
    compiled = []
    for pattern, body in rules:
        inner = scope.inner()
        compiled.append((patterns.declaring(pattern, inner), expression(body, inner)))
    return compiled


def _case(node: s.Case, scope: Scope) -> Code:
    subject, rules = expression(node.subject, scope), _rules(node.rules, scope)

    def run(frame: Frame) -> Any:
        value = subject(frame)
        for match, body in rules:
            if match(value, frame):
                return body(frame)
        raise raised("Match")

    return run


def _fn(node: s.Fn, scope: Scope) -> Code:
    rules, world = _rules(node.rules, scope), scope.world

    def close(outer: Frame) -> Callable[[Any], Any]:
        def call(value: Any) -> Any:
            world.calls_left -= 1
            if world.calls_left < 0:
                raise Mistake(_ENDLESS)
            frame = outer.copy()
            for match, body in rules:
                if match(value, frame):
                    return body(frame)
            raise raised("Match")

        return call

    return close


def _let(node: s.Let, scope: Scope) -> Code:
    inner = scope.inner()
    steps, body = declarations(node.declarations, inner), expression(node.body, inner)

    def run(frame: Frame) -> Any:
        for step in steps:
            step(frame)
        return body(frame)

    return run


def _raise(node: s.Raise, scope: Scope) -> Code:
    exception = expression(node.exception, scope)

    def run(frame: Frame) -> None:
        raise Raised(exception(frame))

    return run


def _handle(node: s.Handle, scope: Scope) -> Code:
    attempt, rules = expression(node.body, scope), _rules(node.rules, scope)

    def run(frame: Frame) -> Any:
        try:
            return attempt(frame)
        except Raised as exception:
            for match, body in rules:
                if match(exception.value, frame):
                    return body(frame)
            raise

    return run


def _while(node: s.While, scope: Scope) -> Code:
    # As a function, each round has a frame of its own and counts as a call.
    condition = expression(node.condition, scope)
    round_ = _fn(s.Fn((s.Rule(s.WILDCARD, node.body),)), scope)

    def run(frame: Frame) -> tuple[()]:
        body = round_(frame)
        while condition(frame):
            body(())
        return ()

    return run


_COMPILERS: dict[type, Callable[[Any, Scope], Code]] = {
    s.Literal: _literal,
    s.Name: _name,
    s.Selector: _selector,
    s.Tuple: _tuple,
    s.Items: _items,
    s.Fields: _fields,
    s.Apply: _apply,
    s.Infix: _infix,
    s.If: _if,
    s.Case: _case,
    s.Fn: _fn,
    s.Let: _let,
    s.Raise: _raise,
    s.Handle: _handle,
    s.While: _while,
}
