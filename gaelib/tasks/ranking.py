"""Link ranking: each held-out edge among 500 hard negatives, as in HeaRT (Li et al., 2023)."""

from dataclasses import dataclass
from functools import cached_property

import torch
import torch.nn.functional as F
from torch import Tensor
from torch_geometric.data import Data

from gaelib.data.clean import graph_fingerprint
from gaelib.methods.base import Scorer
from gaelib.model import Model
from gaelib.nn.features import dense, index_rows
from gaelib.nn.graph import Graph, pair_keys
from gaelib.nn.inputs import compress
from gaelib.nn.pattern import Pattern
from gaelib.nn.sparse import Sparse
from gaelib.tasks.base import Reading, Scores
from gaelib.tasks.links import LinkSplit, link_scorer

NEGATIVES_PER_END = 250
HITS = 1, 3, 10, 20, 50, 100
TELEPORT, PAGERANK_STEPS = 0.15, 40
_BLOCK_CELLS = 1 << 20
# A benchmark runs all its methods on one split before it takes the next.
_LAST_DRAWN: dict[tuple, tuple[Tensor, Tensor]] = {}


@dataclass
class RankingSplit(LinkSplit):
    """The edges of `link_prediction` for the same seed, against other negatives."""

    def read(self, model: Model, graph: Graph) -> Reading:
        return self._reading(link_scorer(model, graph))

    def _reading(self, scorer: Scorer) -> Reading:
        validation, test = (
            rank_scores(scorer, part.edges, negatives)
            for part, negatives in zip((self.validation, self.test), self.negatives)
        )
        return Reading(validation["mrr"], test)

    @cached_property
    def negatives(self) -> tuple[Tensor, Tensor]:
        """Those of the validation edges, and those of the test edges."""
        key = graph_fingerprint(self.graph), self.fingerprint, self.seed
        if key not in _LAST_DRAWN:
            generator = torch.Generator().manual_seed(self.seed)
            _LAST_DRAWN.clear()
            _LAST_DRAWN[key] = (
                hard_negatives(self.graph, self.graph, self.validation.edges, generator),
                hard_negatives(self.graph, self.graph_with_validation, self.test.edges, generator),
            )
        return _LAST_DRAWN[key]


def rank_scores(scorer: Scorer, edges: Tensor, negatives: Tensor) -> Scores:
    """MRR and Hits@K. An edge's rank is 1 + the negatives above it + half of those tied with it."""
    real = negatives >= 0
    ends = edges[:, :, None].expand_as(negatives)
    pairs = torch.cat([edges, torch.stack([ends[real], negatives[real]])], 1)
    nodes = int(pairs.max()) + 1
    keys, places = pair_keys(pairs, nodes).unique(return_inverse=True)
    scores = scorer(torch.stack([keys // nodes, keys % nodes]))[places]  # each pair once
    others = torch.full(negatives.shape, -torch.inf)
    own, others[real] = scores[: edges.shape[1], None], scores[edges.shape[1] :].float()
    rank = 1 + ((others > own).sum((0, 2)) + (others >= own).sum((0, 2))).double() / 2
    hits = {f"hits@{k}": 100 * float((rank <= k).double().mean()) for k in HITS}
    return {"mrr": 100 * float((1 / rank).mean()), **hits}


def hard_negatives(graph: Data, known: Data, edges: Tensor, generator: torch.Generator) -> Tensor:
    """2 × edges × 250: for each end of each edge, the other nodes that look most like partners.

    A node's rank is its best under resource allocation, personalised PageRank and the features'
    cosine on `graph`, each of which ranks only what it scores above zero. Nodes with no rank fill
    a short list, drawn with replacement; where there are none, -1 does. Neighbours in `known` are
    not negatives.
    """
    adjacency, neighbours, nodes = _ones(graph), _ones(known), graph.num_nodes
    share = 1 / adjacency.pattern.counts.clamp(min=1)
    spread = Sparse(adjacency.pattern, share[adjacency.pattern.col])
    unit = None if graph.x is None else compress(F.normalize(graph.x.to_dense()))
    count, found = min(NEGATIVES_PER_END, nodes), []
    for ends, partners in torch.cat([edges, edges.flip(0)], 1).split(_BLOCK_CELLS // nodes + 1, 1):
        rows = torch.arange(len(ends))
        allowed = neighbours.index_rows(ends).to_dense() == 0
        allowed[rows, ends] = allowed[rows, partners] = False
        if "side" in graph:
            allowed &= graph.side[ends, None] != graph.side
        tables = [spread @ adjacency.index_rows(ends).to_dense().T, _pagerank(spread, ends)]
        if unit is not None:
            tables.append(unit @ dense(index_rows(unit, ends)).T)
        rank, scored = torch.full(allowed.shape, torch.inf), torch.zeros_like(allowed)
        for table in (allowed * table.T for table in tables):
            rank = rank.minimum(_ranks(table, count))
            scored |= table > 0
        ties = torch.rand(rank.shape, generator=generator) / 2
        best, chosen = (rank + ties).topk(count, largest=False)
        spare = allowed & ~scored
        drawn = (spare + 1e-30).multinomial(NEGATIVES_PER_END, True, generator=generator)
        drawn[~spare.gather(1, drawn)] = -1
        drawn[:, :count] = chosen.where(best.isfinite(), drawn[:, :count])
        found.append(drawn)
    return torch.cat(found).view(2, -1, NEGATIVES_PER_END)


def _ones(graph: Data) -> Sparse:
    row, col = graph.edge_index
    pattern = Pattern.from_sorted(row, col, (graph.num_nodes, graph.num_nodes))
    return Sparse(pattern, torch.ones(graph.num_edges))


def _pagerank(spread: Sparse, starts: Tensor) -> Tensor:
    """A column for each start."""
    mass, columns = torch.zeros(len(spread), len(starts)), torch.arange(len(starts))
    onward = Sparse(spread.pattern, (1 - TELEPORT) * spread.value)
    for _ in range(PAGERANK_STEPS):
        mass = onward @ mass
        mass[starts, columns] += TELEPORT
    return mass


def _ranks(table: Tensor, count: int) -> Tensor:
    """The ranks of each row's best `count` positive scores, and ∞ for the rest.

    Ties take the worst rank of their group, and the best group has rank 1.
    """
    top = table.topk(count).values
    at_least = torch.searchsorted(-top, -table.contiguous(), right=True)
    at_least = at_least.where(table > top[:, -1:], (table >= top[:, -1:]).sum(1, keepdim=True))
    ranks = at_least - (table == top[:, :1]).sum(1, keepdim=True) + 1.0
    return ranks.where((table > 0) & (table >= top[:, -1:]), torch.inf)
