"""What the records say across all of the papers' tables."""

import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from gaelib.display import Table, frame_table, style
from gaelib.display.figures import one_legend, panels
from gaelib.display.titles import method_title, metric_title
from gaelib.experiments.compare import COLUMN, FEWEST_SEEDS, current
from gaelib.files import REPORTS
from gaelib.methods import FLOORS, supervised_methods
from gaelib_papers.tables import PaperTable
from gaelib_papers.verdicts import PAPERS, VERDICTS, published


def all_cells(tables: list[PaperTable]) -> pd.DataFrame:
    """Every cell that a paper has, with its verdict."""
    parts = [each.cells.assign(table=f"{PAPERS[each.paper]} {each.number}") for each in tables]
    return pd.concat(parts, ignore_index=True).dropna(subset="note")


def verdict_counts(cells: pd.DataFrame) -> Table:
    cells = cells.dropna(subset="published")
    verdicts = cells["verdict"].mask(cells["provisional"], "provisional")
    verdicts = verdicts.mask((verdicts == "below") & ~cells["authors"], "below with our settings")
    counts = pd.crosstab(cells["table"], verdicts).loc[cells["table"].unique()]
    order = [
        *VERDICTS[:2],
        "below",
        VERDICTS[2],
        "below with our settings",
        "provisional",
        "not run",
    ]
    counts = counts.reindex(columns=order, fill_value=0)
    counts.loc["all"] = counts.sum()
    return frame_table(counts.reset_index(), "The number of quoted figures with each verdict.")


def _plain(runs: pd.DataFrame) -> pd.DataFrame:
    return current(runs[runs["variant"] == ""])


def _best_on_validation(runs: pd.DataFrame) -> pd.DataFrame:
    # Splits differ by seed, so methods are ranked on the seeds that they all have.
    shared = runs["validation"].where(runs["seed"] < FEWEST_SEEDS)
    groups = runs.assign(validation=shared).groupby([*COLUMN, "method", "preset"], as_index=False)
    means = groups.agg(
        ranked=("validation", "count"), validation=("validation", "mean"),
        seeds=("seed", "size"), ours=("value", "mean"),
    )  # fmt: skip
    means = means[means.pop("ranked") == FEWEST_SEEDS].sort_values("validation", kind="stable")
    return means.drop_duplicates(COLUMN, keep="last")


def best_against_best(runs: pd.DataFrame) -> Table:
    """In each column, the recipe that is best on validation beside the best quoted row."""
    runs = _plain(runs[runs["task"].isin(["link_prediction", "node_classification"])])
    floors = _best_on_validation(runs[runs["method"].isin(FLOORS)]).set_index(COLUMN)["ours"]
    ours = _best_on_validation(runs[~runs["method"].isin([*FLOORS, *supervised_methods()])])
    quoted = published().dropna(subset="mean")
    best = quoted.loc[quoted.groupby(COLUMN, sort=False)["mean"].idxmax()]
    best = best.rename(columns={"method": "quoted method", "mean": "quoted"})
    both = best[[*COLUMN, "quoted method", "quoted"]].merge(ours)
    both = both.join(floors.rename("floor"), COLUMN)
    matched = (both["ours"].round(1) >= both["quoted"].round(1)).sum()
    for column in "method", "quoted method":
        both[column] = both[column].map(method_title)
    both["metric"] = both["metric"].map(metric_title)
    caption = (
        f"To one decimal, we match or beat {matched} of the {len(both)} columns that have three "
        f"seeds. Unrounded, we are ahead in {(both['ours'] > both['quoted']).sum()}. The floor "
        "learns nothing, and is chosen in the same way."
    )
    return frame_table(both.drop(columns=["task", "validation"]), caption)


def searches() -> Table:
    """Every search in reports/searches, whether or not its winner became a recipe."""
    rows = []
    for path in sorted((REPORTS / "searches").glob("*.csv")):
        task, dataset, method = path.stem.split("-")[:3]
        trials = pd.read_csv(path).dropna(subset="validation")
        settings = trials.columns.difference(["seed", "validation", "epoch", "seconds", "error"])
        scores = trials.groupby([*settings], dropna=False)["validation"].agg(["size", "mean"])
        seeds = scores["size"].max()
        best = scores.loc[scores["size"] == seeds, "mean"].max()
        rows.append(
            [task.replace("_", " "), dataset, method_title(method), len(scores), seeds, best]
        )
    columns = ["task", "dataset", "method", "settings tried", "seeds", "best validation"]
    caption = "The best mean is among the settings that ran on the most seeds."
    return frame_table(pd.DataFrame(rows, columns=columns), caption)


def cost_figure(runs: pd.DataFrame, dataset: str = "Cora") -> Figure:
    """Node classification accuracy beside the time of a run, for the methods near the best."""
    runs = _plain(runs[(runs["task"] == "node_classification") & (runs["dataset"] == dataset)])
    runs = runs[(runs["device"] == "cpu") & ~runs["method"].str.contains("[", regex=False)]
    means = runs.groupby(["method", "preset"], as_index=False)[["seconds", "value"]].mean()
    means = means[means["value"] > means["value"].max() - 6].sort_values("value", ascending=False)
    means["method"] = means["method"].map(method_title)
    titles = [f"Node accuracy on {dataset}", "Seconds for a run on one CPU thread"]
    with style():
        figure, grid = panels(titles, 1 + 0.22 * means["method"].nunique(), sharey=True)
        for axes, column in zip(grid.values(), ["value", "seconds"]):
            dots = {"hue": "preset", "palette": "colorblind"} if len(means) else {}
            sns.scatterplot(means, x=column, y="method", ax=axes, **dots)
            axes.set(xlabel="", ylabel="")
        axes.set(xscale="log", xlim=None if len(means) else (1, 10))
        axes.xaxis.set_major_formatter("{x:g}")
        axes.xaxis.set_minor_formatter("")
        one_legend(figure)
    return figure
