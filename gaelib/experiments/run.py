"""One run: train, read the model at each checkpoint, and write down what happened."""

import json
import statistics
import time
import uuid
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

import torch
import xxhash
from torch_geometric.data import Data

from gaelib.experiments.code_hash import code_hash
from gaelib.experiments.machine import describe_machine, reset_peak_memory
from gaelib.experiments.records import Record
from gaelib.methods.recipe import Recipe, method_class
from gaelib.model import Model
from gaelib.names import Named
from gaelib.nn.graph import Graph
from gaelib.runtime import choose_device, uses_bfloat16
from gaelib.tasks import TASKS
from gaelib.tasks.base import Reading
from gaelib.training import train

CURVE_POINTS = 10


@dataclass
class Cell:
    """A task, a recipe and a data set: all that determines a run, but for the seed."""

    task: str
    recipe: Recipe
    dataset: str
    data_hash: str

    @cached_property
    def user_code(self) -> dict[str, Named]:
        """Each method, part or task that is not built in, by its setting."""
        names = {"method": self.recipe.method, "task": self.task} | dict(self.recipe.settings)
        return {key: name for key, name in names.items() if isinstance(name, Named)}

    @cached_property
    def code_hashes(self) -> dict[str, str | None]:
        return {key: code_hash(name.entry) for key, name in self.user_code.items()}

    @cached_property
    def code(self) -> dict[str, str]:
        """The hashes, with one that matches no record for code that has none."""
        return {key: known or uuid.uuid4().hex for key, known in self.code_hashes.items()}

    @cached_property
    def revisions(self) -> dict[str, int]:
        method = method_class(self.recipe.method)
        return {"method": method.revision, "protocol": TASKS[self.task].revision}

    @cached_property
    def facts(self) -> dict[str, Any]:
        recipe = self.recipe
        facts = {
            "task": self.task,
            "method": recipe.method,
            "dataset": self.dataset,
            "preset": recipe.preset,
            "variant": recipe.variant,
            # Defaults stay out of the hash, so that adding a setting does not outdate every run.
            "recipe": recipe.settings.model_dump(mode="json", exclude_defaults=True),
            "revisions": self.revisions,
            "data": self.data_hash,
        }
        text = json.dumps([facts, self.code], sort_keys=True)
        setup = xxhash.xxh3_64_hexdigest(text.encode())
        settings = recipe.settings.model_dump(mode="json")
        return facts | {"setup": setup, "source": recipe.source, "recipe": settings}

    def matches(self, record: Record) -> bool:
        """Whether this cell would make `record` again. That also catches an edited default."""
        same_settings = record.recipe.items() <= self.facts["recipe"].items()
        return same_settings and record.setup == self.facts["setup"]


def run(cells: list[Cell], data: Data, seed: int, device_name: str) -> list[Record]:
    """Trains once and scores for each of `cells`, which share their settings and training graph."""
    recipe, device = cells[0].recipe, choose_device(device_name)
    splits = [TASKS[cell.task].draw(data, seed) for cell in cells]
    readings: list[dict[int, Reading]] = [{} for _ in cells]
    scoring_seconds = [0.0 for _ in cells]
    # On one thread, processor time leaves out pauses and whatever else the machine is doing.
    alone = device.type == "cpu" and torch.get_num_threads() == 1
    clock = time.process_time if alone else time.perf_counter

    def checkpoint(model: Model, graph: Graph, epoch: int) -> bool:
        for index, split in enumerate(splits):
            start = clock()
            readings[index][epoch] = split.read(model, graph)
            scoring_seconds[index] += clock() - start
        patience = recipe.settings.patience
        return patience > 0 and epoch - splits[0].choose(readings[0]) >= patience

    reset_peak_memory(device)
    start = clock()
    _, history = train(recipe, splits[0].graph, seed, device, checkpoint)
    training_seconds = clock() - start - sum(scoring_seconds)

    records = []
    for cell, split, read, seconds in zip(cells, splits, readings, scoring_seconds):
        start = clock()
        epoch, final = split.conclude(read)
        seconds += clock() - start
        validation = {e: r.validation for e, r in read.items() if r.validation is not None}
        step = statistics.median(history.seconds) if history.seconds else None
        record = Record(
            **cell.facts,
            **describe_machine(device, cell.code),
            seed=seed,
            split=split.fingerprint,
            value=final.test,
            optimistic=final.optimistic or {},
            validation=final.validation,
            epoch=epoch,
            epochs=len(history.loss),
            loss_curve=_shorten(dict(enumerate(history.loss, 1))),
            validation_curve=_shorten(validation),
            seconds=round(training_seconds + seconds, 2),
            step_ms=step and round(1000 * step, 2),
            precision="bfloat16" if uses_bfloat16(recipe.settings.precision, device) else "float32",
            created=datetime.now(UTC),
        )
        records.append(record)
    return records


def _shorten(curve: dict[int, float]) -> dict[int, float]:
    epochs = list(curve)
    kept = {*epochs[:1], *epochs[:: -max(1, len(epochs) // CURVE_POINTS)]}
    return {epoch: float(f"{curve[epoch]:.5g}") for epoch in sorted(kept)}
