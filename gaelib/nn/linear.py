"""Linear maps of dense or sparse inputs."""

from itertools import pairwise
from typing import Any

import torch
from torch import Tensor, nn

from gaelib.nn.buffers import empty, summed
from gaelib.nn.dropped import Dropped, dropout_before_product
from gaelib.nn.features import Features
from gaelib.nn.kernels import dense_products
from gaelib.nn.kernels.launch import CACHED_VALUES, IS_X86, launch, suits, threads_for
from gaelib.nn.precision import autocast, cast

# Below this many multiply-adds, oneDNN's set-up for a new shape outweighs its speed.
_ONEDNN_WORK = 1 << 24


def _is_tuned(a: Tensor, b: Tensor) -> bool:
    fits = a.dim() == b.dim() == 2 and a.shape[1] == len(b) and a.dtype == b.dtype
    return fits and IS_X86 and suits(a, b)


def product(a: Tensor, b: Tensor, repeated: bool = False) -> Tensor:
    """`a @ b` with no gradient. `repeated` says that many products have this same shape.

    torch sends float32 products to MKL, which on AMD processors is half as fast as the others.
    """
    if not _is_tuned(a, b):
        return a @ b
    (rows, inner), columns = a.shape, b.shape[1]
    work = rows * inner * columns
    if a.dtype == torch.bfloat16:
        return torch.mm(a.detach(), b.detach(), out=empty(rows, columns, dtype=a.dtype))
    if a.T.is_contiguous() and inner > columns and rows * columns <= CACHED_VALUES:
        sums = empty(threads_for(work // 16), rows, columns).zero_()
        launch(dense_products.transposed_times, len(sums), a.T, b, sums)
        return summed(sums)
    if rows >= 8 and b.numel() <= CACHED_VALUES:
        out = empty(rows, columns)
        launch(dense_products.times, threads_for(work // 16), a, b, out)
        return out
    if (repeated or work >= _ONEDNN_WORK) and torch.backends.mkldnn.is_available():
        # Given a slice of a wider matrix, oneDNN falls back to a kernel a hundred times as slow.
        b = b if b.T.is_contiguous() else b.contiguous()
        return torch.ops.mkldnn._linear_pointwise(a, b.T, None, "none", [], "")
    return a @ b


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor) -> Tensor:
        ctx.cast = autocast(x), autocast(weight)
        ctx.save_for_backward(x, weight)
        return product(*ctx.cast)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        given = ctx.saved_tensors
        if torch.is_grad_enabled():  # a gradient of this gradient is wanted
            x, weight = (each.to(grad.dtype) for each in given)
            return grad @ weight.T, x.T @ grad
        x, weight = vars(ctx).pop("cast", None) or (cast(each, grad.dtype) for each in given)
        x_grad = weight_grad = None
        if ctx.needs_input_grad[0]:
            x_grad = cast(product(grad, weight.T), given[0].dtype)
        if ctx.needs_input_grad[1]:
            # The result's rows should be long, and lie as the weight's do.
            turned = not weight.is_contiguous() or grad.shape[1] < min(x.shape[1], 32)
            weight_grad = product(grad.T, x).T if turned else product(x.T, grad)
            weight_grad = cast(weight_grad, given[1].dtype)
        return x_grad, weight_grad


def matmul(x: Features, weight: Tensor) -> Tensor:
    """`x @ weight` by the fastest route."""
    if isinstance(x, Dropped) and not x.suits(weight):
        x = x.to_dense()
    if isinstance(x, Tensor) and x.dim() == weight.dim() == 2 and suits(x, weight):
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
            x = layer(dropout_before_product(x, self.dropout, self.training)).relu_()
        return x

    def forward(self, x: Features) -> Tensor:
        return self.last(self.trunk(x))
