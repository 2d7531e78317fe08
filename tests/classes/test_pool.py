import os
import tempfile
import time
from contextlib import nullcontext
from functools import partial

from runner.classes import pool
from safe_call.limits import MIB


def do(job):
    tempfile.mkdtemp()
    if job == "dies":
        os._exit(1)
    if job == "hangs":
        time.sleep(30)
    return job, os.getpid()


def results(jobs, processes):
    return dict(pool.run(lambda: nullcontext(do), jobs, processes, 1, lambda *lost: lost))


def test_a_process_that_dies_or_hangs_costs_only_its_job(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    found = results(["a", "dies", "b", "hangs", "c", "d"], 2)
    assert (found.pop("dies"), found.pop("hangs")) == ("died", "hung")
    assert sorted(found) == ["a", "b", "c", "d"]
    assert list(tmp_path.iterdir()) == []


def test_processes_are_kept_for_many_jobs():
    assert len(set(results(range(40), 3).values())) == 3


def test_each_process_has_a_core_of_its_own_only_if_all_are_used():
    def cores_of(processes):
        work = partial(nullcontext, lambda job: frozenset(os.sched_getaffinity(0)))
        return set(pool.run(work, range(20 * processes), processes, 10, print))

    cores = os.sched_getaffinity(0)
    assert cores_of(len(cores)) == {frozenset([core]) for core in cores}
    assert cores_of(len(cores) + 1) == {frozenset(cores)}


def test_memory_bounds_the_number_of_processes():
    assert pool.size(worker_memory=10**9 * MIB) == 1
