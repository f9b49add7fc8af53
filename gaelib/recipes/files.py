"""A user's recipe file: a method, a preset, a task and settings, in flat YAML."""

import os
from pathlib import Path
from typing import Any

import yaml

from gaelib.files import write_text
from gaelib.methods import METHODS
from gaelib.methods.recipe import validate
from gaelib.names import match
from gaelib.recipes.sections import read_yaml

NAMING = ("method", "preset", "task")


def write_recipe(path: Path, recipe: dict[str, Any]) -> None:
    write_text(path, yaml.safe_dump(recipe, sort_keys=False))


def read_recipe(path: str | os.PathLike) -> dict[str, Any]:
    """The keywords of `Embedder` that a recipe file holds. The file cannot make us import code."""
    recipe = read_yaml(Path(path).expanduser())
    if "method" not in recipe:
        raise ValueError(f"{path} is not a recipe: it names no method.")
    method = match("method", recipe["method"], METHODS)
    settings = {key: value for key, value in recipe.items() if key not in NAMING}
    validate(method, settings, from_file=True)
    return recipe | {"method": method}
