"""Features in which a learned mask token stands in for some nodes.

The token goes through a linear map once, not once for each node, and dropout leaves it alone.
"""

from dataclasses import dataclass, replace

import torch
from torch import Tensor

from gaelib.nn.features import Features, dense, dropout, index_rows
from gaelib.nn.linear import matmul
from gaelib.nn.pattern import Pattern
from gaelib.nn.precision import mixed_precision
from gaelib.nn.sparse import Sparse


def _map(token: Tensor, weight: Tensor) -> Tensor:
    with mixed_precision(weight.device, False):  # one row is not worth a cast of all the weights
        return matmul(token.to(weight.dtype).unsqueeze(0), weight).squeeze(0)


@dataclass
class Tokenized:
    """Node i has row `slot[i]` of `rows`, or the token where that is one past the last row."""

    rows: Features
    slot: Tensor
    token: Tensor

    @classmethod
    def at(cls, masked: Tensor, rows: Features, token: Tensor) -> Tokenized:
        """The token for the marked nodes, and `rows` in turn for the others."""
        return cls(rows, torch.where(masked, rows.shape[0], (~masked).cumsum(0) - 1), token)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.slot), self.rows.shape[1]

    @property
    def device(self) -> torch.device:
        return self.slot.device

    def __matmul__(self, weight: Tensor) -> Tensor:
        return Tokenized(matmul(self.rows, weight), self.slot, _map(self.token, weight)).to_dense()

    def index_rows(self, rows: Tensor) -> Tokenized:
        return replace(self, slot=self.slot.take(rows))

    def dropout(self, p: float) -> Tokenized:
        return replace(self, rows=dropout(self.rows, p))

    def distinct_rows(self) -> Tensor:
        rows = dense(self.rows)
        return torch.cat([rows, self.token.to(rows.dtype).unsqueeze(0)])

    def to_dense(self) -> Tensor:
        return dense(index_rows(self.distinct_rows(), self.slot))

    def folded_into(self, mixing: Sparse) -> Sparse:
        """M such that `M @ distinct_rows()` equals `mixing @ to_dense()`."""
        old = mixing.pattern
        return Sparse(
            Pattern(old.ptr, self.slot.take(old.col), self.rows.shape[0] + 1), mixing.value
        )


@dataclass
class Blended:
    """(1 − share_i) x_i + share_i · token, which lets a gradient reach the choice of the mask."""

    x: Features
    share: Tensor
    token: Tensor

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.share), len(self.token)

    @property
    def device(self) -> torch.device:
        return self.share.device

    def __matmul__(self, weight: Tensor) -> Tensor:
        return Blended(matmul(self.x, weight), self.share, _map(self.token, weight)).to_dense()

    def index_rows(self, rows: Tensor) -> Blended:
        return Blended(index_rows(self.x, rows), self.share.gather(0, rows), self.token)

    def dropout(self, p: float) -> Blended:
        return replace(self, x=dropout(self.x, p))

    def to_dense(self) -> Tensor:
        x = dense(self.x)
        return x.lerp(self.token.to(x.dtype), self.share.to(x.dtype).unsqueeze(1))
