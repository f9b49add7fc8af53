"""Operations on node features, dense or sparse."""

from typing import Any

import torch
from torch import Tensor

from gaelib.nn.random import bernoulli
from gaelib.nn.sparse import Sparse

Features = Tensor | Sparse


def dense(x: Features) -> Tensor:
    return x if isinstance(x, Tensor) else x.to_dense()


def index_rows(x: Features, rows: Tensor | None) -> Features:
    """`x[rows]`; None stands for all rows."""
    if rows is None:
        return x
    return x.index_select(0, rows) if isinstance(x, Tensor) else x.index_rows(rows)


def zero_rows(x: Features, mask: Tensor) -> Features:
    if isinstance(x, Tensor):
        return x * (~mask).unsqueeze(1).to(x.dtype)
    return x.keep((~mask).take(x.pattern.row))


def dropout(x: Features, p: float, training: bool = True) -> Features:
    """Inverted dropout. On sparse features it touches the stored values only."""
    if not training or p == 0:
        return x
    if isinstance(x, Sparse):
        kept = x.keep(bernoulli(x.value.shape, 1 - p, x.device))
        kept.value.div_(1 - p)
        return kept
    if not x.is_cpu:
        return torch.dropout(x, p, True)
    return _Dropout.apply(x, p)


class _Dropout(torch.autograd.Function):
    """Keeps the mask as bytes, and allocates one tensor in each direction."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, p: float) -> Tensor:
        ctx.mask, ctx.scale = bernoulli(x.shape, 1 - p, x.device).view(torch.uint8), 1 / (1 - p)
        return _Dropout.backward(ctx, x)[0]

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, None]:
        out = ctx.mask.to(grad.dtype)
        return torch.addcmul(out.new_zeros(()), out, grad, value=ctx.scale, out=out), None
