"""Mixed precision: products in bfloat16, and the rest in float32."""

from contextlib import AbstractContextManager, nullcontext

import torch
from torch import Tensor

from gaelib.nn.buffers import empty


def mixed_precision(device: torch.device, on: bool) -> AbstractContextManager:
    if device.type == "meta":
        return nullcontext()
    return torch.autocast(device.type, torch.bfloat16, enabled=on)


def cast(x: Tensor, dtype: torch.dtype) -> Tensor:
    """`x.to(dtype)`, into a buffer where no gradient is traced."""
    if x.dtype == dtype or not x.is_cpu or torch.is_grad_enabled():
        return x.to(dtype)
    if x.dim() == 2 and x.T.is_contiguous():
        return empty(*x.T.shape, dtype=dtype).T.copy_(x)
    return empty(*x.shape, dtype=dtype).copy_(x)


def autocast(x: Tensor) -> Tensor:
    """`x` in the type that products take here."""
    mixed = not x.is_meta and torch.is_autocast_enabled(x.device.type)
    return cast(x, torch.get_autocast_dtype(x.device.type)) if mixed else x
