"""Graphical mutual information, the mean variant (Peng et al., 2020)."""

import torch
from pydantic import NonNegativeInt
from torch import Tensor, nn

from gaelib.methods.base import Method
from gaelib.methods.settings import Settings
from gaelib.nn.activations import PReLU
from gaelib.nn.all_pairs import balanced_bce
from gaelib.nn.features import Features
from gaelib.nn.graph import Graph
from gaelib.nn.linear import matmul, uniform
from gaelib.nn.losses import bce
from gaelib.nn.pattern import Pattern
from gaelib.nn.sparse import entry_dots

NEGATIVES, FEATURE_WEIGHT = 5, 0.8


class GMISettings(Settings):
    pair_sample: NonNegativeInt = 256


class GMI(Method):
    """0.8 · J(x_i, h_i) + J(h_i, n_i) + BCE(H Hᵀ, A + I), where n_i sums up i's neighbours.

    J is the BCE of σ(a bilinear score), against five other nodes in the first place.
    """

    Settings = GMISettings
    recipe_file = "gmi"

    def build(self) -> None:
        s = self.settings
        if s.encoder not in ("gcn", "gat") or s.widths[0] != s.width:
            raise ValueError("gmi reuses the first weights of a gcn or gat encoder of one width.")
        self.forms = nn.ParameterList(
            uniform(rows, s.width, bound=(6 / (rows * s.width + s.width)) ** 0.5)
            for rows in (self.num_features, s.width)
        )
        self.offsets = nn.Parameter(torch.zeros(2))
        self.activation = PReLU()

    def contrast(self, which: int, first: Features, second: Tensor, partners: Pattern) -> Tensor:
        scores = entry_dots(partners, second, matmul(first, self.forms[which]))
        scores = (scores + self.offsets[which]).sigmoid().view(len(second), -1)
        return bce(scores[:, 0], scores[:, 1:])

    def loss(self, graph: Graph) -> Tensor:
        h, edges, count = self.encoder(graph)[-1], graph.edges, graph.num_nodes
        around = self.activation(edges.mean @ matmul(graph.x, self.encoder.convs[0].weight))
        nodes = torch.arange(count, device=graph.device)
        steps = torch.randint(1, count, (count, 1 + NEGATIVES), device=graph.device)
        steps[:, 0] = 0
        partners = Pattern.of_table((nodes[:, None] + steps) % count, count)
        features = self.contrast(0, graph.x, h, partners)
        topology = balanced_bce(h, edges, (len(edges) + count) / 2, self.settings.pair_sample)
        return FEATURE_WEIGHT * features + self.contrast(1, h, around, partners) + topology
