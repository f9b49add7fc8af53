"""Edge reconstruction: a decoder, a loss and a negative sampler put together."""

from collections.abc import Callable
from functools import partial
from typing import cast

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from gaelib.nn.blocks import mean_over_pairs
from gaelib.nn.decoders import ProductDecoder
from gaelib.nn.edge_kernel import has_kernel, product_mlp_bce
from gaelib.nn.graph import Edges, Graph
from gaelib.nn.linear import MLP
from gaelib.nn.losses import LOSSES, ROW_LOSSES, SCORE_LOSSES, SEPARABLE, bce
from gaelib.nn.negatives import NEGATIVES, pairs_between
from gaelib.nn.typed import TypedGraph


def compares_rows(loss: str) -> bool:
    """Whether `loss` sets an edge's two ends against each other with no decoder or negatives."""
    return loss in ROW_LOSSES and loss not in SCORE_LOSSES


def edge_loss(
    graph: Graph,
    left: Tensor,
    right: Tensor,
    positives: Tensor,
    decoder: nn.Module,
    loss: str = "bce",
    negatives: str = "random",
) -> Tensor:
    """How badly `decoder(left[u], right[v])` tells the pairs `positives` from sampled ones."""
    if isinstance(graph, TypedGraph):
        return _sum_over_relations(
            graph, left, right, positives, cast(nn.ModuleList, decoder), loss
        )
    mirrored = left is right and positives is graph.edge_index and graph.edges.matrix.symmetric
    sample = partial(NEGATIVES[negatives], graph)
    return _pair_loss(
        left, right, positives, decoder, loss, sample, graph.edges if mirrored else None
    )


def weighted_bce(
    decoder: ProductDecoder, z: Tensor, positives: Tensor, weights: Tensor, negatives: Tensor
) -> Tensor:
    """−mean weight · log σ(positive) − mean log(1 − σ(negative))."""
    if has_kernel(decoder, z):
        return product_mlp_bce(decoder.mlp, z, z, positives, negatives, weights)
    linked, other = (decoder(z[u], z[v]) for u, v in (positives, negatives))
    return (weights * F.softplus(-linked)).mean() + F.softplus(other).mean()


def padded_bce(
    graph: Graph, left: Tensor, right: Tensor, pairs: Tensor, decoder: nn.Module, negatives: str
) -> Tensor:
    """`edge_loss` under the BCE, where a pair (v, v) and the negative beside it do not count."""
    real = pairs[0] != pairs[1]
    weights = real / real.sum().clamp(min=1)
    sampled = NEGATIVES[negatives](graph, len(real))

    def terms(linked: Tensor, other: Tensor) -> Tensor:
        return F.softplus(-linked) + F.softplus(other)

    return mean_over_pairs(terms, decoder, left, right, pairs, sampled, weights)


def _sum_over_relations(
    graph: TypedGraph,
    left: Tensor,
    right: Tensor,
    edges: Tensor,
    decoders: nn.ModuleList,
    loss: str,
) -> Tensor:
    """Each relation has a decoder of its own, and uniform negatives between its two types."""
    typed, terms = graph.edges, []
    lefts = typed.by_type(left)
    rights = lefts if left is right else typed.by_type(right)
    parts = edges[:2].split(edges[2].bincount(minlength=len(typed.relations)).tolist(), 1)
    for (source, _, target), decoder, pairs in zip(typed.relations, decoders, parts):
        pairs = torch.stack([pairs[0] - typed.starts[source], pairs[1] - typed.starts[target]])
        sample = partial(pairs_between, typed.sizes[source], typed.sizes[target], left.device)
        terms.append(_pair_loss(lefts[source], rights[target], pairs, decoder, loss, sample))
    return torch.stack(terms).sum()


def _pair_loss(
    left: Tensor,
    right: Tensor,
    positives: Tensor,
    decoder: nn.Module,
    loss: str,
    sample: Callable[[int], Tensor],
    mirrored: Edges | None = None,
) -> Tensor:
    """`mirrored` is given where the positives are those undirected edges and left is right."""
    if positives.shape[1] == 0:  # on a tiny graph, a mask can hide nothing
        return left.sum() * 0
    function = LOSSES[loss]
    if compares_rows(loss):
        return function(left.index_select(0, positives[0]), right.index_select(0, positives[1]))
    sampled = sample(positives.shape[1])
    if function is bce and has_kernel(decoder, left):
        if mirrored is not None and type(decoder) is ProductDecoder:
            positives = mirrored.one_way  # (u, v) and (v, u) have the same product
        return product_mlp_bce(cast(MLP, decoder.mlp), left, right, positives, sampled)
    if function in SEPARABLE:
        return mean_over_pairs(function, decoder, left, right, positives, sampled)
    u, v = torch.cat([positives, sampled], 1)
    return function(*decoder(left.index_select(0, u), right.index_select(0, v)).chunk(2))
