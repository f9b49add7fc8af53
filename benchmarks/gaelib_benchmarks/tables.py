"""Tables and a figure of timings."""

import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure
from scipy.stats import gmean

from gaelib.data.catalogue import NAMES, SINGLE, kind_of_name
from gaelib.display.figures import style
from gaelib.display.table import Entry, Table, frame_table
from gaelib.display.titles import listing, method_title
from gaelib.methods import list_methods

TIMED = {
    "fit": "a step of Embedder.fit",
    "command": "a step under gaelib reproduce",
    "run": "a whole run",
}
# A method for each data set, with every kind of step: the cases that the goal for speed is set on.
CASES = {"Cora": "maskgae", "CiteSeer": "gae", "PubMed": "maskgae", "Photo": "lrgae7"}
CASES |= {"Computers": "maskgae", "CS": "lrgae7", "Physics": "maskgae"}


def with_ratios(timings: pd.DataFrame) -> pd.DataFrame:
    """The timings that have a baseline, in the tables' order."""
    timings = timings.dropna(subset="baseline_ms")
    orders = {"method": list_methods(), "dataset": NAMES}
    timings = timings.sort_values(list(orders), key=lambda key: key.map(orders[key.name].index))
    return timings.assign(ratio=timings["baseline_ms"] / timings["ms"])


def timings_table(timings: pd.DataFrame) -> Table:
    columns = ["timed", "dataset", "method", "precision", "baseline_ms", "ms", "ratio"]
    return frame_table(with_ratios(timings)[columns], "Milliseconds, and the baseline's over ours.")


def ratio_table(timings: pd.DataFrame, timed: str) -> Table:
    timings = with_ratios(timings[timings["timed"] == timed])
    datasets = [name for name in NAMES if name in set(timings["dataset"])]
    rows = []
    for (method, precision), part in timings.groupby(["method", "precision"], sort=False):
        entries = {
            row.dataset: Entry(f"{row.ratio:.1f}×", f"{row.baseline_ms:,.0f} / {row.ms:,.1f} ms")
            for row in part.itertuples()
        }
        cells = [entries.get(name, Entry("–")) for name in datasets]
        rows.append([Entry(method_title(str(method)), str(precision)), *cells])
    caption = f"Speed-up of {TIMED[timed]}, with the baseline's time and ours."
    return Table(caption, ["method", *datasets], rows, timings.drop(columns="versions"))


def summary_table(timings: pd.DataFrame) -> Table:
    timings = with_ratios(timings).replace({"timed": {"costly": "fit"}})
    timings["graph"] = timings["dataset"].map(kind_of_name).str.removeprefix("a ")
    together = timings["method"].isin(["gae", "maskgae", "lrgae7"]) & (timings["timed"] != "run")
    together &= timings["dataset"].map(kind_of_name) == SINGLE
    timings["methods"] = timings["method"].mask(together, "gae, maskgae, lrgae7")
    ratios = timings.groupby(["device", "timed", "graph", "methods", "precision"])["ratio"]
    summary = ratios.agg(cells="size", speedup=gmean, lowest="min", highest="max").reset_index()
    return frame_table(summary, "The geometric mean of the speed-ups, and their range.")


def _case_ratios(timings: pd.DataFrame) -> pd.Series:
    rows = with_ratios(timings).query("device == 'cpu' and timed == 'fit'")
    return rows[rows["dataset"].map(CASES) == rows["method"]]["ratio"]


def seven_cases(timings: pd.DataFrame) -> str:
    ratios = _case_ratios(timings)
    named = listing([f"{method_title(method)} on {name}" for name, method in CASES.items()])
    return (
        f"The goal of 20 times, and nowhere under 8, is set on {named}. There the geometric mean "
        f"is {gmean(ratios):.1f}, and the lowest {ratios.min():.1f}."
    )


def costly_table(timings: pd.DataFrame) -> Table:
    rows = with_ratios(timings[timings["timed"] == "costly"])
    shown = rows[["method", "dataset", "ms"]].assign(**{"times the baseline": rows["ratio"]})
    for version in rows["earlier"].dropna().unique() if "earlier" in rows else ():
        shown[f"times {version}"] = rows["earlier_ms"] / rows["ms"]
    shown["products, %"] = 100 * rows["products"]
    return frame_table(shown, "A step of Embedder.fit, and its speed-ups.")


def ratio_figure(timings: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(8, 3), dpi=90, layout="constrained")
    with style():
        bars = {"x": "dataset", "y": "ratio", "hue": "method", "palette": "colorblind"}
        axes = sns.barplot(with_ratios(timings), ax=figure.subplots(), **bars)
        axes.set(xlabel="", ylabel="times the baseline's speed")
    return figure


def headline(timings: pd.DataFrame, older: pd.DataFrame) -> str:
    new, old = (
        f"{gmean(ratios):.1f} times as fast (from {ratios.min():.1f} to {ratios.max():.1f})"
        for ratios in map(_case_ratios, (timings, older))
    )
    return (
        f"Beside plain PyG on two CPU cores, a training step of GAE, MaskGAE or lrGAE 7 is {new} "
        f"with AVX-512, and {old} on an older processor with AVX2. Those are geometric means "
        "over seven data sets."
    )
