"""Where the entries of a sparse matrix are, in CSR form, and its products without gradients."""

import warnings
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from gaelib.nn.buffers import empty, summed
from gaelib.nn.kernels import dense_products, entries, sparse_products
from gaelib.nn.kernels.launch import CACHED_VALUES, launch, suits, threads_for


def positions(mask: Tensor, count: int | None = None) -> Tensor:
    """The indices of a boolean vector's true entries. Knowing their `count` spares a GPU a wait."""
    if mask.is_cpu:  # NumPy's scan is three times as fast
        return torch.from_numpy(np.flatnonzero(mask.numpy()))
    return (mask.nonzero() if count is None else mask.nonzero_static(size=count)).view(-1)


def join_ranges(ptr: Tensor, chosen: Tensor, size: int | None = None) -> tuple[Tensor, Tensor]:
    """The ranges `ptr[i]:ptr[i + 1]` of the chosen i, end to end, and where each then starts."""
    starts = ptr.take(chosen)
    sizes = ptr.take(chosen + 1) - starts
    new_ptr = F.pad(sizes.cumsum(0), (1, 0))
    shift = (starts - new_ptr[:-1]).repeat_interleave(sizes, output_size=size)
    return shift.add_(torch.arange(len(shift), device=ptr.device)), new_ptr


