"""The lrGAE frame: every graph autoencoder as a contrast between two views.

One step makes views A and B, takes layer l on A for node v and layer r on B for node u, decodes,
and applies a loss. `Frame` holds the three switches; `EdgeFrame` is cases 5 to 8, where v and u
are the ends of an edge.
"""

import math
from typing import Annotated, ClassVar, Literal, Self

import torch
import torch.nn.functional as F
from pydantic import NonNegativeInt, PositiveInt, model_validator
from torch import Tensor, nn

from gaelib.methods.base import ALL_TASKS, Method
from gaelib.methods.settings import Dropout, Settings, Share, one_of
from gaelib.nn.decoders import DECODERS, CrossDecoder
from gaelib.nn.edge_loss import compares_rows, edge_loss, padded_bce
from gaelib.nn.features import dense
from gaelib.nn.graph import Graph
from gaelib.nn.losses import LOSSES
from gaelib.nn.masking import MASKS, at_most, padded
from gaelib.nn.negatives import NEGATIVES
from gaelib.nn.pattern import positions
from gaelib.nn.random import choose


class FrameSettings(Settings):
    views: Literal["AA", "AB"] = "AA"
    # Layer 0 is the input features; -1 is the last layer.
    left_layer: int = -1
    right_layer: int = -1
    mask_rate: Share = 0.7
    loss: Annotated[str, one_of(LOSSES)] = "bce"
    decoder_layers: PositiveInt = 2
    decoder_width: PositiveInt = 32
    decoder_dropout: Dropout = 0.2

    @property
    def depths(self) -> tuple[int, int]:
        """The left and the right layer, counted from the input."""
        return self.left_layer % (self.layers + 1), self.right_layer % (self.layers + 1)

    @property
    def decoder_hidden(self) -> list[int]:
        return [self.decoder_width] * (self.decoder_layers - 1)

    @model_validator(mode="after")
    def _layers_exist(self) -> Self:
        for layer in self.left_layer, self.right_layer:
            if not -self.layers - 1 <= layer <= self.layers:
                raise ValueError(f"there is no layer {layer} in an encoder of {self.layers}")
        return self


class EdgeFrameSettings(FrameSettings):
    mask: Annotated[str, one_of(MASKS)] = "path"
    mask_both_directions: bool = False
    symmetric_views: bool = True
    decoder: Annotated[str, one_of(DECODERS)] = "mlp"
    negatives: Annotated[str, one_of(NEGATIVES)] = "random"
    edges_per_step: NonNegativeInt = 0

    @model_validator(mode="after")
    def _has_something_to_learn(self) -> Self:
        if self.mask == "none" and self.views == "AB":
            raise ValueError("views='AB' needs a mask, because view B is the hidden edges")
        if self.mask != "none" and self.mask_rate == 0:
            raise ValueError("mask_rate=0 hides no edge to predict; use mask='none'")
        if self.depths == (0, 0):
            raise ValueError("with layer 0 on both sides the encoder is never trained")
        return self


class EdgeFrame(Method):
    """loss(decoder(z^l_A[v], z^r_B[u])) over hidden edges (v, u) and sampled negatives."""

    Settings = EdgeFrameSettings
    tasks: ClassVar[tuple[str, ...]] = ALL_TASKS

    def build(self) -> None:
        s = self.settings
        self.crosses_layers = s.decoder == "cross"
        used = s.widths if self.crosses_layers else [self.encoder.widths[i] for i in s.depths]
        if len(set(used)) > 1:
            raise ValueError(
                f"The layers that meet in the decoder have different widths, {used}. "
                "Layer 0 is the input features: check layers, left_layer and right_layer."
            )
        relations = self.schema.relations
        if relations and (
            s.mask not in ("edge", "none") or s.mask_both_directions or s.negatives != "random"
        ):
            raise ValueError(
                "A heterogeneous graph takes directed edge masks and random negatives."
            )
        make = DECODERS["dot" if compares_rows(s.loss) else s.decoder]
        extra = {"layers": s.layers} if make is CrossDecoder else {}
        decoders = [
            make(used[0], s.decoder_hidden, s.decoder_dropout, **extra)
            for _ in range(len(relations) or 1)
        ]
        self.edge_decoder = nn.ModuleList(decoders) if relations else decoders[0]

    def steps(self, graph: Graph) -> int:
        """With `edges_per_step`, an epoch predicts about as many edges as a mask hides."""
        s = self.settings
        hidden = len(graph.edges) * (1 if s.mask == "none" else s.mask_rate)
        return math.ceil(hidden / s.edges_per_step) if s.edges_per_step else 1

    def views(self, graph: Graph) -> tuple[Graph, Graph, Tensor]:
        """The left view, the right view, and the edges to predict."""
        s = self.settings
        if s.mask == "none":
            return graph, graph, graph.edge_index
        hidden = MASKS[s.mask](graph, s.mask_rate, s.layers + 1)
        if s.mask_both_directions:
            hidden = hidden | hidden.take(graph.edges.reverse)
        visible = graph.with_edges(~hidden, s.symmetric_views)
        other = graph.with_edges(hidden, s.symmetric_views) if s.views == "AB" else visible
        if not self.pads(graph):
            return visible, other, graph.edge_index.index_select(1, positions(hidden))
        walked = math.ceil(s.mask_rate * graph.num_nodes) * (s.layers + 1)
        most = walked * (1 + s.mask_both_directions) if s.mask == "path" else len(hidden)
        return visible, other, at_most(padded(graph, hidden), most)

    def pads(self, graph: Graph) -> bool:
        """Whether the edges to predict are filled up to a fixed number, with pairs (v, v)."""
        return graph.fixed_shapes and self.settings.loss == "bce"

    def ends(self, left_view: Graph, right_view: Graph) -> tuple[Tensor, Tensor]:
        left_depth, right_depth = self.settings.depths
        if self.crosses_layers:
            left_depth = right_depth = self.settings.layers
        if left_view is right_view:
            left = right = self.encoder(left_view, max(left_depth, right_depth))
        else:
            left, right = self.encoder(left_view, left_depth), self.encoder(right_view, right_depth)
        first = self._rows(left_view, left, left_depth)
        if left is right and left_depth == right_depth:
            return first, first
        return first, self._rows(right_view, right, right_depth)

    def _rows(self, view: Graph, layers: list[Tensor], depth: int) -> Tensor:
        if self.crosses_layers:
            return torch.cat(layers, 1)
        return layers[depth - 1] if depth else dense(view.x)

    def reconstruction(self, graph: Graph, left: Tensor, right: Tensor, edges: Tensor) -> Tensor:
        s = self.settings
        if self.pads(graph):
            edges = at_most(edges, s.edges_per_step or edges.shape[1])
            return padded_bce(graph, left, right, edges, self.edge_decoder, s.negatives)
        if 0 < s.edges_per_step < edges.shape[1]:
            edges = edges[:, choose(edges.shape[1], s.edges_per_step, edges.device)]
        return edge_loss(graph, left, right, edges, self.edge_decoder, s.loss, s.negatives)

    def loss(self, graph: Graph) -> Tensor:
        left_view, right_view, hidden = self.views(graph)
        return self.reconstruction(graph, *self.ends(left_view, right_view), hidden)

    def link_ends(self, graph: Graph) -> tuple[Tensor, Tensor]:
        left, right = self.ends(graph, graph)
        if compares_rows(self.settings.loss):  # those losses train the cosine
            return F.normalize(left), F.normalize(right)
        return left, right
