"""reports/README.md: an overview of the records, then the shipped part of each table notebook.

Run `python -m gaelib.report` to write it.
"""

import re
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from gaelib.experiments.records import results
from gaelib.files import REPORTS, replacing, write_text
from gaelib.reporting import gaps, overview
from gaelib.reporting.table import TEMPLATES, Table
from gaelib.reproduce import read_cells, run_cells, table_names


class Section:
    """Stands in for a notebook's `Page`, and keeps what is shown as Markdown."""

    def __init__(self, name: str, figures: dict[str, Figure]) -> None:
        self.name, self.figures = name, figures
        self.parts: list[str] = []

    def show(self, item: Table | Figure | Path, label: str) -> None:
        if isinstance(item, Table):
            self.parts.append(item.markdown().strip())
            return
        file = item.name if isinstance(item, Path) else f"{self.name.replace('/', '_')}_{label}.png"
        if isinstance(item, Figure):
            self.figures[file] = item
        self.parts.append(f"![{self.name}: {label}](figures/{file})")

    def print(self, *words: str) -> None:
        if "checksum" not in words[0]:
            self.parts.append(f"    {' '.join(words)}")


def _section(name: str, figures: dict[str, Figure]) -> str:
    """Runs a notebook without its live part."""
    cells = read_cells(name)
    live, shipped = (
        next(index for index, cell in enumerate(cells) if cell.source.startswith(heading))
        for heading in ("## The live run", "## The paper's")
    )
    section = Section(name, figures)
    scope: dict[str, Any] = {"print": section.print}
    run_cells(cells[:live], scope)
    scope["page"] = section
    for cell in cells[shipped + 1 :]:
        run_cells([cell], scope)
        if cell.cell_type == "markdown":
            section.parts.append(re.sub(r"^## .*\n*", "", cell.source))
    title = cells[0].source.splitlines()[0]
    link = (
        f"The notebook [{name}](../notebooks/{name}.ipynb) explains the experiment and reruns it."
    )
    return "\n\n".join(filter(None, [f"#{title}", link, *section.parts]))


def render() -> tuple[str, dict[str, Figure]]:
    """The report's text, and its figures by file name."""
    runs = results()
    cells, figures = overview.all_cells(runs), {"cost.png": overview.cost_figure(runs)}
    tables = {
        "verdicts": overview.verdict_counts(cells),
        "best": overview.best_against_best(runs),
        "optimism": overview.optimism(runs),
    }
    sections = [_section(name, figures) for name in table_names() if "/" in name]
    parts = {key: table.markdown().strip() for key, table in tables.items()}
    template = TEMPLATES.get_template("report.md")
    text = template.render(sections=sections, causes=gaps.causes(cells, runs), **parts)
    return text + "\n", figures


if __name__ == "__main__":
    text, figures = render()
    for file, figure in figures.items():
        with replacing(REPORTS / "figures" / file) as scratch:
            figure.savefig(scratch)
    write_text(REPORTS / "README.md", text)
