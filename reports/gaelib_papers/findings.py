"""The sentences that open the report. Each is computed from the table that stands under it."""

import pandas as pd

from gaelib.display import Table, frame_table, summarise
from gaelib.display.titles import counted, listing
from gaelib.experiments.compare import COLUMN, FEWEST_SEEDS
from gaelib.methods import FLOORS, supervised_methods
from gaelib_papers.gaps import Cause

Finding = tuple[str, Table]
# One metric for each task, so that no run counts twice.
SECOND_METRICS = ["ap", "ari", "silhouette", "map_silhouette"]


def _by_task(points: pd.Series, tasks: pd.Series, unit: str) -> pd.DataFrame:
    groups = points.groupby(tasks.str.replace("_", " "), sort=False)
    summary = groups.agg(["size", "median", "min", "max"]).rename_axis("task").reset_index()
    return summary.set_axis(["task", unit, "median", "lowest", "highest"], axis=1)


def _medians(summary: pd.DataFrame) -> str:
    return listing(f"{row.median:+.1f} in {row.task}" for row in summary.itertuples())


def why_below(causes: list[Cause]) -> Finding:
    counts = pd.DataFrame(
        [(cause.title, len(cause.table.data), cause.is_checked) for cause in causes],
        columns=["likeliest cause", "figures", "checked"],
    )
    checked = counts["figures"][counts.pop("checked")].sum()
    text = (
        f"Ours is over two points below {counted(counts['figures'].sum(), 'quoted figure')}. For "
        f"{checked} of them, the authors' way of reading a run, or one change to it, closes a "
        "third of the gap or more."
    )
    return text, frame_table(counts)


def choosing_on_test(cells: pd.DataFrame) -> Finding:
    """Over the lrGAE paper's cells that have the authors' settings and enough seeds."""
    cells = cells[cells["table"].str.startswith("lrGAE") & cells["authors"]]
    cells = cells[(cells["n"] >= FEWEST_SEEDS) & ~cells["metric"].isin(SECOND_METRICS)]
    cells = cells[~cells["method"].isin([*FLOORS, *supervised_methods()])]
    summary = _by_task(cells["optimistic"] - cells["value"], cells["task"], "cells")
    text = (
        "The lrGAE scripts report the best test score over the checkpoints. Read their way, the "
        f"same runs gain a median of {_medians(summary)}. The largest gain is "
        f"{summary['highest'].max():.1f} points. In classification their classifier differs too, "
        "and can be the weaker one."
    )
    return text, frame_table(summary, "The optimistic reading minus ours, in points.")


def over_floors(cells: pd.DataFrame, runs: pd.DataFrame) -> Finding:
    """Each self-supervised cell with enough seeds, against the best floor of its column."""
    floors = summarise(runs[runs["method"].isin(FLOORS) & (runs["variant"] == "")])
    floors = floors[floors["n"] >= FEWEST_SEEDS].groupby(COLUMN)["value"].max().rename("floor")
    cells = cells[(cells["n"] >= FEWEST_SEEDS) & ~cells["metric"].isin(SECOND_METRICS)]
    cells = cells[~cells["method"].isin([*FLOORS, *supervised_methods()])]
    cells = cells.drop_duplicates([*COLUMN, "method", "preset"]).join(floors, COLUMN, how="inner")
    gains = cells["value"] - cells["floor"]
    summary = _by_task(gains, cells["task"], "cells")
    text = (
        f"{(gains > 0).sum()} of {len(gains)} self-supervised cells beat the best of three floors "
        f"that learn nothing. The median difference is {_medians(summary)}. The best floor is "
        "picked by its test score, which favours the floors. So does clustering their rows at "
        "length 1, which the authors' settings do not."
    )
    return text, frame_table(summary, "A cell's score minus its column's best floor, in points.")
