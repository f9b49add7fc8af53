"""Linear maps of dense or sparse inputs."""

from itertools import pairwise
from typing import Any

import torch
from torch import Tensor, nn

from gaelib.nn.features import Features, dropout

_HAS_ONEDNN = torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability() in (
    "AVX2",
    "AVX512",
)
# Below this many multiply-adds, oneDNN's set-up for a new shape outweighs its speed.
_ONEDNN_WORK = 1 << 24


def _suits_onednn(a: Tensor, b: Tensor, repeated: bool = False) -> bool:
    worthwhile = repeated or a.numel() * b.shape[1] >= _ONEDNN_WORK
    return _HAS_ONEDNN and worthwhile and a.is_cpu and a.dim() == 2 and a.dtype == torch.float32


def product(a: Tensor, b: Tensor, repeated: bool = False) -> Tensor:
    """`a @ b` with no gradient. `repeated` says that many products have this same shape.

    torch sends float32 products to MKL, which on AMD processors is half as fast as oneDNN.
    """
    if _suits_onednn(a, b, repeated):
        # Given a slice of a wider matrix, oneDNN falls back to a kernel a hundred times as slow.
        b = b if b.T.is_contiguous() else b.contiguous()
        return torch.ops.mkldnn._linear_pointwise(a, b.T, None, "none", [], "")
    return a @ b


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor) -> Tensor:
        ctx.save_for_backward(x, weight)
        return product(x, weight)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, Tensor | None]:
        x, weight = ctx.saved_tensors
        if torch.is_grad_enabled():  # a gradient of this gradient is wanted
            return grad @ weight.T, x.T @ grad
        x_grad = product(grad, weight.T) if ctx.needs_input_grad[0] else None
        if not ctx.needs_input_grad[1]:
            return x_grad, None
        # The transposed operand is copied, so it should be the narrower one.
        narrow = grad.shape[1] < x.shape[1]
        return x_grad, product(grad.T, x).T if narrow else product(x.T, grad)


def matmul(x: Features, weight: Tensor) -> Tensor:
    """`x @ weight` by the fastest route."""
    if torch.is_autocast_enabled(x.device.type):
        return x @ weight.to(torch.get_autocast_dtype(x.device.type))
    if isinstance(x, Tensor) and _suits_onednn(x, weight):
        return _Product.apply(x, weight)
    return x @ weight


def uniform(*shape: int, bound: float) -> nn.Parameter:
    return nn.Parameter(torch.empty(shape).uniform_(-bound, bound))


def glorot(rows: int, cols: int) -> nn.Parameter:
    return uniform(rows, cols, bound=(6 / (rows + cols)) ** 0.5)


class Linear(nn.Module):
    """x W + b, initialised as `torch.nn.Linear`. W is inputs × outputs, as sparse x needs it."""

    def __init__(self, inputs: int, outputs: int, bias: bool = True) -> None:
        super().__init__()
        self.weight = uniform(inputs, outputs, bound=inputs**-0.5)
        self.bias = uniform(outputs, bound=inputs**-0.5) if bias else None

    def forward(self, x: Features) -> Tensor:
        out = matmul(x, self.weight)
        return out if self.bias is None else out.add_(self.bias.to(out.dtype))


class MLP(nn.Module):
    """Linear maps of the given widths, with dropout before and ReLU after each hidden one."""

    def __init__(self, widths: list[int], dropout: float = 0.0) -> None:
        super().__init__()
        self.dropout = dropout
        self.hidden = nn.ModuleList(Linear(*pair) for pair in pairwise(widths[:-1]))
        self.last = Linear(widths[-2], widths[-1])

    def trunk(self, x: Features) -> Features:
        """The input of the last linear map."""
        for layer in self.hidden:
            x = layer(dropout(x, self.dropout, self.training)).relu_()
        return x

    def forward(self, x: Features) -> Tensor:
        return self.last(self.trunk(x))
