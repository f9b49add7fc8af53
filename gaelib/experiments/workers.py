"""Where jobs run: in this process, in processes of their own, or on a Dask cluster."""

import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial
from itertools import chain, groupby
from multiprocessing.connection import wait
from typing import Any

import cloudpickle
import torch
from joblib.externals.loky.backend import get_context

from gaelib.allocator import run_tuned
from gaelib.data.clean import graph_fingerprint
from gaelib.experiments.code_hash import code_hash
from gaelib.experiments.grid import Dataset
from gaelib.experiments.plan import Job
from gaelib.experiments.records import Record
from gaelib.experiments.run import Cell, run
from gaelib.extras import require
from gaelib.runtime import choose_device, parse_device

CONNECT_SECONDS = 10
DIED = "its process died, as one does that runs out of memory"
# Runs draw from torch's global generator, so a worker's threads must take turns.
_ONE_AT_A_TIME = threading.Lock()


@dataclass
class Failure:
    """An exception as text, which travels between processes whatever its class."""

    cause: str
    traceback: str = ""

    @classmethod
    def of(cls, error: BaseException) -> Failure:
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
        if (count := min(self.jobs, len(jobs))) <= 1:
            return self._here(jobs)
        # The longest first, so that no process is left to finish a long one alone.
        groups = (group for _, group in groupby(jobs, lambda job: job.dataset))
        longest_first = partial(sorted, key=lambda job: -job.cells[0].recipe.work)
        waiting = chain.from_iterable(map(longest_first, groups))
        return replace(self, jobs=count).in_processes(lambda: next(waiting, None))

    def _here(self, jobs: Iterable[Job]) -> Iterator[tuple[Job, Outcome]]:
        for job in jobs:
            try:
                outcome: Outcome = run(job.cells, self.load(job.dataset), job.seed, self.device)
            except Exception as error:  # a user's method can raise anything
                outcome = Failure.of(error)
            yield job, outcome

    def in_processes(
        self, next_job: Callable[[], Job | None], deadline: float | None = None
    ) -> Iterator[tuple[Job, Outcome]]:
        """Asks for a job whenever a process is free. One whose process dies gets a second try.

        Runs that are unfinished at `deadline`, a `time.monotonic()`, are stopped.
        """
        threads = max(1, torch.get_num_threads() // self.jobs)
        lanes = [_Lane(self.device_of(number), threads) for number in range(self.jobs)]
        try:
            while True:
                for lane in lanes:
                    if not lane.job and (job := next_job()):
                        lane.start(job)
                busy = {lane.pipe: lane for lane in lanes if lane.job}
                left = deadline and max(0, deadline - time.monotonic())
                if not busy or not (ready := wait(list(busy), left)):
                    return
                for pipe in ready:
                    yield from busy[pipe].collect()
        finally:
            for lane in lanes:
                lane.stop()

    def device_of(self, number: int) -> str:
        """Processes take the GPUs in turn, unless one was named."""
        any_gpu = parse_device(self.device) == ("cuda", "")
        return f"cuda:{number % torch.cuda.device_count()}" if any_gpu else str(self.device)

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


class _Lane:
    """A process that does one job at a time. In a shared pool, one death would end every run."""

    def __init__(self, device: str, threads: int) -> None:
        self.device, self.threads = device, threads
        self.job: Job | None = None
        self.process: Any = None

    def start(self, job: Job, retry: bool = False) -> None:
        if not self.process:
            context = get_context("loky")  # unlike spawn, it does not run the user's script again
            limits = {
                f"{name}_NUM_THREADS": str(self.threads) for name in ("OMP", "MKL", "OPENBLAS")
            }
            self.pipe, far_end = context.Pipe()
            order = f"{__name__}:_serve", far_end, self.device
            self.process = context.Process(target=run_tuned, args=order, env=limits)
            self.process.start()
            far_end.close()
        self.job, self.retry = job, retry
        try:
            message = cloudpickle.dumps((_pack(job), job.dataset))
        except Exception as error:  # the user's class holds something that cannot be sent
            message = cloudpickle.dumps(Failure.of(error))
        with suppress(OSError):  # `collect` finds out that it died
            self.pipe.send_bytes(message)

    def collect(self) -> Iterator[tuple[Job, Outcome]]:
        job, self.job = self.job, None
        assert job
        try:
            outcome = self.pipe.recv()
        except EOFError, OSError:
            self.stop()
            if not self.retry:
                return self.start(job, retry=True)
            outcome = Failure(DIED)
        yield job, outcome

    def stop(self) -> None:
        if self.process:
            self.process.terminate()
            self.process.join()
            self.pipe.close()
        self.process = None


def _serve(pipe: Any, device: str) -> None:
    with suppress(EOFError, OSError, KeyboardInterrupt):  # the parent has gone, or is stopping
        while True:
            order = pipe.recv()
            failed = isinstance(order, Failure)
            pipe.send(order if failed else _attempt(order[0], order[1], device))


def _attempt(packed: bytes, dataset: Dataset, device: str) -> Outcome:
    with _ONE_AT_A_TIME:
        try:
            cells, seed = cloudpickle.loads(packed)
            _check_versions(cells[0])
            data = _named(dataset.name, cells[0].data_hash) if dataset.own is None else dataset.own
            return run(cells, data, seed, device)
        except Exception as error:
            return Failure.of(error)


_code_hash_on_arrival = cache(code_hash)


def _check_versions(cell: Cell) -> None:
    """Refuses to record a run of other code under the hash that was planned."""
    for key, name in cell.user_code.items():
        # What a notebook defines arrives whole; what a module defines is the worker's own copy.
        home = sys.modules.get(name.entry.__module__)
        imported = any(name.entry is member for member in getattr(home, "__dict__", {}).values())
        planned = cell.code_hashes[key]
        if imported and planned and _code_hash_on_arrival(name.entry) != planned:
            raise ValueError(f"This worker has another version of {name}: restart it.")
    if replace(cell).revisions != cell.revisions:
        raise ValueError("This worker has another version of gaelib.")


@lru_cache(1)
def _named(name: str, data_hash: str) -> Any:
    data = Dataset(name).load()
    if graph_fingerprint(data) != data_hash:
        raise ValueError(f"This worker's copy of {name} differs from the one that was planned on.")
    return data
