"""Sparse matrices in CSR form, with a fast product and its gradients."""

import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from scipy.sparse import csr_array
from torch import Tensor

from gaelib.nn.random import bernoulli


def positions(mask: Tensor) -> Tensor:
    """The indices of a boolean vector's true entries."""
    if mask.is_cpu:  # NumPy's scan is three times as fast
        return torch.from_numpy(np.flatnonzero(mask.numpy()))
    return mask.nonzero().view(-1)


def join_ranges(ptr: Tensor, chosen: Tensor) -> tuple[Tensor, Tensor]:
    """The ranges `ptr[i]:ptr[i + 1]` of the chosen i, end to end, and where each then starts."""
    starts = ptr.take(chosen)
    sizes = ptr.take(chosen + 1) - starts
    new_ptr = F.pad(sizes.cumsum(0), (1, 0))
    shift = (starts - new_ptr[:-1]).repeat_interleave(sizes)
    return shift + torch.arange(len(shift), device=ptr.device), new_ptr


@dataclass(eq=False)
class Pattern:
    """Where the entries are: row i has the columns `col[ptr[i]:ptr[i + 1]]`."""

    ptr: Tensor
    col: Tensor
    num_cols: int

    @classmethod
    def from_sorted(cls, row: Tensor, col: Tensor, shape: tuple[int, int]) -> "Pattern":
        bounds = torch.arange(shape[0] + 1, device=row.device)
        return cls(torch.searchsorted(row.contiguous(), bounds), col.contiguous(), shape[1])

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.ptr) - 1, self.num_cols

    @cached_property
    def counts(self) -> Tensor:
        return self.ptr.diff()

    @cached_property
    def row(self) -> Tensor:
        return torch.repeat_interleave(self.counts, output_size=len(self.col))

    def transpose(self, value: Tensor) -> "Sparse":
        """The transpose of the matrix that has these values."""
        rows, cols = self.shape
        if value.is_cpu:  # SciPy's counting sort is five times as fast as a general sort
            return Sparse.from_scipy(Sparse(self, value).to_scipy().tocsc().T)
        row, order = self.col.sort(stable=True)
        return Sparse(Pattern.from_sorted(row, self.row[order], (cols, rows)), value[order])

    def times(self, value: Tensor, dense: Tensor) -> Tensor:
        return F.embedding_bag(
            self.col,
            dense.detach().contiguous(),
            self.ptr,
            mode="sum",
            per_sample_weights=value.detach().to(dense.dtype),
            include_last_offset=True,
        )

    def dots(self, left: Tensor, right: Tensor) -> Tensor:
        """`left[i] · right[j]` for each entry (i, j), with no entries × width tensor."""
        dtype = torch.promote_types(left.dtype, torch.float32)
        left, right = left.to(dtype), right.to(dtype)
        if len(self.col) >= len(left) * len(right):  # repeated entries, more than torch accepts
            return (left @ right.T)[self.row, self.col]
        zeros = left.new_zeros(len(self.col), dtype=dtype)
        with warnings.catch_warnings(action="ignore"):  # torch calls its CSR support "beta"
            where = torch.sparse_csr_tensor(
                self.ptr, self.col, zeros, self.shape, check_invariants=False
            )
        return torch.sparse.sampled_addmm(where, left, right.T).values()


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
        return _Product.apply(self.value, dense, self)

    @property
    def T(self) -> "Sparse":
        if self.value.requires_grad and torch.is_grad_enabled():
            order = self.pattern.transpose(torch.arange(len(self.value), device=self.device))
            return Sparse(order.pattern, self.value.gather(0, order.value))
        return self if self.symmetric else self._transpose

    @cached_property
    def _transpose(self) -> "Sparse":
        return self.pattern.transpose(self.value.detach())

    def keep(self, mask: Tensor, symmetric: bool = False) -> "Sparse":
        """The matrix with only the entries that `mask` marks."""
        kept, old = positions(mask), self.pattern
        pattern = Pattern(torch.searchsorted(kept, old.ptr), old.col.take(kept), old.num_cols)
        return Sparse(pattern, self.value.gather(0, kept), symmetric)

    def dropout(self, p: float) -> "Sparse":
        kept = self.keep(bernoulli(self.value.shape, 1 - p, self.device))
        kept.value.div_(1 - p)
        return kept

    def index_rows(self, rows: Tensor) -> "Sparse":
        """The sparse form of `dense[rows]`."""
        old = self.pattern
        entries, ptr = join_ranges(old.ptr, rows)
        pattern = Pattern(ptr, old.col.take(entries), old.num_cols)
        return Sparse(pattern, self.value.gather(0, entries))

    def row_sums(self) -> Tensor:
        return torch.segment_reduce(self.value, "sum", offsets=self.pattern.ptr, unsafe=True)

    def to_dense(self) -> Tensor:
        entries = self.pattern.row, self.pattern.col
        return self.value.new_zeros(self.shape).index_put(entries, self.value, accumulate=True)

    def to_scipy(self) -> csr_array:
        entries = self.value.numpy(), self.pattern.col.numpy(), self.pattern.ptr.numpy()
        return csr_array(entries, shape=self.shape)

    @classmethod
    def from_scipy(cls, matrix: csr_array) -> "Sparse":
        ptr, col, value = map(torch.from_numpy, (matrix.indptr, matrix.indices, matrix.data))
        return cls(Pattern(ptr.long(), col.long(), matrix.shape[1]), value)

    def to(self, device: torch.device) -> "Sparse":
        old = self.pattern
        pattern = Pattern(old.ptr.to(device), old.col.to(device), old.num_cols)
        return Sparse(pattern, self.value.to(device), self.symmetric)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, value: Tensor, dense: Tensor, matrix: Sparse) -> Tensor:
        ctx.matrix = matrix
        ctx.save_for_backward(dense if value.requires_grad else None)
        return matrix.pattern.times(value, dense)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, Tensor | None, None]:
        value_grad = dense_grad = None
        if ctx.needs_input_grad[0]:
            value_grad = entry_dots(ctx.matrix.pattern, grad, *ctx.saved_tensors)
        if ctx.needs_input_grad[1]:
            dense_grad = ctx.matrix.T @ grad
        return value_grad, dense_grad, None


class _Dots(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, left: Tensor, right: Tensor, pattern: Pattern) -> Tensor:
        ctx.pattern = pattern
        ctx.save_for_backward(left, right)
        with torch.autocast(left.device.type, enabled=False):
            return pattern.dots(left, right)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, Tensor, None]:
        (left, right), matrix = ctx.saved_tensors, Sparse(ctx.pattern, grad.contiguous())
        return matrix @ right, matrix.T @ left, None


def entry_dots(pattern: Pattern, left: Tensor, right: Tensor) -> Tensor:
    """`Pattern.dots`, with gradients."""
    return _Dots.apply(left, right, pattern)
