"""Executes notebooks in place: python -m gaelib_papers.refresh [--live] NOTEBOOK...

Cells tagged `live` train, and keep their outputs unless --live is given. All others are quick.
"""

import sys
from contextlib import ExitStack
from pathlib import Path

import nbformat
from jupyter_client.manager import KernelManager
from nbclient import NotebookClient

from gaelib.files import write_text

QUIET = ["--IPKernelApp.log_level=CRITICAL"]


def refresh(path: Path, live: bool, kernel: KernelManager | None) -> None:
    node = nbformat.read(path, as_version=4)
    # Only a shared kernel is reset: that drops `__main__.__spec__`, which Dask needs to start.
    node.cells.insert(0, nbformat.v4.new_code_cell("%reset -f" if kernel else ""))
    options: dict = {"record_timing": False, "store_widget_state": False, "timeout": None}
    options |= {} if live else {"skip_cells_with_tag": "live"}
    options |= {"extra_arguments": QUIET, "km": kernel}
    NotebookClient(node, resources={"metadata": {"path": path.parent}}, **options).execute()
    del node.cells[0]
    for count, cell in enumerate((cell for cell in node.cells if cell.cell_type == "code"), 1):
        for numbered in cell, *(output for output in cell.outputs if "execution_count" in output):
            numbered.execution_count = count
    write_text(path, nbformat.writes(node) + "\n")


if __name__ == "__main__":
    live = "--live" in sys.argv
    with ExitStack() as stack:
        shared = None
        if not live:  # importing torch takes longer than the rest
            shared = KernelManager()
            shared.start_kernel(extra_arguments=QUIET)
            stack.callback(shared.shutdown_kernel, now=True)
        for name in (argument for argument in sys.argv[1:] if argument != "--live"):
            print(name, flush=True)
            refresh(Path(name), live, shared)
