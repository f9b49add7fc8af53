"""Edge reconstruction: a decoder, a loss and a negative sampler put together."""

from typing import cast

import torch
from torch import Tensor, nn

from gaelib.nn.blocks import mean_over_pairs
from gaelib.nn.decoders import ProductDecoder
from gaelib.nn.edge_kernel import product_mlp_bce
from gaelib.nn.graph import Graph
from gaelib.nn.linear import MLP
from gaelib.nn.losses import LOSSES, ROW_LOSSES, SCORE_LOSSES, SEPARABLE, bce
from gaelib.nn.negatives import NEGATIVES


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
    if positives.shape[1] == 0:  # on a tiny graph, a mask can hide nothing
        return left.sum() * 0
    function = LOSSES[loss]
    if compares_rows(loss):
        return function(left.index_select(0, positives[0]), right.index_select(0, positives[1]))
    sampled = NEGATIVES[negatives](graph, positives.shape[1])
    usual = type(decoder) is ProductDecoder and len(decoder.mlp.hidden) == 1 and function is bce
    if usual and not torch.is_autocast_enabled(left.device.type):
        if left is right and positives is graph.edge_index and graph.edges.matrix.symmetric:
            positives = graph.edges.one_way  # (u, v) and (v, u) have the same product
        return product_mlp_bce(cast(MLP, decoder.mlp), left, right, positives, sampled)
    if function in SEPARABLE:
        return mean_over_pairs(function, decoder, left, right, positives, sampled)
    u, v = torch.cat([positives, sampled], 1)
    return function(*decoder(left.index_select(0, u), right.index_select(0, v)).chunk(2))
