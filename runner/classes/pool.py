"""Processes that each do one job at a time. One that dies or hangs costs only its job.

The pools of the standard library give up all jobs when a process dies, and cannot end one.
"""

import gc
import multiprocessing
import os
import signal
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, suppress
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Generic, TypeVar

import psutil

from safe_call import scratch
from safe_call.limits import MIB

Job = TypeVar("Job")
Result = TypeVar("Result")
Work = Callable[[], AbstractContextManager[Callable[[Job], Result]]]
"""Opened once in each process, it gives the function that does a job."""

_FOR_THE_JUDGE = 100 * MIB
_SECONDS_TO_CLOSE = 5
_OBJECTS_BETWEEN_COLLECTIONS = 10_000
"""A few jobs' garbage. With more, a process grows by half and misses the processor's cache."""
_CONTAINER_MEMORY = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def size(worker_memory: int) -> int:
    """A process for each core, as far as all of their workers can reach their limit at once."""
    memory = psutil.virtual_memory().available
    for path in _CONTAINER_MEMORY:  # psutil sees the whole machine.
        with suppress(OSError, ValueError):
            memory = min(memory, int(Path(path).read_bytes()))
    return max(1, min(len(os.sched_getaffinity(0)), memory // (worker_memory + _FOR_THE_JUDGE)))


def run(
    work: Work[Job, Result],
    jobs: Iterable[Job],
    processes: int,
    seconds: float,
    lost: Callable[[Job, str], Result],
) -> Iterator[Result]:
    """Results as they come. `lost` makes one for a job whose process "died" or "hung"."""
    idle: list[_Process[Job, Result]] = []
    busy: dict[_Process[Job, Result], Job] = {}
    cores = os.sched_getaffinity(0)

    def start() -> _Process[Job, Result]:
        """A judge and its worker take turns, which goes faster on one core than across two."""
        free = cores.difference(*(each.cores for each in busy))
        return _Process(work, {min(free)} if processes == len(cores) else cores)

    def collect() -> list[Result]:
        patience = min(each.started for each in busy) + seconds - time.monotonic()
        ready = wait([each.line for each in busy], max(patience, 0))
        return [
            finish(each, each.line in ready)
            for each in list(busy)
            if each.line in ready or time.monotonic() >= each.started + seconds
        ]

    def finish(process: _Process[Job, Result], ready: bool) -> Result:
        job = busy.pop(process)
        with suppress(EOFError, OSError):
            if ready:
                result: Result = process.line.recv()
                idle.append(process)
                return result
        process.end()
        return lost(job, "died" if ready else "hung")

    try:
        for job in jobs:
            done = collect() if len(busy) == processes else []
            while len(busy) == processes:
                done += collect()
            process = idle.pop() if idle else start()
            busy[process] = job
            process.give(job)
            yield from done
        while busy:
            yield from collect()
    finally:
        for process in busy:
            process.end()
        for process in idle:
            process.close()


class _Process(Generic[Job, Result]):
    """It has a temporary folder of its own, so that nothing stays behind when it is ended."""

    def __init__(self, work: Work[Job, Result], cores: set[int]) -> None:
        self.cores = cores
        # A spawned Python would import from the current folder, which may hold submissions.
        forking = multiprocessing.get_context("fork")
        self.line, theirs = forking.Pipe()
        self.started = 0.0
        self._temp = tempfile.mkdtemp(prefix="runner-class-")
        self._process = forking.Process(target=self._serve, args=(work, theirs))
        gc.freeze()  # Or each fork's collector would copy all of this process's memory.
        self._process.start()
        theirs.close()

    def give(self, job: Job | None) -> None:
        self.started = time.monotonic()
        with suppress(OSError):  # It is dead, as reading from it will show.
            self.line.send(job)

    def close(self) -> None:
        self.give(None)
        wait([self.line], _SECONDS_TO_CLOSE)
        self.end()

    def end(self) -> None:
        self._process.kill()
        self._process.join()
        self.line.close()
        with suppress(OSError):  # Its workers end a moment after it, and may still be writing.
            scratch.empty(self._temp)
            os.rmdir(self._temp)

    def _serve(self, work: Work[Job, Result], line: Connection) -> None:
        from safe_call import kernel

        kernel.prctl(kernel.SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
        os.setpgid(0, 0)  # Ctrl-C is for the parent. Here it would be taken for a failed check.
        os.sched_setaffinity(0, self.cores)
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        self.line.close()
        tempfile.tempdir = os.environ["TMPDIR"] = self._temp
        with work() as do:
            while (job := line.recv()) is not None:
                line.send(do(job))
