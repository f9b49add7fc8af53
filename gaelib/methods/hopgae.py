"""HopGAE, the default for vectors. docs/own-graph.md says how it was chosen."""

import math
from typing import Literal

import torch
import torch.nn.functional as F
from pydantic import Field, PositiveFloat, PositiveInt
from torch import Tensor, nn

from gaelib.methods.base import NODE_TASKS, Method, Objective
from gaelib.methods.settings import Dropout, RunSettings
from gaelib.nn.features import dropout
from gaelib.nn.graph import Graph
from gaelib.nn.hops import Hops

PAIRS = 256  # in a step
CODE_SHARE = 0.5


class HopGAESettings(RunSettings):
    # None is 512 for a graph with features, and 256 for one without.
    width: int | None = Field(None, ge=2)
    dropout: Dropout = 0.3
    walk_length: PositiveInt = 4
    tau: PositiveFloat = 0.6
    minibatch: Literal[False] = False  # it samples its own pairs, whatever the graph's size


class HopGAE(Method):
    """z = h + f(h), where h is the summary of `Hops`, and f writes only where h is zero.

    The encoder f turns a corrupted h into a short code. From the codes, the decoder picks out
    which of a batch's nodes lies a short random walk from u:
    loss = -log softmax_v(cos(W f(h_u), f(h_v)) / τ).
    """

    Settings = HopGAESettings
    tasks = NODE_TASKS
    recipe_file = "hopgae"
    remembers_nodes, takes_stand_ins = True, False
    code_axes: Tensor

    def make_encoder(self) -> nn.Module:
        features = self.schema.features
        self.width = width = self.settings.width or (512 if features else 256)
        self.code_width = math.ceil(min(width, 256) / 8)
        content = math.ceil(width / 2) if features else 0
        self.hops = Hops(features, content, max(width - content - self.code_width, 1), width)
        return nn.Sequential(nn.Linear(width, 256), nn.ELU(), nn.Linear(256, self.code_width))

    def build(self) -> None:
        self.decoder = nn.Linear(self.code_width, self.code_width, bias=False)
        nn.init.eye_(self.decoder.weight)
        self.register_buffer("code_axes", torch.zeros(self.code_width, self.width))

    def prepare(self, graph: Graph) -> None:
        # A random rotation gives all columns one scale, so that standardising them does no harm.
        axes = torch.linalg.qr(torch.randn(self.width, self.width, device=graph.device)).Q
        self.hops.fit(graph, axes[self.code_width :])
        # Where rich features differ between neighbours, to be near says little.
        trust = 1.0 if self.hops.few else max(float(self.hops.trust), 0.25)
        self.code_axes = CODE_SHARE * trust * axes[: self.code_width]
        with torch.no_grad():
            self.scaffold["walks"] = _Walks(graph, self.hops)

    def objectives(self) -> list[Objective]:
        trained = [*self.encoder.parameters(), *self.decoder.parameters()]
        return [Objective(self.loss, self.adam(trained))]

    def steps(self, graph: Graph) -> int:
        return min(math.ceil(graph.num_nodes / 20_000), 10)

    def code(self, summary: Tensor) -> Tensor:
        inputs = F.normalize(summary) * self.width**0.5 / 2
        return F.normalize(self.encoder(dropout(inputs, self.settings.dropout, self.training)))

    def loss(self, graph: Graph) -> Tensor:
        starts, ends = self.code(self.scaffold["walks"](self.settings.walk_length)).chunk(2)
        logits = F.normalize(self.decoder(starts)) @ ends.T / self.settings.tau
        return F.cross_entropy(logits, torch.arange(len(starts), device=graph.device))

    def embed(self, graph: Graph) -> Tensor:
        summary = self.hops(graph)
        codes = torch.cat([self.code(rows) for rows in summary.split(1 << 14)])
        return (summary.clone() if codes.requires_grad else summary).addmm_(codes, self.code_axes)


class _Walks(nn.Module):
    """Draws random walks that follow the weights, and gives the summaries of their two ends."""

    def __init__(self, graph: Graph, hops: Hops) -> None:
        super().__init__()
        self.summary, self.edges = hops(graph), graph.edges
        self.linked = graph.edges.degree.nonzero().view(-1)
        # A node's shares add up to 1, so the k-th linked node's edges lie between k and k + 1.
        self.shares = hops.tempered(graph.edges).mean.value.double().cumsum(0)

    def forward(self, length: int) -> Tensor:
        device, ptr = self.linked.device, self.edges.matrix.pattern.ptr
        starts = ends = self.linked[torch.randint(len(self.linked), (PAIRS,), device=device)]
        for draws in torch.rand(length, PAIRS, device=device):
            first, last = ptr[ends], ptr[ends + 1] - 1
            chosen = torch.searchsorted(self.shares, self.shares[last] - draws)
            ends = self.edges.source[chosen.clamp(first, last)]
        return self.summary[torch.cat([starts, ends])]
