"""Run records: one JSON file for each run, found again by a hash of what determines it."""

import os
import re
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

import pandas as pd
from pydantic import BaseModel, ConfigDict, ValidationError

from gaelib.files import REPORTS, damaged, write_text
from gaelib.tasks import TASKS

SHIPPED = REPORTS / "runs"
CELL = ["task", "method", "dataset", "preset", "variant"]
COLUMNS = [
    *CELL, "seed", "metric", "value", "optimistic", "validation", "epoch", "epochs", "seconds",
    "step_ms", "source", "device", "precision", "split", "current",
]  # fmt: skip


class Record(BaseModel):
    """docs/records.md describes each field."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    format: Literal[1] = 1
    task: str
    method: str
    dataset: str
    preset: str
    variant: str
    seed: int
    setup: str
    source: str
    recipe: dict[str, Any]
    revisions: dict[str, int]
    data: str
    split: str

    value: dict[str, float]
    optimistic: dict[str, float]
    validation: float | None
    epoch: int
    epochs: int
    loss_curve: dict[int, float]
    validation_curve: dict[int, float]

    seconds: float
    step_ms: float | None
    peak_memory_mb: int
    device: str
    hardware: str
    threads: int
    precision: str
    versions: dict[str, str]
    created: datetime

    @property
    def current(self) -> bool:
        """Whether the run was scored by today's protocol. Only such runs are ranked."""
        task = TASKS.get(self.task)
        return task is None or self.revisions["protocol"] >= task.revision


def record_path(store: Path, task: str, dataset: str, method: str, setup: str, seed: int) -> Path:
    """The names are for people; the hash `setup` alone tells runs apart."""
    dataset, method = (re.sub(r"\W", "_", name, flags=re.ASCII)[:60] for name in (dataset, method))
    return store / task / dataset / f"{method}-{setup}-{seed}.json"


def save(record: Record, store: Path) -> None:
    path = record_path(store, record.task, record.dataset, record.method, record.setup, record.seed)
    write_text(path, record.model_dump_json(indent=1) + "\n")


def read(path: Path) -> Record:
    try:
        return Record.model_validate_json(path.read_bytes())
    except ValidationError as error:
        raise damaged(path, error) from None


def read_store(store: str | os.PathLike) -> list[Record]:
    store = Path(store).expanduser()
    if not store.is_dir():
        raise FileNotFoundError(f"There is no folder of run records at {store}.")
    return [read(path) for path in sorted(store.rglob("[!.]*-*-*.json"))]


def as_frame(records: Iterable[Record]) -> pd.DataFrame:
    rows = [
        dict(record)
        | {
            "metric": metric,
            "value": value,
            "optimistic": record.optimistic[metric],
            "current": record.current,
        }
        for record in records
        for metric, value in record.value.items()
    ]
    return pd.DataFrame(rows, columns=COLUMNS).astype({"validation": float, "step_ms": float})


def results(
    store: str | os.PathLike | list | None = None, superseded: bool = False
) -> pd.DataFrame:
    """One row for each run and metric in a store, a list of stores, or the shipped records.

    Where a recipe, graph or method was edited and run again, only the runs of its latest form are
    listed, unless `superseded` is true. A run that was merged in twice counts once.
    """
    stores = store if isinstance(store, list | tuple) else [SHIPPED if store is None else store]
    records = sorted((r for each in stores for r in read_store(each)), key=lambda r: r.created)

    def cell(record: Record) -> tuple[str, ...]:
        return tuple(getattr(record, name) for name in CELL)

    latest = {cell(record): record.setup for record in records}
    distinct = {(record.setup, record.seed): record for record in records}.values()
    kept = [r for r in distinct if superseded or r.setup == latest[cell(r)]]
    return as_frame(sorted(kept, key=lambda record: (cell(record), record.seed)))
