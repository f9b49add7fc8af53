"""Cases 2 to 4 of the lrGAE frame, where a node is contrasted with itself."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator
from torch import Tensor

from gaelib.methods.base import Method
from gaelib.methods.frame import FrameSettings
from gaelib.methods.settings import one_of
from gaelib.nn.feature_loss import ConvFeatureDecoder, Decoded, MLPFeatureDecoder, feature_loss
from gaelib.nn.features import Features, index_rows, zero_rows
from gaelib.nn.graph import Graph
from gaelib.nn.losses import LOSSES, ROW_LOSSES, SCORE_LOSSES
from gaelib.nn.masking import Masked

Exponent = Annotated[float, Field(ge=1)]


class NodeFrameSettings(FrameSettings):
    right_layer: int = 0
    loss: Annotated[str, one_of(LOSSES)] = "sce"
    gamma: Exponent = 2.0
    feature_decoder: Literal["conv", "mlp"] = "conv"

    @model_validator(mode="after")
    def _has_something_to_learn(self) -> Self:
        if self.views == "AA" and self.depths[0] == self.depths[1]:
            raise ValueError(
                "this is case 1 (AAllvv): with the same view, layer and node on both sides, "
                "the loss is zero and there is nothing to learn"
            )
        if self.mask_rate == (0 if self.views == "AB" else 1):
            raise ValueError(f"with mask_rate={self.mask_rate} the right view has no features")
        if self.loss in SCORE_LOSSES.keys() - ROW_LOSSES.keys():
            raise ValueError(f"{self.loss} scores edges; use one of {', '.join(ROW_LOSSES)}")
        return self


class NodeFrame(Method):
    """loss(decoder(z^l_A)[v], decoder(z^r_B)[v]), where layer 0 is not decoded.

    A zeroes the features of some nodes and B those of the others. The loss covers the nodes whose
    features the right view keeps: the masked ones for views AB, and the rest for AA.
    """

    Settings = NodeFrameSettings

    def build(self) -> None:
        s, features = self.settings, self.num_features
        widths = {self.encoder.widths[depth] for depth in s.depths if depth}
        if len(widths) > 1:
            raise ValueError(f"Both sides share one decoder, but have the widths {sorted(widths)}.")
        (width,) = widths
        self.decoder = (
            ConvFeatureDecoder(s.encoder, width, features, s.decoder_dropout)
            if s.feature_decoder == "conv"
            else MLPFeatureDecoder([width, *s.decoder_hidden, features], s.decoder_dropout)
        )

    def loss(self, graph: Graph) -> Tensor:
        s, left, right, rows = self.settings, graph, graph, None
        if s.mask_rate:
            mask, masked, others = Masked.draw(graph, s.mask_rate)
            left = graph.with_x(zero_rows(graph.x, mask))
            right = left if s.views == "AA" else graph.with_x(zero_rows(graph.x, ~mask))
            rows = others if s.views == "AA" else masked
        sides = (self.side(view, depth, rows) for view, depth in zip((left, right), s.depths))
        return feature_loss(next(sides), next(sides), s.loss, s.gamma)

    def side(self, view: Graph, depth: int, rows: Tensor | None) -> Decoded | Features:
        if depth == 0:
            return index_rows(view.x, rows)
        return self.decoder(self.encoder(view, depth)[-1], view, rows)


class GAEf(NodeFrame):
    """Case 3 with no mask: an MLP decodes the features, under the squared error."""

    recipe_file = "gae_f"


class LrGAE2(NodeFrame):
    """ABllvv: two views at the last layer."""

    recipe_file = "lrgae2"


class LrGAE3(NodeFrame):
    """AAlrvv: the last layer against the features that it saw."""

    recipe_file = "lrgae3"


class LrGAE4(NodeFrame):
    """ABlrvv: the last layer against the features that it did not see."""

    recipe_file = "lrgae4"
