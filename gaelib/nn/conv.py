"""Graph convolutions that equal PyG's, and take sparse features and pre-sorted edges.

Each is called as `conv(x, edges, rows)` and computes the output of the nodes in `rows` only, or
of all nodes when that is None.
"""

import inspect
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from gaelib.names import Registry
from gaelib.nn.activations import PReLU
from gaelib.nn.attention import attend, with_heads
from gaelib.nn.dropped import Dropped
from gaelib.nn.features import Features, dense, dropout, index_rows
from gaelib.nn.graph import Edges, Graph
from gaelib.nn.linear import Linear, glorot, matmul
from gaelib.nn.precision import mixed_precision
from gaelib.nn.sparse import Sparse


def computes_rows_alone(graph: Graph) -> bool:
    """A GPU computes every row, since it would wait to learn how many edges a few rows have."""
    return graph.device.type == "cpu"


def _rows(matrix: Sparse, rows: Tensor | None) -> Sparse:
    return matrix if rows is None else matrix.index_rows(rows)


def mix_and_map(mixing: Sparse, x: Features, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`mixing @ x @ weight + bias`, in whichever order has less arithmetic."""
    (outputs, inputs), (before, after) = mixing.shape, weight.shape
    entries = len(mixing.value)
    mix_first = (entries + outputs * after) * before
    map_first = (entries + inputs * before) * after
    if not (isinstance(x, Tensor | Dropped) and mix_first < map_first):
        return mixing.times(matmul(x, weight), bias)
    out = matmul(mixing @ dense(x), weight)
    return out if bias is None else out.add_(bias.to(out.dtype))


class Conv(nn.Module):
    """A convolution with gaelib's calling convention."""

    one_hop = True  # a node's output needs only its neighbours and their degrees


class GCN(Conv):
    """D^-1/2 (A + I) D^-1/2 X W + b (Kipf and Welling, 2017)."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.weight = glorot(inputs, outputs)
        self.bias = nn.Parameter(torch.zeros(outputs))

    def mixing(self, x: Features, edges: Edges, rows: Tensor | None = None) -> Sparse:
        return _rows(edges.normalized, rows)

    def forward(self, x: Features, edges: Edges, rows: Tensor | None = None) -> Tensor:
        return mix_and_map(self.mixing(x, edges, rows), x, self.weight, self.bias)


class GAT(GCN):
    """Σ_j softmax_j(LeakyReLU(a · [W x_i, W x_j])) W x_j + b (Veličković et al., 2018).

    Heads are concatenated to `outputs`. An edge's weight multiplies its share of the softmax.
    """

    def __init__(self, inputs: int, outputs: int, heads: int = 1, dropout: float = 0.0) -> None:
        super().__init__(inputs, outputs)
        if outputs % heads:
            raise ValueError(f"The width {outputs} is not a multiple of the {heads} heads.")
        self.heads, self.attention_dropout = heads, dropout
        self.source = glorot(heads, outputs // heads)
        self.target = glorot(heads, outputs // heads)

    def logits(self, x: Features, rows: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """The halves of a · [W x_i, W x_j], for each node and head. `rows` picks the targets."""
        columns = [torch.block_diag(*side).T for side in (self.source, self.target)]
        with mixed_precision(self.weight.device, False):
            probes = matmul(self.weight, torch.cat(columns, 1))
        source, target = matmul(x, probes).to(probes.dtype).chunk(2, dim=1)
        if rows is not None:
            target = target.index_select(0, rows)
        return source.flatten(), target.flatten()

    def mixing(self, x: Features, edges: Edges, rows: Tensor | None = None) -> Sparse:
        matrix = with_heads(_rows(edges.looped, rows), self.heads)
        shares = attend(matrix, *self.logits(x, rows))
        return Sparse(matrix.pattern, dense(dropout(shares, self.attention_dropout, self.training)))

    def forward(self, x: Features, edges: Edges, rows: Tensor | None = None) -> Tensor:
        if self.heads == 1:
            return super().forward(x, edges, rows)
        mapped = matmul(x, self.weight).view(-1, self.source.shape[1])
        out = (self.mixing(x, edges, rows) @ mapped).view(-1, len(self.bias))
        return out + self.bias.to(out.dtype)


class SAGE(Conv):
    """x_i W1 + mean_j x_j W2 + b (Hamilton et al., 2017)."""

    def __init__(self, inputs: int, outputs: int, own_inputs: int = 0) -> None:
        super().__init__()
        self.own = Linear(own_inputs or inputs, outputs)
        self.neighbours = Linear(inputs, outputs, bias=False)

    def forward(self, x: Features, edges: Edges, rows: Tensor | None = None) -> Tensor:
        mixed = mix_and_map(_rows(edges.mean, rows), x, self.neighbours.weight)
        return mixed.add_(self.own(index_rows(x, rows)))


class GIN(Conv):
    """MLP((1 + ε) x_i + Σ_j x_j), with ε trained (Xu et al., 2019)."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.epsilon = nn.Parameter(torch.zeros(()))
        self.first: Any = Linear(inputs, outputs)
        self.rest = nn.Sequential(nn.LayerNorm(outputs), PReLU(), Linear(outputs, outputs))

    def forward(self, x: Features, edges: Edges, rows: Tensor | None = None) -> Tensor:
        mapped = matmul(x, self.first.weight)
        own = mapped if rows is None else mapped.index_select(0, rows)
        mixed = (_rows(edges.looped, rows) @ mapped).addcmul_(own, self.epsilon.to(own.dtype))
        return self.rest(mixed + self.first.bias)


class NodeLinear(Conv):
    """X W + b, which ignores the edges."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.linear = Linear(inputs, outputs)

    def forward(self, x: Features, edges: Edges, rows: Tensor | None = None) -> Tensor:
        return self.linear(index_rows(x, rows))


class _PygConv(Conv):
    one_hop = False

    def __init__(self, conv: nn.Module) -> None:
        super().__init__()
        self.conv = conv
        self.takes_weights = "edge_weight" in inspect.signature(conv.forward).parameters

    def forward(self, x: Features, edges: Edges, rows: Tensor | None = None) -> Tensor:
        if edges.weighted and not self.takes_weights:
            raise ValueError(f"{type(self.conv).__name__} cannot use this graph's edge weights.")
        weights = {"edge_weight": edges.matrix.value} if edges.weighted else {}
        return dense(index_rows(self.conv(dense(x), edges.index, **weights), rows))


CONVS: Registry[Callable[..., nn.Module]] = Registry(
    "encoder", {"gcn": GCN, "gat": GAT, "sage": SAGE, "gin": GIN, "mlp": NodeLinear}
)


def make_conv(name: str, inputs: int, outputs: int, heads: int = 1, dropout: float = 0.0) -> Conv:
    """A convolution of ours, or any PyG convolution that is built as `conv(inputs, outputs)`."""
    conv = GAT(inputs, outputs, heads, dropout) if name == "gat" else CONVS[name](inputs, outputs)
    return conv if isinstance(conv, Conv) else _PygConv(conv)
