"""Graph classification: a 10-fold SVM on pooled embeddings."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from sklearn.model_selection import StratifiedKFold
from torch import Tensor
from torch_geometric.data import Data

from gaelib.data.catalogue import COLLECTION
from gaelib.data.clean import fingerprint
from gaelib.model import Model
from gaelib.nn.buffers import reusing_buffers
from gaelib.nn.graph import Graph
from gaelib.tasks.base import Reading, Split, class_labels, unlabelled
from gaelib.tasks.probe import scalings
from gaelib.tasks.svm import MOST_GRAPHS, SharedKernelSVM

FOLDS = 10


@dataclass
class GraphSplit(Split):
    """`fold` is each graph's test fold. The last epoch counts; `validation` serves tuning alone."""

    labels: Tensor
    fold: Tensor

    kind, trains_as = COLLECTION, "graph_classification"
    revision = 2

    @classmethod
    def draw(cls, graph: Data, seed: int) -> GraphSplit:
        labels = class_labels(graph, "Graph classification", len(graph.graph_ptr) - 1)
        if len(labels) > MOST_GRAPHS:
            raise ValueError(f"The SVM takes up to {MOST_GRAPHS:,} graphs, not {len(labels):,}.")
        if labels.min() < 0 or labels.bincount().min() < FOLDS:
            raise ValueError(f"Every graph needs a label, and every class {FOLDS} graphs.")
        fold = torch.empty_like(labels)
        folds = StratifiedKFold(FOLDS, shuffle=True, random_state=seed).split(labels, labels)
        for number, (_, test) in enumerate(folds):
            fold[test] = number
        return cls(unlabelled(graph), seed, labels, fold)

    @property
    def rows(self) -> int:
        return len(self.labels)

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.fold)

    def score(self, z: Tensor) -> Reading:
        validation, test = self._accuracies([scale(z) for scale in scalings(z)])
        return Reading(validation, {"accuracy": test})

    def read(self, model: Model, graph: Graph) -> Reading:
        """The SVMs are costly: ours waits for the last epoch, and the authors' for their preset."""
        z, recipe = model.embed(graph), model.recipe
        if recipe.preset != "paper":
            return Reading(None, {}, rows=z)
        _, test = self._accuracies([recipe.settings.prepare(z)])
        return Reading(None, {}, {"accuracy": test}, z)

    def finish(self, chosen: Reading) -> Reading:
        return chosen if chosen.rows is None else self.score(chosen.rows)

    def _accuracies(self, forms: list[Tensor]) -> tuple[float, float]:
        """The inner and the outer accuracy. Each fold's inner folds choose among `forms`."""
        y, fold = self.labels.numpy(), self.fold.numpy()

        def in_fold(svm: SharedKernelSVM, number: int) -> tuple[float, float]:
            train, test = np.flatnonzero(fold != number), np.flatnonzero(fold == number)
            predicted, inner = svm.fit_predict(train, test)
            return inner, np.mean(predicted == y[test])

        svms = (SharedKernelSVM(z.cpu().numpy(), y) for z in forms)
        with reusing_buffers():
            found = [[in_fold(svm, number) for number in range(FOLDS)] for svm in svms]
        chosen = [max(options, key=lambda pair: pair[0]) for options in zip(*found)]
        inner, outer = 100 * np.mean(chosen, axis=0)
        return inner, outer
