"""Recipes: all the settings of a run, resolved from a method's YAML file and the overrides."""

import math
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from gaelib.data.catalogue import NAMES
from gaelib.data.kinds import Size
from gaelib.methods import METHODS, Method
from gaelib.methods.recipe import Recipe, method_class, validate
from gaelib.names import match
from gaelib.tasks import TASKS

PRESETS = ("paper", "tuned")
# What the released code does on these data sets, whatever the method.
DATASET_SETTINGS: dict[str, dict[str, Any]] = {
    "IMDB-BINARY": {"pooling": "mean"},
    "IMDB-MULTI": {"pooling": "mean"},
    "MUTAG": {"pooling": "sum"},
    "ACM": {"missing_features": "zeros"},
}
RECIPES = Path(__file__).parents[1] / "methods" / "recipes"


@cache
def recipe_file(file: str) -> dict[str, Any]:
    return yaml.safe_load((RECIPES / f"{file}.yaml").read_text(encoding="utf-8"))


def recipe(
    method: Any,
    dataset: str | None = None,
    task: str = "node_classification",
    preset: str = "paper",
    **overrides: Any,
) -> Recipe:
    """The settings for a method on a named data set, or its general ones when that is None."""
    return resolve(method, dataset, task, preset, overrides)


def resolve(
    method: Any,
    dataset: str | None,
    task: str,
    preset: str,
    overrides: dict[str, Any],
    size: Size | None = None,
) -> Recipe:
    """Given a single graph's `size`, this also settles whether it trains in mini-batches."""
    name = METHODS.adopt(method)
    task, preset = match("task", task, TASKS), match("preset", preset, PRESETS)
    dataset = dataset and match("data set", dataset, NAMES)
    if not TASKS[task].suits(method_class(name)):
        tasks = [key for key, each in TASKS.items() if each.suits(method_class(name))]
        raise ValueError(f"{name} is not applicable to {task}, only to {', '.join(tasks)}.")
    file = method_class(name).recipe_file
    sections = recipe_file(file)[preset] if file else {}
    # The papers use their data sets' features as they are. PubMed's are too small for the short
    # schedules of `tuned`, which were searched on features of 0 and 1.
    scaled = dataset is None or (dataset, preset) == ("PubMed", "tuned")
    values: dict[str, Any] = {"scale_features": scaled}
    values |= DATASET_SETTINGS.get(str(dataset), {})
    if task == "hetero_classification" and not method_class(name).supervised:
        values["encoder"] = "sage"
    for section in (
        "general",
        (like := TASKS[task].trains_as),
        task,
        dataset,
        f"{like}/{dataset}",
        f"{task}/{dataset}",
        name,
    ):
        values |= sections.get(section, {})
    stated_source = values.pop("source", sections.get("source", "user"))
    if size and "minibatch" not in values:
        values |= _for_size(name, values, overrides, size)
    plain = dict(validate(name, values))
    settings = validate(name, values | overrides)
    changed = sorted((key, value) for key, value in settings if value != plain[key])
    variant = ",".join(f"{key}={value}" for key, value in changed)
    source = stated_source if name in METHODS.built_in else "user"
    return Recipe(name, preset, source, variant, settings)


def _for_size(
    name: str, values: dict[str, Any], overrides: dict[str, Any], size: Size
) -> dict[str, Any]:
    """Mini-batches above the stated size, on a schedule with at least the recipe's steps."""
    plain, given = validate(name, values), validate(name, values | overrides)
    # What a user's `prepare` computes for each node would not line up with a subgraph.
    suited = name in METHODS.built_in or method_class(name).prepare is Method.prepare
    large = suited and size.nodes + size.edges > given.minibatch_above
    if not (given.minibatch if "minibatch" in overrides else large):
        return {"minibatch": large}
    steps = math.ceil(size.nodes / given.batch_nodes)
    schedule = "epochs", "eval_every", "patience", "loss_patience"
    return {"minibatch": large} | {key: math.ceil(getattr(plain, key) / steps) for key in schedule}
