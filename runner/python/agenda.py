"""The checks of a test file: which are still to run, and how the others went."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from time import monotonic
from types import CodeType
from typing import TYPE_CHECKING, Any, NamedTuple

from runner.budget import Budget
from runner.checks.marking import Options, options_of
from runner.errors import broken_test_file
from runner.python.absent import Absent, Outcome, outcome_of
from runner.python.examiner import SKIPPED, Examiner, Step
from runner.python.outline import Outline, module_name
from runner.report import Check, Task
from runner.wording import NOT_REACHED
from safe_call.limits import Allowance

if TYPE_CHECKING:
    from runner.checks.session import Session


class Case(NamedTuple):
    """A check that has not run yet. `key` is the same each time that its source is loaded."""

    key: str
    task: str
    title: str
    options: Options
    position: tuple[int, int]
    function: Any


def case(key: str, function: Any, owner: type | None, variant: str = "") -> Case:
    """`variant` tells apart the checks that one function makes."""
    name = key.removesuffix(variant).rpartition(":")[2]
    title = _first_line(function) or name.removeprefix("test").replace("_", " ").strip() or name
    task = (_first_line(owner) or owner.__name__) if owner else ""
    options = options_of(function) or options_of(owner) or Options()
    while hasattr(function, "__wrapped__"):
        function = function.__wrapped__
    line = function.__code__.co_firstlineno if hasattr(function, "__code__") else 0
    return Case(
        key, task, f"{options.title or title} {variant}".strip(), options, (line, 0), function
    )


class Agenda:
    """Hidden checks come after all others, so that none of those can give their inputs away."""

    def __init__(self, outlines: Sequence[Outline], examiner: Examiner, budget: Budget) -> None:
        self.session: Session | None = None
        """There is one if the test file uses `runner.checks`."""
        self.lane: tuple[int, int] | None = None
        """In a fork that runs a share of the independent checks: its number, and of how many."""
        self._hidden = False
        self._outlines, self._examiner, self._budget = outlines, examiner, budget
        self._cases: list[dict[str, Case]] = [{} for _ in outlines]
        self._outcomes: list[dict[str, Outcome]] = [{} for _ in outlines]
        self._current = 0
        self._planned = 0
        self._shares: Iterator[Allowance] = iter(())
        self._worker_used = 0
        self._retried: set[tuple[int, str]] = set()

    def turn_to(self, index: int, hidden: bool) -> None:
        self._current, self._hidden = index, hidden

    def enter(self, cases: Iterable[Case]) -> None:
        """The current source's checks. Those found the first time are the ones that count."""
        final = self._examiner.stage.settings.final
        known = self._cases[self._current]
        if not known:
            known.update((each.key, each) for each in cases if final or not each.options.final)
            self._refuse_bad_needs(known.values())
        sizes = zip(self._cases, self._outlines, strict=True)
        total = sum(len(cases) or outline.checks for cases, outline in sizes)
        if total > self._planned:
            self._planned = total
            self._shares = self._budget.shares(total - sum(map(len, self._outcomes)))

    def is_due(self, key: str) -> bool:
        known = self._cases[self._current].get(key)
        is_open = key not in self._outcomes[self._current]
        if monotonic() > self._budget.deadline:
            return False
        if not (known and is_open and known.options.hidden == self._hidden):
            return False
        if self.lane:
            return key in self._independent()[self.lane[0] :: self.lane[1]]
        return all(each.key in self.outcomes for each in self._needed_by(known))

    @property
    def outcomes(self) -> dict[str, Outcome]:
        """Those of the current source, by key."""
        return self._outcomes[self._current]

    def _needed_by(self, case: Case) -> list[Case]:
        needs, cases = case.options.needs, self._cases[self._current].values()
        return [each for each in cases if each.function.__qualname__ in needs] if needs else []

    def _independent(self) -> list[str]:
        cases = self._cases[self._current].values()
        needed = {each.key for case in cases for each in self._needed_by(case)}
        return [each.key for each in cases if not each.options.needs and each.key not in needed]

    def _refuse_bad_needs(self, cases: Iterable[Case]) -> None:
        for case in (each for each in cases if each.options.needs):
            needed = self._needed_by(case)
            is_later = any(each.options.hidden > case.options.hidden for each in needed)
            if is_later or {each.function.__qualname__ for each in needed} != {*case.options.needs}:
                problem = "it needs something that is no check, or a hidden or final one."
                raise broken_test_file(
                    self._outlines[self._current].origin, case.position[0], problem
                )

    def _examine(self, case: Case, step: Step) -> Outcome:
        allowance = next(self._shares)
        for each in self._needed_by(case):
            if self.outcomes[each.key].status not in ("passed", "skipped"):
                waiting = Outcome("failed", f"This is checked once '{each.title}' passes.")
                return waiting._replace(status="skipped") if case.options.points < 0 else waiting
        if not self.session:
            return self._examiner.examine(step, allowance)
        examine = partial(self._examiner.examine, allowance=allowance)
        return self.session.examine(case, self._current + 1, step, examine)

    def due(self) -> list[str]:
        return list(filter(self.is_due, self._cases[self._current]))

    def run(self, case: Case, step: Step) -> None:
        """Run a check. If earlier ones may have cost it its worker, it stays due once more."""
        starts = self._examiner.program.starts
        was_used, self._worker_used = self._worker_used == starts, starts
        outcome = self._examine(case, step)
        if outcome.status in ("passed", "error") and (lacking := _lacking(case.function)):
            outcome = lacking
        attempt = self._current, case.key
        if self._examiner.program.blames_threads(attempt):
            return
        if was_used and self._examiner.was_disturbed and attempt not in self._retried:
            self._retried.add(attempt)
        else:
            self.settle([case], outcome)

    def prepare(self, cases: Sequence[Case], fixture: Step) -> bool:
        """Run what these checks need first. If that goes wrong, it is their outcome too."""
        outcome = self._examiner.examine(fixture, next(self._budget.shares(len(cases) + 1)))
        occasion = self._current, cases[0].key
        if outcome.status != "passed" and not self._examiner.program.blames_threads(occasion):
            self.settle(cases, outcome)
        return outcome.status == "passed"

    def clean_up(self, fixture: Step) -> None:
        self._examiner.examine(fixture, next(self._budget.for_loading().shares(2)))

    def settle(self, cases: Iterable[Case], outcome: Outcome = SKIPPED) -> None:
        self._outcomes[self._current].update((each.key, outcome) for each in cases)

    def tasks(self) -> Iterator[Task]:
        for outline, cases, outcomes in zip(
            self._outlines, self._cases, self._outcomes, strict=True
        ):
            checks: dict[str, list[Check]] = {}
            own_name = outline.task.name if outline.task else ""
            for each in sorted(cases.values(), key=lambda each: each.position):
                outcome = outcomes.get(each.key, Outcome("failed", NOT_REACHED))
                task = own_name or each.task or module_name(outline.origin) or "Checks"
                checks.setdefault(task, []).append(_check(each, outcome))
            points = outline.task.points if outline.task else None
            yield from (Task(name, tuple(listed), points) for name, listed in checks.items())


def _check(case: Case, outcome: Outcome) -> Check:
    options = case.options
    own_hint = "" if options.hidden else outcome.hint  # An assertion's may quote the input.
    return Check(
        case.title,
        outcome.status,
        outcome.message,
        options.hint or own_hint,
        options.points,
        options.hidden,
        outcome.line,
        outcome.misconception,
    )


def _first_line(documented: Any) -> str:
    own = vars(documented).get("__doc__") if isinstance(documented, type) else documented.__doc__
    return own.strip().partition("\n")[0].strip() if documented and isinstance(own, str) else ""


def _lacking(function: Any) -> Outcome | None:
    """A check may merely mention what is missing, as in `assertIsNotNone(median)`."""
    namespace = getattr(function, "__globals__", {})
    pending = [function.__code__] if namespace else []
    while pending:
        code = pending.pop()
        pending += [each for each in code.co_consts if isinstance(each, CodeType)]
        if any(type(namespace.get(name)) is Absent for name in code.co_names):
            from dis import get_instructions

            for instruction in get_instructions(code):
                value = (
                    namespace.get(instruction.argval)
                    if instruction.opname == "LOAD_GLOBAL"
                    else None
                )
                if type(value) is Absent:
                    return outcome_of(value)
    return None
