"""A method's recipe file: its settings by preset, task and data set.

docs/settings.md describes the format.
"""

import sys
from functools import cache, reduce
from itertools import product
from pathlib import Path
from typing import Any

import yaml

from gaelib.data.catalogue import NAMES
from gaelib.methods import METHODS, Method
from gaelib.names import match
from gaelib.tasks import TASKS

PRESETS = ("paper", "original", "tuned")
RECIPES = Path(__file__).parents[1] / "methods" / "recipes"
OWN_GRAPH = "graph "  # how the section of a user's own graph starts

Tree = dict[str, Any]


def read_yaml(path: Path) -> Tree:
    try:
        tree = yaml.safe_load(path.read_bytes())
    except yaml.YAMLError as error:
        raise ValueError(f"{path} is not a recipe: {error}") from None
    if not isinstance(tree, dict):
        raise ValueError(f"{path} is not a recipe: it holds no settings.")
    return tree


def recipe_tree(method: type[Method]) -> Tree:
    """The file of `method`, laid over those that it extends. A user's is read afresh each time."""
    if method.recipe_file is None:
        return {}
    classes = getattr(method, "module", method).__mro__
    owner = next(each for each in classes if "recipe_file" in vars(each))
    home = getattr(sys.modules.get(owner.__module__), "__file__", None)
    return _find(method.recipe_file, Path(home).parent if home else Path(), ())


def sections(tree: Tree, preset: str) -> dict[str, Tree]:
    """Those of all presets, under those of `preset`."""
    own = dict(tree.get(preset, {}))
    common = {key: tree[key] for key in tree.keys() - {*PRESETS, "search"}}
    parent = own.pop("extends", None)
    return _merge(_merge(common, tree.get(parent, {})), own)


@cache
def built_in(name: str) -> Tree:
    known = (path.relative_to(RECIPES).with_suffix("") for path in RECIPES.rglob("*.yaml"))
    return _load(RECIPES / f"{match('recipe', name, map(Path.as_posix, known))}.yaml", ())


def _find(name: Any, folder: Path, children: tuple[Path, ...]) -> Tree:
    """A name with a suffix is a path, from `folder`; any other is one of ours."""
    path = Path(name).expanduser()
    return _load((folder / path).resolve(), children) if path.suffix else built_in(name)


def _load(path: Path, children: tuple[Path, ...]) -> Tree:
    if path in children:
        raise ValueError(f"{path} extends itself.")
    tree = read_yaml(path)
    parents = tree.pop("extends", [])
    parents = parents if isinstance(parents, list) else [parents]
    inherited = [_find(parent, path.parent, (*children, path)) for parent in parents]
    try:
        return reduce(_merge, [*inherited, _spelled_out(tree, top=True)])
    except ValueError as error:
        raise ValueError(f"In {path}: {error}") from None


def _spelled_out(tree: Tree, top: bool) -> Tree:
    """With one section for each name of a list, and loose settings under `general`."""
    parts: list[Tree] = [{}]
    for key, value in tree.items():
        if top and key == "search":
            parts.append({key: value})
        elif key == "extends":
            parts.append({key: match("preset", value, PRESETS)})
        elif not isinstance(value, dict):
            parts.append({"general": {key: value}})
        elif top and key in PRESETS:
            parts.append({key: _spelled_out(value, top=False)})
        else:
            parts.append(dict.fromkeys(_section_names(str(key)), value))
    return reduce(_merge, parts)


def _section_names(key: str) -> list[str]:
    if key.startswith(OWN_GRAPH):
        return [key]
    known, levels = ["general", "named", "nodes", *TASKS, *NAMES, *METHODS.built_in], []
    for level in key.split("/"):
        names = [match("section", name.strip(), known) for name in level.split(",")]
        levels.append(names + ["node_classification", "clustering"] * ("nodes" in names))
    if len(levels) > 2 or (len(levels) == 2 and not set(levels[1]) <= set(NAMES)):
        raise ValueError(f"The section {key!r} should be TASK/DATASET.")
    return ["/".join(names) for names in product(*levels)]


def _merge(under: Tree, over: Tree) -> Tree:
    both = under.keys() & over.keys()
    deeper = {key: _merge(under[key], over[key]) for key in both if isinstance(over[key], dict)}
    return under | over | deeper
