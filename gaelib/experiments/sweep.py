"""One method under every combination of some settings."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import product
from typing import TYPE_CHECKING, Any

import pandas as pd

from gaelib.data.kinds import size_of
from gaelib.experiments.benchmark import run_grid
from gaelib.experiments.grid import resolve_grid, resolve_seeds
from gaelib.experiments.workers import Workers

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass
class Sweep:
    """`runs` is what `benchmark` returns, with a column for each of the swept `settings`."""

    runs: pd.DataFrame
    settings: list[str]

    def plot(self) -> Figure:
        """The score against the first setting."""
        from gaelib.display import sweep_figure

        return sweep_figure(self.runs, self.settings)


def sweep(
    task: Any,
    method: Any,
    dataset: Any,
    seeds: int | Iterable[int] = 3,
    preset: str = "paper",
    store: str | os.PathLike | None = None,
    device: str = "auto",
    jobs: int = 1,
    **settings: Any,
) -> Sweep:
    """Runs `benchmark` for each combination of the settings that are given as lists.

    Any other setting is fixed. `dataset` is a name, a file or your own graph. A sweep shows how
    much a setting matters; to choose one, go by the column `validation`, or use `tune`.
    """
    swept = {
        key: list(values)
        for key, values in settings.items()
        if isinstance(values, Iterable) and not isinstance(values, str)
    }
    if not swept or not all(swept.values()):
        raise ValueError("Give a setting a list of values, as in lr=[0.001, 0.01].")
    named = isinstance(dataset, str | os.PathLike | Mapping)
    [(source, [first])] = resolve_grid(
        task, method, dataset if named else {"graph": dataset}, preset,
        settings | {key: values[0] for key, values in swept.items()},
    )  # fmt: skip
    changes = (dict(zip(swept, values)) for values in product(*swept.values()))
    requests = [replace(first, overrides=first.overrides | change) for change in changes]
    # A run is found again by its variant, which may also hold a schedule for the graph's size.
    workers = Workers(device, jobs)
    size = size_of(workers.load(source))
    recipes = (request.recipe(source, size) for request in requests)
    values = [
        {"variant": r.variant} | {key: getattr(r.settings, key) for key in swept} for r in recipes
    ]
    runs = run_grid([(source, requests)], resolve_seeds(seeds), store, False, workers)
    table = pd.DataFrame(values).drop_duplicates("variant")
    return Sweep(table.merge(runs.drop(columns=list(swept), errors="ignore")), list(swept))
