"""The original graph autoencoder and its variational form (Kipf and Welling, 2016)."""

from typing import Any, ClassVar

import torch
from pydantic import NonNegativeInt
from torch import Tensor

from gaelib.methods.base import Method
from gaelib.methods.settings import Settings
from gaelib.nn.all_pairs import balanced_bce
from gaelib.nn.conv import make_conv
from gaelib.nn.graph import Graph

HIGHEST_LOG_STD = 10


class DotGAESettings(Settings):
    pair_sample: NonNegativeInt = 256


class DotGAE(Method):
    """The BCE of Z Zᵀ against A + I over all pairs, with edges and non-edges weighing alike."""

    Settings: ClassVar[Any] = DotGAESettings
    recipe_file = "gae_dot"

    def codes(self, graph: Graph) -> tuple[Tensor, Tensor | float]:
        """The rows to decode, and what drawing them adds to the loss."""
        return self.encoder(graph)[-1], 0.0

    def reconstruction(self, z: Tensor, graph: Graph) -> Tensor:
        return balanced_bce(z, graph.edges, len(graph.edges), self.settings.pair_sample) / 2

    def loss(self, graph: Graph) -> Tensor:
        z, penalty = self.codes(graph)
        return self.reconstruction(z, graph) + penalty


class VGAE(DotGAE):
    """Decodes z ~ N(μ, s²), and adds the nodes' mean KL(N(μ, s²) ‖ N(0, I)) / N. μ embeds."""

    recipe_file = "gae_dot"

    def build(self) -> None:
        super().build()
        self.log_std = make_conv(self.settings.encoder, *self.encoder.widths[-2:])

    def codes(self, graph: Graph) -> tuple[Tensor, Tensor | float]:
        layers = self.encoder(graph)
        hidden, mean = [graph.x, *layers][-2], layers[-1]
        log_std = self.log_std(hidden, graph.edges).clamp(max=HIGHEST_LOG_STD)
        std = log_std.exp()
        divergence = (mean.square() + std.square() - 1 - 2 * log_std).sum(1).mean() / 2
        return mean + std * torch.randn_like(std), divergence / len(mean)
