"""Checks on a user's method, whose slips would otherwise give a plausible score."""

import re
from collections import Counter
from dataclasses import replace
from typing import Any

from torch import Tensor

from gaelib.methods import METHODS, Method
from gaelib.methods.recipe import Recipe
from gaelib.methods.settings import RunSettings
from gaelib.model import Model
from gaelib.nn.graph import Graph
from gaelib.nn.schema import Schema
from gaelib.runtime import seeded


class IgnoredSettings(ValueError):
    """`names` were given values, and the method never read them."""

    names: list[str]


class _Watched:
    """Stands in for a method's settings, and notes which are read."""

    def __init__(self, settings: RunSettings) -> None:
        self._settings = settings
        self._read: Counter[str] = Counter()

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        kind = type(self._settings)
        if isinstance(computed := getattr(kind, name, None), property) and computed.fget:
            return computed.fget(self)
        # Something like `model_dump` may read any of them.
        self._read.update([name] if name in kind.model_fields else list(kind.model_fields))
        return getattr(self._settings, name)

    def __iter__(self) -> Any:
        return iter(self.model_dump().items())


class Audit:
    """Follows one training. For a built-in method it does nothing."""

    def __init__(self, recipe: Recipe) -> None:
        self.recipe, self.active = recipe, recipe.method not in METHODS.built_in
        self.settings: Any = _Watched(recipe.settings) if self.active else recipe.settings
        self.before: Tensor | None = None

    def build(self, schema: Schema) -> Model:
        if not self.active:
            return Model(self.recipe, schema)
        model = Model(replace(self.recipe, settings=self.settings), schema)
        model.recipe = self.recipe
        return model

    def begin(self, model: Model, graph: Graph) -> None:
        if self.active:
            self.before = self._scored(model, graph)

    def check_trained(self, model: Model, graph: Graph) -> None:
        before, self.before = self.before, None
        if before is not None and before.equal(self._scored(model, graph)):  # type: ignore[arg-type]
            raise ValueError(
                f"Training {self.recipe.method} does not change what embed(graph) returns, so an "
                "untrained network would be scored. Write embed(self, graph) to return the "
                "output of the network that the loss trains."
            )

    def finish(self, model: Model, trained: bool) -> None:
        """Refuses overrides that had no effect, and gives the method its real settings back."""
        if not self.active:
            return
        method, fields = model.method, type(self.recipe.settings).model_fields
        read = self.settings._read
        idle = all(parameter.grad is None for parameter in method.encoder.parameters())
        if idle and type(method).make_encoder is Method.make_encoder:
            method.settings = _Watched(self.recipe.settings)
            method.make_encoder()
            read = read - method.settings._read  # these went only into an encoder that is not used
        method.settings = self.recipe.settings
        given = fields.keys() & re.findall(r"(?:^|,)(\w+)=", self.recipe.variant)
        the_loops = RunSettings.model_fields.keys() - {"lr", "weight_decay"}
        if trained and (names := sorted(given - the_loops - read.keys())):
            error = IgnoredSettings(
                f"{self.recipe.method} never uses {' or '.join(names)}. Read it from "
                "self.settings in the method, or leave it out."
            )
            error.names = names
            raise error

    def _scored(self, model: Model, graph: Graph) -> Tensor | None:
        """What the task will score, unless that may rightly stay fixed under a trained decoder."""
        method, kind = model.method, type(model.method)
        with seeded(0, graph.device):
            if self.recipe.trains_as != "link_prediction":
                logits = model.classify(graph)
                return (model.embed(graph) if logits is None else logits).clone()
            decodes = kind.embed is not Method.embed and list(method.edge_decoder.parameters())
            if decodes or kind.link_scorer is not Method.link_scorer:
                return None
            return model.link_ends(graph)[0].clone()
