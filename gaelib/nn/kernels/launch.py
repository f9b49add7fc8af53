"""Calling a compiled loop on tensors, on as many threads as torch has."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
import numpy as np
import torch
import xxhash
from numba.extending import register_jitable
from torch import Tensor

# Numba's cache would miss a change to a function that a kernel calls.
_SOURCES = xxhash.xxh32_hexdigest(
    b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
)
_OPTIONS = {"fastmath": {"contract", "reassoc"}, "error_model": "numpy"}
# On other processors, torch's own dense product is not known to be slower than ours.
IS_X86 = torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")
CACHED_VALUES = 1 << 18  # a matrix of this size stays in a core's own cache
_WORK_PER_THREAD = 1 << 16
_STORED_AS = {torch.bfloat16: torch.uint16, torch.bool: torch.uint8}

jitted = register_jitable(**_OPTIONS)


def suits(*tensors: Tensor) -> bool:
    """Whether the kernels take these tensors."""
    return all(t.is_cpu and t.dtype in (torch.float32, torch.bfloat16) for t in tensors)


def threads_for(work: int) -> int:
    """How many threads are worth waking for so many multiplications."""
    most = min(torch.get_num_threads(), numba.config.NUMBA_NUM_THREADS)
    return max(1, min(most, work // _WORK_PER_THREAD))


def launch(kernel: Callable[..., None], parts: int, *arguments: Any) -> None:
    """Calls `kernel(part, parts, *arguments)` for every part at once, with tensors as arrays."""
    arrays = tuple([_as_array(a) if isinstance(a, Tensor) else a for a in arguments])
    kinds = "".join([a.dtype.char for a in arrays if isinstance(a, np.ndarray)])
    run = _compiled(kernel, kinds, parts > 1)
    if parts == 1:
        return run(parts, arrays)
    ours, users = torch.get_num_threads(), numba.get_num_threads()
    if torch.get_num_threads() != ours:  # starting Numba's threads resets torch's
        torch.set_num_threads(ours)
    if users == ours:
        return run(parts, arrays)
    numba.set_num_threads(threads_for(1 << 62))
    try:
        run(parts, arrays)
    finally:
        numba.set_num_threads(users)


def _as_array(tensor: Tensor) -> np.ndarray:
    if stored := _STORED_AS.get(tensor.dtype):
        tensor = tensor.view(stored)
    return tensor.contiguous().numpy(force=True)


@cache
def _compiled(kernel: Callable[..., None], kinds: str, parallel: bool) -> Callable[..., None]:
    def run(parts: int, arrays: tuple) -> None:
        for part in numba.prange(parts):
            kernel(np.int64(part), parts, *arrays)

    # A file to each version, so that processes which compile at the same time cannot mix them up.
    kinds = xxhash.xxh32_hexdigest(kinds.encode())
    run.__qualname__ = f"{kernel.__name__}_{kinds}_{parallel}_{_SOURCES}"
    name = f"{kernel.__module__.rpartition('.')[2]}.{kernel.__name__}"
    run.__code__ = run.__code__.replace(co_name=name)  # for profilers
    return numba.njit(run, parallel=parallel, cache=True, **_OPTIONS)


@jitted
def share(count: int, part: int, parts: int) -> range:
    """This part's share of `range(count)`."""
    return range(count * part // parts, count * (part + 1) // parts)
