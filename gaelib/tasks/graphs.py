"""Graph classification: a 10-fold SVM on pooled embeddings."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import sklearn
import torch
from sklearn.model_selection import StratifiedKFold
from torch import Tensor
from torch_geometric.data import Data

from gaelib.data.catalogue import COLLECTION
from gaelib.data.clean import fingerprint
from gaelib.methods.settings import ProbeSettings
from gaelib.tasks.base import Reading, Split, class_labels, unlabelled
from gaelib.tasks.svm import MOST_GRAPHS, SharedKernelSVM

FOLDS = 10


@dataclass
class GraphSplit(Split):
    """`fold` is each graph's test fold. The last epoch counts; `validation` serves tuning alone."""

    labels: Tensor
    fold: Tensor

    kind, trains_as = COLLECTION, "graph_classification"
    stops_on_validation = False

    @classmethod
    def draw(cls, graph: Data, seed: int) -> "GraphSplit":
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

    def score(self, z: Tensor, probe: ProbeSettings) -> Reading:
        y, fold = self.labels.numpy(), self.fold.numpy()
        svm = SharedKernelSVM(probe.prepare(z).cpu().numpy(), y)

        def accuracies(number: int) -> tuple[float, float]:
            train, test = np.flatnonzero(fold != number), np.flatnonzero(fold == number)
            with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
                predicted, inner = svm.fit_predict(train, test)
            return np.mean(predicted == y[test]), inner

        with ThreadPoolExecutor(min(torch.get_num_threads(), 4)) as pool:  # libsvm frees the GIL
            test, validation = 100 * np.mean(list(pool.map(accuracies, range(FOLDS))), axis=0)
        return Reading(validation, {"accuracy": test}, {"accuracy": test})
