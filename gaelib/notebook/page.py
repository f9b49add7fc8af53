"""Showing a notebook's results, and keeping them as files.

Each output is labelled in its metadata, where `gaelib reproduce` finds it for the front page.
"""

import io
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from IPython.display import Image, Markdown, display
from matplotlib.figure import Figure

from gaelib.display.table import Table, as_markdown
from gaelib.files import replacing


@cache
def _scratch() -> TemporaryDirectory:
    """A folder that lasts as long as the kernel."""
    return TemporaryDirectory(prefix="gaelib-")


class Page:
    """Shows tables, figures and findings, and saves the first two under `out`.

    With no `out`, the demo leaves no file. Anything else is worth keeping, and goes to ./out.
    """

    def __init__(self, name: str, out: Any = "", demo: bool = True) -> None:
        self.name, self.is_demo = name, demo
        self.out = Path(str(out or "out")).expanduser() if out or not demo else None

    @property
    def store(self) -> Path:
        """The folder for run records. Even the demo has one, so an interrupted cell resumes."""
        return (self.out or Path(_scratch().name)) / "runs"

    def show(self, item: Table | Figure | Path, label: str, caption: str = "") -> None:
        """`label` names the files. A `Path` is a PNG file. A table has its own caption."""
        if isinstance(item, Table):
            stem = f"tables/{self.name}/{label}"
            if self.out:
                item.save(self.out / stem)
            display(item, metadata={"gaelib": {"table": stem}})
            return
        png = io.BytesIO()
        if isinstance(item, Path):
            png.write(item.read_bytes())
        else:
            item.savefig(png, format="png")
        display(Image(png.getvalue(), alt=caption or label), metadata={"gaelib": {"figure": label}})
        if caption:
            display(Markdown(f"*{as_markdown(caption)}*"))
        if self.out:
            with replacing(self.out / "figures" / self.name / f"{label}.png") as scratch:
                scratch.write_bytes(png.getvalue())

    def say(self, *findings: str, role: str = "details") -> None:
        """Shows paragraphs of Markdown, but for the empty ones.

        The front page repeats those whose `role` is "ran" (what this run did) or "found" (what the
        shipped records say, in a sentence or two). The report repeats "found" and "details".
        """
        text = "\n\n".join(filter(None, findings))
        display(Markdown(text), metadata={"gaelib": {"role": role, "demo": self.is_demo}})
