"""Which of a grid's runs a store has, and the jobs that make the others."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from gaelib.data.clean import graph_fingerprint
from gaelib.data.kinds import size_of
from gaelib.experiments import records
from gaelib.experiments.grid import Dataset, Request
from gaelib.experiments.records import Record
from gaelib.experiments.run import Cell
from gaelib.methods.recipe import method_class

SAME_TRAINING_GRAPH = {
    "node_classification": "nodes",
    "clustering": "nodes",
    "link_prediction": "links",
    "link_ranking": "links",
}


@dataclass(eq=False)
class Job:
    """One training, which is scored for each of `cells`."""

    dataset: Dataset
    cells: list[Cell]
    seed: int

    def __str__(self) -> str:
        recipe = self.cells[0].recipe
        variant = f" ({recipe.variant})" if recipe.variant else ""
        return f"{recipe.method}{variant} on {self.dataset.name}, seed {self.seed}"


@dataclass
class Plan:
    """`store` is searched for finished runs; with None, every run is a job."""

    seeds: list[int]
    store: Path | None
    done: list[Record] = field(default_factory=list)
    jobs: list[Job] = field(default_factory=list)

    def add(self, dataset: Dataset, requests: Iterable[Request], data: Any) -> None:
        """With None for `data`, no run can be recognised, and the jobs are only for listing."""
        size, data_hash = (None, "") if data is None else (size_of(data), graph_fingerprint(data))
        cells = (Cell(r.task, r.recipe(dataset, size), dataset.name, data_hash) for r in requests)
        distinct = {cell.facts["setup"]: cell for cell in cells}.values()
        for seed in self.seeds:
            found = [_stored(cell, seed, self.store) for cell in distinct]
            self.done += filter(None, found)
            absent = [cell for cell, record in zip(distinct, found) if record is None]
            self.jobs += [Job(dataset, group, seed) for group in share_training(absent)]


def _stored(cell: Cell, seed: int, store: Path | None) -> Record | None:
    if store is None:
        return None
    names = cell.task, cell.dataset, cell.recipe.method, cell.facts["setup"]
    path = records.record_path(store, *names, seed)
    record = records.fetch(path)
    return record if record and cell.matches(record) else None


def share_training(cells: list[Cell]) -> list[list[Cell]]:
    groups: dict[Any, list[Cell]] = {}
    for cell in cells:
        name, settings = cell.recipe.method, cell.recipe.settings
        independent = not settings.patience and not method_class(name).supervised
        family = independent and SAME_TRAINING_GRAPH.get(cell.task)
        groups.setdefault((name, repr(settings), family or cell.task), []).append(cell)
    return list(groups.values())
