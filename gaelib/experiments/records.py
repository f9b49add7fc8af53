"""Run records: one JSON file for each run, found again by a hash of what determines it."""

import logging
import os
import re
import uuid
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

import pandas as pd
from pydantic import AwareDatetime, BaseModel, ConfigDict, ValidationError

from gaelib.files import REPORTS, damaged, write_text
from gaelib.methods import REGISTRIES
from gaelib.tasks import TASKS

SHIPPED = REPORTS / "runs"
Stores = str | os.PathLike | list | None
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
    created: AwareDatetime

    @property
    def cell(self) -> tuple[str, ...]:
        return tuple(getattr(self, name) for name in CELL)

    @property
    def design(self) -> tuple[dict[str, Any], ...]:
        """All that the run depends on but its graph and seed."""
        code = {key: self.versions.get(key) for key in (*REGISTRIES, "task")}
        return self.recipe, self.revisions, code

    @property
    def current(self) -> bool:
        """Whether the run was scored by today's protocol. Only such runs are ranked."""
        task = TASKS.get(self.task)
        return task is None or self.revisions.get("protocol", 1) >= task.revision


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


def read_or_skip(path: Path) -> Record | None:
    try:
        return read(path)
    except (ValueError, OSError) as error:
        logging.getLogger("gaelib").warning("%s It is left out.", str(error).rstrip(".") + ".")
        return None


def fetch(path: Path) -> Record | None:
    """The record at `path`, if any. A damaged one is moved out of its replacement's way."""
    try:
        return read(path) if path.exists() else None
    except ValueError as error:
        kept = path.rename(path.with_suffix(f".{uuid.uuid4().hex[:6]}.damaged"))
        logging.getLogger("gaelib").warning("%s It is kept as %s, and run again.", error, kept.name)
        return None


def mark_latest(reused: list[Record], store: Path) -> None:
    """Notes that these were asked for again, where their cell has another form too."""
    for record in {record.setup: record for record in reused}.values():
        path = record_path(store, record.task, record.dataset, record.method, record.setup, 0)
        method = path.name.partition("-")[0]
        others = (p for p in path.parent.glob(f"{method}-*-*.json") if record.setup not in p.name)
        for other in {other.name.split("-")[1]: other for other in others}.values():
            with suppress(ValueError, OSError):  # a store may be read-only
                if read(other).cell == record.cell:
                    write_text(_mark(path), datetime.now(UTC).isoformat())


def _mark(path: Path) -> Path:
    return path.with_name(f"{path.name.rpartition('-')[0]}.wanted")


def _last_wanted(record: Record, path: Path) -> datetime:
    with suppress(OSError, ValueError):
        return max(record.created, datetime.fromisoformat(_mark(path).read_text("ascii")))
    return record.created


def _read_with_paths(store: str | os.PathLike) -> list[tuple[Record, Path]]:
    store = Path(store).expanduser()
    if not store.is_dir():
        raise FileNotFoundError(f"There is no folder of run records at {store}.")
    paths = sorted(store.rglob("[!.]*-*-*.json"))
    return [(record, path) for path in paths if (record := read_or_skip(path))]


def read_store(store: str | os.PathLike) -> list[Record]:
    return [record for record, _ in _read_with_paths(store)]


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


def _standing(store: Stores, superseded: bool) -> list[Record]:
    stores = store if isinstance(store, list | tuple) else [SHIPPED if store is None else store]
    found = [pair for each in stores for pair in _read_with_paths(each)]
    forms: dict[str, dict[int, Record]] = {}
    for record, _ in sorted(found, key=lambda p: (p[0].current, _last_wanted(*p)), reverse=True):
        forms.setdefault(record.setup, {}).setdefault(record.seed, record)
    kept: dict[tuple[str, ...], dict[Any, Record]] = {}
    for runs in forms.values():  # the latest first
        record = next(iter(runs.values()))
        later = kept.setdefault(record.cell, {})
        if superseded:
            later |= {(record.setup, seed): run for seed, run in runs.items()}
        # Forms that differ only in their graph, on different seeds, are one experiment.
        elif all(r.seed not in runs and r.design == record.design for r in later.values()):
            later |= runs
    records = (record for runs in kept.values() for record in runs.values())
    return sorted(records, key=lambda record: (record.cell, record.seed))


def results(store: Stores = None, superseded: bool = False) -> pd.DataFrame:
    """One row for each run and metric in a store, a list of stores, or the shipped records.

    Where a recipe, graph or method was edited and run again, only the runs of the form that was
    last asked for are listed, unless `superseded` is true. A run that was merged in twice counts
    once. The column `current` is false for a run that an older protocol scored.
    """
    return as_frame(_standing(store, superseded))


def curves(store: Stores = None) -> pd.DataFrame:
    """The training loss and the validation score of the runs in `results`, a row for each point."""
    rows = [
        (*record.cell, record.seed, name, epoch, value)
        for record in _standing(store, superseded=False)
        for name, curve in (("loss", record.loss_curve), ("validation", record.validation_curve))
        for epoch, value in curve.items()
    ]
    return pd.DataFrame(rows, columns=[*CELL, "seed", "curve", "epoch", "value"])
