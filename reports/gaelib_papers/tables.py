"""A table of a paper, with our figures beside the quoted ones."""

from collections.abc import Iterable

import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from gaelib.display import scores_table, style, summarise
from gaelib.display.figures import panels
from gaelib.display.scores import KEYS, rankable, score_entries, spread, what_is_shown
from gaelib.display.table import Entry, Table, pivot
from gaelib.display.titles import column_titles, counted, listing, method_title, row_titles
from gaelib.experiments.compare import FEWEST_SEEDS
from gaelib.experiments.records import results
from gaelib.methods import FLOORS, list_methods
from gaelib.notebook import Page, digest
from gaelib_papers.verdicts import (
    MARKS,
    MINIMUM_TOLERANCE,
    PAPERS,
    PROVISIONAL,
    at_authors_settings,
    published,
    table_runs,
    verdict,
)

POINT = " Point at a cell for its seeds and recipe."


class PaperTable:
    """`runs` are those that fill it, and `cells` has a row, with a verdict, for each cell."""

    def __init__(self, paper: str, number: int, runs: pd.DataFrame | None = None) -> None:
        self.paper, self.number = paper, number
        self.title = f"Table {number} of the {PAPERS[paper]} paper"
        self.quoted = published(paper, number)
        self.task, self.datasets = self.quoted["task"].iloc[0], [*self.quoted["dataset"].unique()]
        rows = self.quoted.loc[self.quoted["note"] != "not applicable", "method"]
        self.methods = [*FLOORS, *rows.unique()]
        self.runs = table_runs(results() if runs is None else runs, paper, number)
        orders = {key: list(self.quoted[key].unique()) for key in ("dataset", "metric")}
        orders["method"] = list_methods()
        self.cells = self._judged(self.runs, "outer").sort_values(
            ["method", "dataset", "metric"],
            key=lambda column: column.map(orders[column.name].index),
            ignore_index=True,
        )

    def _judged(self, runs: pd.DataFrame, how: str) -> pd.DataFrame:
        quoted = self.quoted[[*KEYS, "mean", "std", "note", "copied_from"]]
        quoted = quoted.rename(columns={"mean": "published", "std": "published_std"})
        cells = summarise(runs).merge(quoted, on=KEYS, how=how)
        cells = cells.astype(dict.fromkeys(["n", "value", "std", "optimistic"], float))
        cells["verdict"] = [verdict(cell, self.paper) for _, cell in cells.iterrows()]
        cells["authors"] = [at_authors_settings(cell) for _, cell in cells.iterrows()]
        cells["provisional"] = cells["verdict"].isin(MARKS) & (cells["n"] < FEWEST_SEEDS)
        return cells.fillna({"copied_from": "", "preset": "", "variant": ""})

    def table(self, tips: bool = True) -> Table:
        """Without `tips` the caption does not mention the tooltips, which Markdown lacks."""
        return _table(self.cells, f"{self.title}, from the shipped records.", POINT * tips)

    def beside(self, runs: pd.DataFrame, methods: Iterable[str] = ()) -> Table:
        """Any runs, with the quoted figure and the verdict in each cell that the paper has."""
        cells = self._judged(rankable(runs), "left")
        if cells["published"].isna().all():
            return scores_table(runs, "This run.", methods)
        return _table(cells, f"This run, beside {self.title}.")

    def readings(self) -> Table:
        """What the tooltips hold: each cell's optimistic reading, recipe and seeds."""
        cells = self.cells.dropna(subset="value")
        entries = [
            Entry(f"{c.optimistic:.1f}", f"{c.preset} {c.variant}".strip() + f", n = {c.n:.0f}")
            for c in cells.itertuples()
        ]
        caption = "The optimistic reading of each cell, over its preset and its number of seeds."
        return pivot(row_titles(cells), column_titles(cells), entries, caption, cells)

    def figure(self) -> Figure:
        """Each cell's mean less its quoted figure, with a faint dot for each seed."""
        seeds = self.cells.dropna(subset="published")[[*KEYS, "published"]].merge(self.runs)
        seeds = seeds[seeds["metric"].isin(self.quoted.drop_duplicates("dataset")["metric"])]
        seeds = seeds.assign(gap=seeds["value"] - seeds["published"], row=row_titles(seeds))
        means = seeds.groupby(["row", "dataset"], as_index=False, sort=False)["gap"].mean()
        colours = dict(zip(self.datasets, sns.color_palette("colorblind")))
        with style():
            figure, grid = panels([""], 0.9 + 0.26 * seeds["row"].nunique())
            figure.set_figwidth(9)
            axes = grid[""]
            axes.axvspan(-MINIMUM_TOLERANCE, MINIMUM_TOLERANCE, color="0.9", zorder=0)
            dots = {"x": "gap", "y": "row", "hue": "dataset", "palette": colours, "ax": axes}
            sns.stripplot(seeds, size=3, alpha=0.3, jitter=False, legend=False, **dots)
            sns.stripplot(means, size=7, marker="D", jitter=False, **dots)
            axes.set_xscale("symlog", linthresh=5, linscale=2)
            axes.set_xticks([-40, -20, -10, -5, -3, -1, 0, 1, 3, 5, 10, 20, 40])
            axes.set(xlim=(min(seeds["gap"].min(), -3) * 1.1, max(seeds["gap"].max(), 3) * 1.1))
            axes.xaxis.set_major_formatter("{x:g}")
            axes.set(xlabel="ours minus quoted, in points (compressed beyond 5)", ylabel="")
            sns.move_legend(axes, "center left", bbox_to_anchor=(1, 0.5), frameon=False, title=None)
        return figure

    def show(self, page: Page) -> None:
        """The table, its figure and its tally. The checksum makes an altered record fail nbval."""
        page.show(self.table(), "paper")
        if self.cells["verdict"].isin(MARKS).any():
            caption = "Distance from the quoted figures. A diamond is a mean, and a dot one seed."
            page.show(self.figure(), "paper", f"{caption} The band is ± 1 point.")
        page.say(tally(self.cells), role="found")
        print(digest(self.runs))


