"""Node features in all their forms: dense, sparse, or with a mask token in some rows."""

from typing import Any, Protocol

import torch
import torch.nn.functional as F
from torch import Tensor

from gaelib.nn.buffers import empty
from gaelib.nn.kernels import elementwise
from gaelib.nn.kernels.launch import launch, suits, threads_for
from gaelib.nn.pattern import Pattern
from gaelib.nn.random import bernoulli
from gaelib.nn.sparse import Sparse


class Implicit(Protocol):
    """A nodes × features matrix that is never written out."""

    @property
    def shape(self) -> tuple[int, int]: ...
    @property
    def device(self) -> torch.device: ...
    def __matmul__(self, weight: Tensor) -> Tensor: ...
    def index_rows(self, rows: Tensor) -> Implicit: ...
    def dropout(self, p: float) -> Implicit: ...
    def to_dense(self) -> Tensor: ...


type Features = Tensor | Implicit


def dense(x: Features) -> Tensor:
    return x if isinstance(x, Tensor) else x.to_dense()


def index_rows(x: Features, rows: Tensor | None) -> Features:
    """`x[rows]`; None stands for all rows."""
    if rows is None:
        return x
    if not isinstance(x, Tensor):
        return x.index_rows(rows)
    if not x.is_contiguous():  # the others would first copy all of it
        return x[rows]
    return _Rows.apply(x, rows) if suits(x) and x.dim() == 2 else x.index_select(0, rows)


class _Rows(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, rows: Tensor) -> Tensor:
        ctx.rows, ctx.count = rows, len(x)
        return torch.index_select(x, 0, rows, out=empty(len(rows), x.shape[1], dtype=x.dtype))

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, None]:
        chosen = Pattern.of_table(ctx.rows.unsqueeze(1), ctx.count)
        return Sparse(chosen, torch.ones(len(grad))).T @ grad, None


def zero_rows(x: Features, mask: Tensor) -> Features:
    if isinstance(x, Sparse):
        return x.masked((~mask).take(x.pattern.row))
    return dense(x) * (~mask).unsqueeze(1)


def zero_columns(x: Features, mask: Tensor) -> Features:
    if isinstance(x, Sparse):
        return x.masked((~mask).take(x.pattern.col))
    return dense(x) * ~mask


def unit_rows(x: Features) -> Features:
    """Each row divided by the sum of its absolute values."""
    if isinstance(x, Sparse):
        sums = Sparse(x.pattern, x.value.abs()).row_sums().clamp(min=1e-12)
        return Sparse(x.pattern, x.value / sums.take(x.pattern.row))
    return F.normalize(dense(x), p=1)


def dropout(x: Features, p: float, training: bool = True) -> Features:
    """Inverted dropout. On sparse features it touches the stored values only."""
    if not training or p == 0:
        return x
    if not isinstance(x, Tensor):
        return x.dropout(p)
    if not x.is_cpu:
        return torch.dropout(x, p, True)
    return masked(x, bernoulli(x.shape, 1 - p, x.device), 1 / (1 - p))


def masked(x: Tensor, mask: Tensor, scale: float) -> Tensor:
    return _Masked.apply(x, mask, scale) if suits(x) else x * mask * scale


class _Masked(torch.autograd.Function):
    """x · mask · scale in one pass, with the mask kept as bytes."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, mask: Tensor, scale: float) -> Tensor:
        ctx.mask, ctx.scale, out = mask, scale, empty(*x.shape, dtype=x.dtype)
        rows = x.reshape(1, -1), mask.view(1, -1), scale, out.view(1, -1)
        launch(elementwise.masked, threads_for(x.numel()), *rows)
        return out

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, None, None]:
        return _Masked.apply(grad, ctx.mask, ctx.scale), None, None
