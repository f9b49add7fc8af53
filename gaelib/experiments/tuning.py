"""A resumable search for a method's settings, on validation scores alone."""

import json
import math
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import Any

import pandas as pd
import xxhash

from gaelib.audit import IgnoredSettings
from gaelib.data.clean import graph_fingerprint
from gaelib.data.kinds import size_of
from gaelib.experiments.grid import resolve_grid, resolve_seeds
from gaelib.experiments.run import Cell, run
from gaelib.extras import require
from gaelib.files import check_destination, write_text
from gaelib.progress import progress
from gaelib.recipes.files import write_recipe
from gaelib.recipes.search_space import search_space
from gaelib.runtime import choose_device

# Tables report the seeds from 0, so searches keep clear of them.
SEARCH_SEEDS, FINALISTS = (1000, 1001, 1002), 3


@dataclass
class Tuning:
    """`recipe` holds the keywords of `Embedder`; `trials` has a row for each run."""

    recipe: dict[str, Any]
    validation: float
    trials: pd.DataFrame


def tune(
    method: Any,
    dataset: Any,
    task: str = "node_classification",
    trials: int = 30,
    out: str | os.PathLike | None = None,
    search: Mapping[str, Iterable[Any]] | None = None,
    seeds: Iterable[int] = SEARCH_SEEDS,
    preset: str = "tuned",
    device: str = "auto",
    **fixed: Any,
) -> Tuning:
    """Searches around `preset` on a named data set or your own graph.

    `search` maps settings to the values to try, and other keywords fix a setting. Each trial
    runs the first seed; the best three then run the others, and the best mean wins. The folder
    `out` gets recipe.yaml, trials.csv and the journal from which the same call resumes.
    """
    optuna = require("optuna", "tune")
    choose_device(device)
    if trials < 1:
        raise ValueError(f"trials must be at least 1, not {trials}.")
    # Clustering has no validation set, and takes the recipe of node classification.
    task = "node_classification" if task == "clustering" else task
    named = dataset if isinstance(dataset, str | os.PathLike) else {"graph": dataset}
    ((source, [request]),) = resolve_grid(task, method, named, preset, fixed)
    data, (first, *others) = source.load(), resolve_seeds(seeds)
    data_hash = graph_fingerprint(data)

    def cell(settings: Mapping[str, Any]) -> Cell:
        changed = replace(request, overrides=fixed | dict(settings))
        return Cell(request.task, changed.recipe(source, size_of(data)), source.name, data_hash)

    start = cell({})
    space = search_space(start.recipe, request.task, search, fixed)
    if search is None and start.recipe.source == "user":  # leave out what the method ignores
        changed = {key: values[-1] for key, values in space.items()} | {"epochs": 1}
        try:
            run([cell(changed)], data, first, device)
        except IgnoredSettings as error:
            space = {key: values for key, values in space.items() if key not in error.names}
        except ValueError, FloatingPointError:
            pass  # the trials report it
    identity = json.dumps([start.facts["setup"], space, first, others])
    folder, storage = None if out is None else Path(out).expanduser(), None
    if folder:
        for file in "recipe.yaml", "trials.csv":
            check_destination(folder / file)
        folder.mkdir(parents=True, exist_ok=True)
        journal = optuna.storages.journal
        # The default lock needs symbolic links, which Windows allows to few users.
        path = str(check_destination(folder / "journal.log"))
        lock = journal.JournalFileOpenLock(path)
        storage = journal.JournalStorage(journal.JournalFileBackend(path, lock))
    name = xxhash.xxh3_64_hexdigest(identity.encode())
    verbosity = optuna.logging.get_verbosity()
    try:
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        study = optuna.create_study(
            storage=storage, study_name=name, direction="maximize", load_if_exists=True
        )
    finally:
        optuna.logging.set_verbosity(verbosity)

    def score(settings: dict[str, Any], seed: int) -> float:
        key = json.dumps([settings, seed], sort_keys=True)
        if key not in study.user_attrs:
            row: dict[str, Any] = settings | {"seed": seed}
            try:
                (record,) = run([cell(settings)], data, seed, device)
                row |= record.model_dump(include={"validation", "epoch", "seconds"})
            except (ValueError, FloatingPointError) as error:
                if not study.user_attrs:  # the preset itself fails, so the cause is not the search
                    raise
                row["error"] = str(error)
            study.set_user_attr(key, row)
        return study.user_attrs[key].get("validation", -math.inf)

    def finished() -> list[Any]:
        return study.get_trials(states=[optuna.trial.TrialState.COMPLETE])

    for number in progress(range(len(finished()), trials), "trials"):
        # Seeded by the trial's number, so that a resumed search goes as an unbroken one does.
        study.sampler = optuna.samplers.TPESampler(seed=number, constant_liar=False)
        if number == 0:
            study.enqueue_trial({key: values[0] for key, values in space.items()})
        trial = study.ask()
        settings = {key: trial.suggest_categorical(key, values) for key, values in space.items()}
        study.tell(trial, score(settings, first))

    ranked = [trial.params for trial in sorted(finished(), key=lambda trial: -trial.value)]
    finalists = [s for place, s in enumerate(ranked) if s not in ranked[:place]][:FINALISTS]
    means = [fmean(score(settings, seed) for seed in (first, *others)) for settings in finalists]
    best = cell(finalists[means.index(max(means))]).recipe.settings
    recipe = {
        "method": str(start.recipe.method),
        "preset": start.recipe.preset,
        "task": str(request.task),
    }
    # Unless the search trained in mini-batches, the size of each later graph decides that.
    recipe |= best.model_dump(mode="json", exclude=None if best.minibatch else {"minibatch"})
    table = pd.DataFrame(study.user_attrs.values())
    if folder:
        write_recipe(folder / "recipe.yaml", recipe)
        write_text(folder / "trials.csv", table.to_csv(index=False, lineterminator="\n"))
    return Tuning(recipe, max(means), table)
