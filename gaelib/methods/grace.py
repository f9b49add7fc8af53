"""GRACE (Zhu et al., 2020)."""

from typing import Any, ClassVar

from pydantic import NonNegativeInt, PositiveFloat, PositiveInt
from torch import Tensor, nn

from gaelib.methods.base import Method
from gaelib.methods.settings import Dropout, Settings
from gaelib.nn.graph import Graph
from gaelib.nn.linear import Linear
from gaelib.nn.losses import node_info_nce
from gaelib.nn.views import dropped


class TwoViewSettings(Settings):
    edge_drop_a: Dropout = 0.2
    edge_drop_b: Dropout = 0.4
    feature_drop_a: Dropout = 0.3
    feature_drop_b: Dropout = 0.4

    @property
    def drop_rates(self) -> list[tuple[float, float]]:
        return [(self.edge_drop_a, self.feature_drop_a), (self.edge_drop_b, self.feature_drop_b)]


class GRACESettings(TwoViewSettings):
    temperature: PositiveFloat = 0.4
    projector_width: PositiveInt = 128
    anchor_sample: NonNegativeInt | None = None


class GRACE(Method):
    """InfoNCE between a node's projections in two views, averaged over both directions."""

    Settings: ClassVar[Any] = GRACESettings
    recipe_file = "grace"

    def build(self) -> None:
        s = self.settings
        self.projector = nn.Sequential(
            Linear(s.width, s.projector_width), nn.ELU(), Linear(s.projector_width, s.width)
        )

    def views(self, graph: Graph) -> list[Graph]:
        return [dropped(graph, *rates) for rates in self.settings.drop_rates]

    def loss(self, graph: Graph) -> Tensor:
        s = self.settings
        a, b = (self.projector(self.encoder(view)[-1]) for view in self.views(graph))
        there, back = (node_info_nce(*p, s.temperature, s.anchor_sample) for p in [(a, b), (b, a)])
        return (there + back) / 2
