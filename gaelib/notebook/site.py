"""The pages of an output folder: one for each executed notebook, and a front page.

They load nothing from a network, so formulas become MathML here.
"""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

import nbformat
from jinja2 import Environment, PackageLoader
from latex2mathml.converter import convert
from nbconvert.filters import Highlight2HTML, strip_ansi
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from pygments.formatters import HtmlFormatter

from gaelib.files import NOTEBOOKS, check_destination, write_text

# Every front page that gaelib has written has this, and no other file is replaced.
TITLE = "<title>gaelib reproduction</title>"


class _Renderer(IPythonRenderer):
    def link(self, text: str, url: str, title: str | None = None) -> str:
        """The manual and the other notebooks are not beside these pages."""
        beside_source = "://" not in url and url.partition("#")[0].endswith((".md", ".ipynb"))
        return text if beside_source else super().link(text, url, title)

    def block_math(self, body: str) -> str:
        return self.inline_math(body, "block")

    def inline_math(self, body: str, display: str = "inline") -> str:
        try:
            return convert(body, display=display)
        except Exception:  # the converter's errors share no class
            return f"<code>{self.escape_html(body)}</code>"


def _markdown(text: str, attachments: Any = None) -> str:
    renderer = _Renderer(escape=False, exclude_anchor_links=True, attachments=attachments)
    return MarkdownWithMath(renderer=renderer).render(text)


_TEMPLATES = Environment(loader=PackageLoader(__package__), autoescape=True, trim_blocks=True)
_TEMPLATES.filters |= {"markdown": _markdown, "python": Highlight2HTML(), "plain": strip_ansi}
_TEMPLATES.globals["code_style"] = lambda name: HtmlFormatter(style=name).get_token_style_defs()


def labelled(node: Any) -> Iterator[tuple[dict[str, str], Any]]:
    """The label and the data of each output that a `Page` showed."""
    for cell in node.cells:
        for output in cell.get("outputs", ()):
            if label := output.get("metadata", {}).get("gaelib"):
                yield label, output.data


def said(node: Any, *roles: str) -> list[str]:
    return [data["text/markdown"] for label, data in labelled(node) if label.get("role") in roles]


def _executed(path: Path) -> Any:
    """The notebook at `path` if papermill wrote it, or else None."""
    try:
        node = nbformat.read(path, as_version=4)
    except OSError, ValueError, AttributeError, nbformat.ValidationError:
        return None
    return node if node.metadata.get("papermill", {}).get("start_time") else None


def check_free(out: Path, sources: dict[str, Path]) -> None:
    """Refuses a folder in which a file that `gaelib reproduce` did not write would be replaced."""
    index = check_destination(out / "index.html")
    taken = [index] if index.exists() and TITLE.encode() not in index.read_bytes() else []
    for name in sources:
        paths = (out / "notebooks" / f"{name}.{suffix}" for suffix in ("ipynb", "html"))
        copy, page = (check_destination(path, sources.values()) for path in paths)
        taken += [] if _executed(copy) else [path for path in (copy, page) if path.exists()]
    if taken:
        raise ValueError(f"{taken[0]} is not gaelib's, and would be lost. Choose another --out.")
    if (out / "notebooks").expanduser().resolve() == NOTEBOOKS.resolve():
        raise ValueError(f"Writing to {out} would add to gaelib's notebooks. Choose another --out.")


def write_notebook(out: Path, name: str, node: Any, failure: str) -> None:
    node.metadata["gaelib"] = {"failure": failure}
    write_text(out / "notebooks" / f"{name}.ipynb", nbformat.writes(node))
    facts = {"name": name, "root": "../" * (name.count("/") + 1), "failure": failure}
    page = _TEMPLATES.get_template("notebook.html").render(cells=node.cells, **facts)
    write_text(out / "notebooks" / f"{name}.html", page)


def write_index(out: Path, latest: list[str]) -> None:
    """Lists the notebooks `latest`, and below them those that earlier commands left in `out`."""
    folder, entries = out / "notebooks", []
    for path in sorted(sorted(folder.rglob("*.ipynb")), key=lambda path: path.parent, reverse=True):
        if not (node := _executed(path)) or not path.with_suffix(".html").exists():
            continue
        name = path.relative_to(folder).with_suffix("").as_posix()
        headings = [
            c.source for c in node.cells if c.cell_type == "markdown" and c.source[:2] == "# "
        ]
        tables = {label["table"]: data for label, data in labelled(node) if "table" in label}
        entry = {
            "name": name,
            "title": headings[0].splitlines()[0][2:] if headings else name,
            "when": datetime.fromisoformat(node.metadata.papermill.start_time).astimezone(),
            "failure": node.metadata.get("gaelib", {}).get("failure"),
            "demo": any(
                label.get("role") == "ran" and label["demo"] for label, _ in labelled(node)
            ),
            "ran": said(node, "ran"),
            "found": said(node, "found"),
            "live": tables.get(f"tables/{name}/live", {}).get("text/html"),
            "paper": f"tables/{name}/paper" in tables,
        }
        entries.append(entry)
    now = [entry for entry in entries if entry["name"] in latest]
    earlier = [entry for entry in entries if entry not in now]
    page = _TEMPLATES.get_template("index.html").render(now=now, earlier=earlier)
    write_text(out / "index.html", page)
