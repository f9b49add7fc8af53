"""What the tasks share: a split, and reading a run at its checkpoints."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import torch
from torch import Tensor
from torch_geometric.data import Data

from gaelib.data.catalogue import SINGLE
from gaelib.data.clean import fingerprint
from gaelib.methods.base import Method
from gaelib.model import Model
from gaelib.nn.graph import Graph

Scores = dict[str, float]


@dataclass
class Reading:
    """A model's scores at one checkpoint, in percent. Only `validation` may choose anything."""

    validation: float | None
    test: Scores
    optimistic: Scores | None = None  # where the released scripts read a run in another way
    rows: Tensor | None = None  # embeddings that `Split.finish` will need


@dataclass
class Split(ABC):
    """A task: how a graph is split, and how it is scored. `graph` is all that a model may see."""

    graph: Data
    seed: int

    kind: ClassVar[str] = SINGLE  # the graphs that the task suits
    # The task whose methods and recipes serve this one.
    trains_as: ClassVar[str] = "node_classification"
    # Raise this when a change to the protocol moves scores: stored runs are then redone.
    revision: ClassVar[int] = 1
    # Whether the released scripts report their best test score over the checkpoints.
    released_code_peeks: ClassVar[bool] = True

    @classmethod
    def suits(cls, method: type[Method]) -> bool:
        return cls.trains_as in method.tasks

    @property
    def rows(self) -> int:
        """How many embeddings are scored."""
        return self.graph.num_nodes

    @classmethod
    @abstractmethod
    def draw(cls, graph: Data, seed: int) -> Split:
        """The split of a cleaned graph for this seed."""

    @property
    def fingerprint(self) -> str:
        """Tells one split from another: a hash of the tensors that it holds."""
        return fingerprint(*filter(torch.is_tensor, vars(self).values()))

    @abstractmethod
    def score(self, z: Tensor) -> Reading:
        """Scores fixed embeddings."""

    def read(self, model: Model, graph: Graph) -> Reading:
        """Scores a model in training."""
        return self.score(model.embed(graph))

    def finish(self, chosen: Reading) -> Reading:
        """Adds the scores that are too costly to take at every checkpoint."""
        return chosen

    def choose(self, readings: dict[int, Reading]) -> int:
        """The epoch to report: the best on validation, or else the last."""
        validated = {e: r.validation for e, r in readings.items() if r.validation is not None}
        return max(validated, key=validated.__getitem__) if validated else max(readings)

    def conclude(self, readings: dict[int, Reading]) -> tuple[int, Reading]:
        """The chosen epoch and its finished reading, with both readings of every metric."""
        epoch = self.choose(readings)
        seen = readings.values() if self.released_code_peeks else [readings[epoch]]
        candidates = [reading.optimistic for reading in seen if reading.optimistic]
        best = max(candidates, key=lambda scores: next(iter(scores.values())), default={})
        final = self.finish(readings[epoch])
        return epoch, Reading(final.validation, final.test, final.test | best)


def unlabelled(graph: Data) -> Data:
    """The graph with no label, mask or other attribute that could carry test data."""
    kept = (
        "x",
        "edge_index",
        "edge_weight",
        "num_nodes",
        "name",
        "node_ids",
        "feature_names",
        "graph_ptr",
        "side",
        "side_names",
    )
    return Data(**{key: graph[key] for key in kept if key in graph})


def class_labels(graph: Data, task: str, count: int = 0) -> Tensor:
    """A class from 0 for each node, or for each of `count` graphs; -1 means none."""
    if graph.y is None:
        raise ValueError(f"{task} needs labels, and this graph has no y.")
    y = torch.as_tensor(graph.y).squeeze()
    if y.shape != (count or graph.num_nodes,) or (y != y.long()).any():
        raise ValueError(f"{task} needs one whole-number class for each row in y.")
    labels = torch.full_like(y, -1, dtype=torch.long)
    classes, labels[y >= 0] = y[y >= 0].unique(return_inverse=True)
    if len(classes) < 2:
        raise ValueError(f"{task} needs at least two classes, and y has {len(classes)}.")
    return labels
