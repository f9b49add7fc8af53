"""Tables of scores: methods down the side, data sets across the top."""

from collections.abc import Callable

import pandas as pd

from gaelib.reporting.table import Entry, Table
from gaelib.reporting.verdicts import against_published, summarise

METRICS = {"auc": "AUC", "ap": "AP", "nmi": "NMI", "ari": "ARI", "micro_f1": "micro-F1"}
PAPERS = {"lrgae": "lrGAE", "colagae": "colaGAE"}
MARKS = "Mean ± standard deviation over seeds, in percent; best in bold, second best underlined."


def column_titles(cells: pd.DataFrame) -> pd.Series:
    return cells["dataset"] + " " + cells["metric"].replace(METRICS)


def row_titles(cells: pd.DataFrame) -> pd.Series:
    """The method, with its preset or variant where that is needed to tell rows apart."""
    titles = cells["method"]
    for key in "preset", "variant":
        columns = [cells[name] for name in ("task", "dataset", "metric")]
        if (cells[key].groupby([titles, *columns]).nunique() > 1).any():
            titles = (titles + " " + cells[key]).str.strip()
    return titles


def _spread(mean: float, std: float) -> str:
    return f"{mean:.1f}" if pd.isna(std) else f"{mean:.1f} ± {std:.1f}"


def _provenance(cell: pd.Series) -> str:
    parts = f"n = {cell['n']:.0f}", f"{cell['preset']} ({cell['source']})", cell["variant"]
    return " · ".join(filter(None, parts))


def _pivot(cells: pd.DataFrame, caption: str, notes: Callable[[pd.Series], list[str]]) -> Table:
    rows, columns = row_titles(cells), column_titles(cells)
    ranks = cells["value"].round(1).groupby(columns).rank(method="dense", ascending=False)
    entries = {}
    for index, cell in cells.iterrows():
        measured = pd.notna(cell["value"])
        text = _spread(cell["value"], cell["std"]) if measured else cell["verdict"]
        rank = int(ranks[index]) if ranks[index] <= 2 else 0
        entries[rows[index], columns[index]] = Entry(text, tuple(notes(cell)), rank)
    # The fullest row has the columns in their proper order.
    titles = list(dict.fromkeys([*columns[rows == rows.value_counts().idxmax()], *columns]))
    body = [
        [Entry(row), *(entries.get((row, title), Entry("–")) for title in titles)]
        for row in rows.unique()
    ]
    return Table(caption, ["method", *titles], body, cells)


def scores_table(runs: pd.DataFrame, caption: str = "") -> Table:
    """`value` for each method in `runs`."""
    if runs.empty:
        raise ValueError("There are no runs to make a table of.")
    cells = summarise(runs).drop(columns="optimistic")
    return _pivot(cells, f"{caption} {MARKS}".strip(), lambda cell: [_provenance(cell)])


def paper_table(runs: pd.DataFrame, paper: str, table: int) -> Table:
    """A paper's table from `runs`, with the published figure and the verdict in each cell."""

    def notes(cell: pd.Series) -> list[str]:
        measured, quoted = pd.notna(cell["value"]), pd.notna(cell["published"])
        lines = [_provenance(cell)] if measured else []
        if quoted:
            lines.append(f"quoted {_spread(cell['published'], cell['published_std'])}")
        elif pd.notna(cell["note"]) and cell["note"] != cell["verdict"]:
            lines.append(f"quoted: {cell['note']}")
            lines += [f"new · {cell['epochs']:.0f} epochs"] * measured
        if measured and quoted:
            lines += [f"optimistic {cell['optimistic']:.1f}", cell["verdict"]]
        return lines

    caption = f"Table {table} of the {PAPERS[paper]} paper, from our run records. {MARKS}"
    return _pivot(against_published(runs, paper, table), caption, notes)


def frame_table(frame: pd.DataFrame, caption: str = "", decimals: int = 1) -> Table:
    """Any data frame as a table that can be shown and saved."""

    def text(value: object) -> str:
        if pd.isna(value):
            return "–"
        if isinstance(value, float | int):
            return f"{value:,.{decimals if isinstance(value, float) else 0}f}"
        return str(value)

    rows = [[Entry(text(value)) for value in row] for row in frame.astype(object).values]
    return Table(caption, list(map(str, frame.columns)), rows, frame)
