"""The `runner` command. A platform's click skips the command line's library, which is slow."""

import gc
import os
import sys
from collections.abc import Callable
from typing import NoReturn

from runner import deferring

_OBJECTS_BETWEEN_COLLECTIONS = 100_000
"""More than all imports make: collecting among those takes time and finds nothing."""


def main(carried: Callable[[str], bytes | None] | None = None) -> NoReturn:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    match sys.argv[1:]:
        case ["vpl"]:
            deferring.start()
            from adapters import vpl

            _leave(vpl.click(carried))
        case ["praktomat", *names]:
            deferring.start()
            from adapters import praktomat

            _leave(praktomat.check(names, carried))
        case ["evaluate", *_]:
            deferring.start()
            _leave(_command_line())
    sys.exit(_command_line())


def _command_line() -> int:
    from runner.cli import cli

    try:
        cli()
    except SystemExit as ending:
        return int(ending.code or 0)
    return 0


def _leave(status: int) -> NoReturn:
    """Without taking the interpreter apart, or waiting for a thread that a test left running."""
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)


if __name__ == "__main__":
    main()
