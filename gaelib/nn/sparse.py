"""Sparse matrices, and the gradients of their products."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import torch
from scipy.sparse import csr_array
from torch import Tensor

from gaelib.nn.kernels.launch import suits
from gaelib.nn.pattern import Pattern, join_ranges
from gaelib.nn.precision import autocast, cast, mixed_precision
from gaelib.nn.random import bernoulli


@dataclass(eq=False)
class Sparse:
    """A sparse matrix. `symmetric` promises that it equals its transpose, values included."""

    pattern: Pattern
    value: Tensor
    symmetric: bool = False

    @property
    def shape(self) -> tuple[int, int]:
        return self.pattern.shape

    @property
    def device(self) -> torch.device:
        return self.value.device

    def __len__(self) -> int:
        return self.shape[0]

    def __matmul__(self, dense: Tensor) -> Tensor:
        return self.times(dense)

    def times(self, dense: Tensor, bias: Tensor | None = None) -> Tensor:
        """`self @ dense + bias`."""
        return _Product.apply(self.value, dense, bias, self)

    @property
    def T(self) -> Sparse:
        if self.value.requires_grad and torch.is_grad_enabled():
            places = torch.arange(len(self.value), device=self.device)
            pattern, order = self.pattern.transpose(places)
            return Sparse(pattern, self.value.gather(0, order))
        return self if self.symmetric else self._transpose

    @cached_property
    def _transpose(self) -> Sparse:
        return Sparse(*self.pattern.transpose(self.value.detach()))

    def transposed_times(self, dense: Tensor) -> Tensor:
        """`self.T @ dense`."""
        plain = self.symmetric or torch.is_grad_enabled()
        quick = None if plain else self.pattern.transposed_times(self.value, dense)
        return self.T @ dense if quick is None else quick

    def keep(self, mask: Tensor, symmetric: bool = False) -> Sparse:
        """The matrix with only the entries that `mask` marks."""
        return Sparse(*self.pattern.keep(self.value, mask), symmetric)

    def masked(self, mask: Tensor) -> Sparse:
        """Zero but for the entries that `mask` marks. A GPU would wait to learn their number."""
        return self.keep(mask) if mask.is_cpu else Sparse(self.pattern, self.value * mask)

    def dropout(self, p: float) -> Sparse:
        kept = self.masked(bernoulli(self.value.shape, 1 - p, self.device))
        kept.value.div_(1 - p)
        return kept

    def index_rows(self, rows: Tensor, entries: int | None = None) -> Sparse:
        """The sparse form of `dense[rows]`, which has so many `entries`."""
        old = self.pattern
        found, ptr = join_ranges(old.ptr, rows, entries)
        pattern = Pattern(ptr, old.col.take(found), old.num_cols)
        return Sparse(pattern, self.value.gather(0, found))

    def row_sums(self) -> Tensor:
        return torch.segment_reduce(self.value, "sum", offsets=self.pattern.ptr, unsafe=True)

    def to_dense(self) -> Tensor:
        places = self.pattern.row, self.pattern.col
        return self.value.new_zeros(self.shape).index_put(places, self.value, accumulate=True)

    def to_scipy(self) -> csr_array:
        arrays = self.value.numpy(), self.pattern.col.numpy(), self.pattern.ptr.numpy()
        return csr_array(arrays, shape=self.shape)

    @classmethod
    def from_scipy(cls, matrix: csr_array) -> Sparse:
        ptr, col, value = map(torch.from_numpy, (matrix.indptr, matrix.indices, matrix.data))
        return cls(Pattern(ptr.long(), col.long(), matrix.shape[1]), value)

    def to(self, device: torch.device) -> Sparse:
        old = self.pattern
        pattern = Pattern(old.ptr.to(device), old.col.to(device), old.num_cols)
        return Sparse(pattern, self.value.to(device), self.symmetric)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, value: Tensor, dense: Tensor, bias: Tensor | None, matrix: Sparse
    ) -> Tensor:
        ctx.matrix, ctx.dtype = matrix, dense.dtype
        ctx.save_for_backward(dense if value.requires_grad else None)
        return matrix.pattern.times(value, autocast(dense), bias)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        value_grad = dense_grad = None
        if ctx.needs_input_grad[0]:
            value_grad = entry_dots(ctx.matrix.pattern, grad, *ctx.saved_tensors)
        if ctx.needs_input_grad[1]:
            dense_grad = cast(ctx.matrix.transposed_times(grad), ctx.dtype)
        return value_grad, dense_grad, grad.sum(0) if ctx.needs_input_grad[2] else None, None


class _Dots(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, left: Tensor, right: Tensor, pattern: Pattern) -> Tensor:
        ctx.pattern = pattern
        ctx.save_for_backward(left, right)
        with mixed_precision(left.device, False):
            return pattern.dots(left, right)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, Tensor, None]:
        (left, right), matrix = ctx.saved_tensors, Sparse(ctx.pattern, grad.contiguous())
        return matrix @ right, matrix.T @ left, None


def entry_dots(pattern: Pattern, left: Tensor, right: Tensor) -> Tensor:
    """`Pattern.dots`, with gradients."""
    return _Dots.apply(left, right, pattern)


def _diagonal(size: int) -> Pattern:
    return Pattern.of_table(torch.arange(size).unsqueeze(1), size)


def row_dots(left: Tensor, right: Tensor) -> Tensor:
    """`(left * right).sum(1)`, in float32 or wider."""
    if suits(left, right):
        return entry_dots(_diagonal(len(left)), left, right)
    return (left * right).sum(1, dtype=torch.promote_types(left.dtype, torch.float32))


def scaled_rows(x: Tensor, scale: Tensor) -> Tensor:
    """Each row of `x` times its entry of `scale`, in the type of `x`."""
    if not suits(x):
        return x * scale.to(x.dtype).unsqueeze(1)
    with mixed_precision(x.device, False):
        return Sparse(_diagonal(len(x)), scale, symmetric=True) @ x


def inverse_lengths(x: Tensor) -> Tensor:
    return row_dots(x, x).clamp(min=1e-24).rsqrt()


def unit_length(x: Tensor) -> Tensor:
    """`F.normalize(x)`."""
    return scaled_rows(x, inverse_lengths(x))
