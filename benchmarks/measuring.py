"""Timing two pieces of work in turns, so that the machine's load falls on both alike."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from adapters.bundle.memory import peak_memory

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
RUNNER = str(Path(sys.executable).with_name("runner"))

Work = Callable[[], object]

_TURNS, _TURNS_FOR_A_TARGET = 15, 75
"""With the fewer, a ratio moves by a tenth from run to run, which is too much for a verdict."""


class Row(NamedTuple):
    """`target` is how many times as fast as the peer the work should be; 0.5 is twice its time."""

    work: str
    seconds: float
    memory: int | None = None
    peer: str = ""
    peer_seconds: float | None = None
    target: float | None = None
    memory_target: int | None = None


def compare(
    name: str,
    ours: Work,
    peer: str = "",
    theirs: Work | None = None,
    *,
    target: float | None = None,
    memory_target: int | None = None,
    turns: int = 0,
) -> Row:
    """Median times. Memory comes from a run of its own, which also warms the disk cache."""
    turns = turns or (_TURNS_FOR_A_TARGET if target else _TURNS)
    memory = peak_memory(ours)
    works = [ours, theirs] if theirs else [ours]
    times = [[_time(work) for work in works] for _ in range(turns)]
    medians = [statistics.median(column) for column in zip(*times, strict=True)]
    return Row(
        name, medians[0], memory, peer, medians[1] if theirs else None, target, memory_target
    )


def command(
    *arguments: str | Path, cwd: Path | None = None, statuses: Sequence[int] = (0,)
) -> Work:
    """Work that runs a command, and fails on any other exit status."""

    def run() -> None:
        done = subprocess.run(arguments, cwd=cwd, capture_output=True, text=True)
        if done.returncode not in statuses:
            raise RuntimeError(f"{arguments} failed:\n{done.stdout}{done.stderr}")

    return run


def r_checker() -> Path | None:
    """The user's checkout of R-Checker, if they named one."""
    return Path(folder) if (folder := os.environ.get("R_CHECKER")) else None


def _time(work: Work) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started
