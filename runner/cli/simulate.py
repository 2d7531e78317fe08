"""`runner simulate`: try a formula on a Petri net."""

import sys
from contextlib import closing
from math import inf

import click

from adapters.text import printable
from runner import submission
from runner.cli import Failure
from runner.cpn.faults import Mistake, Unsupported
from runner.cpn.logic import accounts, parser
from runner.cpn.logic.runs import MOST_STEPS
from runner.cpn.remote import Remote, what_became_of
from runner.errors import Refused
from safe_call.limits import Allowance, HostError, Limits, Lost

_SECONDS = click.FloatRange(0, 1e9, min_open=True)


@click.command("simulate")
@click.argument("path", metavar="MODEL.cpn")
@click.option("--formula", default="", help="A formula that guides and tests the run.")
@click.option(
    "--steps", type=click.IntRange(0), help="At most.  [default: 100; 10000 with a formula]"
)
@click.option("--seed", default=1, show_default=True, help="Run N of a test has the seed N.")
@click.option("--state-space", is_flag=True, help="Count the reachable states instead.")
@click.option("--time-limit", metavar="SECONDS", type=_SECONDS, default=60, show_default=True)
def command(
    path: str, formula: str, steps: int | None, seed: int, state_space: bool, time_limit: float
) -> None:
    """Run a model at random, and print the trace.

    The exit status is 0 if all went well, 1 if the formula does not hold, and 2 if the model or
    the formula cannot be run.
    """
    if state_space and formula:
        raise click.UsageError("--state-space takes no formula.")
    allowance = Allowance(time_limit, inf)
    try:
        if formula:
            parser.formula(formula)
        model = submission.assemble(submission.read_files([path]), "cpn").text
        with closing(Remote(Limits())) as remote:
            if state_space:
                text, fine = remote.ask("state_space", allowance, model=model)
            else:
                most = (MOST_STEPS if formula else 100) if steps is None else steps
                options = {"model": model, "formula": formula, "steps": most, "seed": seed}
                text, fine = remote.ask("simulate", allowance, **options)
    except parser.BadFormula as problem:
        near = problem.near and f": {problem.near}"
        raise Failure(accounts.sentence(f"{problem}{near}")) from None
    except (Mistake, HostError) as fault:
        raise Failure(printable(accounts.sentence(str(fault)))) from None
    except Unsupported as construct:
        raise Failure(printable(f"The simulator does not support {construct}")) from None
    except Refused as refusal:
        raise Failure(str(refusal)) from None
    except Lost as lost:
        raise Failure(f"Running the model {what_became_of(lost)}") from None
    click.echo(printable(text))
    sys.exit(0 if fine else 1)
