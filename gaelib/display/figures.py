"""Figures of scores, with every seed shown, of training, and of embeddings."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
import seaborn as sns
from IPython.core.pylabtools import print_figure
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gaelib.display.scores import rankable
from gaelib.display.titles import column_titles, listing, metric_title, row_titles
from gaelib.tasks.separation import map_sample, tsne_map

OURS = "#0173b2"
PANELS_PER_ROW = 4


class Picture(Figure):
    """A figure that shows itself in a notebook, whether or not pyplot has been imported."""

    def __init__(self, width: float, height: float) -> None:
        super().__init__(figsize=(width, height), dpi=90, layout="constrained")

    def _repr_png_(self) -> Any:
        return print_figure(self, "png")


@contextmanager
def style() -> Iterator[None]:
    """gaelib's look. Labels are plain text, so a name with a dollar sign stays as it is."""
    with sns.axes_style("whitegrid"), matplotlib.rc_context({"text.parse_math": False}):
        yield


def panels(
    titles: Sequence[str], height: float = 3, across: int = PANELS_PER_ROW, sharey: bool = False
) -> tuple[Figure, dict[str, Axes]]:
    """A figure with a panel for each title. Call it under `style()`."""
    down = math.ceil(len(titles) / across)
    across = math.ceil(len(titles) / down)
    figure = Picture(min(2.2 + 3 * across, 11), height * down + 0.3)
    grid = figure.subplots(down, across, sharey=sharey, squeeze=False).flatten()
    for spare in grid[len(titles) :]:
        spare.remove()
    for title, axes in zip(titles, grid):
        axes.set_title(title)
    return figure, dict(zip(titles, grid))


def one_legend(figure: Figure) -> None:
    """Replaces the panels' legends with one above them."""
    entries: dict[str, Any] = {}
    for axes in figure.axes:
        entries |= {label: handle for handle, label in zip(*axes.get_legend_handles_labels())}
        if legend := axes.get_legend():
            legend.remove()
    if entries:
        place: Any = "outside upper center"
        figure.legend(entries.values(), entries, loc=place, ncols=3, frameon=False)


def scores_figure(runs: pd.DataFrame) -> Figure:
    """Each seed's `value` as a dot, and their mean as a bar."""
    runs = rankable(runs).reset_index(drop=True)
    runs = runs.assign(row=row_titles(runs), panel=column_titles(runs))
    rows = list(runs["row"].unique())
    with style():
        figure, grid = panels(list(runs["panel"].unique()), 0.8 + 0.24 * len(rows), sharey=True)
        for title, axes in grid.items():
            part = runs[runs["panel"] == title]
            dots = {"color": OURS, "alpha": 0.35, "size": 4, "jitter": False}
            sns.stripplot(part, x="value", y="row", order=rows, ax=axes, **dots)
            means = part.groupby("row")["value"].mean()
            axes.plot(means, means.index.map(rows.index), "|", color=OURS, ms=11, mew=2)
            axes.set(xlabel=metric_title(part["metric"].iloc[0]), ylabel="")
    return figure


def sweep_figure(runs: pd.DataFrame, keys: Sequence[str]) -> Figure:
    """Scores against the setting `keys[0]`, with a line for each value of the other keys.

    The validation score, which is the one to choose by, has the first panel.
    """
    x, *others = keys
    runs = rankable(runs).reset_index(drop=True)
    parts = {
        f"Test {metric_title(name)}": part for name, part in runs.groupby("metric", sort=False)
    }
    if runs["validation"].notna().any():
        first = next(iter(parts.values()))
        parts = {"Validation": first.assign(value=first["validation"])} | parts
    with style():
        figure, grid = panels(list(parts))
        for title, part in parts.items():
            labels = [listing(f"{k} = {row[k]}" for k in others) for _, row in part.iterrows()]
            lines = {"hue": labels, "palette": "colorblind"} if others else {"color": OURS}
            points = {"x": part[x].map(str), "y": "value", "errorbar": "sd", "lw": 1.5}
            sns.pointplot(part, ax=grid[title], **points, **lines)
            grid[title].set(xlabel=x, ylabel="")
        figure.axes[0].set_ylabel("mean ± standard deviation")
        one_legend(figure)
    return figure


def curves_figure(curves: pd.DataFrame) -> Figure:
    """The loss and the validation score against the epoch, from `gaelib.curves`.

    A line is the mean over seeds, and its band their range.
    """
    if curves.empty:
        raise ValueError("There are no curves to draw.")
    curves = curves.reset_index(drop=True).assign(metric="")
    curves = curves.assign(row=row_titles(curves))
    parts = dict(list(curves.groupby(column_titles(curves) + ": " + curves["curve"])))
    rows = curves["row"].unique()
    colours = sns.color_palette("colorblind" if len(rows) <= 10 else "husl", len(rows))
    with style():
        figure, grid = panels(list(map(str, parts)), across=2)
        for axes, part in zip(grid.values(), parts.values()):
            lines = {"hue": "row", "palette": dict(zip(rows, colours)), "errorbar": ("pi", 100)}
            sns.lineplot(part, x="epoch", y="value", marker="o", ms=4, ax=axes, **lines)
            axes.set(ylabel="")
        one_legend(figure)
    return figure


def embedding_figure(z: Any, groups: Any, loss: list[float]) -> Figure:
    """The training loss, beside a t-SNE map of a sample of the rows of `z`."""
    z, groups = np.asarray(z), np.asarray(groups)
    shown = map_sample(len(z))
    x, y = tsne_map(z[shown]).T
    figure = Picture(9, 4)
    with style():
        curve, points = figure.subplots(1, 2, width_ratios=[2, 3])
        curve.plot(range(1, len(loss) + 1), loss, color=OURS)
        curve.set(xlabel="epoch", ylabel="loss", title="Training")
        dots = {"hue": groups[shown], "palette": "tab10", "s": 12, "linewidth": 0}
        sns.scatterplot(x=x, y=y, ax=points, legend="full", **dots)
        points.set(xticks=[], yticks=[], title="t-SNE of the embeddings")
        sns.move_legend(points, "center left", bbox_to_anchor=(1, 0.5), frameon=False)
    return figure
