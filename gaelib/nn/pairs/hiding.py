"""PathGAE's training examples: edges are hidden, and sought among the candidates of the rest."""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor, nn

from gaelib.nn.pairs.candidates import Known, with_numbers
from gaelib.nn.pairs.paths import among, keep, keys_of, row_numbers
from gaelib.nn.pairs.surroundings import WIDTH, Surroundings
from gaelib.progress import progress

# A small graph is hidden in more rounds, until about this many edges were looked at.
EDGES, FEWEST_ROUNDS, MOST_ROUNDS = 40_000, 2, 20
TIMED_ROUNDS, FEWEST_TIMED_LINKS = 6, 200
# Each round takes a sample of the nodes, with fewer of those that lost no edge, and of their pairs.
SOURCES, SOURCE_SHARE = 2_500, 0.01
IDLE_SOURCES, NON_LINKS_KEPT, RANDOM_PAIRS = 0.15, 0.25, 4
LONE_SHARE = 0.02
FAR_SHARE = 0.3  # what pairs from anywhere weigh together, beside the candidates

Round = tuple[np.ndarray, np.ndarray]  # which entries of the adjacency are visible, and hidden


class Examples(nn.Module):
    """Described pairs, each a hidden link or not, with the weight that undoes their sampling."""

    def __init__(
        self, known: Known, encode: Callable[[Known], Surroundings], count: int, lone: bool
    ) -> None:
        super().__init__()
        rng = np.random.default_rng(int(torch.randint(1 << 31, ())))
        parts = [(torch.zeros(0, WIDTH), torch.zeros(0, dtype=torch.bool), torch.zeros(0))]

        def add(rounds: Iterator[Round], total: int, newcomers: bool) -> None:
            for visible, hidden in progress(islice(rounds, total), "hiding edges", total):
                sought = keep(known.adjacency, hidden)
                parts.extend(_examples(encode(known.only(visible)), sought, count, newcomers, rng))

        total = int(np.clip(2 * EDGES // known.adjacency.nnz, FEWEST_ROUNDS, MOST_ROUNDS))
        if known.time is not None:
            add(_latest(known.time), min(2 * total, TIMED_ROUNDS), newcomers=False)
        # Where each new edge brings a new node, as citations do, the latest ones teach nothing.
        if sum(int(part[1].sum()) for part in parts) < FEWEST_TIMED_LINKS:
            add(_random(known.adjacency, LONE_SHARE * lone, rng), total, newcomers=True)
        self.rows, self.linked, weight = map(torch.cat, zip(*parts))
        self.odds = [(weight * kind).double().cumsum(0) for kind in (self.linked, ~self.linked)]

    def draw(self, links: int, others: int) -> Tensor:
        """Rows of that many links, and then of that many other pairs."""
        chosen = [
            torch.searchsorted(odds, odds[-1] * (1 - torch.rand(count, dtype=odds.dtype)))
            for odds, count in zip(self.odds, (links, others))
        ]
        return self.rows.index_select(0, torch.cat(chosen))


def _random(adjacency: csr_array, lone_share: float, rng: np.random.Generator) -> Iterator[Round]:
    """Each round hides another tenth of the edges, and cuts a few nodes off.

    Those stand for nodes that come with features and no edge.
    """
    entries, degree = np.arange(adjacency.nnz), np.diff(adjacency.indptr)
    edge = np.minimum(entries, with_numbers(adjacency).tocsc().data)  # the same for its mirror
    while True:
        tenth = rng.integers(10, size=adjacency.nnz, dtype=np.int8)[edge]
        for number in range(10):
            hidden, lone = tenth == number, rng.random(len(degree)) < lone_share
            yield ~(hidden | lone.repeat(degree) | lone[adjacency.indices]), hidden


def _latest(time: np.ndarray) -> Iterator[Round]:
    """Each round shows the graph at an earlier time, and hides the edges that came next."""
    for share in np.arange(0.9, 0, -0.06):
        now, later = np.quantile(time, [share, min(1, share + 0.15)], method="lower")
        later = max(later, time[time > now].min(initial=np.inf))
        yield time <= now, (time > now) & (time <= later)


def _examples(
    around: Surroundings, hidden: csr_array, count: int, newcomers: bool, rng: np.random.Generator
) -> Iterator[tuple[Tensor, Tensor, Tensor]]:
    """Without `newcomers`, nodes that have no visible edge do not exist yet."""
    known, nodes = around.known, len(around.known)
    present = (around.paths.degree > 0) | newcomers
    chance = np.where(hidden @ present > 0, 1, IDLE_SOURCES) * present
    chance *= min(1, max(SOURCES, SOURCE_SHARE * nodes) / chance.sum())
    far_weight = min(1, FAR_SHARE * count / nodes)
    for rows in around.blocks(np.flatnonzero(rng.random(nodes) < chance), count):
        tables = around.tables(rows)
        near, links = keys_of(around.candidates(rows, tables, count, 0)), keys_of(hidden[rows])
        # A few pairs from anywhere teach the rest of the range, at a weight that keeps the odds.
        far = np.arange(len(rows)).repeat(RANDOM_PAIRS) * nodes
        far += rng.integers(nodes, size=len(far))
        kept = near[rng.random(len(near)) < NON_LINKS_KEPT]
        pairs = known.missing(rows, kept, links, far[~among(far, near)])
        pairs = keep(pairs, present[pairs.indices])
        linked, is_near = (among(keys_of(pairs), keys) for keys in (links, near))
        weight = np.where(is_near, 1, far_weight) / chance[rows[row_numbers(pairs)]]
        weight *= np.where(linked, 1, np.where(is_near, 1 / NON_LINKS_KEPT, nodes / RANDOM_PAIRS))
        yield around.describe(rows, tables, pairs), torch.tensor(linked), torch.tensor(weight)
