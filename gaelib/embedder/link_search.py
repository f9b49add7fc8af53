"""Finding the best missing links, without an N × N matrix."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor
from torch_geometric.data import Data

from gaelib.methods.base import Scorer
from gaelib.model import Model
from gaelib.nn.decoders import score_pairs
from gaelib.nn.graph import Edges, Graph, pair_keys
from gaelib.nn.pairs.candidates import Links, PairScorer
from gaelib.nn.pattern import positions
from gaelib.progress import progress

# Every pair is scored up to this many nodes; the smaller limit is for decoders with no `table`.
EXACT_NODES, EXACT_NODES_PAIRWISE = 25_000, 4_000
WALKS_PER_NODE = 8
ROWS_PER_BLOCK = 16


def first_side(data: Data) -> Tensor:
    """The nodes of the first side, or all where there are no sides."""
    return positions(~data.side) if "side" in data else torch.arange(data.num_nodes)


@torch.no_grad()
def search_of(model: Model, graph: Graph) -> CandidateSearch | LinkSearch:
    own = model.eval().method.link_scorer(graph)
    if isinstance(own, PairScorer):
        return CandidateSearch(own)
    if own is None:
        return LinkSearch(
            model.method.edge_decoder, *model.link_ends(graph), graph.edges, graph.side
        )
    # Any other scorer is a decoder whose rows are the nodes' numbers.
    numbers = torch.arange(graph.num_nodes, device=graph.device)[:, None]

    def decode(u: Tensor, v: Tensor) -> Tensor:
        return own(torch.cat([u, v], 1).T.cpu()).to(u.device)

    return LinkSearch(decode, numbers, numbers, graph.edges, graph.side)


@dataclass
class CandidateSearch:
    """For a method that proposes its own candidates."""

    scorer: PairScorer

    def overall(self, k: int) -> Links:
        """The best `k` pairs u < v among all nodes' candidates."""
        nodes, side = len(self.scorer.known), self.scorer.known.side
        sources = torch.arange(nodes) if side is None else positions(torch.from_numpy(~side))
        best = torch.empty(2, 0, dtype=torch.long), torch.empty(0)
        each = min(k, max(self.scorer.fewest_overall, 4 * k // len(sources)))
        for found in self.scorer.candidates(sources, each):
            best = best_distinct(k, best, found)
        return best

    def for_nodes(self, sources: Tensor, k: int) -> Links:
        """The best `k` candidates of each source, in the order of `sources`."""
        place = torch.empty(len(self.scorer.known), dtype=torch.long)
        place[sources] = torch.arange(len(sources))
        targets = torch.full((len(sources), min(k, len(place))), -1)
        best = torch.empty(targets.shape)
        for (u, v), scores in self.scorer.candidates(sources, k):
            # Each source's pairs are together. Floats sort as integers do, once the negative
            # ones are flipped.
            group = F.pad(u.diff() != 0, (1, 0))[: len(u)].cumsum(0)
            bits = scores.view(torch.int32).long()
            order = ((group << 32) - bits.where(bits >= 0, bits ^ 0x7FFFFFFF)).argsort(stable=True)
            rank = torch.arange(len(u)) - torch.searchsorted(group, group)
            kept, rank = order[rank < k], rank[rank < k]
            targets[place[u[kept]], rank], best[place[u[kept]], rank] = v[kept], scores[kept]
        found = targets >= 0
        return torch.stack([sources.repeat_interleave(found.sum(1)), targets[found]]), best[found]


@dataclass
class LinkSearch:
    """For a method that decodes a pair from its two rows."""

    decoder: Any
    left: Tensor
    right: Tensor
    edges: Edges
    side: Tensor | None = None

    @property
    def scorer(self) -> Scorer:
        return partial(score_pairs, self.decoder, self.left, self.right)

    @property
    def exact_nodes(self) -> int:
        return EXACT_NODES if getattr(self.decoder, "table", None) else EXACT_NODES_PAIRWISE

    @torch.no_grad()
    def overall(self, k: int) -> Links:
        """The best `k` pairs u < v.

        Above `exact_nodes`, the ends of short random walks are scored first. The nodes that
        did best there are then searched exactly.
        """
        nodes = torch.arange(len(self.left), device=self.left.device)
        best = nodes.new_empty(2, 0), nodes.new_empty(0).float()
        if len(nodes) > self.exact_nodes:
            pairs = self._walked_pairs()
            scores = self.scorer(pairs).to(nodes.device)
            promise = scores.new_full(nodes.shape, -torch.inf)
            promise.scatter_reduce_(0, pairs.flatten(), scores.repeat(2), "amax")
            nodes = promise.topk(self.exact_nodes).indices.sort().values
            outside = ~torch.isin(pairs, nodes).all(0)
            best = _top(k, (pairs[:, outside], scores[outside]))
        for rows, columns, table in self._tables(nodes, nodes, upper=True):
            scores, places = table.flatten().topk(min(k, table.numel()), sorted=False)
            pairs = torch.stack([rows[places // len(columns)], columns[places % len(columns)]])
            best = _top(k, best, (pairs, scores))
        return best[0].cpu(), best[1].cpu()

    @torch.no_grad()
    def for_nodes(self, sources: Tensor, k: int) -> Links:
        """The best `k` targets of each source; always exact."""
        nodes = torch.arange(len(self.left), device=self.left.device)
        found = [(nodes.new_empty(2, 0), nodes.new_empty(0).float())]
        for rows, _, table in self._tables(sources.to(nodes.device), nodes, upper=False):
            scores, targets = table.topk(min(k, len(nodes)))
            pairs = torch.stack([rows[:, None].expand_as(targets), targets]).flatten(1)
            found.append((pairs, scores))
        pairs = torch.cat([pairs for pairs, _ in found], 1)
        scores = torch.cat([scores.flatten() for _, scores in found])
        kept = scores.isfinite()
        return pairs[:, kept].cpu(), scores[kept].cpu()

    def _tables(
        self, sources: Tensor, targets: Tensor, upper: bool
    ) -> Iterator[tuple[Tensor, ...]]:
        """Blocks of rows × columns scores, with −∞ where a pair may not be suggested."""
        left, right = self.left[targets], self.right[targets]
        column_of = torch.full((len(self.left),), -1, device=targets.device)
        column_of[targets] = torch.arange(len(targets), device=targets.device)
        for start in progress(range(0, len(sources), ROWS_PER_BLOCK), "searching links"):
            rows, first = sources[start : start + ROWS_PER_BLOCK], start if upper else 0
            # Blocks of one shape round alike, so near ties do not depend on who else is asked for.
            full = rows[torch.arange(ROWS_PER_BLOCK) % len(rows)]
            table = self._table(self.left[full], right[first:], flipped=False)
            if self.left is not self.right or not getattr(self.decoder, "table", None):
                table = (table + self._table(self.right[full], left[first:], flipped=True)) / 2
            table = table[: len(rows)]
            known = self.edges.looped.index_rows(rows).pattern
            columns = column_of[known.col] - first
            table[known.row[columns >= 0], columns[columns >= 0]] = -torch.inf
            if self.side is not None:
                table.masked_fill_(self.side[rows, None] == self.side[targets[first:]], -torch.inf)
            if upper:
                table.masked_fill_(rows[:, None] > targets[first:], -torch.inf)
            yield rows, targets[first:], table

    def _table(self, rows: Tensor, columns: Tensor, flipped: bool) -> Tensor:
        if table := getattr(self.decoder, "table", None):
            return table(rows, columns)
        order = -1 if flipped else 1
        return torch.stack(
            [self.decoder(*(row.expand_as(columns), columns)[::order]) for row in rows]
        )

    def _walked_pairs(self) -> Tensor:
        edges, generator = self.edges, torch.Generator().manual_seed(0)
        starts = ends = edges.degree.nonzero().view(-1).repeat_interleave(WALKS_PER_NODE)
        steps = 2 if self.side is None else 3
        for draws in torch.randint(1 << 30, (steps, len(starts)), generator=generator):
            ends = edges.source[edges.draw(ends, draws.to(starts.device))]
        nodes = len(self.left)
        keys = pair_keys(torch.stack([starts, ends])[:, starts != ends], nodes).unique()
        keys = keys[~torch.isin(keys, pair_keys(edges.one_way, nodes), assume_unique=True)]
        return torch.stack([keys // nodes, keys % nodes])


def best_distinct(k: int, *parts: Links) -> Links:
    """The best `k` pairs u < v, of which the parts may hold each from both its ends."""
    pairs, scores = _top(2 * k, *parts)
    pairs = pairs.sort(0).values
    first = np.unique(pairs.numpy(), axis=1, return_index=True)[1]
    return _top(k, (pairs[:, first], scores[first]))


def _top(k: int, *parts: Links) -> Links:
    pairs, scores = (
        torch.cat([part[0] for part in parts], 1),
        torch.cat([part[1] for part in parts]),
    )
    scores, order = scores.topk(min(k, int(scores.isfinite().sum())))
    return pairs[:, order], scores
