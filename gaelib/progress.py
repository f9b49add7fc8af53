"""Progress bars, shown only where a person is watching."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from tqdm import tqdm

# `gaelib reproduce` names its terminal here, so that bars reach it and stay out of the notebook.
TERMINAL = "GAELIB_TERMINAL"


def _in_live_notebook() -> bool:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    kernel = getattr(shell, "kernel", None)
    # JupyterLab offers the kernel a keyboard; papermill and nbval do not.
    return bool(kernel and kernel.get_parent().get("content", {}).get("allow_stdin"))


def progress[T](items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    with ExitStack() as stack:
        screen = sys.stderr
        if TERMINAL in os.environ:
            screen = stack.enter_context(Path(os.environ[TERMINAL]).open("w", encoding="utf-8"))
        bar = partial(tqdm, items, label, total, leave=False, delay=1)
        if screen.isatty():
            items = stack.enter_context(bar(file=screen))
        elif _in_live_notebook():
            # A notebook shows stderr in red and cannot move its cursor up, so bars share a line.
            items = stack.enter_context(bar(file=sys.stdout, position=0, ncols=80))
        yield from items
