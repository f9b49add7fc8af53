"""python -m gaelib_papers.report: exports the report notebook, and writes the README's figures."""

import re
from base64 import b64decode

import nbformat
import pandas as pd
from nbconvert import MarkdownExporter

from gaelib.display import frame_table
from gaelib.display.scores import spread
from gaelib.display.titles import method_title
from gaelib.experiments.records import results
from gaelib.files import NOTEBOOKS, REPORTS, replacing, write_text
from gaelib.notebook.site import labelled, said
from gaelib_benchmarks import tables as speed
from gaelib_benchmarks.timing import read_timings
from gaelib_papers.overview import all_cells
from gaelib_papers.tables import all_tables, tally

BLOCK = re.compile(r"(?<=<!-- headline -->\n).*(?=<!-- /headline -->)", re.DOTALL)
HEADLINE = [
    ("lrGAE 3", "maskgae", "auc", "link AUC"),
    ("lrGAE 4", "maskgae", "accuracy", "node accuracy"),
    ("lrGAE 9", "maskgae", "nmi", "clustering NMI"),
    ("colaGAE 3", "colagae", "auc", "link AUC"),
    ("colaGAE 2", "colagae", "accuracy", "node accuracy"),
]


def said_in(name: str, *roles: str) -> list[str]:
    """What a notebook said when it was last refreshed."""
    return said(nbformat.read(NOTEBOOKS / f"{name}.ipynb", as_version=4), *roles)


def export() -> tuple[str, dict[str, bytes]]:
    """The report notebook as Markdown without its code, and its figures by file name."""
    node = nbformat.read(NOTEBOOKS / "report.ipynb", as_version=4)
    figures = {}
    for label, data in labelled(node):
        data.pop("text/html", None)
        if name := label.get("figure"):
            figures[f"figures/{name}.png"] = b64decode(data.pop("image/png"))
            data["text/markdown"] = f"![The figure of {name}](figures/{name}.png)"
    text, _ = MarkdownExporter(exclude_input=True).from_notebook_node(node)
    return re.sub(r"\n\s*\n", "\n\n", text).strip() + "\n", figures


def defaults() -> str:
    names = "beyond/defaults", "beyond/link_defaults"
    vectors, links = (" ".join(said_in(name, "found")) for name in names)
    return (
        "The defaults for your own graph, beside the simple methods that you might try instead:\n\n"
        f"- **[Vectors](notebooks/beyond/defaults.ipynb).** {vectors}\n"
        f"- **[Links](notebooks/beyond/link_defaults.ipynb).** {links}"
    )


def headline() -> str:
    cells = all_cells(all_tables(results()))
    rows = pd.DataFrame(HEADLINE, columns=["table", "method", "metric", "Score"])
    cora = rows.merge(cells[cells["dataset"] == "Cora"]).dropna(subset="value")
    table = pd.DataFrame(
        {
            "Method": cora["method"].map(method_title),
            "Score": cora["Score"],
            "Ours": list(map(spread, cora["value"], cora["std"])),
            "Seeds": cora["n"].astype(int),
            "Optimistic": cora["optimistic"],
            "Quoted": cora["published"],
        }
    )
    faster = speed.headline(read_timings(), read_timings(kind="speed/avx2"))
    return (
        "On Cora, with MaskGAE at the lrGAE paper's settings and colaGAE as "
        "[we read it](docs/colagae.md). Test data chooses nothing in our figure; the optimistic "
        "one reads the same runs as the lrGAE scripts do.\n\n"
        f"{frame_table(table).markdown().strip()}\n\n"
        "![Accuracy and time of each method on Cora](reports/figures/cost.png)\n\n"
        f"{tally(cells)} [The reproduction report](reports/README.md) has every table, its wide "
        "gaps, and a verdict on each claim.\n\n"
        f"{defaults()}\n\n"
        f"{faster} See [the speed notebook](notebooks/speed.ipynb).\n"
    )


if __name__ == "__main__":
    text, figures = export()
    for file, png in figures.items():
        with replacing(REPORTS / file) as scratch:
            scratch.write_bytes(png)
    write_text(REPORTS / "README.md", text)
    readme, block = REPORTS.parent / "README.md", headline()
    write_text(readme, BLOCK.sub(lambda _: block, readme.read_text(encoding="utf-8")))
