"""A grid of tasks, methods, data sets and seeds, which runs only what its store lacks."""

import logging
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import product
from numbers import Integral
from pathlib import Path
from typing import Any

import pandas as pd
from torch_geometric.data import Data

from gaelib.data.catalogue import NAMES, kind_of_name, recipe_name
from gaelib.data.clean import graph_fingerprint
from gaelib.data.convert import as_graph
from gaelib.data.datasets import load
from gaelib.data.kinds import check_kind, kind_of
from gaelib.experiments import records
from gaelib.experiments.records import Record
from gaelib.experiments.run import Cell, run
from gaelib.methods import METHODS
from gaelib.methods.recipe import TASKS, Recipe, method_class, resolve
from gaelib.names import match, unknown
from gaelib.progress import progress
from gaelib.runtime import check_seed, choose_device


class GridError(RuntimeError):
    """Some runs failed. The others finished, and `runs` holds their rows."""

    def __init__(self, failures: list[str], runs: pd.DataFrame) -> None:
        super().__init__("\n".join([f"{len(failures)} of the grid's runs failed:", *failures]))
        self.runs = runs


@dataclass
class Dataset:
    """A name, and the user's graph unless the name is one of ours."""

    name: str
    own: Data | None = None

    def load(self) -> Data:
        return as_graph(load(self.name)) if self.own is None else self.own

    @property
    def kind(self) -> str:
        return kind_of_name(self.name) if self.own is None else kind_of(self.own)

    @property
    def known_as(self) -> str | None:
        return self.name if self.own is None else recipe_name(self.own)


def benchmark(
    task: str | Iterable[str],
    methods: Any,
    datasets: str | Iterable[str] | Mapping[str, Any],
    seeds: int | Iterable[int] = 3,
    preset: str = "paper",
    store: str | os.PathLike | None = None,
    device: str = "auto",
    force: bool = False,
    **overrides: Any,
) -> pd.DataFrame:
    """Runs each method on each data set with each seed, and returns a row per run and metric.

    `datasets` lists names, or maps names to your own graphs. `seeds` is a count or a list. Runs
    are saved in the folder `store` as they finish, and are not repeated unless `force` is true.
    Other keywords override the recipe of each method that has that setting. Given several tasks,
    node classification and clustering share a training where their recipes agree.
    """
    choose_device(device)
    seed_list = resolve_seeds(seeds)
    folder = None if store is None else Path(store).expanduser()
    done: list[Record] = []
    failures: list[str] = []
    grid = resolve_grid(task, methods, datasets, preset, overrides)
    if folder:  # a store that cannot be written should fail before any training
        folder.mkdir(parents=True, exist_ok=True)
    for dataset, recipes in grid:
        data = dataset.load()
        data_hash = graph_fingerprint(data)
        cells = [Cell(task, recipe, dataset.name, data_hash) for task, recipe in recipes]
        missing = []
        for seed in seed_list:
            found = [None if force else _stored(cell, seed, folder) for cell in cells]
            done += filter(None, found)
            absent = [cell for cell, record in zip(cells, found) if record is None]
            missing += [(group, seed) for group in _share_training(absent)]
        for group, seed in progress(missing, f"runs on {dataset.name}"):
            try:
                finished = run(group, data, seed, device)
            except Exception as error:  # a user's method can raise anything
                where = f"{group[0].recipe.method} on {dataset.name}, seed {seed}"
                failures.append(f"{where}: {type(error).__name__}: {error}")
                cause = error
                continue
            if folder:
                for record in finished:
                    records.save(record, folder)
            done += finished
    runs = records.as_frame(done)
    if failures:
        raise GridError(failures, runs) from cause
    return runs


def resolve_seeds(seeds: int | Iterable[int]) -> list[int]:
    chosen = range(int(seeds)) if isinstance(seeds, Integral) else seeds
    if not isinstance(chosen, Iterable) or not (listed := list(chosen)):
        raise ValueError(f"seeds must be a positive count or a list of seeds, not {seeds!r}.")
    return list(dict.fromkeys(map(check_seed, listed)))


def resolve_grid(
    tasks: Any, methods: Any, datasets: Any, preset: str, overrides: dict[str, Any]
) -> list[tuple[Dataset, list[tuple[str, Recipe]]]]:
    """Each data set with its tasks and recipes. Every mistake shows here, before any training."""
    tasks = _distinct(match("task", task, TASKS) for task in _listed(tasks, "task"))
    methods = _distinct(map(METHODS.adopt, _listed(methods, "method")))
    check_settings(methods, overrides)
    sets = _resolve_datasets(datasets)

    for task, dataset in product(tasks, sets):
        check_kind(task, dataset.kind, dataset.name)
    pairs = list(product(methods, tasks))
    applicable = [(method, task) for method, task in pairs if task in method_class(method).tasks]
    for method, task in pairs if applicable else ():
        if (method, task) not in applicable:
            logging.getLogger("gaelib").warning("%s is not applicable to %s.", method, task)

    def recipe(method: str, task: str, dataset: Dataset) -> tuple[str, Recipe]:
        own = {key: value for key, value in overrides.items() if key in _settings_of(method)}
        return task, resolve(method, dataset.known_as, task, preset, own)

    # Where nothing is applicable, resolving the first recipe raises the error that says so.
    return [(d, [recipe(*pair, d) for pair in applicable or pairs]) for d in sets]


def _settings_of(method: str) -> list[str]:
    return list(method_class(METHODS.adopt(method)).Settings.model_fields)


def check_settings(methods: list[str], overrides: dict[str, Any]) -> None:
    """Refuses a setting that none of the methods has."""
    known = _distinct(key for method in methods for key in _settings_of(method))
    for key in overrides.keys() - known:
        raise unknown("setting", key, known)


def _resolve_datasets(datasets: Any) -> list[Dataset]:
    if isinstance(datasets, Mapping):
        return [Dataset(str(name), as_graph(graph)) for name, graph in datasets.items()]
    names = _listed(datasets, "data set")
    if not all(isinstance(name, str) for name in names):
        raise ValueError('Give your own graph a name: datasets={"mine": graph}.')
    return list(map(Dataset, _distinct(match("data set", name, NAMES) for name in names)))


def _listed(entries: Any, kind: str) -> list[Any]:
    single = isinstance(entries, str | type) or not isinstance(entries, Iterable)
    if not (listed := [entries] if single else list(entries)):
        raise ValueError(f"The grid needs at least one {kind}.")
    return listed


def _distinct(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(names))


def _stored(cell: Cell, seed: int, store: Path | None) -> Record | None:
    if store is None:
        return None
    names = cell.task, cell.dataset, cell.recipe.method, cell.facts["setup"]
    path = records.record_path(store, *names, seed)
    record = records.read(path) if path.exists() else None
    return record if record and cell.matches(record) else None


def _share_training(cells: list[Cell]) -> list[list[Cell]]:
    groups: dict[Any, list[Cell]] = {}
    for cell in cells:
        name, settings = cell.recipe.method, cell.recipe.settings
        independent = not settings.patience and not method_class(name).supervised
        shared = independent and cell.task in ("node_classification", "clustering")
        groups.setdefault((name, repr(settings), shared or cell.task), []).append(cell)
    return list(groups.values())
