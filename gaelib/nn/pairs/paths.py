"""Counting the paths of two and three edges that leave a block of nodes, at a bounded cost."""

from collections.abc import Iterator
from functools import cached_property, partial

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor

from gaelib.nn.pairs.reached import Reached, scratch_for
from gaelib.nn.sparse import Sparse

# A row for each node of a block, and a column for each node of the graph.
type Table = Reached | Tensor

# Dense tables are exact, and may take this many multiply-adds for all nodes together.
DENSE_WORK = 3e10
# Sparse ones follow this many paths of each length, and some more for each edge.
PATHS, PATHS_PER_EDGE = 5e8, 40
_WORK_PER_PATH, _WORK_PER_CELL = 60, 16
BLOCK_CELLS, _BLOCK_ROWS = 1 << 21, 1 << 12


def with_values(matrix: csr_array, values: np.ndarray) -> csr_array:
    return csr_array((values.astype(np.float32), matrix.indices, matrix.indptr), matrix.shape)


def row_numbers(matrix: csr_array) -> np.ndarray:
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def keep(matrix: csr_array, mask: np.ndarray) -> csr_array:
    """The matrix with only the entries that `mask` marks."""
    kept = np.flatnonzero(mask)
    ptr = np.searchsorted(kept, matrix.indptr).astype(matrix.indices.dtype)
    return csr_array((matrix.data[kept], matrix.indices[kept], ptr), matrix.shape)


def _affordable(costs: np.ndarray, budget: float) -> np.ndarray:
    """Marks the cheapest items that fit in the budget. Equal costs share their fate."""
    ordered = np.sort(costs)
    fitting = np.searchsorted(ordered.cumsum(), budget, side="right")
    return costs < (ordered[fitting] if fitting < len(costs) else np.inf)


class Paths:
    """The paths of an undirected graph, given as a symmetric matrix of ones.

    Where they are too many, those whose middle is a hub, or an edge between hubs, are left out.
    Such paths are the most numerous and say the least, and the rule is the same from both ends.
    """

    def __init__(self, adjacency: csr_array) -> None:
        self.adjacency, nodes = adjacency, adjacency.shape[0]
        self.degree = degree = np.diff(adjacency.indptr).astype(np.int64)
        through_edge = degree.repeat(degree) * degree[adjacency.indices]
        work = nodes * (adjacency.nnz + _WORK_PER_CELL * nodes)
        self.dense = work <= min(DENSE_WORK, _WORK_PER_PATH * through_edge.sum())
        self.cells = np.full(nodes, nodes)  # how large each node's row of a table can be
        if not self.dense:
            budget = PATHS + PATHS_PER_EDGE * adjacency.nnz
            self.middle_nodes = _affordable(degree**2, budget)
            self.middle_edges = _affordable(through_edge, budget)
            onward = degree * self.middle_nodes + keep(adjacency, self.middle_edges) @ degree
            self.cells = np.minimum(adjacency @ onward, nodes)
            self.scratch = scratch_for(nodes)


def in_blocks(nodes: np.ndarray, cells: np.ndarray, pairs: int) -> Iterator[np.ndarray]:
    """`nodes` in parts that take little memory, given each one's `cells` in a table and `pairs`."""
    sizes = (cells[nodes] + 16 * pairs).clip(min=BLOCK_CELLS // (_BLOCK_ROWS - 1) + 1)
    part = sizes.cumsum() // BLOCK_CELLS
    return filter(len, np.split(nodes, np.flatnonzero(np.diff(part)) + 1))


class Count:
    """Sums over paths: the product of a path's weights, over its inner nodes' degrees^power."""

    def __init__(self, paths: Paths, power: float, weights: csr_array | None = None) -> None:
        self.paths, self.weights = paths, paths.adjacency if weights is None else weights
        self.discount = paths.degree.clip(min=1) ** -float(power)

    @cached_property
    def _step(self) -> csr_array:
        return with_values(
            self.weights, self.weights.data * self.discount.repeat(self.paths.degree)
        )

    @cached_property
    def _step_back(self) -> Sparse:
        values = self.weights.data * self.discount[self.weights.indices]
        return Sparse.from_scipy(with_values(self.weights, values))

    @cached_property
    def _middle_step(self) -> csr_array:
        return keep(self._step, self.paths.middle_edges)

    def tables(self, rows: np.ndarray, lengths: tuple[int, ...]) -> list[Table]:
        """A table for each of `lengths`, which are 2 and 3."""
        first = self.weights[rows]
        if self.paths.dense:
            reached = [torch.from_numpy(first.T.toarray(order="C"))]
            for _ in range(1, max(lengths)):
                reached.append(self._step_back @ reached[-1])
            return [reached[length - 1].T for length in lengths]
        start = partial(Reached.of, scratch=self.paths.scratch)
        before_last = {
            2: lambda: start(keep(first, self.paths.middle_nodes[first.indices])),
            3: lambda: start(first) @ self._middle_step,
        }
        return [before_last[length]() @ self._step for length in lengths]


def look_up(table: Table, pairs: csr_array) -> np.ndarray:
    """The table's value at each entry of `pairs`, whose rows are sorted."""
    if isinstance(table, Tensor):
        return table.numpy()[row_numbers(pairs), pairs.indices]
    return table.at(pairs)


def keys_of(matrix: csr_array) -> np.ndarray:
    """One number for each entry: its place in the matrix, row by row."""
    return row_numbers(matrix) * matrix.shape[1] + matrix.indices


def from_keys(keys: np.ndarray, shape: tuple[int, int]) -> csr_array:
    """Ones at the places that `keys` name, which are sorted and distinct."""
    ptr = np.searchsorted(keys, np.arange(shape[0] + 1) * shape[1]).astype(np.int32)
    columns = (keys % shape[1]).astype(np.int32)
    return csr_array((np.ones(len(keys), np.float32), columns, ptr), shape)


def largest(table: Table, known: csr_array, count: int) -> np.ndarray:
    """Keys that include each row's `count` largest positive entries outside `known`."""
    rows, width = known.shape
    if isinstance(table, Tensor):
        table = table.clone(memory_format=torch.contiguous_format)
        table.numpy().reshape(-1)[keys_of(known)] = 0
        values, columns = table.topk(min(count + 1, width), sorted=False)  # one may be the node
        return (torch.arange(rows)[:, None] * width + columns)[values > 0].numpy()
    row, column = table.largest(np.diff(known.indptr) + count + 1)
    return row * width + column


def leading(order: np.ndarray, rows: np.ndarray, known: csr_array, count: int) -> np.ndarray:
    """Keys that include, for these rows, the first `count` nodes of `order` outside `known`."""
    sizes = (np.diff(known.indptr)[rows] + count + 1).clip(max=len(order))
    places = np.arange(sizes.sum()) - (sizes.cumsum() - sizes).repeat(sizes)
    return rows.repeat(sizes) * known.shape[1] + order[places]


def among(keys: np.ndarray, ordered: np.ndarray) -> np.ndarray:
    """`np.isin`, where the second array is sorted."""
    return np.append(ordered, -1)[np.searchsorted(ordered, keys)] == keys
