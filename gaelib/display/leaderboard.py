"""A user's runs among the shipped ones."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from gaelib.display.comparisons import differences, interval
from gaelib.display.scores import RANKS, rankable, score_entries, summarise, what_is_shown
from gaelib.display.table import GREEN, RED, Mark, Table, pivot
from gaelib.display.titles import column_titles, counted, row_titles
from gaelib.experiments.compare import COLUMN, current, recorded_name
from gaelib.experiments.records import results
from gaelib.methods import METHODS
from gaelib.names import match
from gaelib.recipes import PRESETS


def leaderboard(
    runs: pd.DataFrame,
    reference: Any = None,
    methods: Iterable[str] | None = None,
    shipped: pd.DataFrame | None = None,
) -> Table:
    """Your runs among the shipped runs that had the same splits, best first.

    Each shipped method has one row, from the preset that covers most of your seeds. A cell is
    marked where it differs from the reference's over three or more paired seeds, at 95%. Each such
    test stands alone, so about one in twenty equal rows is marked by chance.

    Args:
        runs: what `benchmark` or `results` returned.
        reference: the row to test the others against; by default your first own method.
        methods: the shipped methods to show; by default all.
        shipped: the runs to rank among, in place of `results()`.

    Returns:
        A table that shows itself in a notebook, and has `latex()`, `markdown()` and `data`.
    """
    runs = rankable(runs).reset_index(drop=True)
    rivals = _rivals(runs, results() if shipped is None else shipped)
    if methods is not None:
        rivals = rivals[rivals["method"].isin([match("method", m, METHODS) for m in methods])]
    both = pd.concat([runs, rivals], ignore_index=True)
    both["row"] = row_titles(both)
    presets = " (" + both["preset"] + ")"
    both["row"] += presets.where((both.index >= len(runs)) & (both["preset"] != "paper"), "")
    reference = _reference(both[: len(runs)], reference)

    cells = pd.concat(summarise(part).assign(row=row) for row, part in both.groupby("row"))
    cells = _best_first(cells.drop(columns="optimistic"), runs)
    # Rows may differ in preset or variant, which `compare` would otherwise try to pair.
    named = both.assign(method=both["row"], preset="", variant="")
    found = differences(named, [(row, reference) for row in set(both["row"]) - {reference}])
    tests = {(t.first, t.task, t.dataset, t.metric): t for t in found.itertuples()}
    marks = {
        "better": (Mark("▲", f"significantly better than {reference}", GREEN),),
        "worse": (Mark("▼", f"significantly worse than {reference}", RED),),
    }
    entries, keys = score_entries(cells), list(cells[["row", *COLUMN]].itertuples(index=False))
    for entry, key, n in zip(entries, keys, cells["n"]):
        entry.text += f" ({n})" if cells["n"].nunique() > 1 else ""
        if test := tests.get(key):
            entry.marks = marks.get(test.verdict, ())
            entry.tip += f"; {test.difference:+.1f} against {reference} ({interval(test)})"
    cells["verdict"] = [tests[key].verdict if key in tests else "" for key in keys]
    origin = "No shipped run had these splits."
    if len(rivals):
        origin = f"gaelib's records give {counted(rivals['method'].nunique(), 'row')}."
    caption = (
        f"{what_is_shown(cells)} {'In brackets, the seeds. ' * (cells['n'].nunique() > 1)}{RANKS} "
        f"{origin} "
        f"Each row is tested against {reference} where they share three seeds (paired t, 95%)."
    )
    return pivot(cells["row"], column_titles(cells), entries, caption, cells)


def _rivals(runs: pd.DataFrame, shipped: pd.DataFrame) -> pd.DataFrame:
    rivals = current(shipped).merge(runs[[*COLUMN, "split"]].drop_duplicates())
    own = runs.loc[runs["variant"] == "", "method"]
    rivals = rivals[(rivals["variant"] == "") & ~rivals["method"].isin(own)]
    paired = rivals["seed"].isin(runs["seed"]).groupby([rivals["method"], rivals["preset"]]).sum()
    presets = paired.rename("paired").reset_index()
    presets["order"] = presets["preset"].map(list(PRESETS).index)
    presets = presets.sort_values(["paired", "order"], ascending=[False, True])
    return rivals.merge(presets.drop_duplicates("method")[["method", "preset"]])


def _reference(runs: pd.DataFrame, name: Any) -> str:
    if name is None:
        return [*runs.loc[~runs["method"].isin(METHODS.built_in), "row"], *runs["row"]][0]
    firsts = runs.drop_duplicates("method")
    rows = dict(zip(firsts["method"], firsts["row"])) | {row: row for row in runs["row"]}
    return rows[match("reference", recorded_name(name, runs["method"]), rows)]


def _best_first(cells: pd.DataFrame, runs: pd.DataFrame) -> pd.DataFrame:
    """Columns in the order of `runs`, and rows by their score in the first column that has them."""
    columns = runs[COLUMN].drop_duplicates().reset_index(names="column")
    cells = cells.merge(columns).sort_values(["column", "value"], ascending=[True, False])
    return cells.drop(columns="column").reset_index(drop=True)
