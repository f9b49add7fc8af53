"""The nodes that paths reach from each node of a block, and the sum over those paths."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from gaelib.nn.buffers import empty
from gaelib.nn.kernels import reach
from gaelib.nn.kernels.launch import launch, threads_for


def scratch_for(nodes: int) -> np.ndarray:
    """Working memory for the tables of one graph."""
    return np.zeros((threads_for(1 << 62), nodes), np.float32)


@dataclass
class Reached:
    """A sparse table with gaps between its rows. SciPy's products take five times as long."""

    start: np.ndarray
    stop: np.ndarray
    col: np.ndarray
    value: np.ndarray
    scratch: np.ndarray

    @classmethod
    def of(cls, matrix: csr_array, scratch: np.ndarray) -> Self:
        ptr, col, value = _arrays(matrix)
        ptr = ptr.astype(np.int64)
        return cls(ptr, ptr[1:], col, value, scratch)

    @property
    def rows(self) -> tuple[np.ndarray, ...]:
        return self.start, self.stop, self.col

    def _parts(self, work: int) -> int:
        return min(len(self.scratch), threads_for(8 * work))

    def __matmul__(self, matrix: csr_array) -> Reached:
        ptr, col, value = _arrays(matrix)
        paths = np.zeros_like(self.stop)
        launch(reach.count_onward, self._parts(len(self.col)), *self.rows, ptr, paths)
        start = np.append(0, (paths.clip(max=matrix.shape[1]) + 1).cumsum())
        columns, values = (empty(int(start[-1])).numpy() for _ in range(2))
        new = Reached(start, np.empty_like(paths), columns.view(np.int32), values, self.scratch)
        given, made = (*self.rows, self.value, ptr, col, value), (*new.rows, new.value)
        launch(reach.times, self._parts(paths.sum()), *given, *made, self.scratch)
        return new

    def at(self, pairs: csr_array) -> np.ndarray:
        """The value at each entry of `pairs`."""
        values, wanted = np.zeros(pairs.nnz, np.float32), _arrays(pairs)[:2]
        parts = self._parts(len(self.col))
        launch(reach.look_up, parts, *self.rows, self.value, *wanted, values, self.scratch)
        return values

    def largest(self, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The rows and columns of the largest entries, up to `counts` in each row."""
        counts = np.minimum(counts, self.stop - self.start[:-1])
        ptr, bits = np.append(0, counts.cumsum()), self.value.view(np.int32)
        columns = np.empty(ptr[-1], np.int64)
        launch(reach.largest, self._parts(len(self.col)), *self.rows, bits, ptr, columns)
        return np.arange(len(counts)).repeat(counts), columns


def _arrays(matrix: csr_array) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    col, value = np.asarray(matrix.indices, np.int32), np.asarray(matrix.data, np.float32)
    return matrix.indptr, col, value
