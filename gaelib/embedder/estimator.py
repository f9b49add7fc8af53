"""Embedding a graph and suggesting its missing links, in scikit-learn's manner."""

import os
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
import torch
from sklearn import get_config
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted
from torch_geometric.data import Data

from gaelib.data.catalogue import COLLECTION, SINGLE, TYPED, recipe_name
from gaelib.data.convert import as_graph
from gaelib.data.encoding import encoding_of, with_encoding
from gaelib.data.kinds import kind_of, size_of
from gaelib.data.node_ids import node_index
from gaelib.embedder import saving
from gaelib.embedder.defaults import choose
from gaelib.embedder.links import Links, single_graph
from gaelib.embedder.module import FittedEncoder
from gaelib.methods.recipe import method_class
from gaelib.model import Model
from gaelib.nn.features import dense
from gaelib.nn.graph import Graph
from gaelib.nn.inputs import varies
from gaelib.nn.typed import TypedGraph
from gaelib.recipes import resolve
from gaelib.runtime import choose_device
from gaelib.training import train


class Embedder(Links, BaseEstimator):
    """Trains a method on a graph, and embeds that graph or others.

    A graph is a PyG or networkx graph, a pandas edge table or a SciPy sparse matrix; or a list
    of graphs, or a `HeteroData`. With no `method`, it is `hopgae` for vectors, `pathgae` for links,
    and `maskgae` for a list or a `HeteroData`. `task` picks the recipe, and any other keyword
    overrides one of its settings.
    """

    def __init__(
        self,
        method: Any = None,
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

    def set_output(self, *, transform: str | None = None) -> Self:
        """With "pandas", `transform` gives the table of `transform_frame`."""
        if transform not in (None, "default", "pandas"):
            raise ValueError(f"An Embedder's output is 'default' or 'pandas', not {transform!r}.")
        if transform:  # under this name, `sklearn.clone` copies it
            self._sklearn_output_config = {"transform": transform}
        return self

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """The names of the columns: z0, z1 and so on."""
        return np.array([f"z{column}" for column in range(self.module().width)], object)

    def fit(self, graph: Any, y: Any = None, *, nodes: pd.DataFrame | None = None) -> Self:
        """An edge table's node table may be `nodes`, or come second. Labels are never used."""
        return self._fit(_read(graph, y, nodes))

    def _fit(self, data: Data) -> Self:
        name, task = choose(self.method, self.task, self.preset, self.overrides, kind_of(data))
        if method_class(name).supervised:
            raise ValueError(f"{name} is trained on labels. Score it with gaelib.benchmark.")
        recipe = resolve(name, recipe_name(data), task, self.preset, self.overrides, size_of(data))
        self.model_, self.history_ = train(recipe, data, self.seed, choose_device(self.device))
        named = self.model_.schema.features and "feature_names" in data
        self.feature_names_ = list(data.feature_names) if named else None
        self.encoding_ = encoding_of(data) if named else None
        return self

    def transform(self, graph: Any, nodes: pd.DataFrame | None = None) -> Any:
        """A nodes × width array, in the graph's node order.

        A collection gets a row for each graph, and a `HeteroData` an array for each node type.
        """
        check_is_fitted(self)
        return self._output(as_graph(graph, nodes, collection=self.model_.kind == COLLECTION))

    def fit_transform(self, graph: Any, y: Any = None, *, nodes: pd.DataFrame | None = None) -> Any:
        """`fit`, then `transform` of the same graph."""
        data = _read(graph, y, nodes)
        return self._fit(data)._output(data)

    def transform_frame(self, graph: Any, nodes: pd.DataFrame | None = None) -> pd.DataFrame:
        """`transform` as a table, indexed by the nodes' ids."""
        return self._frame(single_graph(graph if nodes is None else as_graph(graph, nodes)))

    def module(self) -> FittedEncoder:
        """A copy of the encoder, to fine-tune. `module(x, edge_index)` equals `transform`."""
        check_is_fitted(self)
        return FittedEncoder(self.model_)

    def _output(self, data: Data) -> Any:
        default = {"transform": get_config()["transform_output"]}
        wanted = getattr(self, "_sklearn_output_config", default)["transform"]
        tabular = wanted == "pandas" and kind_of(data) != TYPED
        return self._frame(data) if tabular else self._vectors(data)

    def _frame(self, data: Data) -> pd.DataFrame:
        index = node_index(data) if kind_of(data) == SINGLE else None
        z = self._vectors(data)
        return pd.DataFrame(z, index, [f"z{column}" for column in range(z.shape[1])], copy=False)

    def _vectors(self, data: Data) -> Any:
        view = self._view(data, for_vectors=True)
        z = self.model_.embed(view)
        _check_informative(z, view, self.model_)
        if isinstance(view, TypedGraph):
            return {name: rows.cpu().numpy() for name, rows in view.edges.by_type(z).items()}
        return (z.clone() if z is view.x else z).cpu().numpy()  # `raw` returns the caller's x

    def save(self, folder: str | os.PathLike) -> None:
        """Writes the model into `folder` as plain data, and leaves its other files alone."""
        check_is_fitted(self)
        settings = self.model_.recipe.settings.model_dump(mode="json")
        saving.save(
            self.model_,
            Path(folder).expanduser(),
            task=self.task,
            seed=self.seed,
            overrides={key: settings[key] for key in self.overrides},
            feature_names=self.feature_names_,
            encoding=self.encoding_,
        )

    @classmethod
    def load(cls, folder: str | os.PathLike, device: str = "auto") -> Self:
        """Opens a model that this or an earlier release saved. No code from the file is run."""
        model, saved = saving.load(Path(folder).expanduser())
        embedder = cls(saved.method, preset=saved.preset, task=saved.task, seed=saved.seed)
        # Taken from the checked recipe, so that refitting cannot import what a file names either.
        embedder.overrides = {k: v for k, v in model.recipe.settings if k in saved.overrides}
        embedder.model_, embedder.device = model.to(choose_device(device)), device
        embedder.feature_names_, embedder.encoding_ = saved.feature_names, saved.encoding
        return embedder

    def _view(self, data: Data, for_vectors: bool = False) -> Graph:
        check_is_fitted(self)
        data = self._aligned(data)
        if for_vectors or self.model_.method.needs_features:
            self.model_.inputs.check(data)
        return self.model_.view(data, stand_ins=for_vectors)

    def _aligned(self, data: Data) -> Data:
        """`data`, which is our own copy, with the feature columns that the model was fitted on."""
        if kind_of(data) != self.model_.kind:
            raise ValueError(f"The model was fitted on {self.model_.kind}, not {kind_of(data)}.")
        width, names = self.model_.schema.features, self.feature_names_
        if not width:
            if self.model_.kind != TYPED:
                data.x = None
            return data
        data = with_encoding(data, self.encoding_, names)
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


def _read(graph: Any, y: Any, nodes: pd.DataFrame | None) -> Data:
    return as_graph(graph, y if nodes is None and isinstance(y, pd.DataFrame) else nodes)


def _check_informative(z: torch.Tensor, graph: Graph, model: Model) -> None:
    """Refuses vectors that are all alike, unless the nodes are too."""
    low, high = z.amin(0), z.amax(0)
    if not (low.isfinite() & high.isfinite()).all():
        raise FloatingPointError("The vectors are not finite. Are the features in the fitted unit?")
    if len(z) < 2 or (high - low).max() > 1e-6 * high.abs().max():
        return
    if model.kind == SINGLE:
        differ = len(graph.edges.degree.unique()) > 1 or varies(dense(graph.x).cpu())
    else:
        differ = not high.any()
    if differ:
        raise ValueError(
            f"This {model.recipe.method} model gives every node the same vector. Check that the "
            "features vary as they did in training, or train again with a lower lr."
        )
