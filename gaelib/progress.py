"""Progress bars, shown only where a person is watching."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")

# `gaelib reproduce` names its terminal here, so that bars reach it and stay out of the notebook.
TERMINAL = "GAELIB_TERMINAL"


def _in_live_notebook() -> bool:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    kernel = getattr(shell, "kernel", None)
    # JupyterLab offers the kernel a keyboard; papermill and nbval do not.
    return bool(kernel and kernel.get_parent().get("content", {}).get("allow_stdin"))


def progress(items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    with ExitStack() as stack:
        screen = sys.stderr
        if TERMINAL in os.environ:
            screen = stack.enter_context(Path(os.environ[TERMINAL]).open("w", encoding="utf-8"))
        if screen.isatty() or _in_live_notebook():
            items = stack.enter_context(tqdm(items, label, total, False, screen, delay=1))
        yield from items
