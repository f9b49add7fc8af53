"""torch's ELU and PReLU, which on the CPU take several times as long as these."""

from typing import Any

import torch
from torch import Tensor, nn

from gaelib.nn.buffers import empty
from gaelib.nn.kernels import elementwise
from gaelib.nn.kernels.launch import launch, suits, threads_for


class ELU(nn.ELU):
    """Overwrites its input."""

    def forward(self, x: Tensor) -> Tensor:
        return _ELU.apply(x) if suits(x) and x.is_contiguous() else nn.functional.elu_(x)


class PReLU(nn.PReLU):
    def forward(self, x: Tensor) -> Tensor:
        return _PReLU.apply(x, self.weight) if suits(x) else super().forward(x)


class _ELU(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor) -> Tensor:
        launch(elementwise.elu_, threads_for(x.numel()), x.view(1, -1))
        ctx.mark_dirty(x)
        ctx.save_for_backward(x)
        return x

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> Tensor:
        (y,) = ctx.saved_tensors
        if torch.is_grad_enabled():  # a gradient of this gradient is wanted
            return grad * (y.clamp(max=0) + 1)
        out = empty(*y.shape, dtype=y.dtype)
        rows = (each.reshape(1, -1) for each in (y, grad, out))
        launch(elementwise.elu_backward, threads_for(y.numel()), *rows)
        return out


class _PReLU(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, slope: Tensor) -> Tensor:
        ctx.save_for_backward(x, slope)
        out, parts = empty(*x.shape, dtype=x.dtype), threads_for(x.numel())
        launch(elementwise.prelu, parts, x.reshape(1, -1), slope.item(), out.view(1, -1))
        return out

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, Tensor]:
        x, slope = ctx.saved_tensors
        if torch.is_grad_enabled():
            return grad * torch.where(x > 0, 1, slope), (grad * x.clamp(max=0)).sum().view(1)
        out, sums = empty(*x.shape, dtype=x.dtype), torch.empty(threads_for(x.numel()))
        rows = x.reshape(1, -1), slope.item(), grad.reshape(1, -1), out.view(1, -1)
        launch(elementwise.prelu_backward, len(sums), *rows, sums)
        return out, sums.sum(0, keepdim=True)
