"""Negative samplers. Each takes `(graph, count)` and returns node pairs as a 2 × count tensor.

None checks its pairs against the edges, so none can hang or learn of held-out edges.
"""

from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import Tensor

from gaelib.names import Registry
from gaelib.nn.features import dense
from gaelib.nn.graph import Graph
from gaelib.nn.pattern import Pattern, positions

CANDIDATES_PER_NEGATIVE = 20


def random_pairs(graph: Graph, count: int) -> Tensor:
    """Both ends uniform. In a two-sided graph, the second is on the other side."""
    pairs = torch.randint(graph.num_nodes, (2, count), device=graph.device)
    if graph.side is not None:
        for side in False, True:
            others, own = positions(graph.side != side), graph.side[pairs[0]] == side
            drawn = torch.randint(len(others), (count,), device=graph.device)
            pairs[1] = torch.where(own, others[drawn], pairs[1])
    return pairs


def pairs_between(sources: int, targets: int, device: torch.device, count: int) -> Tensor:
    """Uniform pairs between two types of node."""
    return torch.stack(
        [torch.randint(size, (count,), device=device) for size in (sources, targets)]
    )


def high_degree_pairs(graph: Graph, count: int) -> Tensor:
    """The uniform candidates with the largest sum of degrees."""
    pairs = random_pairs(graph, CANDIDATES_PER_NEGATIVE * count)
    return _best(pairs, graph.edges.degree.take(pairs).sum(0), count)


def dissimilar_pairs(graph: Graph, count: int) -> Tensor:
    """The uniform candidates whose features have the lowest cosine."""
    pairs = random_pairs(graph, CANDIDATES_PER_NEGATIVE * count)
    row, order = pairs[0].sort(stable=True)
    pattern = Pattern.from_sorted(row, pairs[1].take(order), (graph.num_nodes, graph.num_nodes))
    x = F.normalize(dense(graph.x))
    cosines = pattern.dots(x, x)
    return _best(pairs, -torch.empty_like(cosines).scatter_(0, order, cosines), count)


def _best(pairs: Tensor, merit: Tensor, count: int) -> Tensor:
    return pairs[:, merit.topk(count, sorted=False).indices]


NEGATIVES: Registry[Callable[[Graph, int], Tensor]] = Registry(
    "negative sampler",
    {"random": random_pairs, "degree": high_degree_pairs, "similarity": dissimilar_pairs},
)
