"""From the text of a formula to a `Formula`."""

import re
from functools import cache
from typing import cast

from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from runner.cpn import grammars
from runner.cpn.faults import Mistake, Unsupported
from runner.cpn.logic.formula import (
    ANY_STEP,
    DONE,
    FAILURE,
    FALSE,
    QUANTITIES,
    Formula,
    Kind,
    of,
)
from runner.cpn.ml import parser as ml

LONGEST_FORMULA = 5_000

_PREFIXES = {
    "-->": Kind.SOMETIME,
    "--->": Kind.AT_END,
    "@": Kind.ALWAYS,
    "*": Kind.REPEAT,
    "!": Kind.NOT,
}


class BadFormula(ValueError):
    """The message quotes nothing of the formula, and `near` does."""

    def __init__(self, problem: str, near: str = "") -> None:
        super().__init__(problem)
        self.near = near


def formula(text: str) -> Formula:
    return _parse(text, "guide")


def quantity(text: str) -> Formula:
    return _quantity(_parse(text, "sum"))


@cache
def parser() -> Lark:
    return grammars.load("runner.cpn.logic", "btl.lark", _Builder(), start=["guide", "sum"])


def _parse(text: str, start: str) -> Formula:
    if len(text) > LONGEST_FORMULA:
        raise BadFormula(f"the formula is longer than {LONGEST_FORMULA:,} characters")
    try:
        return cast(Formula, parser().parse(text, start))
    except UnexpectedInput as error:
        rest = grammars.unread(error, text)
        where = f"is wrong at character {len(text) - len(rest) + 1}" if rest else "ends too early"
        if start == "guide" and re.match(r"[|!<>=]", rest):
            where += ". Counts, comparisons, | and ! must stand in square brackets"
        raise BadFormula(f"the formula {where}", rest and grammars.complaint(rest)) from None


def _quantity(part: Formula) -> Formula:
    if part.kind not in QUANTITIES:
        raise BadFormula("a number is needed where a name or a claim stands. Count with |Place|")
    return part


def _claim(part: Formula) -> Formula:
    if part.kind in QUANTITIES:
        raise BadFormula("a number stands where a claim is needed. Compare it with something")
    return part


def _joined(kind: Kind, parts: tuple[Formula, ...]) -> Formula:
    return parts[0] if len(parts) == 1 else of(kind, *map(_claim, parts))


@v_args(inline=True)
class _Builder(Transformer[Token, Formula]):
    """A method for each rule of the grammar."""

    def both(self, *parts: Formula) -> Formula:
        return _joined(Kind.BOTH, parts)

    def either(self, *parts: Formula) -> Formula:
        return _joined(Kind.EITHER, parts)

    def arrow(self, left: Formula, arrow: Token, right: Formula) -> Formula:
        if len(arrow) > 2:
            right = self.prefix(arrow.replace("=", "-"), right)
        return of(Kind.THEN if arrow[0] == "-" else Kind.IF, _claim(left), _claim(right))

    def claim_arrow(self, left: Formula, arrow: Token, right: Formula) -> Formula:
        return self.arrow(ANY_STEP if left == DONE else left, arrow, right)

    def prefix(self, operator: str, part: Formula) -> Formula:
        if operator not in _PREFIXES:
            raise BadFormula(f"{operator} needs something to its left")
        kind = _PREFIXES[operator]
        if kind is Kind.ALWAYS and part.kind is Kind.BOTH:
            return of(Kind.BOTH, *(self.prefix(operator, each) for each in part.parts))
        # No step follows the end, so `---> true` can only mean that there is an end.
        return of(kind, DONE if kind is Kind.AT_END and part == ANY_STEP else _claim(part))

    def times(self, count: Token, _: Token, part: Formula) -> Formula:
        if not count.isdigit():
            raise BadFormula("only a whole number can say how often")
        return Formula(Kind.TIMES, (part,), str(int(count)))

    def step(self, name: Token) -> Formula:
        keywords = {"true": ANY_STEP, "failure": FAILURE, "false": self.watched(FALSE)}
        return keywords.get(name.lower(), Formula(Kind.STEP, value=name.strip('"')))

    def word(self, name: Token) -> Formula:
        keywords = {"true": DONE, "false": FALSE, "failure": FALSE, "time": Formula(Kind.TIME)}
        return keywords.get(name.lower()) or self.step(name)

    def watched(self, test: Formula) -> Formula:
        return of(Kind.TEST, _claim(test), test)

    def marking(self, name: Token, text: Token) -> Formula:
        code = text[1:-1].replace('\\"', '"').strip() or "empty"
        try:
            ml.expression(code)
        except (Mistake, Unsupported) as fault:
            raise BadFormula("a marking is not CPN ML", str(fault)) from None
        return Formula(Kind.MARK, (self.count(name),), code)

    def comparison(self, left: Formula, operator: Token, right: Formula) -> Formula:
        return Formula(Kind.COMPARE, (_quantity(left), _quantity(right)), str(operator))

    def arithmetic(self, left: Formula, operator: Token, right: Formula) -> Formula:
        return Formula(Kind.ARITHMETIC, (_quantity(left), _quantity(right)), str(operator))

    def signed(self, sign: Token, part: Formula) -> Formula:
        return self.arithmetic(self.number("0"), sign, part)

    def number(self, digits: str) -> Formula:
        return Formula(Kind.NUMBER, value=str(digits))

    def count(self, name: Token) -> Formula:
        return Formula(Kind.COUNT, value=name.strip('|" '))
