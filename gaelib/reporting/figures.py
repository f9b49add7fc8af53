"""Figures of scores, with every seed shown, and of embeddings."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gaelib.reporting.scores import column_titles, row_titles
from gaelib.reporting.verdicts import against_published, published, table_runs
from gaelib.tasks.separation import map_sample, tsne_map

OURS, QUOTED, OPTIMISTIC = "#0173b2", "#d55e00", "#555555"
PANELS_PER_ROW = 4


@contextmanager
def style() -> Iterator[None]:
    """gaelib's look. Labels are plain text, so a name with a dollar sign stays as it is."""
    with sns.axes_style("whitegrid"), matplotlib.rc_context({"text.parse_math": False}):
        yield


def _seed_panels(runs: pd.DataFrame, rows: list[str]) -> tuple[Figure, dict[str, Axes]]:
    runs = runs.reset_index(drop=True)
    runs = runs.assign(row=row_titles(runs), panel=column_titles(runs))
    titles = runs["panel"].unique()
    down = math.ceil(len(titles) / PANELS_PER_ROW)
    across = math.ceil(len(titles) / down)
    size = 1.2 + 2.9 * across, (0.8 + 0.24 * len(rows)) * down + 0.3
    figure = Figure(figsize=size, dpi=90, layout="constrained")
    grid = figure.subplots(down, across, sharey=True, squeeze=False).flatten()
    for spare in grid[len(titles) :]:
        spare.remove()
    for title, axes in zip(titles, grid):
        seeds = {"data": runs[runs["panel"] == title], "x": "value", "y": "row", "order": rows}
        sns.stripplot(**seeds, ax=axes, color=OURS, alpha=0.35, size=4, jitter=False)
        means = seeds["data"].groupby("row")["value"].mean()  # type: ignore[attr-defined]
        label = "ours: seeds and their mean"
        axes.plot(means, means.index.map(rows.index), "|", color=OURS, ms=11, mew=2, label=label)
        axes.set(title=title, xlabel="", ylabel="")
    return figure, dict(zip(titles, grid))


def scores_figure(runs: pd.DataFrame) -> Figure:
    """Each seed's `value`, and their mean."""
    with style():
        return _seed_panels(runs, list(row_titles(runs.reset_index(drop=True)).unique()))[0]


def published_figure(runs: pd.DataFrame, paper: str, table: int) -> Figure:
    """Our seeds beside the published mean and standard deviation, for the rows that have both."""
    cells = against_published(runs, paper, table).dropna(subset=["value", "published"])
    rows = list(cells["method"].unique())
    columns = published(paper, table)[["dataset", "metric"]].drop_duplicates()
    seeds = columns.merge(cells[["method", "dataset", "metric"]]).merge(
        table_runs(runs, paper, table)
    )
    with style():
        figure, panels = _seed_panels(seeds, rows)
        for title, part in cells.groupby(column_titles(cells)):
            axes, y = panels[str(title)], part["method"].map(rows.index)
            label = "ours: optimistic mean"
            axes.plot(part["optimistic"], y, "x", color=OPTIMISTIC, ms=5, label=label)
            spread, label = part["published_std"], "quoted: mean ± standard deviation"
            axes.errorbar(
                part["published"], y + 0.3, xerr=spread, fmt="D", color=QUOTED, ms=3, label=label
            )
            axes.set_ylim(len(rows) - 0.4, -0.5)
        figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=3)
    return figure


def ablation_figure(runs: pd.DataFrame) -> Figure:
    """A panel for each data set and `choice`, with each `option`'s mean and standard deviation."""
    ordered = pd.concat(part for _, part in runs.groupby("dataset", sort=False))
    panels = ordered.groupby(["dataset", "choice"], sort=False)
    down, across = runs["dataset"].nunique(), runs["choice"].nunique()
    figure = Figure(figsize=(2.8 * across, 3 * down), dpi=90, layout="constrained")
    with style():
        grid = figure.subplots(down, across, squeeze=False)
        for axes, ((dataset, choice), part) in zip(grid.flat, panels):
            points = {"x": "option", "y": "value", "hue": "method", "palette": "colorblind"}
            dodge = 0.3 if part["method"].nunique() > 1 else False
            sns.pointplot(
                part, ax=axes, errorbar="sd", linestyle="none", dodge=dodge, ms=4, **points
            )
            axes.set(title=f"{dataset}: {choice}", xlabel="", ylabel="accuracy")
            handles = axes.get_legend_handles_labels()
            axes.get_legend().remove()
        if runs["method"].nunique() > 1:
            figure.legend(*handles, loc="outside upper center", ncols=3)
    return figure


def embedding_figure(z: Any, groups: Any, loss: list[float]) -> Figure:
    """The training loss, beside a t-SNE map of a sample of the rows of `z`."""
    z, groups = np.asarray(z), np.asarray(groups)
    shown = map_sample(len(z))
    x, y = tsne_map(z[shown]).T
    figure = Figure(figsize=(9, 4), dpi=90, layout="constrained")
    with style():
        curve, points = figure.subplots(1, 2, width_ratios=[2, 3])
        curve.plot(range(1, len(loss) + 1), loss, color=OURS)
        curve.set(xlabel="epoch", ylabel="loss", title="Training")
        dots = {"hue": groups[shown], "palette": "tab10", "s": 12, "linewidth": 0}
        sns.scatterplot(x=x, y=y, ax=points, legend="full", **dots)
        points.set(xticks=[], yticks=[], title="t-SNE of the embeddings")
        sns.move_legend(points, "center left", bbox_to_anchor=(1, 0.5), frameon=False)
    return figure


def maps_figure(maps: pd.DataFrame, across: int) -> Figure:
    """A panel for each `title`, with its points coloured by `class`."""
    panels = maps.groupby("title", sort=False)
    down = math.ceil(len(panels) / across)
    figure = Figure(figsize=(3.6 * across, 3.3 * down), dpi=90, layout="constrained")
    with style():
        for axes, (title, part) in zip(figure.subplots(down, across, squeeze=False).flat, panels):
            colours = sns.color_palette("tab10", part["class"].nunique())
            dots = {"hue": "class", "palette": colours, "s": 10, "linewidth": 0, "legend": False}
            sns.scatterplot(part, x="x", y="y", ax=axes, **dots)
            axes.set(title=title, xticks=[], yticks=[], xlabel="", ylabel="")
    return figure
