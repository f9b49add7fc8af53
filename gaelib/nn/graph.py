"""The graph as methods see it: features, and edges that are sorted once."""

from dataclasses import dataclass, replace
from functools import cached_property

import torch
from torch import Tensor

from gaelib.nn.buffers import empty
from gaelib.nn.features import Features
from gaelib.nn.kernels.entries import looped
from gaelib.nn.kernels.launch import launch, threads_for
from gaelib.nn.pattern import Pattern
from gaelib.nn.sparse import Sparse


def pair_keys(pairs: Tensor, nodes: int) -> Tensor:
    """One number for each unordered pair: `nodes` times its lower end, plus its higher end."""
    return pairs.amin(0) * nodes + pairs.amax(0)


@dataclass(eq=False)
class Edges:
    """Directed edges without self-loops. Row i of `matrix` has the weights of the edges into i."""

    matrix: Sparse
    weighted: bool = False

    def __len__(self) -> int:
        return len(self.matrix.value)

    @property
    def source(self) -> Tensor:
        return self.matrix.pattern.col

    @property
    def target(self) -> Tensor:
        return self.matrix.pattern.row

    @property
    def degree(self) -> Tensor:
        """The number of edges into each node."""
        return self.matrix.pattern.counts

    @cached_property
    def index(self) -> Tensor:
        return torch.stack([self.source, self.target])

    @cached_property
    def one_way(self) -> Tensor:
        """The edges (u, v) with u < v."""
        return self.index[:, self.source < self.target]

    @cached_property
    def reverse(self) -> Tensor:
        """For each edge of an undirected graph, the position of its mirror image."""
        if not self.matrix.symmetric:
            raise ValueError("These edges are not symmetric: mask the whole graph, not a view.")
        places = torch.arange(len(self), device=self.matrix.device)
        return self.matrix.pattern.transpose(places)[1]

    def draw(self, nodes: Tensor, random_integers: Tensor) -> Tensor:
        """The position of one uniform edge into each of `nodes`, none of which may be isolated."""
        return self.matrix.pattern.ptr.take(nodes) + random_integers % self.degree.take(nodes)

    def keep(self, mask: Tensor, symmetric: bool = False) -> Edges:
        """The marked edges; with `symmetric`, their mirror images too."""
        if symmetric:
            mask = mask | mask.take(self.reverse)
        return Edges(self.matrix.keep(mask, symmetric), self.weighted)

    def zeroed(self, mask: Tensor, symmetric: bool = False) -> Edges:
        """`keep` for the mixing matrices alone: the other edges stay, with a weight of zero."""
        if symmetric:
            mask = mask | mask.take(self.reverse)
        return Edges(Sparse(self.matrix.pattern, self.matrix.value * mask, symmetric), True)

    @cached_property
    def looped(self) -> Sparse:
        """A + I. Each row starts with its self-loop."""
        return self._looped(self.matrix.value.new_ones(len(self.matrix)))

    @cached_property
    def normalized(self) -> Sparse:
        """D^-1/2 (A + I) D^-1/2."""
        strength = self.matrix.row_sums() if self.weighted else self.degree.to(self.matrix.value)
        return self._looped((strength + 1).rsqrt())

    def _looped(self, scale: Tensor) -> Sparse:
        """diag(scale) (A + I) diag(scale)."""
        old, weight, nodes = self.matrix.pattern, self.matrix.value, len(scale)
        count = len(self) + nodes
        if weight.is_cpu and weight.dtype == torch.float32 and not weight.requires_grad:
            col, value = empty(count, dtype=torch.long), empty(count)
            launch(looped, threads_for(4 * count), old.ptr, old.col, weight, scale, col, value)
            pattern = Pattern(old.ptr + torch.arange(nodes + 1), col, nodes)
        else:
            pattern, slots = old.with_diagonal
            scaled = scale.take(self.target) * scale.take(self.source) * weight
            value = scale.new_empty(count).scatter(0, slots, torch.cat([scale * scale, scaled]))
        return Sparse(pattern, value, self.matrix.symmetric)

    @cached_property
    def mean(self) -> Sparse:
        """D^-1 A."""
        matrix = self.matrix
        sums = matrix.row_sums().clamp(min=torch.finfo(matrix.value.dtype).tiny)
        return Sparse(matrix.pattern, matrix.value / sums.take(self.target))


@dataclass(eq=False)
class Graph:
    """`y` holds the training labels only, and -1 for every other node."""

    x: Features
    edges: Edges
    y: Tensor | None = None
    graph_ptr: Tensor | None = None  # in a collection, where each graph's nodes start
    nodes: Tensor | None = None  # in a sampled subgraph, each node's number in the whole graph
    side: Tensor | None = None  # in a two-sided graph, True for the nodes of the second side
    edge_time: Tensor | None = None  # when each edge first appeared, in the order of `edges`
    # No shape then depends on a random draw, as a step needs that a GPU is to replay.
    fixed_shapes: bool = False

    @property
    def num_nodes(self) -> int:
        return self.x.shape[0]

    @property
    def edge_index(self) -> Tensor:
        return self.edges.index

    @property
    def device(self) -> torch.device:
        return self.x.device

    def with_x(self, x: Features) -> Graph:
        return replace(self, x=x)

    def with_edges(self, mask: Tensor, symmetric: bool = False) -> Graph:
        keep = self.edges.zeroed if self.fixed_shapes else self.edges.keep
        return replace(self, edges=keep(mask, symmetric), edge_time=None)
