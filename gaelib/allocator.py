"""Managing memory for speed, in processes that gaelib starts and never in the user's.

By default glibc hands each large temporary back to the system, and pays page faults for the next.
"""

import atexit
import ctypes
import gc
import os
import platform
import sys
from pkgutil import resolve_name
from typing import Any

_THRESHOLD = 1 << 30
ENVIRONMENT = {"MALLOC_MMAP_THRESHOLD_": str(_THRESHOLD), "MALLOC_TRIM_THRESHOLD_": str(_THRESHOLD)}
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def tune_process() -> None:
    """Comes before the imports. Collecting garbage among torch's objects costs two seconds."""
    gc.set_threshold(100_000)
    atexit.register(_skip_last_collection)
    _keep_freed_memory()


def _skip_last_collection() -> None:
    # Triton, which comes with a CUDA build of torch, would report its objects as leaks.
    if "triton" not in sys.modules:
        gc.freeze()


def run_tuned(function: str, *arguments: Any) -> None:
    """Tunes a new process, and only then imports and calls `module:function`."""
    tune_process()
    resolve_name(function)(*arguments)


def _keep_freed_memory() -> None:
    """Applies to this process and to those that it starts, unless the user has set their own."""
    if platform.libc_ver()[0] != "glibc" or ENVIRONMENT.keys() & os.environ.keys():
        return
    os.environ.update(ENVIRONMENT)
    for option in _M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD:
        ctypes.CDLL(None).mallopt(option, _THRESHOLD)


def return_large_blocks() -> None:
    """Undoes that for blocks over 32 MiB, for a job that makes a few huge tensors and no more.

    The heap cannot reuse an aligned block for the next of its size, so it would grow threefold.
    """
    if os.environ.get("MALLOC_MMAP_THRESHOLD_") == str(_THRESHOLD):
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 1 << 25)


def return_freed_memory() -> None:
    """Hands back what reading a large table left with Arrow and with the C allocator."""
    import pyarrow

    gc.collect(0)
    pyarrow.default_memory_pool().release_unused()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
