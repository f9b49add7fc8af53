"""Bringing feature columns and edge weights to one scale."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from gaelib.nn.sparse import Sparse

FITTED_VALUES = 1 << 24


def _shift_and_scale(columns: Any) -> tuple[np.ndarray, np.ndarray]:
    filled = (columns != 0).sum(0)
    mostly_filled = filled > columns.shape[0] / 2
    shift, scale = np.zeros(len(filled)), np.sqrt((columns**2).sum(0) / filled.clip(min=1))
    block = columns[:, mostly_filled]
    block = block if isinstance(block, np.ndarray) else block.toarray()
    shift[mostly_filled], scale[mostly_filled] = block.mean(0), block.std(0)
    return shift, np.where(scale > 0, scale, 1)


class Scaler(nn.Module):
    """Leaves features as they are until it is fitted."""

    shift: Tensor
    scale: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("shift", torch.zeros(width))
        self.register_buffer("scale", torch.ones(width))

    def fit(self, x: Tensor | Sparse) -> None:
        """Standardises columns, except that mostly zero ones keep their zeros.

        Those are divided by the root mean square of their other values, so 0/1 columns stay.
        """
        if isinstance(x, Sparse):
            parts = [_shift_and_scale(x.to_scipy().astype(np.float64))]
        else:  # a few columns at a time, since each step copies them in double precision
            groups = x.split(max(1, FITTED_VALUES // len(x)), 1)
            parts = [_shift_and_scale(group.numpy().astype(np.float64)) for group in groups]
        for buffer, values in zip((self.shift, self.scale), zip(*parts)):
            buffer.copy_(torch.from_numpy(np.concatenate(values)))

    def forward(self, x: Tensor | Sparse) -> Tensor | Sparse:
        shift, scale = self.shift.cpu(), self.scale.cpu()
        if not shift.any() and (scale == 1).all():
            return x
        if isinstance(x, Sparse) and not shift.any():
            return Sparse(x.pattern, x.value / scale.take(x.pattern.col))
        return (x.to_dense() - shift).div_(scale)


class WeightUnit(nn.Module):
    """Divides weights by the training graph's mean, which sets them beside self-loops of 1."""

    unit: Tensor  # 0 if that graph had no weights; empty if unknown, as in a model of format 1

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("unit", torch.empty(0, dtype=torch.float64))

    @property
    def fitted(self) -> bool:
        return len(self.unit) > 0

    def fit(self, weight: Tensor | None) -> None:
        mean = 0 if weight is None or not len(weight) else float(weight.mean())
        self.unit = self.unit.new_tensor([mean])

    def check(self, weight: Tensor | None) -> None:
        if weight is None and self.unit.any():
            raise ValueError("The model was fitted on weighted edges, but these have no weights.")

    def forward(self, weight: Tensor | None) -> Tensor | None:
        """None for a model that was fitted without weights, whatever this graph has."""
        if weight is None or (self.unit == 0).any():
            return None
        return (weight / (self.unit.cpu() if self.fitted else weight.mean())).float()
