"""The nodes most like a node, at a cost linear in the graph. They reach where paths do not."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

from gaelib.nn.linear import product
from gaelib.nn.pairs.candidates import Known
from gaelib.nn.pairs.codes import Rows
from gaelib.nn.pairs.paths import BLOCK_CELLS, largest

# They are sought in the whole graph up to this many pairs, and else in pools of this size.
ALL_PAIRS, POOL = 1 << 29, 2048


class Alike:
    """Likeness is the dot product of two rows of `code`, plus twice that of `unit`."""

    def __init__(self, known: Known, code: Tensor, unit: Rows | None) -> None:
        self.known, self.code, self.unit = known, code, unit
        self.pools = _pools(code, max(POOL, ALL_PAIRS // len(known)))
        self.pool_of = np.empty(len(known), int)
        for number, members in enumerate(self.pools):
            self.pool_of[members] = number

    def keys(self, rows: np.ndarray, count: int) -> Iterator[np.ndarray]:
        """The best `count` missing links of each row."""
        features = 0 if self.unit is None else self.unit.shape[1]
        for number in np.unique(self.pool_of[rows]):
            inside, pool = np.flatnonzero(self.pool_of[rows] == number), self.pools[number]
            step = BLOCK_CELLS // max(len(pool), features) + 1
            for part in np.split(inside, range(step, len(inside), step)):
                edges = self.known.adjacency[rows[part]][:, pool]
                row, column = divmod(
                    largest(self._table(rows[part], pool), edges, count), len(pool)
                )
                yield part[row] * len(self.known) + pool[column]

    def _table(self, nodes: np.ndarray, pool: np.ndarray) -> Tensor:
        table = product(self.code[nodes], self.code[pool].T).add_(4)  # so that all are positive
        if isinstance(self.unit, np.ndarray):  # NumPy's threads would fight torch's for the cores
            own, others = (torch.from_numpy(self.unit[each]) for each in (nodes, pool))
            table.add_(product(own, others.T), alpha=2)
        elif self.unit is not None:
            likeness = self.unit[pool] @ self.unit[nodes].toarray().T
            table.add_(torch.from_numpy(likeness).T, alpha=2)
        if (side := self.known.side) is not None:
            table *= torch.from_numpy(side[nodes, None] != side[pool])
        return table


def _pools(code: Tensor, size: int) -> list[np.ndarray]:
    """All nodes, in groups of at most `size` that are alike: halved along their main axis."""
    waiting, done = [torch.arange(len(code))], []
    while waiting:
        if len(nodes := waiting.pop()) <= size:
            done.append(nodes.sort().values.numpy())
            continue
        sample = code[nodes[:: len(nodes) // 512 + 1]]
        axis = torch.linalg.eigh(sample.T.cov().double()).eigenvectors[:, -1].float()
        places = torch.cat([code.index_select(0, part) @ axis for part in nodes.split(1 << 14)])
        waiting += nodes[places.argsort(stable=True)].chunk(2)
    return done
