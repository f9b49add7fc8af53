"""The runs that a grid lacks, and how long the shipped records say they will take."""

import json
from pathlib import Path

import pandas as pd

from gaelib.data.catalogue import SOURCES
from gaelib.experiments.compare import seed_list
from gaelib.experiments.grid import Dataset, Request
from gaelib.experiments.plan import Plan
from gaelib.experiments.records import CELL, results
from gaelib.files import write_text
from gaelib.runtime import parse_device


def note_missing_runs(
    file: Path, grid: list[tuple[Dataset, list[Request]]], seeds: list[int], store: Path | None
) -> None:
    """Adds to the list in `file` each run that `store` lacks. This downloads and trains nothing."""
    plan = Plan(seeds, store)
    for dataset, requests in grid:
        absent = dataset.name in SOURCES and SOURCES[dataset.name].missing_files()
        begun = store is not None and store.is_dir()
        plan.add(dataset, requests, dataset.load() if begun and not absent else None)
    rows = [
        cell.facts | {"seed": job.seed, "epochs": cell.recipe.settings.epochs}
        for job in plan.jobs
        for cell in job.cells
    ]
    earlier = json.loads(file.read_bytes()) if file.exists() else []
    write_text(file, json.dumps(earlier + rows))


def describe(rows: list[dict], device: str | None) -> str:
    """A line for each cell. Times are those of the shipped runs, on this kind of device if any."""
    missing = pd.DataFrame(rows, columns=[*CELL, "seed", "epochs"]).drop_duplicates()
    if missing.empty:
        return "No run is missing."
    cells = missing.groupby([*CELL, "epochs"], sort=False)["seed"].agg(list).reset_index()
    cells = cells.merge(_shipped_times(parse_device(device)[0]), how="left")
    # A run that sets its epochs takes time in proportion.
    share = (cells["epochs"] / cells["timed_epochs"].clip(lower=1)).where(
        cells["variant"].str.contains("epochs=") & (cells["timed_epochs"] > 0), 1
    )
    counts = cells["seed"].map(len)
    seconds = cells["seconds"] * share * counts
    lines = cells[CELL].assign(
        seeds=cells["seed"].map(seed_list),
        time=[_duration(s) if pd.notna(s) else "unknown" for s in seconds],
        timed_on=cells["device"].fillna(""),
    )
    summary = f"Missing runs: {counts.sum():,}."
    if timed := counts[seconds.notna()].sum():
        summary += f" One at a time, {timed:,} should take about {_duration(seconds.sum())}."
    if untimed := counts.sum() - timed:
        summary += f" No shipped record gives a time for {untimed:,}."
    return f"{lines.to_string(index=False)}\n\n{summary}"


def _shipped_times(device: str) -> pd.DataFrame:
    runs = results().query("variant == ''")
    times = runs.groupby([*CELL[:-1], "device"], as_index=False).agg(
        seconds=("seconds", "median"), timed_epochs=("epochs", "median")
    )
    return times.sort_values("device", key=lambda kind: kind != device).drop_duplicates(CELL[:-1])


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
