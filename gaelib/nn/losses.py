"""Losses, as pure functions: of positive and negative scores, or of two sets of matching rows."""

from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import Tensor

from gaelib.names import Registry
from gaelib.nn.blocks import block_rows, mean_over_rows, sampled_rows, with_gradients
from gaelib.nn.linear import matmul, product
from gaelib.nn.precision import autocast
from gaelib.nn.sparse import inverse_lengths, row_dots, unit_length

Loss = Callable[[Tensor, Tensor], Tensor]


def bce(positive: Tensor, negative: Tensor) -> Tensor:
    """−mean log σ(positive) − mean log(1 − σ(negative))."""
    return F.softplus(-positive).mean() + F.softplus(negative).mean()


def squared_error(positive: Tensor, negative: Tensor) -> Tensor:
    """mean (positive − 1)² + mean negative²."""
    return (positive - 1).square().mean() + negative.square().mean()


def info_nce(positive: Tensor, negative: Tensor) -> Tensor:
    """−mean log(e^positive / (e^positive + Σ e^negative))."""
    return F.softplus(negative.logsumexp(0) - positive).mean()


def sce(left: Tensor, right: Tensor, gamma: float = 2.0) -> Tensor:
    """The scaled cosine error, mean (1 − cos)^γ (Hou et al., 2022)."""
    return cosine_error(cosines(left, right), gamma)


def cosines(left: Tensor, right: Tensor) -> Tensor:
    """The cosine of each two matching rows."""
    return row_dots(left, right) * inverse_lengths(left) * inverse_lengths(right)


def cosine_error(cosine: Tensor, gamma: float) -> Tensor:
    return (1 - cosine).clamp(min=0).pow(gamma).mean()


def simcse(left: Tensor, right: Tensor, temperature: float = 0.02) -> Tensor:
    """Cross-entropy over cos(left_i, right_j) / τ, where j = i is right (Gao et al., 2021)."""

    def block(rows: Tensor, left: Tensor, right: Tensor) -> Tensor:
        return F.cross_entropy(matmul(left.index_select(0, rows), right.T), rows)

    return mean_over_rows(block, F.normalize(left) / temperature, F.normalize(right))


def node_info_nce(
    anchors: Tensor, others: Tensor, temperature: float, sample: int | None = None
) -> Tensor:
    """−mean log(e(a_i, o_i) / (Σ_k e(a_i, o_k) + Σ_{k≠i} e(a_i, a_k))), with e = exp(cos / τ).

    This is one direction of GRACE's loss (Zhu et al., 2020).
    """
    rows = sampled_rows(len(anchors), sample, anchors.device)
    sides = [unit_length(others), unit_length(anchors)]
    loss, grads = _contrast(sides, rows, temperature)
    return with_gradients(loss, grads, sides[: len(grads)])


@torch.no_grad()
def _contrast(sides: list[Tensor], rows: Tensor, temperature: float) -> tuple[Tensor, list[Tensor]]:
    """That loss, written out, with its gradient for the others and, if trained, the anchors."""
    count, width = sides[0].shape
    # A product of a new shape costs a set-up, so the sizes are rounded up.
    padded, size = -(-count // 64) * 64, -(-2 * block_rows(count, rows.device) // 64) * 64
    keys = sides[0].new_zeros(2, padded, width)
    keys[0, :count], keys[1, :count] = sides
    keys, trained = autocast(keys.view(-1, width)), padded * (1 + sides[1].requires_grad)
    loss = sides[0].new_zeros((), dtype=torch.promote_types(keys.dtype, torch.float32))
    grads = loss.new_zeros(trained, width)
    for block in rows.split(size):
        chosen = F.pad(keys[padded + block] / temperature, (0, 0, 0, -len(block) % 64))
        logits = product(chosen, keys.T, repeated=True)
        logits.view(-1, padded)[:, count:] = -torch.inf
        lines = torch.arange(len(block), device=block.device)
        logits.scatter_(1, padded + block.unsqueeze(1), -torch.inf)
        shares = torch.softmax(logits, 1)
        right = shares[lines, block]
        loss -= right.to(loss).clamp(min=1e-37).log().sum()
        shares[lines, block] = right - 1
        grads += product(shares[:, :trained].contiguous().T, chosen, repeated=True)
        if trained > padded:
            own = product(shares, keys, repeated=True)[: len(block)].to(loss)
            grads.index_add_(0, padded + block, own, alpha=1 / temperature)
    return loss / len(rows), list(grads.div_(len(rows)).view(-1, padded, width)[:, :count])


def uniformity(z: Tensor, temperature: float) -> Tensor:
    """log mean exp(2t(cos − 1)) over pairs of different rows (Wang and Isola, 2020)."""

    def block(rows: Tensor, z: Tensor) -> Tensor:
        logits = matmul(2 * temperature * z.index_select(0, rows), z.T)
        logits.scatter_(1, rows.unsqueeze(1), -torch.inf)
        return logits.exp_().sum(1).mean() / (len(z) - 1)

    return mean_over_rows(block, F.normalize(z)).log() - 2 * temperature


SCORE_LOSSES: dict[str, Loss] = {"bce": bce, "mse": squared_error, "infonce": info_nce}
ROW_LOSSES: dict[str, Loss] = {"sce": sce, "mse": F.mse_loss, "simcse": simcse}
LOSSES: Registry[Loss] = Registry("loss", ROW_LOSSES | SCORE_LOSSES)
# Means over pairs, which can therefore be taken block by block.
SEPARABLE = frozenset({bce, squared_error})
