"""Tables of scores: methods down the side, data sets across the top."""

from collections.abc import Iterable

import pandas as pd

from gaelib.display.table import Entry, Table, pivot
from gaelib.display.titles import column_titles, counted, method_title, metric_title, row_titles
from gaelib.experiments.compare import COLUMN, current
from gaelib.methods import METHODS
from gaelib.methods.recipe import method_class
from gaelib.tasks import TASKS

KEYS = ["task", "method", "dataset", "metric"]
RANKS = "Best in bold, second best underlined."


def summarise(runs: pd.DataFrame) -> pd.DataFrame:
    """A row for each cell, with its number of seeds `n`, its mean `value` and their `std`."""
    groups = current(runs).groupby([*KEYS, "preset", "variant", "source"], sort=False)
    summary = groups.agg(
        n=("value", "size"),
        value=("value", "mean"),
        std=("value", "std"),
        optimistic=("optimistic", "mean"),
    )
    return summary.reset_index()


def rankable(runs: pd.DataFrame) -> pd.DataFrame:
    """The runs of today's protocols. Refuses those that would meet in a column from two splits."""
    runs = current(runs)
    if runs.empty:
        raise ValueError("There are no runs of today's protocols to make a table of.")
    if "split" in runs:
        for (_, dataset, _, seed), rivals in runs.groupby([*COLUMN, "seed"]):
            if len(names := rivals.drop_duplicates("split")["method"].tolist()) > 1:
                raise ValueError(
                    f"{names[0]!r} and {names[1]!r} were scored on different splits of {dataset} "
                    f"(seed {seed}), so they cannot share a column. Give each graph its own name."
                )
    return runs


def spread(mean: float, std: float) -> str:
    return f"{mean:.1f}" if pd.isna(std) else f"{mean:.1f} ± {std:.1f}"


def score_entries(cells: pd.DataFrame) -> list[Entry]:
    """Each cell's figure and rank in its column, with its recipe in the tooltip."""
    ranks = cells["value"].round(1).groupby(column_titles(cells)).rank("dense", ascending=False)
    return [
        Entry(
            spread(cell["value"], cell["std"]),
            tip=f"{cell['method']}, {counted(cell['n'], 'seed')}, preset {cell['preset']} "
            f"({cell['source']}) {cell['variant']}".strip(),
            rank=int(rank) if rank <= 2 else 0,
        )
        for (_, cell), rank in zip(cells.iterrows(), ranks)
    ]


def what_is_shown(cells: pd.DataFrame) -> str:
    metrics, (fewest, most) = cells["metric"].unique(), cells["n"].agg(["min", "max"])
    name = f"Mean {metric_title(metrics[0])}" if len(metrics) == 1 else "Means"
    if pd.isna(most):
        return ""
    seeds = f"{fewest:.0f} to " * int(fewest < most) + counted(most, "seed")
    return f"{name} in percent{', ± standard deviation,' * int(most > 1)} over {seeds}."


def scores_table(runs: pd.DataFrame, caption: str = "", methods: Iterable[str] = ()) -> Table:
    """`value` for each method in `runs`, and a row for any of `methods` that does not apply.

    Raises:
        ValueError: if two runs of one data set and seed had different splits.
    """
    cells = summarise(rankable(runs)).drop(columns="optimistic")
    entries = score_entries(cells)
    for entry, n in zip(entries, cells["n"]):
        entry.note = counted(n, "seed") if cells["n"].nunique() > 1 else ""
    caption = f"{caption} {what_is_shown(cells)} {RANKS}".strip()
    table = pivot(row_titles(cells), column_titles(cells), entries, caption, cells)
    for name in sorted(set(methods) & METHODS.keys() - set(cells["method"])):
        if not any(TASKS[task].suits(method_class(name)) for task in cells["task"]):
            gaps = [Entry("not applicable")] * len(table.header[1:])
            table.rows.append([Entry(method_title(name)), *gaps])
    return table
