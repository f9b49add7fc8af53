"""colaGAE with its N × N matrices written out, as the paper's listing has them."""

from itertools import pairwise
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch_geometric.data import Data
from torch_geometric.nn import GCNConv
from torch_geometric.utils import to_dense_adj


def dense_losses(z: Tensor, adjacency: Tensor) -> tuple[Tensor, Tensor]:
    """The reconstruction loss and the relative distance."""
    unit = F.normalize(z)
    s = unit @ unit.T
    error = F.mse_loss(s, adjacency) + F.binary_cross_entropy_with_logits(s, adjacency)
    near = (1 + s) / 2
    return error, -torch.log((near * adjacency).sum() / (near * (1 - adjacency)).sum())


class ColaGAE(nn.Module):
    """A GCN and the chain, at the sizes and rates of a recipe's `settings`."""

    def __init__(self, features: int, settings: Any) -> None:
        super().__init__()
        self.settings, self.adjacency = settings, torch.empty(0)
        width = settings.width
        sizes = [features] + [width] * settings.layers
        self.convs = nn.ModuleList(GCNConv(*pair) for pair in pairwise(sizes))
        self.chain = nn.ModuleList(
            nn.Sequential(nn.Linear(width, width), nn.Sigmoid(), nn.BatchNorm1d(width))
            for _ in range(settings.blocks)
        )

    def forward(self, data: Data) -> Tensor:
        s, x, edge_index = self.settings, data.x, data.edge_index
        if not len(self.adjacency):
            self.adjacency = to_dense_adj(edge_index, max_num_nodes=len(x))[0]
        for conv in self.convs:
            x = conv(F.dropout(x, s.dropout), edge_index)
        spaces = [x]
        for block in self.chain:
            spaces.append(block(F.dropout(spaces[-1], s.dropout)))
        terms = (dense_losses(z, self.adjacency) for z in spaces)
        return torch.stack([s.alpha * error + s.beta * distance for error, distance in terms]).sum()
