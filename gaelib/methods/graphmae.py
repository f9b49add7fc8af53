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
from gaelib.nn.features import index_rows
from gaelib.nn.graph import Graph
from gaelib.nn.linear import Linear
from gaelib.nn.masking import choose_nodes
from gaelib.nn.pattern import positions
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

    def substitutes(self, masked: Tensor) -> tuple[Tensor, Tensor]:
        """Marks the masked nodes that get the token, and lists whose features each node shows."""
        sources, tokened = torch.arange(len(masked), device=masked.device), masked
        if self.settings.replace:
            nodes = positions(masked)
            order = torch.randperm(len(nodes), device=nodes.device)
            replaced = nodes[order[: int(self.settings.replace * len(nodes))]]
            sources[replaced] = torch.randint_like(replaced, len(masked))
            tokened = masked.index_fill(0, replaced, False)
        return tokened, sources

    def hide(self, graph: Graph, masked: Tensor) -> Graph:
        tokened, sources = self.substitutes(masked)
        shown = index_rows(graph.x, sources[~tokened])
        return graph.with_x(Tokenized.at(tokened, shown, self.token))

    def rebuild(self, graph: Graph, masked: Tensor, codes: Tokenized) -> Tensor:
        """The error of the masked nodes' features, decoded from `codes`."""
        rows = positions(masked)
        rebuilt = self.decoder(codes, graph, rows)
        return feature_loss(rebuilt, index_rows(graph.x, rows), "sce", self.settings.gamma)

    def remask(self, masked: Tensor, visible_z: Tensor) -> Tokenized:
        return Tokenized.at(masked, self.neck(visible_z), visible_z.new_zeros(visible_z.shape[1]))

    def loss(self, graph: Graph) -> Tensor:
        masked = choose_nodes(graph, self.settings.mask_rate)
        # The masked nodes' codes are about to be zeroed, so the last layer leaves them out.
        z = self.encoder(self.hide(graph, masked), rows=positions(~masked))[-1]
        return self.rebuild(graph, masked, self.remask(masked, z))
