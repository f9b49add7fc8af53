"""Where jobs run: in this process, in joblib's processes, or on a Dask cluster."""

import multiprocessing
import sys
import threading
import traceback
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Any

import cloudpickle
import joblib
import torch
from joblib.externals.loky.process_executor import BrokenProcessPool

from gaelib.allocator import keep_freed_memory
from gaelib.data.clean import graph_fingerprint
from gaelib.experiments.code_hash import code_hash
from gaelib.experiments.grid import Dataset
from gaelib.experiments.plan import Job
from gaelib.experiments.records import Record
from gaelib.experiments.run import Cell, run
from gaelib.extras import require
from gaelib.methods import REGISTRIES
from gaelib.runtime import choose_device, parse_device

CONNECT_SECONDS, IDLE_SECONDS = 10, 10
# Runs draw from torch's global generator, so a worker's threads must take turns.
_ONE_AT_A_TIME = threading.Lock()


@dataclass
class Failure:
    """An exception as text, which travels between processes whatever its class."""

    cause: str
    traceback: str

    @classmethod
    def of(cls, error: BaseException) -> "Failure":
        return cls(f"{type(error).__name__}: {error}", "".join(traceback.format_exception(error)))


Outcome = list[Record] | Failure


@dataclass
class Workers:
    device: str = "auto"
    jobs: int = 1
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if not str(self.jobs).isdigit() or int(self.jobs) < 1:
            raise ValueError(f"jobs must be a whole number from 1, not {self.jobs!r}.")
        self.jobs = int(self.jobs)
        self.load = lru_cache(1)(Dataset.load)
        if not self.scheduler:
            choose_device(self.device)
        elif self.jobs > 1:
            raise ValueError("Give jobs or a scheduler, not both: a cluster has its own workers.")
        else:
            require("distributed", "dask")
            parse_device(self.device)  # the cluster may have GPUs that this machine lacks

    def run(self, jobs: list[Job]) -> Iterator[tuple[Job, Outcome]]:
        """Each job with its outcome, as it finishes."""
        if self.scheduler and jobs:
            return self._on_cluster(jobs)
        return self._in_processes(jobs) if min(self.jobs, len(jobs)) > 1 else self._here(jobs)

    def _here(self, jobs: list[Job]) -> Iterator[tuple[Job, Outcome]]:
        for job in jobs:
            try:
                outcome: Outcome = run(job.cells, self.load(job.dataset), job.seed, self.device)
            except Exception as error:  # a user's method can raise anything
                outcome = Failure.of(error)
            yield job, outcome

    def _in_processes(self, jobs: list[Job]) -> Iterator[tuple[Job, Outcome]]:
        """A process that dies takes its pool down. The jobs in hand are then tried one by one."""
        count = min(self.jobs, len(jobs))
        threads = max(1, torch.get_num_threads() // count)
        left, suspects = dict(enumerate(jobs)), 0
        # joblib warns when it replaces a process whose memory grew, as a larger graph makes it.
        warnings.filterwarnings("ignore", "A worker stopped while some jobs were given")
        while left:
            chosen = list(left)[: 1 if suspects else None]
            with joblib.parallel_config(
                "loky", inner_max_num_threads=threads, idle_worker_timeout=IDLE_SECONDS
            ):
                pool = joblib.Parallel(count, return_as="generator_unordered", batch_size=1)
            call = joblib.delayed(_in_process)
            try:
                calls = [call(i, _pack(jobs[i]), jobs[i].dataset, self.device) for i in chosen]
                for index, outcome in pool(calls):
                    yield left.pop(index), outcome
            except BrokenProcessPool as error:
                if not suspects:
                    suspects = count
                    continue
                cause = "its process died, as one does that runs out of memory"
                yield left.pop(chosen[0]), replace(Failure.of(error), cause=cause)
            suspects = max(0, suspects - 1)

    def _on_cluster(self, jobs: list[Job]) -> Iterator[tuple[Job, Outcome]]:
        dask = require("distributed", "dask")
        with dask.Client(self.scheduler, timeout=CONNECT_SECONDS, set_as_default=False) as client:
            # As a task's result, a user's graph is sent once and outlives any worker.
            datasets = {job.dataset for job in jobs}
            sent = {dataset: client.submit(replace, dataset, pure=False) for dataset in datasets}
            futures = {
                client.submit(_attempt, _pack(job), sent[job.dataset], self.device, pure=False): job
                for job in jobs
            }
            for future in dask.as_completed(futures, loop=client.loop):
                try:
                    outcome = future.result()
                except Exception as error:  # Dask gives up on a job that kills several workers
                    outcome = Failure.of(error)
                yield futures[future], outcome


def _pack(job: Job) -> bytes:
    """A job's cells carry the user's classes. As bytes, Dask's scheduler need not import those."""
    return cloudpickle.dumps((job.cells, job.seed))


def _in_process(index: int, packed: bytes, dataset: Dataset, device: str) -> tuple[int, Outcome]:
    keep_freed_memory()
    if parse_device(device) == ("cuda", ""):  # the pool numbers its processes in a row
        number = int(multiprocessing.current_process().name.rpartition("-")[2])
        device = f"cuda:{number % torch.cuda.device_count()}"
    return index, _attempt(packed, dataset, device)


def _attempt(packed: bytes, dataset: Dataset, device: str) -> Outcome:
    with _ONE_AT_A_TIME:
        try:
            cells, seed = cloudpickle.loads(packed)
            _adopt_code(cells[0])
            data = _named(dataset.name, cells[0].data_hash) if dataset.own is None else dataset.own
            return run(cells, data, seed, device)
        except Exception as error:
            return Failure.of(error)


_code_hash_on_arrival = cache(code_hash)


def _adopt_code(cell: Cell) -> None:
    """Registers the user's classes, and refuses to record a run of other code under their hash."""
    for key, (name, entry) in cell.user_code.items():
        REGISTRIES[key][name] = entry
        # What a notebook defines arrives whole; what a module defines is the worker's own copy.
        home = sys.modules.get(entry.__module__)
        imported = any(entry is member for member in getattr(home, "__dict__", {}).values())
        if imported and _code_hash_on_arrival(entry) != cell.code_hashes[key]:
            raise ValueError(f"This worker has another version of {name}: restart it.")
    if replace(cell).revisions != cell.revisions:
        raise ValueError("This worker has another version of gaelib.")


@lru_cache(1)
def _named(name: str, data_hash: str) -> Any:
    data = Dataset(name).load()
    if graph_fingerprint(data) != data_hash:
        raise ValueError(f"This worker's copy of {name} differs from the one that was planned on.")
    return data
