"""Finding the best missing links, without an N × N matrix."""

from collections.abc import Iterator
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from gaelib.model import score_pairs
from gaelib.nn.graph import Edges
from gaelib.progress import progress

# Every pair is scored up to this many nodes; the smaller limit is for decoders with no `table`.
EXACT_NODES, EXACT_NODES_PAIRWISE = 25_000, 4_000
WALKS_PER_NODE = 8
ROWS_PER_BLOCK = 16

Links = tuple[Tensor, Tensor]  # 2 × count node pairs, and their scores


@dataclass
class LinkSearch:
    decoder: nn.Module
    left: Tensor
    right: Tensor
    edges: Edges

    @property
    def exact_nodes(self) -> int:
        return EXACT_NODES if getattr(self.decoder, "table", None) else EXACT_NODES_PAIRWISE

    @torch.no_grad()
    def overall(self, k: int) -> Links:
        """The best `k` pairs u < v.

        Above `exact_nodes`, random pairs that share a neighbour are scored first. The nodes that
        did best there are then searched exactly.
        """
        nodes = torch.arange(len(self.left), device=self.left.device)
        best = nodes.new_empty(2, 0), self.left.new_empty(0)
        if len(nodes) > self.exact_nodes:
            pairs = self._two_hop_pairs()
            scores = score_pairs(self.decoder, self.left, self.right, pairs).to(nodes.device)
            promise = scores.new_full(nodes.shape, -torch.inf)
            promise.scatter_reduce_(0, pairs.flatten(), scores.repeat(2), "amax")
            nodes = promise.topk(self.exact_nodes).indices.sort().values
            outside = ~torch.isin(pairs, nodes).all(0)
            best = _top(k, (pairs[:, outside], scores[outside]))
        for rows, columns, table in self._tables(nodes, nodes, upper=True):
            scores, places = table.flatten().topk(min(k, table.numel()), sorted=False)
            pairs = torch.stack([rows[places // len(columns)], columns[places % len(columns)]])
            best = _top(k, best, (pairs, scores))
        return best

    @torch.no_grad()
    def for_nodes(self, sources: Tensor, k: int) -> Links:
        """The best `k` targets of each source; always exact."""
        nodes = torch.arange(len(self.left), device=self.left.device)
        found = [(nodes.new_empty(2, 0), self.left.new_empty(0))]
        for rows, _, table in self._tables(sources.to(nodes.device), nodes, upper=False):
            scores, targets = table.topk(min(k, len(nodes)))
            pairs = torch.stack([rows[:, None].expand_as(targets), targets]).flatten(1)
            found.append((pairs, scores))
        pairs = torch.cat([pairs for pairs, _ in found], 1)
        scores = torch.cat([scores.flatten() for _, scores in found])
        kept = scores.isfinite()
        return pairs[:, kept], scores[kept]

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

    def _keys(self, pairs: Tensor) -> Tensor:
        return pairs.amin(0) * len(self.left) + pairs.amax(0)

    def _two_hop_pairs(self) -> Tensor:
        edges, generator = self.edges, torch.Generator().manual_seed(0)
        starts = ends = edges.degree.nonzero().view(-1).repeat_interleave(WALKS_PER_NODE)
        for draws in torch.randint(1 << 30, (2, len(starts)), generator=generator):
            ends = edges.source[edges.draw(ends, draws.to(starts.device))]
        keys = self._keys(torch.stack([starts, ends])[:, starts != ends]).unique()
        keys = keys[~torch.isin(keys, self._keys(edges.one_way), assume_unique=True)]
        return torch.stack([keys // len(self.left), keys % len(self.left)])


def _top(k: int, *parts: Links) -> Links:
    pairs, scores = (
        torch.cat([part[0] for part in parts], 1),
        torch.cat([part[1] for part in parts]),
    )
    scores, order = scores.topk(min(k, int(scores.isfinite().sum())))
    return pairs[:, order], scores
