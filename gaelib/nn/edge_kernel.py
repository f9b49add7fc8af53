"""The usual edge loss on the CPU: BCE of an MLP on z_u ⊙ z_v, or on that of all pairs of layers.

A step draws 256 dropout masks, which the pairs take in turn. The loss is a sum over pairs, so its
expectation and that of its gradient are unchanged.
"""

from itertools import chain
from typing import Any

import torch
from torch import Tensor, nn

from gaelib.nn.blocks import with_gradients
from gaelib.nn.buffers import empty, summed
from gaelib.nn.decoders import CrossDecoder, ProductDecoder
from gaelib.nn.kernels.dense_products import TILE
from gaelib.nn.kernels.launch import launch, threads_for
from gaelib.nn.kernels.pair_loss import loss_and_gradients
from gaelib.nn.linear import MLP
from gaelib.nn.random import bernoulli

MASKS_PER_STEP = 4 * TILE


def has_kernel(decoder: nn.Module, z: Tensor) -> bool:
    """The kernel takes hidden layers of one width, and dropout before the first alone."""
    plain = z.is_cpu and z.dtype == torch.float32 and not torch.is_autocast_enabled("cpu")
    if not plain or type(decoder) not in (ProductDecoder, CrossDecoder):
        return False
    mlp: Any = decoder.mlp
    widths = [len(layer.bias) for layer in mlp.hidden]
    return len(set(widths)) == 1 and (len(widths) == 1 or not mlp.dropout)


def product_mlp_bce(
    mlp: MLP,
    left: Tensor,
    right: Tensor,
    positives: Tensor,
    negatives: Tensor,
    weights: Tensor | None = None,
) -> Tensor:
    """mean softplus(−mlp(left_u ⊙ right_v)) over positives + mean softplus(+…) over negatives.

    `weights` multiply the positives' terms.
    """
    counts = positives.shape[1], negatives.shape[1]
    weights = torch.ones(counts[0]) if weights is None else weights.float()
    weights = torch.cat([weights / -counts[0], torch.ones(counts[1]) / counts[1]])
    parameters, pairs = list(mlp.parameters()), torch.cat([positives, negatives], 1)
    lowest, highest = pairs.aminmax(dim=1)
    if lowest.min() < 0 or highest[0] >= len(left) or highest[1] >= len(right):
        raise IndexError("A pair to score names a node that the graph does not have.")
    (first, *middle, last), (*biases, last_bias) = (
        [parameter.detach() for parameter in parameters[start::2]] for start in (0, 1)
    )
    inputs, hidden = first.shape
    width = left.shape[1] ** 2 // inputs  # of one layer of an end
    kept, shape = 1 - mlp.dropout if mlp.training else 1, (MASKS_PER_STEP, inputs)
    masks = bernoulli(shape, kept, left.device) if kept < 1 else torch.ones(shape, dtype=torch.bool)
    first = first / kept
    squares = torch.stack(middle) if middle else torch.empty(0, hidden, hidden)
    vectors = torch.stack([*biases, last.view(-1)])

    ends = [left] if left is right else [left, right]
    nodes = max(map(len, ends))
    # Each thread has its own copy of the ends' gradients, which must not outweigh the pairs.
    parts = min(threads_for(pairs.shape[1] * inputs), 2 + pairs.shape[1] // nodes)
    end_grads = empty(parts, len(ends), nodes * left.shape[1] // width, width)
    shapes = first.T.shape, squares.shape, vectors.shape, (2,)
    totals = [torch.zeros(parts, *shape) for shape in shapes]
    launch(
        loss_and_gradients, parts, pairs, weights,
        *(rows.reshape(-1, width) for rows in (left, right, masks)),
        first, first.T, squares, squares.mT, vectors, float(last_bias),
        empty(parts, TILE, inputs), empty(parts, len(vectors), TILE, hidden), end_grads, *totals,
    )  # fmt: skip

    first_t, squares_t, (*bias_grads, last_grad), (loss, last_bias_grad) = map(summed, totals)
    grads = [grad.view(nodes, -1)[: len(end)] for grad, end in zip(summed(end_grads), ends)]
    weight_grads = first_t.T.contiguous() / kept, *squares_t.mT, last_grad.unsqueeze(1)
    grads += chain(*zip(weight_grads, [*bias_grads, last_bias_grad.view(1)]))
    return with_gradients(loss, grads, [*ends, *parameters])
