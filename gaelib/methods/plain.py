"""A plain PyG module as a method: `forward(x, edge_index)` embeds, `loss(x, edge_index)` trains."""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any

from pydantic import create_model
from torch import Tensor, nn

from gaelib.methods.base import Method
from gaelib.methods.settings import RunSettings
from gaelib.nn.graph import Graph


class Plain(Method):
    module: type[nn.Module]
    keywords: tuple[str, ...]

    def make_encoder(self) -> nn.Module:
        given = {key: getattr(self.settings, key) for key in self.keywords}
        return self.module(self.num_features, **given)

    def embed(self, graph: Graph) -> Tensor:
        z = self._call(self.encoder, self.encoder.forward, graph)
        if not isinstance(z, Tensor) or z.dim() != 2 or len(z) != graph.num_nodes:
            raise ValueError(f"{self.module.__name__}.forward must return a row for each node.")
        return z

    def loss(self, graph: Graph) -> Tensor:
        return self._call(self.encoder.loss, self.encoder.loss, graph)

    def _call(self, function: Callable, declared: Callable, graph: Graph) -> Any:
        if not graph.edges.weighted:
            return function(graph.x, graph.edge_index)
        if "edge_weight" not in inspect.signature(declared).parameters:
            raise ValueError(
                f"This graph has edge weights: add edge_weight=None to {declared.__qualname__}, "
                "or remove the weights."
            )
        return function(graph.x, graph.edge_index, edge_weight=graph.edges.matrix.value)


def is_plain(entry: Any) -> bool:
    return isinstance(entry, type) and issubclass(entry, nn.Module) and hasattr(entry, "loss")


@cache
def as_method(module: type[nn.Module]) -> type[Method]:
    """The keywords of `module`, after the number of features, become its settings."""
    fields: dict[str, Any] = {}
    for name, parameter in list(inspect.signature(module).parameters.items())[1:]:
        default = parameter.default
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            continue
        if default is parameter.empty:
            raise ValueError(
                f"{module.__name__} is built from the number of features alone: "
                f"give its parameter {name!r} a default."
            )
        if (kind := _kind_of(default)) is not None:
            fields[name] = kind, default
    members = {
        "Settings": create_model(f"{module.__name__}Settings", __base__=RunSettings, **fields),
        "module": module,
        "keywords": tuple(fields),
        "recipe_file": getattr(module, "recipe_file", None),
        "__module__": module.__module__,
    }
    return type(module.__name__, (Plain,), members)


def _kind_of(default: Any) -> Any:
    """What a setting with this default may hold. A record could not hold a function or class."""
    if isinstance(default, bool | float | str):
        return type(default)
    if isinstance(default, int):
        return int | float
    if isinstance(default, list | tuple) and all(map(_kind_of, default)):
        return (
            list[int | float | str] if isinstance(default, list) else tuple[int | float | str, ...]
        )
    return int | float | bool | str | None if default is None else None
