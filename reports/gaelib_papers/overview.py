"""What the records say across all of the papers' tables."""

import pandas as pd
import seaborn as sns
from gaelib.reporting.figures import style
from gaelib.reporting.scores import METRICS, PAPERS, frame_table
from gaelib.reporting.table import Table
from gaelib.reporting.verdicts import VERDICTS, against_published, published, summarise
from matplotlib.figure import Figure

from gaelib.experiments.compare import COLUMN
from gaelib.methods import FLOORS, supervised_methods

SHARED_SEEDS = 3


def all_cells(runs: pd.DataFrame) -> pd.DataFrame:
    """Every cell that a paper has, with its verdict."""
    tables = published()[["paper", "table"]].drop_duplicates().itertuples(index=False)
    parts = [
        against_published(runs, paper, table).assign(table=f"{PAPERS[paper]} {table}")
        for paper, table in tables
    ]
    return pd.concat(parts, ignore_index=True).dropna(subset="note")


def verdict_counts(cells: pd.DataFrame) -> Table:
    counts = pd.crosstab(cells["table"], cells["verdict"]).loc[cells["table"].unique()]
    counts = counts[[verdict for verdict in VERDICTS if verdict in counts]]
    counts.loc["all"] = counts.sum()
    return frame_table(counts.reset_index(), "The number of cells with each verdict, by table.")


def best_against_best(runs: pd.DataFrame) -> Table:
    """In each column, the `tuned` method that is best on validation beside the best quoted row."""
    runs = runs[runs["task"].isin(["link_prediction", "node_classification"])]
    runs = runs[(runs["preset"] == "tuned") & (runs["variant"] == "")]
    runs = runs[~runs["method"].isin([*FLOORS, *supervised_methods()])]
    # Splits differ by seed, so methods are ranked on the seeds that they all have.
    shared = runs["validation"].where(runs["seed"] < SHARED_SEEDS)
    groups = runs.assign(validation=shared).groupby([*COLUMN, "method"], as_index=False)
    means = groups.agg(
        ranked=("validation", "count"), validation=("validation", "mean"),
        n=("seed", "size"), value=("value", "mean"), std=("value", "std"),
    )  # fmt: skip
    means = means[means.pop("ranked") == SHARED_SEEDS].sort_values("validation", kind="stable")
    ours = means.drop_duplicates(COLUMN, keep="last")
    quoted = published().dropna(subset="mean")
    quoted = quoted[quoted["task"].isin(runs["task"]) & ~quoted["dataset"].str.startswith("ogbn")]
    best = quoted.loc[quoted.groupby(COLUMN, sort=False)["mean"].idxmax()]
    best = best.rename(columns={"method": "quoted method", "mean": "quoted"})
    both = best[[*COLUMN, "quoted method", "quoted"]].merge(ours, how="left")
    both["matched"] = (both["value"].round(1) >= both["quoted"].round(1)).map(
        {True: "yes", False: "no"}
    )
    caption = f"We match or beat {(both['matched'] == 'yes').sum()} of the {len(both)} columns."
    both = both.astype({"n": "Int64"}).replace({"metric": METRICS})
    return frame_table(both.drop(columns="validation"), caption)


def optimism(runs: pd.DataFrame) -> Table:
    """What the released lrGAE scripts' way of reading a run adds, on that paper's settings."""
    runs = runs[(runs["preset"] == "paper") & (runs["variant"] == "")]
    quoted = published("lrgae")[["task", "method", "metric"]].drop_duplicates()
    cells = summarise(runs[~runs["method"].isin(supervised_methods())].merge(quoted))
    gains = (cells["optimistic"] - cells["value"]).groupby(
        [cells["task"], cells["metric"].replace(METRICS)]
    )
    table = gains.agg(cells="size", mean="mean", largest="max").reset_index()
    return frame_table(table, "Optimistic minus value, in points, over the cells of each task.", 2)


def cost_figure(runs: pd.DataFrame, dataset: str = "Cora") -> Figure:
    """Node classification accuracy against the time of a run on one CPU thread."""
    runs = runs[(runs["task"] == "node_classification") & (runs["dataset"] == dataset)]
    runs = runs[(runs["variant"] == "") & (runs["device"] == "cpu")]
    runs = runs[~runs["method"].str.contains("[", regex=False)]
    means = runs.groupby(["method", "preset"], as_index=False)[["seconds", "value"]].mean()
    means = means[means["value"] > means["value"].max() - 6].sort_values("value", ascending=False)
    figure = Figure(figsize=(8, 5.5), dpi=90, layout="constrained")
    with style():
        accuracy, time = figure.subplots(1, 2, sharey=True)
        for axes, column in (accuracy, "value"), (time, "seconds"):
            dots = {"hue": "preset", "palette": "colorblind", "legend": axes is accuracy}
            sns.scatterplot(means, x=column, y="method", ax=axes, **dots)
        accuracy.set(xlabel="accuracy", ylabel="")
        time.set(xlabel="seconds for a run on one CPU thread", xscale="log")
        time.xaxis.set_major_formatter("{x:g}")
        figure.suptitle(f"Node classification on {dataset}: within 6 points of the best")
    return figure
