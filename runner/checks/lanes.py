"""Running independent checks side by side. Each lane is a fork of the judge."""

import os
import pickle
import signal
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from typing import Any, NoReturn

from runner.checks import session
from runner.errors import NoGrade
from safe_call import host
from safe_call.limits import HostError
from safe_call.nursery import Nursery
from safe_call.python import ENTRY, WORKER_MODULES

MOST_JOBS = 8


def concurrently(jobs: int = 4) -> None:
    """Run this file's independent checks in so many workers at once."""
    if type(jobs) is not int or not 1 <= jobs <= MOST_JOBS:
        session.mistake(f"jobs must be from 1 to {MOST_JOBS}.")
    place = session.current().examiner.place()
    if place and host.has_landlock():  # Nothing else keeps one worker out of another's folder.
        session.current().jobs[place[0]] = jobs


def in_lanes(jobs: int, work: Callable[[int, Nursery], Any]) -> list[Any]:
    """What `work` gives for each lane's number."""
    with ExitStack() as stack:
        pipes = []
        for number in range(jobs):
            reading, writing = os.pipe()
            if not (pid := os.fork()):
                _be_lane(number, work, writing)
            os.close(writing)
            stack.callback(os.waitpid, pid, 0)
            pipes.append(stack.enter_context(open(reading, "rb")))
        answers = [pipe.read() for pipe in pipes]
    if not all(answers):
        raise HostError("a concurrent check was ended from outside")
    results = list(map(pickle.loads, answers))  # From our own forks. No worker has these pipes.
    for result in results:
        if isinstance(result, Exception):
            raise result
    return results


def _be_lane(number: int, work: Callable[[int, Nursery], Any], pipe: int) -> NoReturn:
    with suppress(BaseException):
        from safe_call import kernel  # On Windows it cannot even be imported.

        kernel.prctl(kernel.SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
        try:
            with closing(Nursery(ENTRY, WORKER_MODULES)) as nursery:
                result = work(number, nursery)
        except (NoGrade, HostError) as fault:
            result = fault
        with open(pipe, "wb") as answer:
            answer.write(pickle.dumps(result))
    os._exit(0)
