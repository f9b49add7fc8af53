"""Simple-HGN (Lv et al., 2021)."""

from typing import Any

import torch
import torch.nn.functional as F
from pydantic import NonNegativeFloat
from torch import Tensor, nn

from gaelib.methods.settings import Settings
from gaelib.methods.supervised import SupervisedTyped
from gaelib.nn.attention import row_softmax, with_heads
from gaelib.nn.conv import GAT
from gaelib.nn.features import dense, dropout
from gaelib.nn.linear import Linear, glorot, matmul
from gaelib.nn.pattern import Pattern
from gaelib.nn.sparse import Sparse

TYPE_WIDTH, PREVIOUS_ATTENTION = 64, 0.05


class SimpleHGNSettings(Settings):
    slope: NonNegativeFloat = 0.05


class Layer(GAT):
    """GAT with the logits LeakyReLU(a · [W h_i, W h_j, W_e r_type]), and a residual."""

    def __init__(self, inputs: int, outputs: int, heads: int, types: int, residual: bool) -> None:
        super().__init__(inputs, outputs, heads)
        self.types = nn.Parameter(torch.randn(types, TYPE_WIDTH))
        self.type_map, self.type_probe = (
            glorot(TYPE_WIDTH, heads * TYPE_WIDTH),
            glorot(heads, TYPE_WIDTH),
        )
        self.residual = (
            Linear(inputs, outputs, bias=False) if residual and inputs != outputs else None
        )

    def attention(self, h: Tensor, edges: Sparse, slope: float) -> Sparse:
        """`edges` holds each edge's type as its value."""
        matrix = with_heads(edges, self.heads)
        by_type = (
            (self.types @ self.type_map).view(-1, *self.type_probe.shape) * self.type_probe
        ).sum(2)
        place = matrix.value * self.heads + matrix.pattern.row % self.heads
        source, target = self.logits(h)
        logits = source.gather(0, matrix.pattern.col) + target.gather(0, matrix.pattern.row)
        logits = logits + by_type.flatten().gather(0, place)
        return row_softmax(matrix.pattern, F.leaky_relu(logits, slope))


class SimpleHGN(SupervisedTyped):
    """`layers` hidden layers of `heads` × `width`, then one head whose logits are L2-normalised."""

    Settings = SimpleHGNSettings
    recipe_file = "shgn"

    def build(self) -> None:
        s, types = self.settings, len(self.schema.relations) + 1
        wide = s.width * s.heads
        shapes = [(s.width, wide, s.heads), *[(wide, wide, s.heads)] * (s.layers - 1)]
        shapes.append((wide, self.schema.classes, 1))
        self.layers: Any = nn.ModuleList(
            Layer(*shape, types, i > 0) for i, shape in enumerate(shapes)
        )

    def prepare(self, graph: Any) -> None:
        nodes = torch.arange(graph.num_nodes, device=graph.device)
        loops = torch.stack([nodes, nodes, torch.full_like(nodes, len(self.schema.relations))])
        edges = torch.cat([graph.edge_index, loops], 1)
        source, target, kind = edges[:, edges[1].argsort(stable=True)]
        self.edges = Sparse(Pattern.from_sorted(target, source, (len(nodes), len(nodes))), kind)

    def embed(self, graph: Any) -> Tensor:
        s, h, previous = self.settings, self.inputs(graph), None
        for layer in self.layers:
            first, last = layer is self.layers[0], layer is self.layers[-1]
            h = dense(dropout(h, s.dropout, self.training))
            attention = layer.attention(h, self.edges, s.slope)
            shares = dense(dropout(attention.value, s.dropout, self.training))
            if previous is not None and not last:
                shares = shares.lerp(previous, PREVIOUS_ATTENTION)
            previous = shares.detach()
            mapped = matmul(h, layer.weight).view(len(h) * layer.heads, -1)
            out = (Sparse(attention.pattern, shares) @ mapped).view(len(h), -1) + layer.bias
            if not first:
                out = out + (h if layer.residual is None else layer.residual(h))
            h = out if last else F.elu(out)
        return F.normalize(self.of_target(graph, h))
