"""GraphMAE (Hou et al., 2022)."""

from typing import Annotated

import torch
from pydantic import Field, PositiveFloat
from torch import Tensor, nn

from gaelib.methods.base import Method, cosine_fall
from gaelib.methods.node_frame import Exponent
from gaelib.methods.settings import Dropout, Settings, Share
from gaelib.nn.conv import GAT
from gaelib.nn.feature_loss import ConvFeatureDecoder, feature_loss
from gaelib.nn.features import Features, index_rows
from gaelib.nn.graph import Graph
from gaelib.nn.linear import Linear
from gaelib.nn.masking import Masked
from gaelib.nn.tokens import Tokenized


class GraphMAESettings(Settings):
    mask_rate: Annotated[float, Field(gt=0, lt=1)] = 0.7
    replace: Share = 0.0
    gamma: Exponent = 3.0
    decoder_dropout: Dropout = 0.2
    cosine_lr: bool = False
    init_gain: PositiveFloat = 1.0


class GraphMAE(Method):
    """SCE(x, decoder(re-masked neck(encoder(masked x)))) on the masked nodes."""

    Settings = GraphMAESettings
    recipe_file = "graphmae"

    def build(self) -> None:
        s = self.settings
        self.token = nn.Parameter(torch.zeros(self.num_features))
        self.neck = Linear(s.width, s.width, bias=False)
        self.decoder = ConvFeatureDecoder(
            s.encoder, s.width, self.num_features, s.decoder_dropout, s.attention_dropout
        )
        for conv in self.modules():
            for weight in (conv.weight, conv.source, conv.target) if isinstance(conv, GAT) else ():
                weight.data *= s.init_gain

    def lr_factor(self) -> float | None:
        return cosine_fall(self.progress) if self.settings.cosine_lr else None

    def substitutes(self, masked: Masked) -> tuple[Masked, Tensor]:
        """The masked nodes that get the token, and whose features each node shows."""
        sources = torch.arange(len(masked.mask), device=masked.mask.device)
        if not self.settings.replace:
            return masked, sources
        order = torch.randperm(len(masked.nodes), device=sources.device)
        replaced = masked.nodes[order[: int(self.settings.replace * len(order))]]
        sources[replaced] = torch.randint_like(replaced, len(sources))
        tokened = masked.mask.index_fill(0, replaced, False)
        return Masked.of(tokened, len(order) - len(replaced)), sources

    def hide(self, graph: Graph, masked: Masked) -> Graph:
        tokened, sources = self.substitutes(masked)
        shown = index_rows(graph.x, sources[tokened.others])
        return graph.with_x(Tokenized.at(tokened.mask, shown, self.token))

    def rebuild(self, graph: Graph, masked: Masked, codes: Tokenized) -> Tensor:
        """The error of the masked nodes' features, decoded from `codes`."""
        rebuilt = self.decoder(codes, graph, masked.nodes)
        return feature_loss(rebuilt, index_rows(graph.x, masked.nodes), "sce", self.settings.gamma)

    def remask(self, masked: Masked, visible_z: Features) -> Tokenized:
        codes = self.neck(visible_z)
        return Tokenized.at(masked.mask, codes, codes.new_zeros(codes.shape[1]))

    def loss(self, graph: Graph) -> Tensor:
        masked = Masked.draw(graph, self.settings.mask_rate)
        # The masked nodes' codes are about to be zeroed, so the last layer leaves them out.
        z = self.encoder(self.hide(graph, masked), rows=masked.others)[-1]
        return self.rebuild(graph, masked, self.remask(masked, z))
