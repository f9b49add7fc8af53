"""Losses taken block by block.

Each block's gradient is computed at once and its temporaries are dropped, so they stay in the
processor's cache and memory does not grow with the number of pairs.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import torch
from torch import Tensor, nn

# A loss over all pairs of rows is exact up to this many rows, and an unbiased sample above.
EXACT_ROWS = 4096
SAMPLED_ROWS = 1024


def block_rows(width: int, device: torch.device) -> int:
    """How many rows of this width make a block."""
    return max(128, (1 << 19 if device.type == "cpu" else 1 << 26) // width)


class _Precomputed(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, value: Tensor, grads: list[Tensor], *inputs: Tensor) -> Tensor:
        ctx.save_for_backward(*grads)
        return value.clone()

    @staticmethod
    def backward(ctx: Any, scale: Tensor) -> tuple[Tensor | None, ...]:
        if torch.is_grad_enabled():
            raise RuntimeError(
                "This loss is taken in blocks and has no second-order gradient. "
                "For create_graph=True, write the loss in plain torch."
            )
        if scale.is_cpu and scale == 1:  # the usual case, and the gradients can be large
            return None, None, *ctx.saved_tensors
        return None, None, *(grad * scale for grad in ctx.saved_tensors)


def with_gradients(value: Tensor, grads: list[Tensor], inputs: Sequence[Any]) -> Tensor:
    """Joins `value` to the autograd graph, given its gradient for each of `inputs`."""
    return _Precomputed.apply(value, grads, *inputs)


def _gradients(loss: Tensor, inputs: Sequence[Tensor]) -> Sequence[Tensor]:
    return torch.autograd.grad(loss, inputs, materialize_grads=True)


def _accumulate(totals: Iterable[Tensor], parts: Iterable[Tensor]) -> None:
    for total, part in zip(totals, parts):
        total.add_(part)


def mean_over_pairs(
    loss: Callable[[Tensor, Tensor], Tensor],
    decoder: nn.Module,
    left: Tensor,
    right: Tensor,
    positives: Tensor,
    negatives: Tensor,
    weights: Tensor | None = None,
) -> Tensor:
    """`loss` of the decoder's scores for the positives and for as many negatives.

    With `weights`, `loss` has a term for each positive, and they are summed with these.
    """
    parameters = [p for p in decoder.parameters() if p.requires_grad]
    ends = [left] if left is right else [left, right]
    grads = [torch.zeros_like(tensor) for tensor in (*ends, *parameters)]
    total = torch.zeros((), device=left.device)
    size = block_rows(2 * left.shape[1], left.device)
    for number, block in enumerate(zip(positives.split(size, 1), negatives.split(size, 1))):
        u, v = torch.cat(block, 1)
        with torch.enable_grad():
            rows = [
                z.detach().index_select(0, i).requires_grad_() for z, i in [(left, u), (right, v)]
            ]
            part = loss(*decoder(*rows).chunk(2))
            if weights is None:
                part = part * (block[0].shape[1] / positives.shape[1])
            else:
                part = (part * weights.split(size)[number]).sum()
        left_grad, right_grad, *rest = _gradients(part, rows + parameters)
        grads[0].index_add_(0, u, left_grad)
        grads[len(ends) - 1].index_add_(0, v, right_grad)
        _accumulate(grads[len(ends) :], rest)
        total += part.detach()
    return with_gradients(total, grads, [*ends, *parameters])


def sampled_rows(count: int, sample: int | None, device: torch.device) -> Tensor:
    """`sample` random rows, or all if that is 0. None goes by `EXACT_ROWS`."""
    if sample is None:
        sample = SAMPLED_ROWS if count > EXACT_ROWS else 0
    if 0 < sample < count:
        return torch.randperm(count, device=device)[:sample]
    return torch.arange(count, device=device)


def mean_over_rows(
    loss: Callable[..., Tensor], *tensors: Tensor, sample: int | None = None
) -> Tensor:
    """The mean of `loss(rows, *tensors)` over `sampled_rows`, each set against all the others."""
    count, device = len(tensors[0]), tensors[0].device
    rows = sampled_rows(count, sample, device)
    leaves = [tensor.detach().requires_grad_(tensor.requires_grad) for tensor in tensors]
    trained = [leaf for leaf in leaves if leaf.requires_grad]
    grads = [torch.zeros_like(leaf) for leaf in trained]
    total = torch.zeros((), dtype=torch.promote_types(tensors[0].dtype, torch.float), device=device)
    for block in rows.split(2 * block_rows(count, device)):
        part = loss(block, *leaves) * (len(block) / len(rows))
        if part.requires_grad:
            _accumulate(grads, _gradients(part, trained))
        total += part.detach()
    return with_gradients(total, grads, [tensor for tensor in tensors if tensor.requires_grad])
