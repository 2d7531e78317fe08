"""A piece of the student's code, which a check can search, zoom in on and make demands of."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NoReturn

from runner.checks import session
from runner.checks.source import arguments, patterns, providers, reading, sections, uses
from runner.checks.source.parsing import Definition, live
from runner.checks.source.uses import Site, Source
from runner.wording import cut

_LONGEST_TEXT = 200


def code(file: str = "") -> Code:
    """The student's main file, or the one with that name."""
    source = reading.source_of(file)
    return Code(source, source.names.tree.body, "Your code")


def _dotted(name: str) -> str:
    """With anything else, nothing would ever be found, and so nothing forbidden."""
    is_name = isinstance(name, str) and all(part.isidentifier() for part in name.split("."))
    session.expect(is_name, 'give one name in quotes, such as "sort" or "math.sin".')
    return name


class Code:
    """False if a search found nothing. In a message it is the student's own text.

    Zooming in on what is not there fails the check. `message` replaces the usual words.
    """

    __slots__ = ("_bound", "_is_match", "_nodes", "_source", "_title")

    def __init__(
        self,
        source: Source,
        nodes: Sequence[ast.AST],
        title: str,
        bound: dict[str, Code] | None = None,
        is_match: bool = False,
    ) -> None:
        """`is_match` is for what was looked for, as against a file, a body or another part."""
        self._source, self._nodes, self._title = source, nodes, title
        self._bound, self._is_match = bound or {}, is_match

    def __bool__(self) -> bool:
        return bool(self._nodes)

    def __str__(self) -> str:
        return cut(
            "\n".join(reading.text_of(self._source, n) for n in self._nodes[:9]), _LONGEST_TEXT
        )

    __repr__ = __str__

    def __format__(self, specification: str) -> str:
        return format(str(self), specification)

    def __eq__(self, pattern: object) -> bool:
        """Whether all of it matches the pattern."""
        session.expect(isinstance(pattern, str), "a pattern is in quotes. For a value, use .value.")
        with reading.within_limits(self._source.file):
            return bool(self) and self._matcher(str(pattern)).whole(self._nodes) is not None

    def __getitem__(self, wildcard: str) -> Code:
        """What `_wildcard_` stood for."""
        if (name := str(wildcard).strip("_")) not in self._bound:
            session.mistake(f"the pattern has no wildcard _{name}_.")
        return self._bound[name]

    @property
    def line(self) -> int | None:
        return getattr(self._nodes[0], "lineno", None) if self else None

    @property
    def place(self) -> session.Place | None:
        return (self._source.file, self.line) if self.line else None

    @property
    def value(self) -> Any:
        """Worked out in the worker, with the variables that the file has once it is loaded."""
        if not self:
            return None
        expression = self._nodes[0]
        if isinstance(expression, ast.stmt):
            expression = getattr(expression, "value", expression)
        if not isinstance(expression, ast.expr):
            self._fail("", f"{self._title} should be an expression.", self.place)
        return reading.value_of(self._source, expression, self.place)

    # Searching

    def find(self, pattern: str) -> Code:
        return next(self._search(pattern), None) or self._matched(pattern, patterns.Match([], {}))

    def find_all(self, pattern: str) -> list[Code]:
        return list(self._search(pattern))

    def blanks(self, template: str, message: str = "") -> Code:
        """The student has kept the template, and filled in each of its wildcards."""
        found = self.find(template)
        if not found:
            self._fail(message, "Fill in the blanks, and leave the code around them as it was.")
        for node in live(found._nodes):
            name = getattr(node, "id", "") or getattr(node, "attr", "")
            if name != "_" and patterns.is_wildcard(name) and name in template:
                place = self._part([node], "").place
                self._fail(message, f"The blank {name} is not filled in yet.", place)
        return found

    # Zooming

    def function(self, name: str) -> Code:
        """A function, a class or, as in `Stack.push`, a method."""
        nodes = block = self._nodes
        for part in _dotted(name).split("."):
            nested = [n for n in live(nodes) if isinstance(n, Definition) and n.name == part]
            nodes = providers.definition(block, part) or nested[-1:]
            block = [each for node in nodes if isinstance(node, Definition) for each in node.body]
        if not nodes:
            self._fail("", f"{self._title} does not define '{name}'.")
        return self._part(nodes, name)

    def task(self) -> Code:
        """In a built sheet, the answer to the task that is being checked."""
        number = session.attempt().task_number
        answer = set(sections.answer_to(number, self._source))
        inside = [each for each in self._nodes if each in answer]
        return self._part(inside, f"Task {number}")

    def loop(self, number: int = 1) -> Code:
        return self._nth(uses.loops(self._inside(), ["for", "while"]), number, "loop")

    def branch(self, number: int = 1) -> Code:
        found = (each for each in self._inside() if isinstance(each.node, ast.If | ast.IfExp))
        return self._nth(found, number, "if")

    def call(self, name: str, number: int = 1) -> Code:
        own = [Site(self._source, node) for node in live(self._nodes)]
        return self._nth(uses.calls(own, _dotted(name)), number, f"call of {name}")

    def argument(self, which: int | str) -> Code:
        """By its position, from 1, or its parameter's name, however the student passed it."""
        call = self._nodes[0] if self else None
        if not isinstance(call, ast.Call):
            self._fail("", f"{self._title} should be a call.", self.place)
        parameters = arguments.parameters_of(call, self._source.names)
        named = arguments.by_name(arguments.as_written(call), parameters).named
        found = named.get(str(which))
        if isinstance(which, int) and which > 0:
            keyword = "".join(parameters[which - 1 : which])
            found = call.args[which - 1] if which <= len(call.args) else named.get(keyword)
        if not found:
            self._fail("", f"{self._title} lacks its argument {which}.", self.place)
        return self._part([found], f"The argument {which}")

    @property
    def condition(self) -> Code:
        """Of an `if` or a `while`. Of a `for`, what it runs through."""
        return self._field("condition", "test", "iter")

    @property
    def body(self) -> Code:
        return self._field("body", "body")

    @property
    def otherwise(self) -> Code:
        return self._field("else part", "orelse")

    # Demanding

    def require(self, pattern: str, message: str = "") -> Code:
        found = self.find(pattern)
        if not found:
            self._fail(
                message, f"{self._title} is not yet written as the task asks.", self._own_place
            )
        return found

    def forbid(self, pattern: str, message: str = "", misconception: str = "") -> None:
        if found := self.find(pattern):
            usual = f"{self._title} should not be written this way."
            session.fail(message or usual, found.place, misconception)

    def require_call(self, name: str, *, message: str = "") -> None:
        self._require(uses.calls(self._reach(), _dotted(name)), f"call {name}", message)

    def forbid_call(self, name: str, *, message: str = "") -> None:
        found = uses.calls(self._reach(), _dotted(name), or_mentions=True)
        self._forbid(found, f"use {name}", message)
        self._forbid_detours(name)

    def require_import(self, module: str, *, message: str = "") -> None:
        self._require(uses.importing(self._reach(), _dotted(module)), f"import {module}", message)

    def forbid_import(self, module: str, *, message: str = "") -> None:
        self._forbid(uses.importing(self._reach(), _dotted(module)), f"import {module}", message)
        self._forbid_detours(module)

    def require_loop(self, kind: str = "", message: str = "") -> None:
        """`kind` is "for", "while" or "comprehension". Without it, any of them."""
        self._require(*self._loops(kind), message)

    def forbid_loop(self, kind: str = "", message: str = "") -> None:
        self._forbid(*self._loops(kind), message)

    def require_recursion(self, message: str = "") -> None:
        self._require(uses.recursion(self._reach()), "use recursion", message)

    def forbid_recursion(self, message: str = "") -> None:
        self._forbid(uses.recursion(self._reach()), "use recursion", message)

    def _require(self, found: Iterable[Site], what: str, message: str) -> None:
        if not any(found):
            self._fail(message, f"{self._title} should {what}.", self._own_place)

    def _forbid(self, found: Iterable[Site], what: str, message: str) -> None:
        for source, node in found:
            self._fail(message, f"{self._title} must not {what}.", Code(source, [node], "").place)

    def _forbid_detours(self, name: str) -> None:
        for site in uses.indirect(self._reach()):
            detour = Code(site.source, [site.node], "")
            self._forbid([site], f"use {name}, nor {detour}, which could hide that", "")

    def _loops(self, kind: str) -> tuple[Iterator[Site], str]:
        if kind and kind not in uses.LOOPS:
            session.mistake(f"the kinds of loop are {', '.join(uses.LOOPS)}.")
        words = kind if kind == "comprehension" else f"{kind} loop".strip()
        return uses.loops(self._reach(), [kind] if kind else [*uses.LOOPS]), f"use a {words}"

    def _reach(self) -> list[Site]:
        return uses.reach(self._source, self._nodes, reading.module_named)

    def _inside(self) -> list[Site]:
        """Without itself, so that the loop of a loop is the inner one."""
        itself = self._nodes[0] if self and self._is_match else None
        return [Site(self._source, node) for node in live(self._nodes) if node is not itself]

    def _nth(self, found: Iterable[Site], number: int, noun: str) -> Code:
        session.expect(type(number) is int and number > 0, "the number counts from 1.")
        nodes = [site.node for site in found][number - 1 : number]
        if not nodes:
            lacking = f"no {noun}" if number == 1 else f"no {noun} number {number}"
            self._fail("", f"{self._title} has {lacking}.", self._own_place)
        return Code(self._source, nodes, f"This {noun}", is_match=True)

    def _field(self, noun: str, *fields: str) -> Code:
        contents = (getattr(node, field, None) for node in self._nodes[:1] for field in fields)
        content = next(filter(None, contents), None)
        if not content:
            self._fail("", f"{self._title} has no {noun}.", self.place)
        return self._part(content if isinstance(content, list) else [content], f"The {noun}")

    @property
    def _own_place(self) -> session.Place | None:
        return None if self._nodes is self._source.names.tree.body else self.place

    def _part(self, nodes: Sequence[ast.AST], title: str) -> Code:
        return Code(self._source, nodes, title)

    def _search(self, pattern: str) -> Iterator[Code]:
        with reading.within_limits(self._source.file):
            for match in self._matcher(pattern).search(self._nodes):
                yield self._matched(pattern, match)

    def _matched(self, pattern: str, match: patterns.Match) -> Code:
        bound = {}
        for name in patterns.read(pattern).wildcards:
            nodes = [match.bindings[name]] if name in match.bindings else []
            bound[name] = Code(self._source, nodes, "This part", is_match=True)
        return Code(self._source, match.nodes, "This part", bound, is_match=True)

    def _matcher(self, pattern: str) -> patterns.Matcher:
        try:
            return patterns.Matcher(patterns.read(pattern), self._source.names)
        except (SyntaxError, TypeError):
            session.mistake("this pattern is not valid Python.")

    def _fail(self, message: str, usual: str, place: session.Place | None = None) -> NoReturn:
        session.fail(message or usual, place)
