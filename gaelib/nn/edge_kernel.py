"""The usual edge loss, written out: BCE of a one-hidden-layer MLP on z_u ⊙ z_v.

This is most of a structure autoencoder's step, and reusing block-sized buffers halves its time
against autograd. A step draws 256 dropout masks, which the pairs take in turn: the loss is a sum
over pairs, so its expectation and that of its gradient are unchanged.
"""

import torch
import torch.nn.functional as F
from torch import Tensor

from gaelib.nn.blocks import block_rows, with_gradients
from gaelib.nn.linear import MLP, product
from gaelib.nn.random import bernoulli

# Blocks are padded to a multiple of this, which also spares oneDNN a new kernel for each size.
MASKS_PER_STEP = 256


def product_mlp_bce(
    mlp: MLP, left: Tensor, right: Tensor, positives: Tensor, negatives: Tensor
) -> Tensor:
    """mean softplus(−mlp(left_u ⊙ right_v)) over positives + mean softplus(+…) over negatives."""
    counts = positives.shape[1], negatives.shape[1]
    blocks = -(-sum(counts) // (2 * block_rows(left.shape[1], left.device)))
    size = -(-sum(counts) // (blocks * MASKS_PER_STEP)) * MASKS_PER_STEP
    pairs = torch.cat([positives, negatives, negatives.new_zeros(2, -sum(counts) % size)], 1)
    weights = left.new_zeros(pairs.shape[1])
    weights[: counts[0]], weights[counts[0] : sum(counts)] = -1 / counts[0], 1 / counts[1]
    ends = [left] if left is right else [left, right]
    parameters = list(mlp.parameters())
    dropout = mlp.dropout if mlp.training else 0
    loss, grads = _loss_and_gradients(ends, parameters, pairs, weights, size, dropout)
    return with_gradients(loss, grads, [*ends, *parameters])


@torch.no_grad()
def _loss_and_gradients(
    ends: list[Tensor], parameters: list, pairs: Tensor, weights: Tensor, size: int, dropout: float
) -> tuple[Tensor, list[Tensor]]:
    """Σ |weight| · softplus(sign(weight) · logit) over the pairs, `size` of them at a time."""
    w1, b1, w2, b2 = parameters
    w1, w2 = (w1 / (1 - dropout)).T.contiguous(), w2.view(-1)
    # A hidden unit's gradient is its gate times w2, and w2 is cheaper to apply to the weights.
    back = (w1.T * w2).contiguous()
    lefts, rights, inputs = w1.new_empty(3, size, w1.shape[1])
    masks = bernoulli((MASKS_PER_STEP, w1.shape[1]), 1 - dropout, w1.device).to(w1.dtype)
    end_grads = [torch.zeros_like(end) for end in ends]
    gated, gate_sums = torch.zeros_like(w1), torch.zeros_like(b1)
    loss, b2_grad = w1.new_zeros(()), torch.zeros_like(b2)
    for (u, v), weight in zip(pairs.split(size, 1), weights.split(size)):
        torch.index_select(ends[0], 0, u, out=lefts)
        torch.index_select(ends[-1], 0, v, out=rights)
        torch.mul(lefts, rights, out=inputs)
        if dropout:
            inputs.view(-1, *masks.shape).mul_(masks)
        hidden = product(inputs, w1.T, repeated=True).add_(b1).relu_()
        margins = torch.addmv(b2, hidden, w2).mul_(weight.sign())
        loss += F.softplus(margins) @ weight.abs()
        slopes = margins.sigmoid_().mul_(weight)
        b2_grad += slopes.sum()
        gates = hidden.sign_().mul_(slopes.unsqueeze(1))
        gate_sums += gates.sum(0)
        gated += product(gates.T, inputs, repeated=True)
        input_grad = product(gates, back.T, repeated=True)
        if dropout:
            input_grad.view(-1, *masks.shape).mul_(masks)
        end_grads[0].index_add_(0, u, rights.mul_(input_grad))
        end_grads[-1].index_add_(0, v, lefts.mul_(input_grad))
        del input_grad  # so that the next block's takes its place
    w1_grad = (gated.T * w2 / (1 - dropout)).contiguous()
    w2_grad = (gated * w1).sum(1) + gate_sums * b1
    return loss, [*end_grads, w1_grad, gate_sums * w2, w2_grad.unsqueeze(1), b2_grad]
