"""Edge masks. Each takes `(graph, rate, steps)` and marks the directed edges to hide."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

from gaelib.names import Registry
from gaelib.nn.graph import Graph
from gaelib.nn.pattern import positions
from gaelib.nn.random import bernoulli, choose


def mask_nothing(graph: Graph, rate: float, steps: int = 3) -> Tensor:
    return torch.zeros(len(graph.edges), dtype=torch.bool, device=graph.device)


def mask_edges(graph: Graph, rate: float, steps: int = 3) -> Tensor:
    """Each directed edge with probability `rate`."""
    return bernoulli((len(graph.edges),), rate, graph.device)


def mask_paths(graph: Graph, rate: float, steps: int = 3) -> Tensor:
    """The edges of one uniform walk of `steps` steps from each of round(rate · N) nodes."""
    edges, chosen = graph.edges, choose_nodes(graph, rate)
    if graph.fixed_shapes:  # an isolated node's walk starts elsewhere, and marks a spare place
        nodes = positions(chosen, _count(graph, rate))
    else:
        nodes = positions(chosen & (edges.degree > 0))
    stuck = edges.degree.take(nodes) == 0
    nodes = torch.where(stuck, edges.source[:1], nodes)
    hidden = torch.zeros(len(edges) + 1, dtype=torch.bool, device=graph.device)
    for draws in torch.randint(1 << 30, (steps, len(nodes)), device=graph.device):
        # Rows list the edges into a node, so the edge walked is the mirror image of the one drawn.
        drawn = edges.draw(nodes, draws)
        hidden.scatter_(0, edges.reverse.take(drawn).masked_fill_(stuck, len(edges)), True)
        nodes = edges.source.take(drawn)
    return hidden[:-1]


def mask_nodes(graph: Graph, rate: float, steps: int = 3) -> Tensor:
    """Every edge that touches one of round(rate · N) nodes."""
    chosen = choose_nodes(graph, rate)
    return chosen.take(graph.edges.source) | chosen.take(graph.edges.target)


def choose_nodes(graph: Graph, rate: float) -> Tensor:
    """Marks round(rate · N) random nodes, but at least one, and never all."""
    return choose(graph.num_nodes, _count(graph, rate), graph.device)


def _count(graph: Graph, rate: float) -> int:
    return min(max(1, round(rate * graph.num_nodes)), graph.num_nodes - 1)


def padded(graph: Graph, hidden: Tensor) -> Tensor:
    """The hidden edges, with a pair (v, v) in the place of each other edge."""
    source, target = graph.edge_index
    return torch.stack([source.where(hidden, target), target])


def at_most(pairs: Tensor, count: int) -> Tensor:
    """`count` random ones of the `padded` pairs, with edges before any padding."""
    if count >= pairs.shape[1]:
        return pairs
    merit = torch.rand(pairs.shape[1], device=pairs.device) + 2 * (pairs[0] != pairs[1])
    return pairs.index_select(1, merit.argsort(descending=True)[:count])


class Masked(NamedTuple):
    """Some nodes, as a mask, as a list, and as the list of the others."""

    mask: Tensor
    nodes: Tensor
    others: Tensor

    @classmethod
    def of(cls, mask: Tensor, count: int | None = None) -> Masked:
        rest = None if count is None else len(mask) - count
        return cls(mask, positions(mask, count), positions(~mask, rest))

    @classmethod
    def draw(cls, graph: Graph, rate: float) -> Masked:
        return cls.of(choose_nodes(graph, rate), _count(graph, rate))


MASKS: Registry[Callable[[Graph, float, int], Tensor]] = Registry(
    "mask", {"none": mask_nothing, "edge": mask_edges, "path": mask_paths, "node": mask_nodes}
)
