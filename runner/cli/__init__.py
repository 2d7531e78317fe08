"""The command line. Each command is the module of its name, imported only when it is needed."""

import signal
from importlib import import_module

import click

from runner.errors import NoGrade, without_advice

COMMANDS = ("evaluate", "init", "build", "verify", "bundle", "grade", "simulate", "doctor")


class Failure(click.ClickException):
    """The command could not do its work. Status 1 is taken: it means graded, and not passed."""

    exit_code = 2


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"runner.cli.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> object:
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that it cleans up.
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            raise Failure("Interrupted.") from None
        except BrokenPipeError:
            raise  # click ends quietly, as a command before `| head` should.
        except (NoGrade, OSError) as error:
            raise Failure(without_advice(str(error))) from None


@click.group(cls=_Commands)
@click.version_option(package_name="vpl-runner")
def cli() -> None:
    """Grade Python, R and Petri net assignments, here or in Moodle VPL and Praktomat."""
