"""Timing a program from its start to its exit."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import gaelib
from gaelib import allocator

# A process inherits its parent's peak memory, so a small one stands between.
_WATCH = """
import json, resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.run(sys.argv[1:]).returncode
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
peak >>= 20 if sys.platform == "darwin" else 10
print(json.dumps({"seconds": round(time.perf_counter() - start, 2), "peak_memory_mb": peak}))
sys.exit(status)
"""


def run_python(
    arguments: list[str], keep_memory: bool = False, checkout: str = "", python: str = ""
) -> tuple[list[str], dict[str, Any]]:
    """The lines that it printed, and its time and peak memory.

    `checkout` is a folder with another version of gaelib, and `python` another interpreter.
    """
    environment = {k: v for k, v in os.environ.items() if k not in allocator.ENVIRONMENT}
    environment |= allocator.ENVIRONMENT if keep_memory else {}
    environment |= {"PYTHONPATH": str(Path(checkout).resolve())} if checkout else {}
    command = [sys.executable, "-c", _WATCH, python or sys.executable, "-P", *arguments]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"A timing failed with status {done.returncode}: {done.stderr[-500:]}")
    *lines, figures = done.stdout.splitlines()
    return lines, json.loads(figures)


def time_python(arguments: list[str], **options: Any) -> tuple[list[str], dict[str, Any]]:
    """`run_python`, which is repeated if it had to compile a kernel."""
    cache = Path(os.environ.get("NUMBA_CACHE_DIR") or Path(gaelib.__file__).parent)
    before = set(cache.rglob("*.nbi"))
    found = run_python(arguments, **options)
    return found if set(cache.rglob("*.nbi")) <= before else run_python(arguments, **options)


def version_of(checkout: str) -> str:
    return run_python(["-c", "import gaelib; print(gaelib.__version__)"], checkout=checkout)[0][0]
