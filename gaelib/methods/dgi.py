"""Deep Graph Infomax (Veličković et al., 2019)."""

import torch
from torch import Tensor, nn

from gaelib.methods.base import Method
from gaelib.nn.graph import Graph
from gaelib.nn.linear import uniform
from gaelib.nn.losses import bce
from gaelib.nn.views import shuffled


class DGI(Method):
    """The BCE of hᵀ B σ(mean H) + c: true for the graph's rows, false with features shuffled."""

    recipe_file = "dgi"

    def build(self) -> None:
        width = self.settings.width
        self.form = uniform(width, width, bound=(6 / (width * width + width)) ** 0.5)
        self.offset = nn.Parameter(torch.zeros(()))

    def contrast(self, real: Tensor, fake: Tensor, summarised: Tensor) -> Tensor:
        probe = self.form @ summarised.mean(0).sigmoid()
        return bce(real @ probe + self.offset, fake @ probe + self.offset) / 2

    def loss(self, graph: Graph) -> Tensor:
        real, fake = (self.encoder(view)[-1] for view in (graph, shuffled(graph)))
        return self.contrast(real, fake, real)
