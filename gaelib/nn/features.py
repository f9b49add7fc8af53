"""Node features in all their forms: dense, sparse, or with a mask token in some rows."""

from typing import Any, Protocol, TypeAlias

import torch
import torch.nn.functional as F
from torch import Tensor

from gaelib.nn.random import bernoulli
from gaelib.nn.sparse import Sparse


class Implicit(Protocol):
    """A nodes × features matrix that is never written out."""

    @property
    def shape(self) -> tuple[int, int]: ...
    @property
    def device(self) -> torch.device: ...
    def __matmul__(self, weight: Tensor) -> Tensor: ...
    def index_rows(self, rows: Tensor) -> "Implicit": ...
    def dropout(self, p: float) -> "Implicit": ...
    def to_dense(self) -> Tensor: ...


Features: TypeAlias = Tensor | Implicit


def dense(x: Features) -> Tensor:
    return x if isinstance(x, Tensor) else x.to_dense()


def index_rows(x: Features, rows: Tensor | None) -> Features:
    """`x[rows]`; None stands for all rows."""
    if rows is None:
        return x
    if not isinstance(x, Tensor):
        return x.index_rows(rows)
    # index_select is the faster, but would first copy all of a strided x.
    return x.index_select(0, rows) if x.is_contiguous() else x[rows]


def zero_rows(x: Features, mask: Tensor) -> Features:
    if isinstance(x, Sparse):
        return x.keep((~mask).take(x.pattern.row))
    return dense(x) * (~mask).unsqueeze(1)


def zero_columns(x: Features, mask: Tensor) -> Features:
    if isinstance(x, Sparse):
        return x.keep((~mask).take(x.pattern.col))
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
    return _Dropout.apply(x, p) if x.is_cpu else torch.dropout(x, p, True)


class _Dropout(torch.autograd.Function):
    """Keeps the mask as bytes, and allocates one tensor in each direction."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, p: float) -> Tensor:
        ctx.mask, ctx.scale = bernoulli(x.shape, 1 - p, x.device).view(torch.uint8), 1 / (1 - p)
        return _Dropout.backward(ctx, x)[0]

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, None]:
        out = ctx.mask.to(grad.dtype)
        if torch.is_grad_enabled():  # a gradient of this gradient is wanted
            return out * grad * ctx.scale, None
        return torch.addcmul(out.new_zeros(()), out, grad, value=ctx.scale, out=out), None
