"""Edge decoders. Each maps the rows of an edge's two ends to one logit.

A decoder that is symmetric in its ends may offer `table`, which speeds up the search for links.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from gaelib.names import Registry
from gaelib.nn.blocks import block_rows
from gaelib.nn.linear import MLP, product


class DotDecoder(nn.Module):
    """z_u · z_v."""

    def __init__(self, width: int = 0, hidden: list[int] | None = None, dropout: float = 0) -> None:
        super().__init__()

    def forward(self, left: Tensor, right: Tensor) -> Tensor:
        return (left * right).sum(-1)

    def table(self, rows: Tensor, columns: Tensor) -> Tensor:
        """The logit of every row with every column."""
        return rows @ columns.T


class MLPDecoder(nn.Module):
    """An MLP with one logit, on some combination of the two ends."""

    def __init__(self, width: int, hidden: list[int], dropout: float) -> None:
        super().__init__()
        self.mlp = MLP([width, *hidden, 1], dropout)

    def combine(self, left: Tensor, right: Tensor) -> Tensor:
        raise NotImplementedError

    def forward(self, left: Tensor, right: Tensor) -> Tensor:
        return self.mlp(self.combine(left, right)).squeeze(-1)


class ProductDecoder(MLPDecoder):
    """MLP(z_u ⊙ z_v)."""

    def combine(self, left: Tensor, right: Tensor) -> Tensor:
        return left * right

    def table(self, rows: Tensor, columns: Tensor) -> Tensor:
        """The logit of every row with every column. The rows are folded into the first weights."""
        layers: list[Any] = [*self.mlp.hidden, self.mlp.last]
        first, *rest = layers
        folded = (rows.unsqueeze(1) * first.weight.T).flatten(0, 1).contiguous()
        parts = []
        for block in columns.split(1024):
            x = product(block, folded.T, repeated=len(block) == 1024).add_(
                first.bias.repeat(len(rows))
            )
            x = x.view(len(block) * len(rows), -1)
            for layer in rest:
                x = layer(x.relu_())
            parts.append(x.view(len(block), len(rows)))
        return torch.cat(parts).T.contiguous()


class ConcatDecoder(MLPDecoder):
    """MLP([z_u, z_v]), as the lrGAE paper's equation has it."""

    def __init__(self, width: int, hidden: list[int], dropout: float) -> None:
        super().__init__(2 * width, hidden, dropout)

    def combine(self, left: Tensor, right: Tensor) -> Tensor:
        return torch.cat([left, right], -1)


class CrossDecoder(MLPDecoder):
    """MLP of z_u^i ⊙ z_v^j for all layers i and j (Tan et al., 2023). Rows hold every layer."""

    def __init__(self, width: int, hidden: list[int], dropout: float, layers: int = 1) -> None:
        super().__init__(layers * layers * width, hidden, dropout)
        self.width = width

    def combine(self, left: Tensor, right: Tensor) -> Tensor:
        lefts, rights = left.split(self.width, -1), right.split(self.width, -1)
        return torch.cat([one * other for one in lefts for other in rights], -1)


DECODERS: Registry[Callable[..., nn.Module]] = Registry(
    "decoder",
    {"dot": DotDecoder, "mlp": ProductDecoder, "concat": ConcatDecoder, "cross": CrossDecoder},
)


@torch.no_grad()
def score_pairs(decoder: nn.Module, left: Tensor, right: Tensor, pairs: Tensor) -> Tensor:
    """One logit per pair. Pairs are unordered, so both orders are scored and averaged."""
    scores = []
    for u, v in pairs.to(left.device).split(block_rows(left.shape[1], left.device), 1):
        forward = decoder(left.index_select(0, u), right.index_select(0, v))
        backward = decoder(left.index_select(0, v), right.index_select(0, u))
        scores.append((forward + backward) / 2)
    return torch.cat(scores).cpu()