@dataclass(eq=False)
class Pattern:
    """Row i has the columns `col[ptr[i]:ptr[i + 1]]`."""

    ptr: Tensor
    col: Tensor
    num_cols: int

    @classmethod
    def from_sorted(cls, row: Tensor, col: Tensor, shape: tuple[int, int]) -> Pattern:
        bounds = torch.arange(shape[0] + 1, device=row.device)
        return cls(torch.searchsorted(row.contiguous(), bounds), col.contiguous(), shape[1])

    @classmethod
    def of_table(cls, columns: Tensor, num_cols: int) -> Pattern:
        """Row i has the columns `columns[i]`."""
        rows, each = columns.shape
        ptr = torch.arange(rows + 1, device=columns.device) * each
        return cls(ptr, columns.long().flatten(), num_cols)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.ptr) - 1, self.num_cols

    @cached_property
    def counts(self) -> Tensor:
        return self.ptr.diff()

    @cached_property
    def row(self) -> Tensor:
        return torch.repeat_interleave(self.counts, output_size=len(self.col))

    @cached_property
    def flat(self) -> Tensor:
        """Each entry's position in the dense matrix."""
        return self.col.add(self.row, alpha=self.num_cols)

    @cached_property
    def with_diagonal(self) -> tuple[Pattern, Tensor]:
        """Each row i led by (i, i); and where those entries went, and then the old ones."""
        numbers = torch.arange(len(self.ptr), device=self.ptr.device)
        ptr, moved = self.ptr + numbers, torch.arange(len(self.col), device=self.ptr.device)
        slots = torch.cat([ptr[:-1], moved + self.row + 1])
        col = torch.empty_like(slots).scatter_(0, slots, torch.cat([numbers[:-1], self.col]))
        return Pattern(ptr, col, self.num_cols), slots

    @cached_property
    def _by_column(self) -> tuple[Pattern, Tensor]:
        row, order = self.col.sort(stable=True)
        return Pattern.from_sorted(row, self.row.take(order), self.shape[::-1]), order

    def keep(self, value: Tensor, mask: Tensor) -> tuple[Pattern, Tensor]:
        """The entries that `mask` marks, and their values."""
        if mask.shape != self.col.shape or mask.dtype != torch.bool:
            raise ValueError(f"A mask needs true or false for each of {len(self.col)} entries.")
        if value.requires_grad or not suits(value):
            kept = positions(mask)
            ptr = torch.searchsorted(kept, self.ptr)
            return Pattern(ptr, self.col.take(kept), self.num_cols), value.gather(0, kept)
        parts, ptr = threads_for(2 * len(mask)), torch.zeros_like(self.ptr)
        launch(entries.count_kept, parts, self.ptr, mask, ptr[1:])
        count = int(ptr.cumsum_(0)[-1])
        col, values = empty(count, dtype=torch.long), empty(count, dtype=value.dtype)
        launch(entries.keep, parts, self.ptr, self.col, value, mask, ptr, col, values)
        return Pattern(ptr, col, self.num_cols), values

    def transpose(self, value: Tensor) -> tuple[Pattern, Tensor]:
        """The transposed pattern, and the values in its order."""
        (rows, cols), count = self.shape, len(self.col)
        if not value.is_cpu:
            pattern, order = self._by_column
            return pattern, value.take(order)
        parts = min(threads_for(4 * count), 1 + count // max(cols, 1))
        counts = torch.zeros(parts, cols, dtype=torch.long)
        launch(entries.count_columns, parts, self.ptr, self.col, counts)
        starts = F.pad(counts.T.flatten().cumsum(0), (1, 0))
        ptr, starts = starts[::parts].clone(), starts[:-1].view(cols, parts).T
        col, values = empty(count, dtype=torch.long), empty(count, dtype=value.dtype)
        launch(entries.transpose, parts, self.ptr, self.col, value, starts, col, values)
        return Pattern(ptr, col, rows), values

    def times(self, value: Tensor, dense: Tensor, bias: Tensor | None = None) -> Tensor:
        """`matrix @ dense + bias`."""
        if len(dense) != self.num_cols or value.shape != self.col.shape:
            raise ValueError(f"Cannot multiply shapes {self.shape} and {tuple(dense.shape)}.")
        if suits(dense):
            width, parts = dense.shape[1], self._threads(dense)
            start = torch.zeros(1, width) if bias is None else bias.float().view(1, width)
            out = empty(self.shape[0], width, dtype=dense.dtype)
            matrix = self.ptr, self.col, value.float()
            launch(sparse_products.times, parts, *matrix, dense, start, out)
            return out
        out = F.embedding_bag(
            self.col,
            dense.detach().contiguous(),
            self.ptr,
            mode="sum",
            per_sample_weights=value.detach().to(dense.dtype),
            include_last_offset=True,
        )
        return out if bias is None else out.add_(bias)

    def transposed_times(self, value: Tensor, dense: Tensor) -> Tensor | None:
        """`matrix.T @ dense` where the result is so small that transposing does not pay."""
        (rows, cols), width = self.shape, dense.shape[1]
        full = len(value) > 0.15 * rows * cols
        most = min(CACHED_VALUES * (4 if full else 2), len(value) * width // 4)
        if not (0 < cols * width <= most and suits(dense)):
            return None
        kernel = dense_products.csr_transposed_times if full else sparse_products.transposed_times
        sums = empty(self._threads(dense), cols, width).zero_()
        launch(kernel, len(sums), self.ptr, self.col, value.float(), dense, sums)
        return summed(sums)

    def dots(self, left: Tensor, right: Tensor) -> Tensor:
        """`left[i] · right[j]` for each entry (i, j), with no entries × width tensor."""
        if (len(left), len(right), left.shape[1]) != (*self.shape, right.shape[1]):
            raise ValueError(f"Rows {left.shape} and {right.shape} do not fit {self.shape}.")
        if suits(left, right):
            out = empty(len(self.col))
            launch(sparse_products.dots, self._threads(left), self.ptr, self.col, left, right, out)
            return out
        dtype = torch.promote_types(left.dtype, torch.float32)
        left, right = left.to(dtype), right.to(dtype)
        # torch's sampled product takes no meta tensors, and no more entries than the matrix has.
        if left.is_meta or len(self.col) >= len(left) * len(right):
            return (left @ right.T)[self.row, self.col]
        zeros = left.new_zeros(len(self.col), dtype=dtype)
        with warnings.catch_warnings(action="ignore"):  # torch calls its CSR support "beta"
            where = torch.sparse_csr_tensor(
                self.ptr, self.col, zeros, self.shape, check_invariants=False
            )
        return torch.sparse.sampled_addmm(where, left, right.T).values()

    def _threads(self, dense: Tensor) -> int:
        return threads_for(len(self.col) * dense.shape[1] // 4)
