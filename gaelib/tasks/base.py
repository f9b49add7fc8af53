"""What the tasks share: a split, and reading a run at its checkpoints."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import torch
from torch import Tensor
from torch_geometric.data import Data

from gaelib.data.catalogue import SINGLE
from gaelib.methods.base import Method
from gaelib.methods.settings import ProbeSettings
from gaelib.model import Model
from gaelib.nn.graph import Graph

Scores = dict[str, float]


@dataclass
class Reading:
    """A model's scores at one checkpoint, in percent. Only `validation` may choose anything."""

    validation: float | None
    test: Scores
    optimistic: Scores
    rows: Tensor | None = None  # embeddings that `Split.extras` will need


@dataclass
class Split(ABC):
    """`graph` is all that a model may train on."""

    graph: Data
    seed: int

    kind: ClassVar[str] = SINGLE  # the graphs that the task suits
    # The task whose methods and recipes serve this one.
    trains_as: ClassVar[str] = "node_classification"
    # Raise this when a change to the protocol moves scores: stored runs are then redone.
    revision: ClassVar[int] = 1
    # Whether the released scripts report their best test score over the checkpoints.
    released_code_peeks: ClassVar[bool] = True
    stops_on_validation: ClassVar[bool] = True

    @classmethod
    def suits(cls, method: type[Method]) -> bool:
        return cls.trains_as in method.tasks

    @property
    def rows(self) -> int:
        """How many embeddings are scored."""
        return self.graph.num_nodes

    @classmethod
    @abstractmethod
    def draw(cls, graph: Data, seed: int) -> "Split": ...

    @property
    @abstractmethod
    def fingerprint(self) -> str: ...

    @abstractmethod
    def score(self, z: Tensor, probe: ProbeSettings) -> Reading:
        """Scores fixed embeddings."""

    def read(self, model: Model, graph: Graph) -> Reading:
        """Scores a model in training."""
        return self.score(model.embed(graph), model.recipe.settings)

    def extras(self, chosen: Reading) -> Scores:
        """Further scores, which are taken at the chosen checkpoint alone."""
        return {}

    def choose(self, readings: dict[int, Reading]) -> tuple[int, Scores]:
        """The epoch to report (the best on validation, else the last) and the optimistic scores."""
        validated = {e: r.validation for e, r in readings.items() if r.validation is not None}
        epoch = (
            max(validated, key=validated.__getitem__)
            if validated and self.stops_on_validation
            else max(readings)
        )
        if not self.released_code_peeks:
            return epoch, readings[epoch].optimistic
        candidates = [reading.optimistic for reading in readings.values()]
        return epoch, max(candidates, key=lambda scores: next(iter(scores.values())))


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
