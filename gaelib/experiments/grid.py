"""Reading a grid's tasks, methods, data sets and seeds."""

import logging
import os
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import product
from numbers import Integral
from pathlib import Path
from typing import Any

from torch_geometric.data import Data

from gaelib.data.catalogue import NAMES, kind_of_name, recipe_name
from gaelib.data.convert import as_graph
from gaelib.data.datasets import load
from gaelib.data.kinds import Size, kind_of
from gaelib.methods import METHODS
from gaelib.methods.recipe import Recipe, method_class
from gaelib.names import Named, match, unknown
from gaelib.recipes import resolve
from gaelib.runtime import check_seed
from gaelib.tasks import TASKS, check_kind


@dataclass(eq=False)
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


@dataclass
class Request:
    task: str
    method: str
    preset: str
    overrides: dict[str, Any]

    def recipe(self, dataset: Dataset, size: Size | None = None) -> Recipe:
        where = self.method, dataset.known_as, self.task, self.preset
        return resolve(*where, self.overrides, size, dataset.name)


def resolve_seeds(seeds: int | Iterable[int]) -> list[int]:
    chosen = range(int(seeds)) if isinstance(seeds, Integral) else seeds
    if not isinstance(chosen, Iterable) or not (listed := list(chosen)):
        raise ValueError(f"seeds must be a positive count or a list of seeds, not {seeds!r}.")
    return list(dict.fromkeys(map(check_seed, listed)))


def resolve_grid(
    tasks: Any, methods: Any, datasets: Any, preset: str, overrides: dict[str, Any]
) -> list[tuple[Dataset, list[Request]]]:
    """Each data set with what to run on it. Every mistake shows here, before any training."""
    tasks = _distinct(map(TASKS.adopt, _listed(tasks, "task")))
    methods = _told_apart(map(METHODS.adopt, _listed(methods, "method")))
    check_settings(methods, overrides)
    sets = resolve_datasets(datasets)

    for task, dataset in product(tasks, sets):
        check_kind(task, dataset.kind, dataset.name)
    pairs = list(product(methods, tasks))
    applicable = [
        (method, task) for method, task in pairs if TASKS[task].suits(method_class(method))
    ]
    for method, task in pairs if applicable else ():
        if (method, task) not in applicable:
            logging.getLogger("gaelib").warning("%s is not applicable to %s.", method, task)

    # Where nothing is applicable, resolving the first recipe raises the error that says so.
    requests = [
        Request(task, method, preset, _own(method, overrides))
        for method, task in applicable or pairs
    ]
    for dataset, request in product(sets, requests):
        request.recipe(dataset)
    return [(dataset, requests) for dataset in sets]


def _told_apart(names: Iterable[str]) -> list[str]:
    """Each method once. Different classes of one name, as a factory makes them, are numbered."""
    distinct = {(str(name), METHODS[name]): name for name in names}
    counts, found = Counter[str](), []
    for (text, entry), name in distinct.items():
        counts[text] += 1
        found.append(name if counts[text] == 1 else Named.of(f"{text} {counts[text]}", entry))
    return found


def _own(method: str, overrides: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in overrides.items() if key in _settings_of(method)}


def _settings_of(method: str) -> list[str]:
    return list(method_class(METHODS.adopt(method)).Settings.model_fields)


def check_settings(methods: list[str], overrides: dict[str, Any]) -> None:
    """Refuses a setting that none of the methods has."""
    known = _distinct(key for method in methods for key in _settings_of(method))
    for key in overrides.keys() - known:
        raise unknown("setting", key, known)


def resolve_datasets(datasets: Any) -> list[Dataset]:
    if isinstance(datasets, Mapping):
        return [Dataset(str(name), as_graph(graph)) for name, graph in datasets.items()]
    names = _listed(datasets, "data set")
    if not all(isinstance(name, str | os.PathLike) for name in names):
        raise ValueError('Give your own graph a name: datasets={"mine": graph}.')
    return list({each.name: each for each in map(_dataset, map(os.fspath, names))}.values())


def _dataset(name: str) -> Dataset:
    """One of ours, an edge file, or `EDGES+NODES`."""
    if name.lower() in map(str.lower, NAMES) or not (Path(name).suffix or Path(name).is_file()):
        return Dataset(match("data set", name, NAMES))
    from gaelib.data.reading.read import read_graph

    files = [name] if Path(name).expanduser().is_file() else name.split("+", 1)
    return Dataset(name, as_graph(read_graph(*files)))


def _listed(entries: Any, kind: str) -> list[Any]:
    single = isinstance(entries, str | type) or not isinstance(entries, Iterable)
    if not (listed := [entries] if single else list(entries)):
        raise ValueError(f"The grid needs at least one {kind}.")
    return listed


def _distinct(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(names))
