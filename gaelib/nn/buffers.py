"""Memory for a step's large tensors.

Memory that is fresh from the system takes longer to touch than most operations take to fill it,
and the C allocator hands a step's tensors back to the system as soon as the step ends.
"""

import math
import weakref
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import numpy as np
import torch
from torch import Tensor

_CACHE_LINE, _SMALLEST, _LARGEST_KEPT = 64, 1 << 17, 1 << 28


class _Pool:
    def __init__(self) -> None:
        self.unused: dict[int, list[np.ndarray]] = defaultdict(list)
        self.watches: dict[int, weakref.ref] = {}

    def lend(self, size: int) -> np.ndarray:
        # Sizes are rounded up to a power of two. What is never touched takes no memory.
        unused = self.unused[bits := (size - 1).bit_length()]
        whole = unused.pop() if unused else _aligned(1 << bits)
        part = whole[:size]
        self.watches[id(whole)] = weakref.ref(part, lambda _: unused.append(whole))
        return part


_pool: ContextVar[_Pool | None] = ContextVar("pool", default=None)


@contextmanager
def reusing_buffers() -> Iterator[None]:
    """Within the block, `empty` takes the memory of its tensors that are gone."""
    # Once glibc has seen a block of this size freed, it keeps more of torch's temporaries too.
    np.empty(31 << 20, np.uint8)
    token = _pool.set(_Pool())
    try:
        yield
    finally:
        _pool.reset(token)


def _aligned(size: int) -> np.ndarray:
    raw = np.empty(size + _CACHE_LINE, np.uint8)
    return raw[-raw.ctypes.data % _CACHE_LINE :][:size]


def empty(*shape: int, dtype: torch.dtype = torch.float32) -> Tensor:
    """`torch.empty` on the CPU. Large tensors come from NumPy, which asks for huge pages."""
    size, pool = math.prod(shape) * dtype.itemsize, _pool.get()
    if size < _SMALLEST:
        return torch.empty(shape, dtype=dtype)
    memory = pool.lend(size) if pool and size <= _LARGEST_KEPT else _aligned(size)
    return torch.frombuffer(memory, dtype=dtype).resize_(shape)  # type: ignore[arg-type]


def summed(parts: Tensor) -> Tensor:
    """The sum over the first dimension, in the place of the first part."""
    total, *others = parts
    for other in others:
        total.add_(other)
    return total.detach()
