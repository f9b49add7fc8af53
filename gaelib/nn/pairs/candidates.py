"""Which pairs are worth scoring as links, for scores that come from the graph around a pair."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor

from gaelib.nn.graph import Graph
from gaelib.nn.pairs.paths import among, from_keys, keep, keys_of, leading, row_numbers
from gaelib.progress import progress

Links = tuple[Tensor, Tensor]  # 2 × count node pairs, and their scores


@dataclass
class Known:
    """A graph's edges on the CPU. `weight` and `time` have a value for each entry."""

    adjacency: csr_array
    side: np.ndarray | None = None
    weight: np.ndarray | None = None
    time: np.ndarray | None = None

    @classmethod
    def of(cls, graph: Graph) -> Self:
        matrix = graph.edges.matrix.to(torch.device("cpu")).to_scipy()
        small = np.int32 if matrix.nnz < 2**31 else np.int64
        entries = np.ones(matrix.nnz, np.float32), *map(small, (matrix.indices, matrix.indptr))
        side, time = (None if t is None else t.cpu().numpy() for t in (graph.side, graph.edge_time))
        weight = matrix.data if graph.edges.weighted else None
        return cls(csr_array(entries, matrix.shape), side, weight, time)

    def __len__(self) -> int:
        return self.adjacency.shape[0]

    def only(self, mask: np.ndarray) -> Self:
        weight, time = (None if v is None else v[mask] for v in (self.weight, self.time))
        return type(self)(keep(self.adjacency, mask), self.side, weight, time)

    def missing(self, rows: np.ndarray, *keys: np.ndarray) -> csr_array:
        """Those places of a table that could be new links: no edge, loop or pair of one side."""
        places = np.sort(np.concatenate(keys))
        row, column = np.divmod(places, len(self))
        allowed = np.diff(places, prepend=-1) > 0
        allowed &= rows[row] != column
        if self.side is not None:
            allowed &= self.side[rows[row]] != self.side[column]
        places = places[allowed]
        places = places[~among(places, keys_of(self.adjacency[rows]))]
        return from_keys(places, (len(rows), len(self)))


class Popular:
    """The nodes in order of some merit. They make up every list that would be too short."""

    def __init__(self, known: Known, merit: np.ndarray) -> None:
        self.known, order = known, np.argsort(-merit, kind="stable")
        side = known.side
        self.orders = [order] if side is None else [order[side[order]], order[~side[order]]]

    def keys(self, rows: np.ndarray, count: int) -> np.ndarray:
        side, edges = self.known.side, self.known.adjacency[rows]
        group = np.zeros(len(rows)) if side is None else side[rows]
        return np.concatenate(
            [
                leading(order, np.flatnonzero(group == number), edges, count)
                for number, order in enumerate(self.orders)
            ]
        )


class PairScorer(ABC):
    """Scores any pairs of one graph, and proposes the pairs that a search should look at."""

    known: Known
    # The length of each node's list when the best pairs of the whole graph are sought.
    fewest_overall = 10

    @abstractmethod
    def blocks(self, nodes: np.ndarray, k: int) -> Iterator[np.ndarray]:
        """`nodes` in groups that are scored together, in any order."""

    @abstractmethod
    def score(self, rows: np.ndarray, pairs: csr_array | int) -> csr_array:
        """A table of scores: at the entries of `pairs`, or at candidates for that many links."""

    def candidates(self, nodes: Tensor, k: int) -> Iterator[Links]:
        """Block by block, at least `k` missing links for each of `nodes` that has as many."""
        for rows in progress(list(self.blocks(nodes.numpy(), k)), "searching links"):
            table = self.score(rows, k)
            pairs = np.stack([rows[row_numbers(table)], table.indices])
            yield torch.from_numpy(pairs), torch.from_numpy(table.data)

    def __call__(self, pairs: Tensor) -> Tensor:
        ends, nodes = pairs.cpu().numpy(), len(self.known)
        keys, places = np.unique(ends[0] * nodes + ends[1], return_inverse=True)
        wanted = from_keys(keys, (nodes, nodes))
        numbers, scores = with_numbers(wanted), np.empty(len(keys), np.float32)
        sources = np.flatnonzero(np.diff(wanted.indptr))
        for rows in self.blocks(sources, len(keys) // max(len(sources), 1)):
            scores[numbers[rows].data] = self.score(rows, wanted[rows]).data
        return torch.from_numpy(scores[places])


def with_numbers(matrix: csr_array) -> csr_array:
    return csr_array((np.arange(matrix.nnz), matrix.indices, matrix.indptr), matrix.shape)
