"""EASE (Steck, 2019), the linear autoencoder in closed form, among a graph's best-linked nodes."""

import numpy as np
import torch

from gaelib.nn.pairs.candidates import Known
from gaelib.nn.pairs.paths import largest
from gaelib.nn.sparse import Sparse

# The core has at most this many nodes of each side, and its table at most this many cells.
# A graph so large that only a few would fit has none.
CORE, CELLS, FEWEST, LEAST_DEGREE = 2048, 1 << 26, 256, 5
PENALTY = 50


class Ease:
    """Predicts each node's links to the core from its other links to the core.

    Unlike a count of paths, a regression learns that one link can rule out another.
    """

    def __init__(self, known: Known) -> None:
        self.known, adjacency = known, known.adjacency
        degree = np.diff(adjacency.indptr)
        order = np.argsort(-degree, kind="stable")[: np.count_nonzero(degree >= LEAST_DEGREE)]
        sides = [order] if known.side is None else [order[known.side[order] == s] for s in (0, 1)]
        size = min(CORE, CELLS // len(known))
        cores = [nodes[: size * (size >= FEWEST)] for nodes in sides]
        # The last column stands for every node outside the core.
        self.table = torch.zeros(len(known), max(map(len, cores)) + 1)
        self.column = np.full(len(known), -1)
        self.cores = cores
        for core in filter(len, cores):
            edges = adjacency[core]
            gram = torch.from_numpy((edges @ edges.T).toarray())
            gram.diagonal().add_(PENALTY + gram.diagonal().mean())
            inverse = torch.cholesky_inverse(torch.linalg.cholesky(gram))
            weights = (inverse / -inverse.diagonal()).fill_diagonal_(0)
            self.table[:, : len(core)] += Sparse.from_scipy(edges.T.tocsr()) @ weights
            self.column[core] = np.arange(len(core))

    def __call__(self, u: np.ndarray, v: np.ndarray) -> np.ndarray:
        """How strongly u's links predict one to v."""
        return self.table.numpy()[u, self.column[v]]

    def keys(self, rows: np.ndarray, count: int) -> list[np.ndarray]:
        """The best `count` missing links of each row."""
        found, side = [], self.known.side
        for number, core in enumerate(self.cores):
            part = np.arange(len(rows)) if side is None else np.flatnonzero(side[rows] != number)
            if len(core) and len(part):
                edges = self.known.adjacency[rows[part]][:, core]
                best = largest(self.table[rows[part], : len(core)], edges, count)
                found.append(part[best // len(core)] * len(self.known) + core[best % len(core)])
        return found
