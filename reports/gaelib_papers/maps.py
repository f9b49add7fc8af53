"""The t-SNE map behind a run's silhouette. Records hold no embeddings, so the run is replayed."""

from typing import Any

import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from gaelib.data.kinds import size_of
from gaelib.display.figures import panels, style
from gaelib.display.titles import method_title
from gaelib.experiments.grid import Dataset
from gaelib.parameters import parse_settings
from gaelib.recipes import resolve
from gaelib.runtime import choose_device
from gaelib.tasks.nodes import NodeSplit
from gaelib.tasks.separation import tsne_map
from gaelib.training import train


def class_map(run: Any, device: str = "auto") -> pd.DataFrame:
    """The place and class of the test nodes, for a row of `benchmark` on a named data set."""
    data = Dataset(run.dataset).load()
    where = run.method, run.dataset, run.task, run.preset
    recipe = resolve(*where, parse_settings(run.variant), size_of(data))
    split = NodeSplit.draw(data, run.seed)
    model, _ = train(
        recipe, split.graph, run.seed, choose_device(device), lambda _, __, at: at >= run.epoch
    )
    x, y = tsne_map(model.embed(model.view(split.graph)).cpu()[split.mapped].numpy()).T
    title = f"{method_title(run.method)} on {run.dataset}"
    return pd.DataFrame({"title": title, "x": x, "y": y, "class": split.labels[split.mapped]})


def maps_figure(maps: pd.DataFrame, across: int) -> Figure:
    """A panel for each `title`, with its points coloured by `class`."""
    with style():
        figure, grid = panels(list(maps["title"].unique()), 3.3, across)
        for title, part in maps.groupby("title"):
            colours = sns.color_palette("tab10", part["class"].nunique())
            dots = {"hue": "class", "palette": colours, "s": 10, "linewidth": 0, "legend": False}
            sns.scatterplot(part, x="x", y="y", ax=grid[str(title)], **dots)
            grid[str(title)].set(xticks=[], yticks=[], xlabel="", ylabel="")
    return figure
