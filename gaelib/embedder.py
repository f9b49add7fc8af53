"""Embedding a graph, in scikit-learn's manner."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from gaelib.data.catalogue import NAMES
from gaelib.data.convert import as_graph
from gaelib.methods.recipe import recipe
from gaelib.runtime import choose_device
from gaelib.training import train


class Embedder(BaseEstimator):
    def __init__(self, method: Any = "maskgae", *, preset="tuned", task="node_classification", seed=0, device="auto", **overrides):
        self.method, self.preset, self.task, self.seed, self.device = method, preset, task, seed, device
        self.overrides = overrides

    def fit(self, graph: Any, y: None = None) -> Self:
        data = as_graph(graph)
        name = getattr(data, "name", None)
        self.recipe_ = recipe(self.method, name if name in NAMES else None, self.task, self.preset, **self.overrides)
        self.model_, self.history_ = train(self.recipe_, data, self.seed, choose_device(self.device))
        return self

    def transform(self, graph: Any) -> np.ndarray:
        return self.model_.embed(self.model_.view(as_graph(graph))).cpu().numpy()
