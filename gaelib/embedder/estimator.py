"""Embedding a graph and suggesting its missing links, in scikit-learn's manner."""

import os
from pathlib import Path
from typing import Any, Self

import pandas as pd
import torch
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted
from torch_geometric.data import Data

from gaelib.data.catalogue import COLLECTION, TYPED, recipe_name
from gaelib.data.convert import as_graph
from gaelib.data.kinds import kind_of, size_of
from gaelib.data.node_ids import node_ids
from gaelib.embedder import saving
from gaelib.embedder.links import Links, single_graph
from gaelib.methods import METHODS
from gaelib.methods.recipe import method_class
from gaelib.names import match
from gaelib.nn.graph import Graph
from gaelib.recipes import resolve
from gaelib.runtime import choose_device
from gaelib.tasks import TASKS, check_kind, usual_task
from gaelib.training import train


class Embedder(Links, BaseEstimator):
    """Trains a method on a graph, and embeds that graph or others.

    A graph is a PyG or networkx graph, a pandas edge table or a SciPy sparse matrix; or a list
    of graphs, or a `HeteroData`. `task` picks the recipe, and any other keyword overrides one of
    its settings.
    """

    def __init__(
        self,
        method: Any = "maskgae",
        *,
        preset: str = "tuned",
        task: str = "node_classification",
        seed: int = 0,
        device: str = "auto",
        **overrides: Any,
    ) -> None:
        self.method, self.preset, self.task = method, preset, task
        self.seed, self.device, self.overrides = seed, device, overrides

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return super().get_params(deep=False) | self.overrides

    def set_params(self, **params: Any) -> Self:
        named = super().get_params(deep=False)
        self.overrides = self.overrides | {k: v for k, v in params.items() if k not in named}
        return super().set_params(**{k: v for k, v in params.items() if k in named})

    def fit(self, graph: Any, y: None = None) -> Self:
        return self._fit(as_graph(graph))

    def _fit(self, data: Data) -> Self:
        if kind_of(data) == COLLECTION and len(data.graph_ptr) == 2:
            raise ValueError("This collection has one graph. To embed its nodes, pass graphs[0].")
        # The default task stands for the usual one of whatever kind of graph this is.
        usual = usual_task(kind_of(data)) if self.task == "node_classification" else None
        task = match("task", usual or self.task, TASKS)
        check_kind(task, kind_of(data))
        if method_class(METHODS.adopt(self.method)).supervised:
            raise ValueError(f"{self.method} is trained on labels. Score it with gaelib.benchmark.")
        where = self.method, recipe_name(data), task, self.preset
        recipe = resolve(*where, self.overrides, size_of(data))
        self.model_, self.history_ = train(recipe, data, self.seed, choose_device(self.device))
        self.feature_names_ = list(data.feature_names) if "feature_names" in data else None
        return self

    def transform(self, graph: Any) -> Any:
        """A nodes × width array, in the graph's node order.

        A collection gets a row for each graph, and a `HeteroData` an array for each node type.
        """
        return self._transform(as_graph(graph))

    def _transform(self, data: Data) -> Any:
        view = self._view(data)
        if self.model_.kind == TYPED:
            return {name: z.cpu().numpy() for name, z in self.model_.embed_by_type(view).items()}
        z = self.model_.embed(view)
        return (z.clone() if z is view.x else z).cpu().numpy()  # `raw` returns the caller's x

    def fit_transform(self, graph: Any, y: None = None) -> Any:
        data = as_graph(graph)
        return self._fit(data)._transform(data)

    def transform_frame(self, graph: Any) -> pd.DataFrame:
        """`transform` as a table, indexed by the nodes' ids."""
        data = single_graph(graph)
        index = pd.Index(node_ids(data), name="id", tupleize_cols=False)
        return pd.DataFrame(self._transform(data), index, copy=False).add_prefix("z")

    def save(self, folder: str | os.PathLike) -> None:
        check_is_fitted(self)
        settings = self.model_.recipe.settings.model_dump(mode="json")
        saving.save(
            self.model_,
            Path(folder).expanduser(),
            task=self.task,
            seed=self.seed,
            overrides={key: settings[key] for key in self.overrides},
            feature_names=self.feature_names_,
        )

    @classmethod
    def load(cls, folder: str | os.PathLike, device: str = "auto") -> Self:
        model, saved = saving.load(Path(folder).expanduser())
        embedder = cls(saved.method, preset=saved.preset, task=saved.task, seed=saved.seed)
        # Taken from the checked recipe, so that refitting cannot import what a file names either.
        embedder.overrides = {k: v for k, v in model.recipe.settings if k in saved.overrides}
        embedder.model_, embedder.device = model.to(choose_device(device)), device
        embedder.feature_names_ = saved.feature_names
        return embedder

    def _view(self, data: Data) -> Graph:
        check_is_fitted(self)
        return self.model_.view(self._aligned(data))

    def _aligned(self, data: Data) -> Data:
        """`data`, which is our own copy, with the feature columns that the model was fitted on."""
        if kind_of(data) != self.model_.kind:
            raise ValueError(f"The model was fitted on {self.model_.kind}, not {kind_of(data)}.")
        width, names = self.model_.schema.features, self.feature_names_
        if not width:
            if self.model_.kind != TYPED:
                data.x = None
            return data
        if data.x is None:
            raise ValueError(f"The model was fitted on {width} features, but this graph has none.")
        if names and "feature_names" in data and list(data.feature_names) != names:
            columns = pd.Index(data.feature_names).get_indexer(names)
            if missing := [name for name, column in zip(names, columns) if column < 0]:
                raise ValueError(f"The graph lacks {len(missing)} fitted features: {missing[:5]}.")
            data.x, data.feature_names = data.x.index_select(1, torch.from_numpy(columns)), names
        if data.x.shape[1] != width:
            raise ValueError(f"The model was fitted on {width} features, not {data.x.shape[1]}.")
        return data
