"""Bandana (Zhao, Li, Zou, Tang and Li, 2024)."""

import math
from dataclasses import replace

import torch
from pydantic import NonNegativeInt, PositiveFloat, PositiveInt
from torch import Tensor

from gaelib.methods.base import Method
from gaelib.methods.settings import Dropout, Settings
from gaelib.nn.attention import row_softmax
from gaelib.nn.decoders import ProductDecoder
from gaelib.nn.edge_loss import weighted_bce
from gaelib.nn.graph import Edges, Graph
from gaelib.nn.negatives import random_pairs


class BandanaSettings(Settings):
    temperature: PositiveFloat = 0.9
    decoder_width: PositiveInt = 64
    decoder_dropout: Dropout = 0.2
    edges_per_step: NonNegativeInt = 65_536


class Bandana(Method):
    """The mean over layers of −mean(b · log p) over edges − mean log(1 − p) over random pairs.

    No edge is removed. Each layer draws a bandwidth b for each edge, a softmax of noise over the
    edges into a node, and passes messages with those weights. Links are scored by the dot product.
    """

    Settings = BandanaSettings
    recipe_file = "bandana"

    def build(self) -> None:
        s = self.settings
        if len(set(s.widths)) > 1:
            raise ValueError("bandana's layers share one decoder, so they need one width.")
        self.decoder = ProductDecoder(s.width, [s.decoder_width], s.decoder_dropout)

    def steps(self, graph: Graph) -> int:
        return math.ceil(len(graph.edges) / (self.settings.edges_per_step or len(graph.edges)))

    def bandwidths(self, edges: Edges) -> Edges:
        noise = torch.randn_like(edges.matrix.value) / self.settings.temperature
        return Edges(row_softmax(edges.matrix.pattern, noise, edges.matrix.value), weighted=True)

    def loss(self, graph: Graph) -> Tensor:
        count, z, terms = len(graph.edges), graph.x, []
        batch = torch.arange(count, device=graph.device)
        if 0 < self.settings.edges_per_step < count:
            batch = torch.randperm(count, device=graph.device)[: self.settings.edges_per_step]
        edges, others = graph.edge_index[:, batch], random_pairs(graph, len(batch))
        for layer in range(self.settings.layers):
            narrowed = self.bandwidths(graph.edges)
            z = self.encoder.layer(layer, z, replace(graph, edges=narrowed))
            terms.append(weighted_bce(self.decoder, z, edges, narrowed.matrix.value[batch], others))
        return torch.stack(terms).mean()
