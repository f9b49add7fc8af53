"""MaskGAE (Li et al., 2023)."""

from typing import Literal

import torch
import torch.nn.functional as F
from pydantic import NonNegativeFloat
from torch import Tensor

from gaelib.methods.frame import EdgeFrame, EdgeFrameSettings
from gaelib.nn.graph import Graph
from gaelib.nn.linear import MLP


class MaskGAESettings(EdgeFrameSettings):
    alpha: NonNegativeFloat = 1e-3
    degree_target: Literal["standardised", "count"] = "standardised"


class MaskGAE(EdgeFrame):
    """Case 5's loss + α · MSE(MLP(z), the standardised count of hidden edges into each node)."""

    Settings = MaskGAESettings
    recipe_file = "maskgae"

    def build(self) -> None:
        super().build()
        s = self.settings
        width = sum(s.widths) if self.crosses_layers else self.encoder.widths[s.depths[0]]
        self.degree_decoder = MLP([width, *s.decoder_hidden, 1], s.decoder_dropout)

    def loss(self, graph: Graph) -> Tensor:
        left_view, right_view, hidden = self.views(graph)
        left, right = self.ends(left_view, right_view)
        loss = self.reconstruction(graph, left, right, hidden)
        if self.settings.alpha == 0:
            return loss
        real = hidden[0] != hidden[1] if self.pads(graph) else torch.ones_like(hidden[1])
        counts = torch.zeros(graph.num_nodes, device=graph.device)
        counts.index_add_(0, hidden[1], real.float())
        predicted = self.degree_decoder(left).view(-1).float()
        if self.settings.degree_target == "count":
            predicted = predicted.relu()
        else:
            counts = (counts - counts.mean()) / (counts.std() + 1e-6)
        return loss + self.settings.alpha * F.mse_loss(predicted, counts)
