"""Dropout of a hidden layer that the next product applies, which saves four passes over it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import torch
from torch import Tensor

from gaelib.nn.buffers import empty, summed
from gaelib.nn.features import Features, dense, dropout, index_rows, masked
from gaelib.nn.kernels.dense_products import TILE, masked_times, masked_times_backward
from gaelib.nn.kernels.launch import CACHED_VALUES, IS_X86, launch, threads_for
from gaelib.nn.random import bernoulli


def dropout_before_product(x: Features, p: float, training: bool) -> Any:
    """`dropout`, with the same draws."""
    hidden = isinstance(x, Tensor) and x.requires_grad and x.dim() == 2
    if not (hidden and training and p and IS_X86) or torch.is_autocast_enabled("cpu"):
        return dropout(x, p, training)
    x = dense(x)
    if not x.is_cpu or x.dtype != torch.float32:
        return dropout(x, p)
    return Dropped(x, bernoulli(x.shape, 1 - p, x.device), 1 / (1 - p))


@dataclass
class Dropped:
    """x · mask · scale."""

    x: Tensor
    mask: Tensor
    scale: float

    @property
    def shape(self) -> tuple[int, int]:
        return self.x.shape[0], self.x.shape[1]

    @property
    def device(self) -> torch.device:
        return self.x.device

    def suits(self, weight: Tensor) -> bool:
        fits = weight.dim() == 2 and len(weight) == self.shape[1] and weight.dtype == self.x.dtype
        return fits and weight.numel() <= CACHED_VALUES

    def __matmul__(self, weight: Tensor) -> Tensor:
        if not self.suits(weight):
            return self.to_dense() @ weight
        return _Product.apply(self.x, weight * self.scale, self.mask)

    def index_rows(self, rows: Tensor) -> Any:
        return index_rows(self.to_dense(), rows)

    def dropout(self, p: float) -> Any:
        return dropout(self.to_dense(), p)

    def to_dense(self) -> Tensor:
        return self._written_out

    @cached_property
    def _written_out(self) -> Tensor:
        return masked(self.x, self.mask, self.scale)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, mask: Tensor) -> Tensor:
        ctx.save_for_backward(x, weight, mask)
        ctx.parts = parts = threads_for(len(x) * weight.numel() // 16)
        out = empty(len(x), weight.shape[1])
        launch(masked_times, parts, x, mask, weight, out, empty(parts, TILE, len(weight)))
        return out

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, Tensor, None]:
        (x, weight, mask), parts = ctx.saved_tensors, ctx.parts
        if torch.is_grad_enabled():  # a gradient of this gradient is wanted
            return grad @ weight.T * mask, (x * mask).T @ grad, None
        grads = empty(*x.shape), empty(parts, *weight.shape).zero_()
        tile = empty(parts, TILE, len(weight))
        launch(masked_times_backward, parts, x, mask, weight.T, grad, *grads, tile)
        return grads[0], summed(grads[1]), None
