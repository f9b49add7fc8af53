"""CCA-SSG (Zhang et al., 2021)."""

import torch
from pydantic import NonNegativeFloat
from torch import Tensor

from gaelib.methods.base import Method
from gaelib.methods.settings import Dropout, Settings
from gaelib.nn.graph import Graph
from gaelib.nn.linear import matmul
from gaelib.nn.views import dropped


class CCASSGSettings(Settings):
    edge_drop: Dropout = 0.4
    feature_drop: Dropout = 0.1
    decorrelation: NonNegativeFloat = 1e-3


class CCASSG(Method):
    """−trace(AᵀB) / N + λ (|AᵀA / N − I|² + |BᵀB / N − I|²), on two views' standardised columns."""

    Settings = CCASSGSettings
    recipe_file = "cca_ssg"

    def standardised(self, graph: Graph) -> Tensor:
        z = self.encoder(dropped(graph, self.settings.edge_drop, self.settings.feature_drop))[-1]
        z = z - z.mean(0)
        return z * (z.square().sum(0) / (len(z) - 1) + 1e-12).rsqrt()

    def loss(self, graph: Graph) -> Tensor:
        a, b = self.standardised(graph), self.standardised(graph)
        identity = torch.eye(a.shape[1], device=a.device)
        spread = sum((matmul(z.T, z) / len(z) - identity).square().sum() for z in (a, b))
        return self.settings.decorrelation * spread - (a * b).sum() / len(a)
