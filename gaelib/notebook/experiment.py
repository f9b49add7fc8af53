"""From a notebook's parameters to its runs."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pandas as pd

from gaelib.data.catalogue import BUILT_IN_CREDITS, NAMES
from gaelib.display.methods import first_preset
from gaelib.display.table import as_markdown
from gaelib.display.titles import counted, listing, method_title
from gaelib.experiments.benchmark import run_grid
from gaelib.experiments.compare import current
from gaelib.experiments.grid import Dataset, Request, resolve_grid, resolve_seeds
from gaelib.experiments.records import CELL
from gaelib.experiments.workers import Workers
from gaelib.names import match
from gaelib.notebook.dry_run import note_missing_runs
from gaelib.notebook.page import Page
from gaelib.parameters import parse_flag, parse_list, parse_seeds, parse_settings
from gaelib.tasks import split

# For each choice of an ablation, the settings that each of its options changes.
Choices = dict[str, dict[str, dict[str, Any]]]


class Unsuited(Exception):
    """None of the methods, data sets or settings given to all notebooks suits this one."""


@dataclass(frozen=True)
class Grid:
    """`preset` may list several with commas, and each cell takes the first that it has."""

    datasets: list[str]
    methods: list[str]
    seeds: int | list[int]
    preset: str = "paper"
    settings: dict[str, Any] = field(default_factory=dict)

    def __repr__(self) -> str:
        shown = vars(self) | {"settings": [f"{key}={v}" for key, v in self.settings.items()]}
        lists = {name: v if isinstance(v, list) else [v] for name, v in shown.items()}
        return "\n".join(f"{name:9} {', '.join(map(str, v))}" for name, v in lists.items() if v)

    def resolve(self, task: str, *changes: dict[str, Any]) -> list[tuple[Dataset, list[Request]]]:
        """Each data set's requests under each change of settings, or of "method"."""
        requests: dict[str, tuple[Dataset, list[Request]]] = {}
        for change in changes or [{}]:
            settings = self.settings | {key: change[key] for key in change if key != "method"}
            methods, usual = change.get("method", self.methods), self.preset.split(",")[-1]
            for dataset, found in resolve_grid(task, methods, self.datasets, usual, settings):
                requests.setdefault(dataset.name, (dataset, []))[1].extend(
                    replace(r, preset=first_preset(r.method, dataset.known_as, task, self.preset))
                    for r in found
                )
        return list(requests.values())

    def by_option(self, runs: pd.DataFrame, task: str, choices: Choices) -> pd.DataFrame:
        """The runs of this grid under each option, labelled. Equal settings share their runs."""
        rows = [
            (task, r.method, dataset.name, used.preset, used.variant, choice, option)
            for choice, options in choices.items()
            for option, change in options.items()
            for dataset, requests in self.resolve(task, change)
            for r in requests
            for used in [r.recipe(dataset)]
        ]
        return pd.DataFrame(rows, columns=[*CELL, "choice", "option"]).merge(current(runs))


def choose_grid(profiles: dict[str, Grid], given: Mapping[str, Any]) -> Grid:
    """The profile's grid, with each parameter that is not empty in the place of its own."""
    profile = match("profile", given.get("profile", "demo"), profiles)
    grid, datasets, preset = profiles[profile], given.get("datasets"), given.get("preset")
    if profile == "demo" and (datasets or preset):
        # The demo's short schedule is for its own data. Naming a data set asks for the real recipe.
        real = profiles.get("full", Grid([], [], 1))
        grid = replace(grid, preset=real.preset, settings=real.settings)
    return Grid(
        parse_list(datasets) or grid.datasets,
        parse_list(given.get("methods")) or grid.methods,
        grid.seeds if given.get("seeds") in ("", None) else parse_seeds(given["seeds"]),
        preset or grid.preset,
        grid.settings | parse_settings(given.get("settings")),
    )


class Experiment(Page):
    """A page whose parameters pick a grid of runs.

    Args:
        name: the notebook's path under `notebooks/`, which names the folders of its files.
        task: the task that every run is scored on.
        profiles: the grids for "demo", "quick" and "full".
        parameters: the notebook's `globals()`. docs/notebooks.md lists those that are read.
        choices: for an ablation, the grid is run under each option of each choice.
    """

    def __init__(
        self,
        name: str,
        task: str,
        profiles: dict[str, Grid],
        parameters: Mapping[str, Any],
        choices: Choices | None = None,
    ) -> None:
        get = parameters.get
        self.task, self.choices, self.grid = task, choices, choose_grid(profiles, parameters)
        if get("only_suited"):
            if choices and get("methods"):
                raise Unsuited("An ablation studies methods of its own.")
            self.grid = _suited(self.grid, task)
        super().__init__(get("page_name", name), get("out"), self.grid == profiles.get("demo"))
        self.force = parse_flag(get("force"))
        self.where = get("device") or "auto", get("jobs") or 1, get("scheduler") or None
        changes = [change for options in (choices or {}).values() for change in options.values()]
        self.requests = self.grid.resolve(task, *changes)
        self.seeds = resolve_seeds(self.grid.seeds)
        if plan := get("plan_file"):
            store = None if self.force else self.store
            note_missing_runs(Path(plan), self.requests, self.seeds, store)

    def __repr__(self) -> str:
        return repr(self.grid)

    def run(self) -> pd.DataFrame:
        """Makes the runs that the store lacks, says what they were, and returns all of them."""
        runs = run_grid(self.requests, self.seeds, self.store, self.force, Workers(*self.where))
        self.say(as_markdown(self._describe(runs)), role="ran")
        return self.grid.by_option(runs, self.task, self.choices) if self.choices else runs

    def _describe(self, runs: pd.DataFrame) -> str:
        count, datasets = len(runs.drop_duplicates([*CELL, "seed"])), runs["dataset"].unique()
        text = f"{counted(count, 'run')} on {listing(datasets)}"
        text += " (toy data)" * (set(datasets) <= set(BUILT_IN_CREDITS))
        text += f": {listing(map(method_title, runs['method'].unique()))}"
        if self.is_demo:
            return f"{text}, on the demo's short schedule."
        changed = [f"{key}={value}" for key, value in self.grid.settings.items()]
        presets = f"preset {listing(runs['preset'].unique())}"
        return f"{text}, with {listing([counted(len(self.seeds), 'seed'), presets, *changed])}."


def _suited(grid: Grid, task: str) -> Grid:
    """The grid without the data sets and methods that the task cannot take."""

    def works(methods: list[str], name: str, settings: dict[str, Any]) -> bool:
        try:
            preset = grid.preset.split(",")[-1]
            ((dataset, _),) = resolve_grid(task, methods, [name], preset, settings)
            if name not in NAMES:  # a user's file may lack the labels that the task needs
                split(task, dataset.load())
        except ValueError:
            return False
        return True

    datasets = [name for name in grid.datasets if works(["raw"], name, {})]
    methods = [method for method in grid.methods if datasets and works([method], datasets[0], {})]
    if not methods or not works(methods, datasets[0], grid.settings):
        raise Unsuited(f"Nothing that was given suits {task}.")
    return replace(grid, datasets=datasets, methods=methods)
