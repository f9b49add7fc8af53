"""The values that `gaelib.tune` tries."""

from collections.abc import Iterable, Mapping
from typing import Any

from gaelib.methods.recipe import Recipe, method_class, validate
from gaelib.recipes.sections import recipe_tree

# For a method whose recipe file has no `search` of its own; it takes the settings that it has.
USUAL: dict[str, list[Any]] = {
    "lr": [0.001, 0.003, 0.01],
    "weight_decay": [0, 5e-5, 5e-4],
    "dropout": [0, 0.2, 0.5, 0.8],
    "layers": [1, 2, 3],
    "width": [128, 256, 512],
    "norm": ["none", "batch"],
    "embedding": ["last", "cat"],
    "mask_rate": [0.3, 0.5, 0.7],
    "decoder_width": [32, 64, 128],
    "temperature": [0.2, 0.4, 0.7],
    "pooling": ["mean", "sum", "max"],
}


def search_space(
    start: Recipe, task: str, search: Mapping[str, Iterable[Any]] | None, fixed: Iterable[str]
) -> dict[str, list[Any]]:
    """Each searched setting's values, checked. The value in `start` comes first, if it is one."""
    own = dict(start.settings)
    if search is None:
        usual = recipe_tree(method_class(start.method)).get("search", USUAL)
        searched = own.keys() - {*fixed, *["pooling"] * (task != "graph_classification")}
        search = {key: [own[key], *values] for key, values in usual.items() if key in searched}
    if not search:
        raise ValueError("There is no setting to search.")
    space = {}
    for key, values in search.items():
        if key in fixed:
            raise ValueError(f"{key} is both fixed and searched.")
        if isinstance(values, str) or not isinstance(values, Iterable) or not (tried := [*values]):
            raise ValueError(f"search needs a list of values for {key}, not {values!r}.")
        checked = (getattr(validate(start.method, own | {key: value}), key) for value in tried)
        space[key] = sorted(dict.fromkeys(checked), key=lambda value: value != own[key])
    return space
