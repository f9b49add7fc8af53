"""Softmax over the entries of each row of a sparse matrix."""

from typing import Any
from weakref import WeakKeyDictionary

import torch
import torch.nn.functional as F
from torch import Tensor

from gaelib.nn.buffers import empty
from gaelib.nn.kernels.attention import LEAK, shares, shares_backward
from gaelib.nn.kernels.launch import launch, suits, threads_for
from gaelib.nn.pattern import Pattern
from gaelib.nn.sparse import Sparse


def row_softmax(pattern: Pattern, logits: Tensor, weights: Tensor | None = None) -> Sparse:
    if weights is not None:  # an entry that does not count must not be the peak
        logits = logits.masked_fill(weights == 0, -torch.inf)
    peaks = logits.new_full(pattern.shape[:1], -torch.inf)
    peaks.scatter_reduce_(0, pattern.row, logits.detach(), "amax")
    powers = (logits - peaks.gather(0, pattern.row)).exp()
    if weights is not None:
        powers = powers * weights
    totals = torch.zeros_like(peaks).scatter_add(0, pattern.row, powers)
    return Sparse(pattern, powers / totals.gather(0, pattern.row))


def attend(matrix: Sparse, source: Tensor, target: Tensor) -> Tensor:
    """softmax_j LeakyReLU(source_j + target_i), where entry (i, j)'s value multiplies its share."""
    if suits(source, target, matrix.value) and not matrix.value.requires_grad:
        return _Attention.apply(matrix, source.float(), target.float())
    return _plain(matrix, source, target)


def _plain(matrix: Sparse, source: Tensor, target: Tensor) -> Tensor:
    pattern = matrix.pattern
    logits = F.leaky_relu(source.gather(0, pattern.col) + target.gather(0, pattern.row), LEAK)
    return row_softmax(pattern, logits, matrix.value).value


class _Attention(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, matrix: Sparse, source: Tensor, target: Tensor) -> Tensor:
        pattern, out = matrix.pattern, empty(len(matrix.value))
        ctx.matrix, ctx.parts = matrix, threads_for(16 * len(out))
        launch(shares, ctx.parts, pattern.ptr, pattern.col, source, target, matrix.value, out)
        ctx.save_for_backward(source, target, out)
        return out

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        (*ends, out), pattern = ctx.saved_tensors, ctx.matrix.pattern
        if torch.is_grad_enabled():  # a gradient of this gradient is wanted
            return None, *torch.autograd.grad(
                _plain(ctx.matrix, *ends), ends, grad, create_graph=True
            )
        grads = torch.zeros(ctx.parts, len(ends[0])), torch.empty(len(ends[1]))
        launch(shares_backward, ctx.parts, pattern.ptr, pattern.col, *ends, out, grad, *grads)
        return None, grads[0].sum(0), grads[1]


_HEAD_COPIES: WeakKeyDictionary[Sparse, dict[int, Sparse]] = WeakKeyDictionary()


def with_heads(matrix: Sparse, heads: int) -> Sparse:
    """The Kronecker product of `matrix` and the identity, so that one product serves all heads."""
    if heads == 1:
        return matrix
    copies = _HEAD_COPIES.setdefault(matrix, {})
    if heads not in copies:
        rows = torch.arange(len(matrix) * heads, device=matrix.device) // heads
        repeated = matrix.index_rows(rows, heads * len(matrix.value))
        old = repeated.pattern
        pattern = Pattern(old.ptr, old.col * heads + old.row % heads, old.num_cols * heads)
        copies[heads] = Sparse(pattern, repeated.value)
    return copies[heads]
