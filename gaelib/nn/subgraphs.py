"""Parts of one large graph: sampled subgraphs to train on, and blocks to embed exactly."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor

from gaelib.nn.features import index_rows
from gaelib.nn.graph import Edges, Graph
from gaelib.nn.pattern import Pattern
from gaelib.nn.sparse import Sparse

BLOCK_NODES, BLOCK_EDGES, SIZE_STEP = 1 << 12, 1 << 15, 128


def walk_subgraphs(graph: Graph, roots: int, steps: int) -> Iterator[Graph]:
    """One pass: each node starts one random walk, and `roots` walks induce a subgraph.

    This is GraphSAINT's sampler (Zeng et al., 2020), with roots drawn without replacement.
    """
    edges, device = graph.edges, graph.device
    places = torch.full((graph.num_nodes,), -1, device=device)
    order = torch.randperm(graph.num_nodes, device=device)
    for starts in order.tensor_split(-(-graph.num_nodes // roots)):
        visited, ends = [starts], starts[edges.degree.take(starts) > 0]
        for draws in torch.randint(1 << 30, (steps, len(ends)), device=device):
            ends = edges.source.take(edges.draw(ends, draws))
            visited.append(ends)
        yield _induced(graph, _rounded_up(torch.cat(visited).unique(), graph.num_nodes), places)


def _rounded_up(nodes: Tensor, total: int) -> Tensor:
    """Adds a few random nodes, so that sizes repeat: oneDNN keeps memory for each new shape."""
    if len(nodes) < 4 * SIZE_STEP:
        return nodes
    spare = torch.randint(total, (4 * SIZE_STEP,), device=nodes.device).unique()
    spare = spare[~torch.isin(spare, nodes)]
    chosen = torch.randperm(len(spare), device=nodes.device)[: -len(nodes) % SIZE_STEP]
    return torch.cat([nodes, spare[chosen]]).sort().values


def _induced(graph: Graph, nodes: Tensor, places: Tensor) -> Graph:
    """`places` is a scratch vector of -1, lent so that the cost does not grow with the graph."""
    places[nodes] = torch.arange(len(nodes), device=nodes.device)
    rows = graph.edges.matrix.index_rows(nodes)
    columns = places.take(rows.pattern.col)
    places[nodes] = -1
    renumbered = Sparse(Pattern(rows.pattern.ptr, columns, len(nodes)), rows.value)
    edges = Edges(renumbered.keep(columns >= 0, symmetric=True), graph.edges.weighted)
    y = None if graph.y is None else graph.y[nodes]
    side = None if graph.side is None else graph.side[nodes]
    return Graph(index_rows(graph.x, nodes), edges, y, nodes=nodes, side=side)


@dataclass(eq=False)
class Block:
    """The edges into `rows`, normalised as in the whole graph. It stands in for `Edges`.

    Columns count within `nodes`, which starts with `rows` and goes on with their neighbours.
    """

    edges: Edges
    rows: Tensor

    def __post_init__(self) -> None:
        self.weighted = self.edges.weighted
        sources = self.edges.matrix.index_rows(self.rows).pattern.col.unique()
        self.others = sources[(sources < self.rows[0]) | (sources > self.rows[-1])]
        self.nodes = torch.cat([self.rows, self.others])

    def _local(self, matrix: Sparse) -> Sparse:
        part = matrix.index_rows(self.rows)
        col = part.pattern.col
        own = (col >= self.rows[0]) & (col <= self.rows[-1])
        col = (col - self.rows[0]).where(own, torch.searchsorted(self.others, col) + len(self.rows))
        return Sparse(Pattern(part.pattern.ptr, col, len(self.nodes)), part.value)

    @cached_property
    def looped(self) -> Sparse:
        return self._local(self.edges.looped)

    @cached_property
    def normalized(self) -> Sparse:
        return self._local(self.edges.normalized)

    @cached_property
    def mean(self) -> Sparse:
        return self._local(self.edges.mean)


def blocks(edges: Edges) -> Iterator[Block]:
    """Runs of consecutive nodes. One with too many edges is halved, so that sizes repeat."""
    ptr = edges.matrix.pattern.ptr
    waiting = list(torch.arange(len(edges.matrix), device=ptr.device).split(BLOCK_NODES))
    while waiting:
        rows = waiting.pop()
        if len(rows) > 1 and ptr[rows[-1] + 1] - ptr[rows[0]] > BLOCK_EDGES:
            waiting += rows.chunk(2)
        else:
            yield Block(edges, rows)
