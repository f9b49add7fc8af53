"""The supervised baselines, and what those for heterogeneous graphs share."""

from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from gaelib.methods.base import Method
from gaelib.nn.graph import Graph
from gaelib.nn.linear import Linear


def label_loss(logits: Tensor, y: Any) -> Tensor:
    """Cross-entropy on the labelled nodes, or BCE where a node has several labels."""
    if not (y >= 0).any():  # a sampled subgraph can miss them all
        return logits.sum() * 0
    if y.dim() == 1:
        return F.cross_entropy(logits, y, ignore_index=-1)
    known = y[:, 0] >= 0
    return F.binary_cross_entropy_with_logits(logits[known], y[known].to(logits.dtype))


class Supervised(Method):
    """An encoder whose last layer gives the class logits. The layer before is the embedding."""

    supervised = True
    tasks = ("node_classification",)

    def make_encoder(self) -> Any:
        return self._encoder_of([*self.settings.widths[:-1], self.schema.classes])

    def classify(self, graph: Graph) -> Tensor:
        return self.encoder(graph)[-1]

    def embed(self, graph: Graph) -> Tensor:
        return self.encoder(graph, max(1, self.settings.layers - 1))[-1]

    def loss(self, graph: Graph) -> Tensor:
        return label_loss(self.classify(graph), graph.y)


class SupervisedMLP(Supervised):
    recipe_file = "mlp"


class SupervisedGCN(Supervised):
    recipe_file = "gcn"


class SupervisedGAT(Supervised):
    recipe_file = "gat"


class SupervisedTyped(Method):
    """Trained on the labels. `embed` returns the logits of the labelled type's nodes."""

    supervised = True
    tasks = ("hetero_classification",)

    def make_encoder(self) -> Any:
        """The first map, which brings each type of node to one width."""
        kinds = self.schema.node_types.values()
        return nn.ModuleList(Linear(kind.width, self.settings.width) for kind in kinds)

    def inputs(self, graph: Any) -> Tensor:
        return torch.cat([linear(x) for linear, x in zip(self.encoder, graph.x.values())])

    def of_target(self, graph: Any, rows: Tensor) -> Tensor:
        return graph.edges.by_type(rows)[self.schema.target]

    def loss(self, graph: Any) -> Tensor:
        return label_loss(self.embed(graph), graph.y)
