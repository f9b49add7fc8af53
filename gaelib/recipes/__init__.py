"""Recipes: all the settings of a run, resolved from a method's YAML file and the overrides."""

import math
from typing import Any

from gaelib.data.catalogue import NAMES
from gaelib.data.kinds import Size
from gaelib.methods import FLOORS, LINK_FLOORS, METHODS, Method
from gaelib.methods.recipe import Recipe, method_class, validate
from gaelib.names import match
from gaelib.recipes.sections import OWN_GRAPH, PRESETS, built_in, recipe_tree, sections
from gaelib.tasks import TASKS

__all__ = ["PRESETS", "recipe", "resolve"]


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
    label: str | None = None,
) -> Recipe:
    """Given a single graph's `size`, this also settles whether it trains in mini-batches.

    `label` is the user's name for their own graph.
    """
    name = METHODS.adopt(method)
    task, preset = TASKS.adopt(task), match("preset", preset, PRESETS)
    dataset = dataset and match("data set", dataset, NAMES)
    if not TASKS[task].suits(method_class(name)):
        tasks = [key for key, each in TASKS.items() if each.suits(method_class(name))]
        raise ValueError(f"{name} is not applicable to {task}, only to {', '.join(tasks)}.")
    like = TASKS[task].trains_as
    order = ["general", dataset and "named", like, task, dataset or f"{OWN_GRAPH}{label}"]
    order += [f"{like}/{dataset}", f"{task}/{dataset}", name]
    where = f"{task} on {dataset or 'your graph'}"
    if preset == "original" and not _has_own_original(name, order, where):
        preset = "paper"
    stated_source, values = _stated(name, preset, order)
    if size and "minibatch" not in values:
        values |= _for_size(name, values, overrides, size)
    plain = dict(validate(name, values))
    settings = validate(name, values | overrides)
    changed = sorted((key, value) for key, value in settings if value != plain[key])
    variant = ",".join(f"{key}={value}" for key, value in changed)
    source = stated_source if name in METHODS.built_in else "user"
    return Recipe(name, preset, source, variant, settings, like)


def _stated(name: str, preset: str, order: list) -> tuple[str, dict[str, Any]]:
    """The source and the settings that the files give, with later sections over earlier ones."""
    values: dict[str, Any] = {}
    for tree in built_in("shared/datasets"), recipe_tree(method_class(name)):
        known = sections(tree, preset)
        for section in order:
            values |= known.get(section, {})
    return values.pop("source", "ours"), values


def _has_own_original(name: str, order: list, where: str) -> bool:
    """Whether `original` differs from `paper`. If not, they are one recipe and one record."""
    source, values = _stated(name, "original", order)
    if source == "ours" or "original" not in recipe_tree(method_class(name)):
        if name in METHODS.built_in - {*FLOORS, *LINK_FLOORS}:
            raise ValueError(
                f"{name} has no `original` preset for {where}: no repository of its own gives "
                "settings for that. Use the preset `paper` or `tuned`."
            )
        return False
    return validate(name, values) != validate(name, _stated(name, "paper", order)[1])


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
