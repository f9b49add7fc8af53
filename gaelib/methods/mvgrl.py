"""MVGRL for nodes (Hassani and Khasahmadi, 2020)."""

from typing import Annotated, Any

import torch
from pydantic import Field, PositiveInt
from torch import Tensor, nn

from gaelib.methods.dgi import DGI
from gaelib.methods.settings import Settings
from gaelib.nn.activations import PReLU
from gaelib.nn.features import dropout
from gaelib.nn.graph import Graph
from gaelib.nn.linear import glorot, matmul
from gaelib.nn.sparse import Sparse
from gaelib.nn.views import shuffled


class MVGRLSettings(Settings):
    teleport: Annotated[float, Field(gt=0, lt=1)] = 0.2
    diffusion_steps: PositiveInt = 8


class Diffusion(torch.autograd.Function):
    """α (I − (1 − α) Â)⁻¹ H by Chebyshev iteration, which halves the error a step at α = 0.2."""

    @staticmethod
    def forward(ctx: Any, h: Tensor, normalized: Sparse, teleport: float, steps: int) -> Tensor:
        ctx.operator = normalized, teleport, steps
        before, now, weight = h, (normalized @ h).lerp_(h, teleport), 2.0
        for _ in range(steps - 1):
            weight = 1 / (1 - (1 - teleport) ** 2 * weight / 4)
            before, now = now, (normalized @ now).lerp_(h, teleport).lerp_(before, 1 - weight)
        return now

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, None, None, None]:
        return Diffusion.apply(grad, *ctx.operator), None, None, None  # the operator is symmetric


class MVGRL(DGI):
    """DGI's loss across two views: a GCN on Â, and one on the diffusion. They add up to embed."""

    Settings = MVGRLSettings
    recipe_file = "mvgrl"

    def build(self) -> None:
        super().build()
        self.weight = glorot(self.num_features, self.settings.width)
        self.bias = nn.Parameter(torch.zeros(self.settings.width))
        self.activation = PReLU()

    def both(self, graph: Graph) -> tuple[Tensor, Tensor]:
        s = self.settings
        mapped = matmul(dropout(graph.x, s.dropout, self.training), self.weight)
        spread = Diffusion.apply(mapped, graph.edges.normalized, s.teleport, s.diffusion_steps)
        return self.encoder(graph)[-1], self.activation(spread + self.bias.to(spread.dtype))

    def loss(self, graph: Graph) -> Tensor:
        (near, far), (fake_near, fake_far) = self.both(graph), self.both(shuffled(graph))
        return (self.contrast(near, fake_near, far) + self.contrast(far, fake_far, near)) / 2

    def embed(self, graph: Graph) -> Tensor:
        return torch.add(*self.both(graph))
