"""A grid of tasks, methods, data sets and seeds, which runs only what its store lacks."""

import os
from collections.abc import Iterable, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

import pandas as pd

from gaelib.experiments import records
from gaelib.experiments.grid import Dataset, Request, resolve_grid, resolve_seeds
from gaelib.experiments.plan import Job, Plan
from gaelib.experiments.records import Record
from gaelib.experiments.workers import Failure, Outcome, Workers
from gaelib.files import check_destination
from gaelib.progress import progress


class GridError(RuntimeError):
    """Some runs failed. The others finished, and `runs` holds their rows."""

    def __init__(self, failures: list[str], runs: pd.DataFrame) -> None:
        super().__init__("\n".join([f"{len(failures)} of the grid's runs failed:", *failures]))
        self.runs = runs


def benchmark(
    task: str | Iterable[str],
    methods: Any,
    datasets: str | Iterable[str] | Mapping[str, Any],
    seeds: int | Iterable[int] = 3,
    preset: str = "paper",
    store: str | os.PathLike | None = None,
    device: str = "auto",
    force: bool = False,
    jobs: int = 1,
    scheduler: str | None = None,
    **overrides: Any,
) -> pd.DataFrame:
    """Runs each method on each data set with each seed, and returns a row per run and metric.

    `datasets` lists names or files, or maps names to your own graphs. `seeds` is a count or a
    list. Runs are saved in the folder `store` as they finish, and are not repeated unless `force`
    is true. Other keywords override the recipe of each method that has that setting. Given several
    tasks, node classification and clustering share a training where their recipes agree.

    `jobs` runs go at once on this machine, or else all go to the Dask cluster at `scheduler`.
    """
    workers = Workers(device, jobs, scheduler)
    grid = resolve_grid(task, methods, datasets, preset, overrides)
    return run_grid(grid, resolve_seeds(seeds), store, force, workers)


def run_grid(
    grid: list[tuple[Dataset, list[Request]]],
    seeds: list[int],
    store: str | os.PathLike | None,
    force: bool,
    workers: Workers,
) -> pd.DataFrame:
    folder = None if store is None else Path(store).expanduser()
    if folder:  # a store that cannot be written should fail before any training
        check_destination(folder / "record.json")
        folder.mkdir(parents=True, exist_ok=True)
    done: list[Record] = []
    failures: list[tuple[str, Failure]] = []

    def outcomes(part: list[tuple[Dataset, list[Request]]]) -> Iterable[tuple[Job, Outcome]]:
        plan = Plan(seeds, None if force else folder)
        for dataset, requests in part:
            try:
                data = workers.load(dataset)
            except OSError as error:
                if len(grid) == 1:
                    raise
                failures.append((f"all on {dataset.name}", Failure.of(error)))
            else:
                plan.add(dataset, requests, data)
        if folder:
            records.mark_latest(plan.done, folder)
        done.extend(plan.done)
        label = f"runs on {part[0][0].name}" if len(part) < len(grid) else "runs"
        return progress(workers.run(plan.jobs), label, len(plan.jobs))

    # In this process, a data set's runs are made while it is still loaded.
    parts = [grid] if workers.scheduler or workers.jobs > 1 else [[entry] for entry in grid]
    unsaved: list[Record] = []
    for job, outcome in chain.from_iterable(map(outcomes, parts)):
        if isinstance(outcome, Failure):
            failures.append((str(job), outcome))
            continue
        done += outcome
        unsaved += [record for record in outcome if _save(record, folder)]
    for record in unsaved:  # a full disk may have room by now
        if failure := _save(record, folder):
            failures.append((f"saving {record.method} on {record.dataset}", failure))

    # Runs finish in any order, and the table should not show which.
    names = [dataset.name for dataset, _ in grid]
    pairs = [(request.method, request.task) for request in grid[0][1]]
    done.sort(
        key=lambda r: (names.index(r.dataset), seeds.index(r.seed), pairs.index((r.method, r.task)))
    )
    runs = records.as_frame(done)
    if failures:
        causes = [f"{where}: {failure.cause}" for where, failure in failures]
        error_with_runs = GridError(causes, runs)
        error_with_runs.add_note(f"The last failure in full:\n{failures[-1][1].traceback}")
        raise error_with_runs
    return runs


def _save(record: Record, folder: Path | None) -> Failure | None:
    try:
        if folder:
            records.save(record, folder)
    except OSError as error:
        return Failure.of(error)
    return None
