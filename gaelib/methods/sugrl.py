"""SUGRL (Mo et al., 2022)."""

import torch
import torch.nn.functional as F
from pydantic import NonNegativeFloat, PositiveInt
from torch import Tensor

from gaelib.methods.base import Method
from gaelib.methods.settings import Settings
from gaelib.nn.features import dense, dropout
from gaelib.nn.graph import Graph
from gaelib.nn.pattern import Pattern
from gaelib.nn.sparse import Sparse

NEIGHBOURS, ANCHOR_DROPOUT = 5, 0.2


class SUGRLSettings(Settings):
    triplet_weight: NonNegativeFloat = 10.0
    bound_weight: NonNegativeFloat = 1.0
    margin: NonNegativeFloat = 0.8
    bound: NonNegativeFloat = 0.2
    shuffles: PositiveInt = 4


class SUGRL(Method):
    """Triplet losses that draw a node's anchor a to Â a and to its neighbours' mean anchor.

    They push it from shuffled anchors, and a third term bounds how far. The embedding is Â a.
    """

    Settings = SUGRLSettings
    recipe_file = "sugrl"

    def neighbour_mean(self, graph: Graph) -> Sparse:
        """Averages five draws among each node's neighbours and itself."""
        old, count = graph.edges.looped.pattern, graph.num_nodes
        draws = torch.randint(1 << 30, (count, NEIGHBOURS), device=graph.device)
        columns = old.col.take(old.ptr[:-1, None] + draws % old.counts[:, None])
        weights = torch.full((columns.numel(),), 1 / NEIGHBOURS, device=graph.device)
        return Sparse(Pattern.of_table(columns, count), weights)

    def loss(self, graph: Graph) -> Tensor:
        s, a = self.settings, self.encoder(graph)[-1]
        mixed = graph.edges.normalized @ dense(dropout(a, ANCHOR_DROPOUT, self.training))
        near = torch.stack(
            [F.pairwise_distance(a, p) for p in (mixed, self.neighbour_mean(graph) @ a)]
        )
        orders = (torch.randperm(len(a), device=a.device) for _ in range(s.shuffles))
        far = torch.stack([F.pairwise_distance(a, a.index_select(0, order)) for order in orders])
        triplets = (near.unsqueeze(1) - far + s.margin).relu().mean(2).sum()
        beyond = (far - near[0].detach() - s.margin - s.bound).relu().sum(1).mean()
        return s.triplet_weight * triplets + s.bound_weight * beyond

    def embed(self, graph: Graph) -> Tensor:
        return F.normalize(graph.edges.normalized @ super().embed(graph))
