"""colaGAE (Li et al., 2023). docs/colagae.md states each decision where the paper is silent."""

from typing import Any, ClassVar, Self

import torch
import torch.nn.functional as F
from pydantic import NonNegativeFloat, NonNegativeInt, model_validator
from torch import Tensor, nn

from gaelib.methods.base import Method
from gaelib.methods.grace import GRACE, GRACESettings
from gaelib.methods.settings import Settings
from gaelib.nn.all_pairs import cosine_losses
from gaelib.nn.features import dropout
from gaelib.nn.graph import Graph
from gaelib.nn.linear import Linear


class ColaGAESettings(Settings):
    blocks: NonNegativeInt = 4
    alpha: NonNegativeFloat = 1.0
    beta: NonNegativeFloat = 1.0
    pair_sample: NonNegativeInt = 32

    @model_validator(mode="after")
    def _has_something_to_learn(self) -> Self:
        if self.alpha == self.beta == 0:
            raise ValueError("with alpha=0 and beta=0 there is no loss")
        return self


class ColaGAE(Method):
    """Σ_i α · reconstruction(Z_i) + β · relative distance(Z_i).

    Z_0 is the encoder's output and the embedding; Z_i = BatchNorm(σ(Z_{i−1} W_i + b_i)).
    """

    Settings: ClassVar[Any] = ColaGAESettings
    recipe_file = "colagae"

    def prepare(self, graph: Graph) -> None:
        width = self.settings.width
        self.scaffold["chain"] = nn.ModuleList(
            nn.Sequential(Linear(width, width), nn.Sigmoid(), nn.BatchNorm1d(width))
            for _ in range(self.settings.blocks)
        ).to(graph.device)

    def loss(self, graph: Graph) -> Tensor:
        s, spaces = self.settings, self.encoder(graph)[-1:]
        for block in self.scaffold["chain"]:
            spaces.append(block(dropout(spaces[-1], s.dropout, self.training)))
        terms = [cosine_losses(z, graph.edges, s.pair_sample) for z in spaces]
        return torch.stack([s.alpha * error + s.beta * distance for error, distance in terms]).sum()

    def link_ends(self, graph: Graph) -> tuple[Tensor, Tensor]:
        z = F.normalize(self.encoder(graph)[-1])  # the decoder is the cosine
        return z, z


class ColaGRACESettings(ColaGAESettings, GRACESettings):
    pass


class ColaGRACE(ColaGAE, GRACE):
    """colaGAE on GRACE's encoder, with GRACE's loss added."""

    Settings = ColaGRACESettings

    def make_encoder(self) -> Any:
        s = self.settings
        return self._encoder_of([s.hidden_width or 2 * s.width] * (s.layers - 1) + [s.width])

    def loss(self, graph: Graph) -> Tensor:
        return ColaGAE.loss(self, graph) + GRACE.loss(self, graph)
