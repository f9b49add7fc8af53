"""Refined-GAE (Ma, Wang, Wang and Zhang, 2024)."""

import math
from typing import Literal

import torch
import torch.nn.functional as F
from pydantic import NonNegativeFloat, PositiveInt
from torch import Tensor, nn
from torch.nn.utils import clip_grad_norm_

from gaelib.methods.base import Method, Objective, Scorer
from gaelib.methods.settings import Dropout, RunSettings
from gaelib.nn.features import dense, dropout
from gaelib.nn.graph import Graph
from gaelib.nn.linear import Linear, glorot, matmul
from gaelib.nn.negatives import random_pairs
from gaelib.nn.pattern import positions


class RefinedGAESettings(RunSettings):
    layers: PositiveInt = 4
    width: PositiveInt = 1024
    dropout: Dropout = 0.6
    decoder_layers: PositiveInt = 2
    decoder_activation: Literal["relu", "silu", "gelu"] = "relu"
    decoder_skip: bool = False
    batch_edges: PositiveInt = 4096
    negatives_per_edge: PositiveInt = 3
    hop_prior: Literal["equal", "falling"] = "equal"
    part_clip: NonNegativeFloat = 1.0


class LinearPropagation(nn.Module):
    """Σ softmax(w)_k H_k, with H_1 = Â X W and H_k+1 = Â dropout(LayerNorm(H_k))."""

    def __init__(self, features: int, s: RefinedGAESettings) -> None:
        super().__init__()
        self.weight, self.dropout = glorot(features, s.width), s.dropout
        self.norms = nn.ModuleList(nn.LayerNorm(s.width) for _ in range(s.layers - 1))
        falling = 1 / torch.arange(1.0, s.layers + 1)
        self.hops = nn.Parameter(falling if s.hop_prior == "falling" else torch.ones(s.layers))

    def forward(self, graph: Graph) -> Tensor:
        shares, step = self.hops.softmax(0), graph.edges.normalized
        h = step @ matmul(graph.x, self.weight)
        z = shares[0] * h
        for share, norm in zip(shares[1:], self.norms):
            h = step @ dense(dropout(norm(h), self.dropout, self.training))
            z = z + share * h
        return z


class DeepDecoder(nn.Module):
    """An MLP on z_u ⊙ z_v, as wide as z. With `decoder_skip`, each layer adds that product."""

    def __init__(self, s: RefinedGAESettings) -> None:
        super().__init__()
        self.settings, hidden = s, range(s.decoder_layers - 1)
        self.hidden = nn.ModuleList(Linear(s.width, s.width) for _ in hidden)
        self.norms = nn.ModuleList(nn.LayerNorm(s.width) for _ in hidden)
        self.last = Linear(s.width, 1)

    def forward(self, left: Tensor, right: Tensor) -> Tensor:
        s, h = self.settings, (product := left * right)
        for layer, norm in zip(self.hidden, self.norms):
            h = norm(layer(h) + product if s.decoder_skip else layer(h))
            h = dense(dropout(getattr(F, s.decoder_activation)(h), s.dropout, self.training))
        return self.last(h).squeeze(-1)


class RefinedGAE(Method):
    """A wide, linear encoder and a deep decoder. Each step hides its batch of edges."""

    Settings = RefinedGAESettings
    tasks = ("link_prediction",)
    recipe_file = "refined_gae"

    def make_encoder(self) -> LinearPropagation:
        return LinearPropagation(self.num_features, self.settings)

    def build(self) -> None:
        self.edge_decoder = DeepDecoder(self.settings)
        self.batches: list[Tensor] = []

    def embed(self, graph: Graph) -> Tensor:
        return self.encoder(graph)

    def link_scorer(self, graph: Graph) -> Scorer:
        """The decoder is symmetric, and too costly to run on both orders of a pair."""
        z = self.embed(graph)

        @torch.no_grad()
        def score(pairs: Tensor) -> Tensor:
            parts = pairs.to(z.device).split(4096, 1)
            return torch.cat([self.edge_decoder(z[u], z[v]) for u, v in parts]).cpu()

        return score

    def objectives(self) -> list[Objective]:
        s = self.settings
        optimizer = torch.optim.AdamW(
            self.parameters(), s.lr, weight_decay=s.weight_decay, fused=True
        )

        def clip(*_: object) -> None:
            for part in (self.encoder, self.edge_decoder) if s.part_clip else ():
                clip_grad_norm_(part.parameters(), s.part_clip)

        optimizer.register_step_pre_hook(clip)
        return [Objective(self.loss, optimizer)]

    def steps(self, graph: Graph) -> int:
        return math.ceil(len(graph.edges) / 2 / self.settings.batch_edges)

    def loss(self, graph: Graph) -> Tensor:
        edges, s = graph.edges, self.settings
        if not self.batches:
            one_way = positions(edges.source < edges.target)
            self.batches = list(one_way[torch.randperm(len(one_way))].split(s.batch_edges))
        batch = self.batches.pop(0)
        hidden = torch.zeros(len(edges), dtype=torch.bool, device=graph.device)
        hidden[batch] = hidden[edges.reverse[batch]] = True
        z = self.encoder(graph.with_edges(~hidden, symmetric=True))
        others = random_pairs(graph, s.negatives_per_edge * len(batch))
        u, v = torch.cat([edges.index[:, batch], others], 1)
        logits = self.edge_decoder(z.index_select(0, u), z.index_select(0, v)).float()
        return F.softplus(-logits[: len(batch)]).mean() + F.softplus(logits[len(batch) :]).mean()
