"""What a record says about the machine that it was made on."""

import platform
import sys
from functools import cache
from typing import Any

import numpy
import psutil
import sklearn
import torch
import torch_geometric

import gaelib


def reset_peak_memory(device: torch.device) -> None:
    if device.type == "cuda":
        torch.cuda.init()
        torch.cuda.reset_peak_memory_stats(device)


def peak_memory_mb(device: torch.device) -> int:
    """On a GPU, the peak since the last reset; on the CPU, the peak of the whole process."""
    if device.type == "cuda":
        return torch.cuda.max_memory_allocated(device) >> 20
    if sys.platform == "win32":
        return psutil.Process().memory_info().peak_wset >> 20
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> (20 if psutil.MACOS else 10)


@cache
def _hardware(device: torch.device) -> str:
    if device.type == "cuda":
        return torch.cuda.get_device_name(device)
    return f"{platform.machine()} {torch.backends.cpu.get_cpu_capability()}"


def describe_machine(device: torch.device, user_code: dict[str, str]) -> dict[str, Any]:
    libraries = gaelib, torch, torch_geometric, sklearn, numpy
    versions = {library.__name__: str(library.__version__) for library in libraries}
    return {
        "device": device.type,
        "hardware": _hardware(device),
        "threads": torch.get_num_threads(),
        "peak_memory_mb": peak_memory_mb(device),
        "versions": versions | {"python": platform.python_version()} | user_code,
    }
