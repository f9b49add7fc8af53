"""GraphMAE2 (Hou et al., 2023)."""

from typing import Literal

import torch
from pydantic import NonNegativeFloat, PositiveInt
from torch import Tensor, nn

from gaelib.methods.graphmae import GraphMAE, GraphMAESettings
from gaelib.methods.settings import Share
from gaelib.nn.activations import PReLU
from gaelib.nn.feature_loss import feature_loss
from gaelib.nn.features import index_rows
from gaelib.nn.graph import Graph
from gaelib.nn.linear import Linear
from gaelib.nn.masking import Masked
from gaelib.nn.teacher import follow, frozen_copy
from gaelib.nn.tokens import Tokenized

PROJECTOR_WIDTH = 256


class GraphMAE2Settings(GraphMAESettings):
    latent_weight: NonNegativeFloat = 1.0
    momentum: Share = 0.996
    remask: Literal["fixed", "random"] = "fixed"
    remask_rate: Share = 0.5
    decodings: PositiveInt = 3


class GraphMAE2(GraphMAE):
    """GraphMAE's loss + λ · mean (1 − cos(predictor(projector(z)), a moving average's projection)).

    The moving average sees the unmasked graph.
    """

    Settings = GraphMAE2Settings
    recipe_file = "graphmae2"

    def build(self) -> None:
        super().build()
        width = self.settings.width
        self.projector = nn.Sequential(
            Linear(width, PROJECTOR_WIDTH), PReLU(), Linear(PROJECTOR_WIDTH, width)
        )
        self.predictor = nn.Sequential(PReLU(), Linear(width, width))
        self.teacher, self.teacher_projector = (
            frozen_copy(self.encoder),
            frozen_copy(self.projector),
        )
        if self.settings.remask == "random":
            self.code_token = nn.Parameter(torch.zeros(width))

    def loss(self, graph: Graph) -> Tensor:
        s = self.settings
        with torch.no_grad():
            target = self.teacher_projector(self.teacher(graph)[-1])
        masked = Masked.draw(graph, s.mask_rate)
        z = self.encoder(self.hide(graph, masked))[-1]
        guess = self.predictor(self.projector(z))
        loss = s.latent_weight * feature_loss(guess, target, "sce", gamma=1)
        if s.remask == "fixed":
            visible = index_rows(z, masked.others)
            return loss + self.rebuild(graph, masked, self.remask(masked, visible))
        codes = self.neck(z)
        for _ in range(s.decodings):
            hidden = Masked.draw(graph, s.remask_rate)
            shown = Tokenized.at(hidden.mask, index_rows(codes, hidden.others), self.code_token)
            loss = loss + self.rebuild(graph, masked, shown)
        return loss

    def after_step(self) -> None:
        follow(self.teacher, self.encoder, 1 - self.settings.momentum)
        follow(self.teacher_projector, self.projector, 1 - self.settings.momentum)
