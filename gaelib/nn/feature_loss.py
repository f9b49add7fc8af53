"""Decoding features and scoring them, without a nodes × features matrix.

The cosine and the squared error of two rows need only x·y, |x|² and |y|². For y = hW + b those
come from products as narrow as h, because |y|² = h(WWᵀ)hᵀ + 2h·(Wb) + |b|².
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import torch
from torch import Tensor, nn

from gaelib.nn.conv import GCN, computes_rows_alone, make_conv, mix_and_map
from gaelib.nn.features import Features, dense, dropout, index_rows
from gaelib.nn.graph import Graph
from gaelib.nn.linear import MLP, matmul
from gaelib.nn.losses import LOSSES, cosine_error
from gaelib.nn.sparse import Sparse, row_dots, scaled_rows
from gaelib.nn.tokens import Tokenized


@dataclass
class Decoded:
    """`mixing @ codes @ weight + bias`, not yet multiplied out."""

    mixing: Sparse | None
    codes: Tensor
    weight: Tensor
    bias: Tensor

    @property
    def cheaper_written_out(self) -> bool:
        (width, features), rows = self.weight.shape, len(self.mixing or self.codes)
        return min(rows, len(self.codes)) * features <= width * (features + rows)

    def to_dense(self) -> Tensor:
        if self.mixing is not None:
            return mix_and_map(self.mixing, self.codes, self.weight, self.bias)
        out = matmul(self.codes, self.weight)
        return out.add_(self.bias.to(out.dtype))

    @cached_property
    def hidden(self) -> Tensor:
        return self.codes if self.mixing is None else self.mixing @ self.codes

    @cached_property
    def through_gram(self) -> Tensor:
        """y Wᵀ, as narrow as the codes."""
        gram = matmul(self.weight, self.weight.T)
        return matmul(self.hidden, gram) + (self.weight @ self.bias).to(gram.dtype)

    def dot(self, other: Decoded | Features) -> Tensor:
        """y·other for each row; a `Decoded` other must have the same weights."""
        if isinstance(other, Decoded):
            with_bias = other.hidden @ (self.weight @ self.bias) + self.bias @ self.bias
            return _dot(self.hidden, other.through_gram) + with_bias
        narrow = matmul(other, self.weight.T)
        return _dot(self.hidden, narrow) + matmul(other, self.bias.unsqueeze(1)).view(-1)


def _wide(x: Tensor) -> Tensor:
    return x.to(torch.promote_types(x.dtype, torch.float32))


def _dot(left: Decoded | Features, right: Decoded | Features) -> Tensor:
    if isinstance(left, Decoded):
        return _wide(left.dot(right))
    if isinstance(right, Decoded):
        return _dot(right, left)
    if left is right and isinstance(left, Sparse):
        return Sparse(left.pattern, left.value.square()).row_sums()
    if isinstance(right, Sparse):
        terms = dense(left).take(right.pattern.flat) * right.value
        return Sparse(right.pattern, terms).row_sums()
    return row_dots(dense(left), dense(right))


class _AgainstTarget(torch.autograd.Function):
    """y·x and y·y for each row, where x is fixed. The gradient is one tensor, written once."""

    @staticmethod
    def forward(ctx: Any, y: Tensor, x: Tensor | Sparse) -> tuple[Tensor, Tensor]:
        ctx.x = x
        ctx.save_for_backward(y)
        return _dot(y, x), _dot(y, y)

    @staticmethod
    def backward(ctx: Any, inner_grad: Tensor, square_grad: Tensor) -> tuple[Tensor, None]:
        (y,), x = ctx.saved_tensors, ctx.x
        grad = scaled_rows(y, 2 * square_grad)
        if isinstance(x, Tensor):
            return grad.add_(scaled_rows(x, inner_grad)), None
        terms = inner_grad.gather(0, x.pattern.row).mul_(x.value).add_(grad.take(x.pattern.flat))
        return grad.put_(x.pattern.flat, terms.to(y.dtype)), None


def _products(left: Decoded | Features, right: Decoded | Features) -> tuple[Tensor, ...]:
    """left·right, left·left and right·right for each row."""
    fixed = isinstance(right, Sparse) or (isinstance(right, Tensor) and not right.requires_grad)
    if isinstance(left, Tensor) and fixed:
        return *_AgainstTarget.apply(left, right), _dot(right, right)
    return _dot(left, right), _dot(left, left), _dot(right, right)


def feature_loss(
    left: Decoded | Features, right: Decoded | Features, loss: str = "sce", gamma: float = 3.0
) -> Tensor:
    """`loss` between matching rows. "sce" and "mse" never write a large side out."""
    if loss not in ("sce", "mse"):
        return LOSSES[loss](left.to_dense(), right.to_dense())
    features = left.weight.shape[1] if isinstance(left, Decoded) else left.shape[1]
    left, right = (
        side.to_dense() if isinstance(side, Decoded) and side.cheaper_written_out else side
        for side in (left, right)
    )
    inner, left_square, right_square = _products(left, right)
    if loss == "mse":
        return (left_square - 2 * inner + right_square).mean() / features
    lengths = left_square.clamp(min=1e-16).sqrt() * right_square.clamp(min=1e-16).sqrt()
    return cosine_error(inner / lengths, gamma)


class ConvFeatureDecoder(nn.Module):
    """Dropout, then one convolution from the codes to the features."""

    def __init__(
        self, conv: str, width: int, features: int, dropout: float, attention_dropout: float = 0
    ) -> None:
        super().__init__()
        self.conv, self.dropout = make_conv(conv, width, features, 1, attention_dropout), dropout

    def forward(
        self, codes: Features, graph: Graph, rows: Tensor | None = None
    ) -> Decoded | Tensor:
        codes, conv = dropout(codes, self.dropout, self.training), self.conv
        early, late = (rows, None) if computes_rows_alone(graph) else (None, rows)
        if not isinstance(conv, GCN):
            return dense(index_rows(conv(codes, graph.edges, early), late))
        mixing = conv.mixing(codes, graph.edges, early)
        if isinstance(codes, Tokenized):
            mixing, codes = codes.folded_into(mixing), codes.distinct_rows()
        if late is None:
            return Decoded(mixing, dense(codes), conv.weight, conv.bias)
        return Decoded(None, (mixing @ dense(codes)).index_select(0, late), conv.weight, conv.bias)


class MLPFeatureDecoder(MLP):
    """An MLP from each node's own code to its features."""

    def forward(  # type: ignore[override]
        self, codes: Features, graph: Graph, rows: Tensor | None = None
    ) -> Decoded:
        hidden = dense(self.trunk(index_rows(codes, rows)))
        return Decoded(None, hidden, self.last.weight, self.last.bias)  # type: ignore[arg-type]
