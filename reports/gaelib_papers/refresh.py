"""Executes notebooks in place: python -m gaelib_papers.refresh [--live] NOTEBOOK...

Cells tagged `live` train, and keep their outputs unless --live is given. All others are quick.
"""

import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from gaelib.files import write_text


def refresh(path: Path, live: bool) -> None:
    node = nbformat.read(path, as_version=4)
    options: dict = {"record_timing": False, "store_widget_state": False, "timeout": None}
    options |= {} if live else {"skip_cells_with_tag": "live"}
    options["extra_arguments"] = ["--IPKernelApp.log_level=CRITICAL"]
    NotebookClient(node, resources={"metadata": {"path": path.parent}}, **options).execute()
    for count, cell in enumerate((cell for cell in node.cells if cell.cell_type == "code"), 1):
        for numbered in cell, *(output for output in cell.outputs if "execution_count" in output):
            numbered.execution_count = count
    write_text(path, nbformat.writes(node) + "\n")


if __name__ == "__main__":
    for name in (argument for argument in sys.argv[1:] if argument != "--live"):
        print(name, flush=True)
        refresh(Path(name), "--live" in sys.argv)
