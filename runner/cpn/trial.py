"""What `runner simulate` does inside the worker. Each gives its text, and whether all went well."""

from runner.cpn.logic import accounts, parser
from runner.cpn.logic.formula import DONE
from runner.cpn.logic.names import Names
from runner.cpn.logic.runs import Run
from runner.cpn.model import reader
from runner.cpn.model.records import Model
from runner.cpn.net import statespace
from runner.cpn.net.net import Net
from runner.cpn.net.simulator import Simulator
from runner.wording import counted

_ROOM = accounts.FOR_A_TERMINAL


def simulate(model: str, formula: str, steps: int, seed: int) -> tuple[str, bool]:
    simulator = Simulator(Net(reader.read(model)))
    guide = parser.formula(formula) if formula else DONE
    run = Run(simulator, Names(simulator, Model(), [guide]), guide, _ROOM.steps)
    run.go(seed, steps, go_on=None if formula else lambda: True)
    if formula or run.error:
        verdict = accounts.verdict(run)
    else:
        taken = counted(simulator.net.world.steps, "step")
        verdict = (
            f"No transition is enabled after {taken}." if run.ended else f"Stopped after {taken}."
        )
    parts = (
        accounts.trace(run, _ROOM),
        accounts.marking(run, _ROOM),
        accounts.enabled(run),
        verdict,
    )
    return "\n".join(filter(None, parts)), run.holds


def state_space(model: str) -> tuple[str, bool]:
    nodes, arcs, complete = statespace.size(Net(reader.read(model)))
    note = "" if complete else "\nThe state space is larger still, and may be infinite."
    return f"nodes: {nodes}\narcs: {arcs}{note}", complete
