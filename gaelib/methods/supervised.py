"""What the supervised baselines for heterogeneous graphs share."""

from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from gaelib.methods.base import Method
from gaelib.nn.linear import Linear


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
        logits, y = self.embed(graph), graph.y
        if y.dim() == 1:
            return F.cross_entropy(logits, y, ignore_index=-1)
        known = y[:, 0] >= 0
        return F.binary_cross_entropy_with_logits(logits[known], y[known].to(logits.dtype))