def all_tables(runs: pd.DataFrame) -> list[PaperTable]:
    tables = published()[["paper", "table"]].drop_duplicates().itertuples(index=False)
    return [PaperTable(paper, number, runs) for paper, number in tables]


def tally(cells: pd.DataFrame) -> str:
    """The headline. It counts only cells with the authors' settings and three seeds or more."""
    cells = cells.dropna(subset="published")
    firm = cells[cells["verdict"].isin(MARKS) & ~cells["provisional"]]
    counts = firm.loc[firm["authors"], "verdict"].value_counts()
    ours = firm.loc[~firm["authors"], "verdict"]
    outcomes = {"reproduced": "reproduced", "protocol": "reached only by the optimistic reading"}
    outcomes["below"] = "below"
    if (cells["verdict"] == "not run").all():
        return f"None of the {len(cells)} quoted figures has been run yet."
    text = f"Of {len(cells)} quoted figures, {counts.sum() or 'none'} "
    text += f"{'has' if counts.sum() < 2 else 'have'} three seeds or more at the authors' settings"
    if counts.sum():
        text += ": " + listing(f"{counts[v]} {outcomes[v]}" for v in outcomes if v in counts)
    rest = [
        (len(ours), f"run on our own settings ({(ours != 'below').sum()} matched)"),
        (cells["provisional"].sum(), "provisional"),
        ((cells["verdict"] == "not run").sum(), "not run"),
    ]
    others = listing(f"{n} {'is' if n == 1 else 'are'} {state}" for n, state in rest if n)
    return f"{text}. Of the rest, {others}." if others else f"{text}."


def _table(cells: pd.DataFrame, caption: str, hint: str = POINT) -> Table:
    entries, wide = score_entries(cells), column_titles(cells).nunique() > 7
    for entry, cell in zip(entries, cells.itertuples()):
        tips = [entry.tip, f"optimistic {cell.optimistic:.1f}", cell.verdict]
        entry.rank = 0  # cells differ in their seeds and recipes, and the tint is what to read
        if pd.isna(cell.value):
            entry.text, tips = cell.verdict, []
        if pd.notna(cell.published):
            quoted = spread(cell.published, cell.published_std)
            entry.note = (f"“{quoted}”" if wide else f"quoted {quoted}") + "†" * bool(
                cell.copied_from
            )
        elif pd.notna(cell.note) and cell.note != cell.verdict:
            entry.note = cell.note
        tips += [f"copied from {cell.copied_from}"] * bool(cell.copied_from)
        entry.tip = "\n".join(tips)
        if cell.verdict in MARKS:
            entry.marks = (MARKS[cell.verdict], *[PROVISIONAL] * cell.provisional)
    caption = f"{caption} {what_is_shown(cells)}{hint}"
    caption += " The paper's figures are in quotation marks." * wide
    if sources := [*cells.loc[cells["copied_from"] != "", "copied_from"].unique()]:
        caption += f" † The paper's figure is a copy, from {' or '.join(sources)}."
    return pivot(row_titles(cells), column_titles(cells), entries, caption, cells)


def optimism(runs: pd.DataFrame) -> str:
    """A sentence on what the optimistic reading adds to the trained rows."""
    cells = summarise(runs[runs["epochs"] > 0])
    if cells.empty:
        return "No trained row has been run yet."
    gain = cells["optimistic"] - cells["value"]
    least, most = (
        f"{gain[at]:+.1f} ({method_title(cells['method'][at])} on {cells['dataset'][at]})"
        for at in (gain.idxmin(), gain.idxmax())
    )
    return (
        f"Over {counted(len(cells), 'cell')}, the optimistic reading minus ours has a median of "
        f"{gain.median():+.1f} points, and runs from {least} to {most}."
    )
