"""Three scores for links that learn nothing, to show what training adds."""

from collections.abc import Iterator
from typing import ClassVar

import numpy as np
from scipy.sparse import csr_array

from gaelib.methods.floors import Raw
from gaelib.nn.graph import Graph
from gaelib.nn.pairs.candidates import Known, PairScorer, Popular
from gaelib.nn.pairs.paths import (
    Count,
    Paths,
    in_blocks,
    largest,
    look_up,
    row_numbers,
    with_values,
)


class Popularity(Raw):
    """The product of the two degrees (preferential attachment)."""

    tasks = ("link_prediction",)  # type: ignore[assignment]
    needs_features = False
    power: ClassVar[float | None] = None

    def link_scorer(self, graph: Graph) -> PairScorer:
        return Heuristic(Known.of(graph), self.power)


class CommonNeighbours(Popularity):
    """The number of neighbours that two nodes share."""

    power = 0


class ResourceAllocation(Popularity):
    """The sum of 1 / degree over the shared neighbours (Zhou, Lü and Zhang, 2009)."""

    power = 1


class Heuristic(PairScorer):
    """Σ degree^-power over shared neighbours or, with no power, the product of the degrees.

    Nodes of two sides share no neighbour, so there the sum is over paths of three edges.
    """

    fewest_overall = 100

    def __init__(self, known: Known, power: float | None) -> None:
        self.known, self.degree = known, np.diff(known.adjacency.indptr).astype(np.int64)
        self.popular = Popular(known, self.degree)
        self.count = None if power is None else Count(Paths(known.adjacency), power)

    def blocks(self, nodes: np.ndarray, k: int) -> Iterator[np.ndarray]:
        return in_blocks(nodes, self.count.paths.cells if self.count else self.degree, k)

    def score(self, rows: np.ndarray, pairs: csr_array | int) -> csr_array:
        lengths = (2 if self.known.side is None else 3,)
        tables = self.count.tables(rows, lengths) if self.count else []
        if isinstance(pairs, int):
            best = [largest(table, self.known.adjacency[rows], 2 * pairs) for table in tables]
            pairs = self.known.missing(rows, self.popular.keys(rows, pairs), *best)
        if tables:
            return with_values(pairs, look_up(tables[0], pairs))
        return with_values(
            pairs, self.degree[rows[row_numbers(pairs)]] * self.degree[pairs.indices]
        )
