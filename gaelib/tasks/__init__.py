"""The evaluation protocols, for gaelib's methods and for embeddings from anywhere else."""

from typing import Any

import numpy as np
import torch

from gaelib.data.convert import as_graph
from gaelib.data.kinds import kind_of
from gaelib.names import Registry
from gaelib.runtime import check_seed
from gaelib.tasks.base import Scores, Split
from gaelib.tasks.clusters import ClusterSplit
from gaelib.tasks.graphs import GraphSplit
from gaelib.tasks.hetero import HeteroSplit
from gaelib.tasks.links import LinkSplit
from gaelib.tasks.nodes import NodeSplit
from gaelib.tasks.ranking import RankingSplit

TASKS: Registry[type[Split]] = Registry(
    "task",
    {
        "node_classification": NodeSplit,
        "link_prediction": LinkSplit,
        "link_ranking": RankingSplit,
        "clustering": ClusterSplit,
        "graph_classification": GraphSplit,
        "hetero_classification": HeteroSplit,
    },
)


def usual_task(kind: str) -> str:
    """The task that scores the vectors of this kind of graph."""
    return next(name for name, task in TASKS.items() if task.kind == kind)


def check_kind(task: str, kind: str, name: str = "this") -> None:
    if TASKS[task].kind != kind:
        raise ValueError(f"{task} needs {TASKS[task].kind}, but {name} is {kind}.")


def split(task: Any, graph: Any, seed: int = 0) -> Split:
    """The split that `benchmark` uses for this task, graph and seed. Train on its `graph`."""
    task, data = TASKS.adopt(task), as_graph(graph)
    check_kind(task, kind_of(data))
    return TASKS[task].draw(data, check_seed(seed))


def evaluate(split: Split, embeddings: Any) -> Scores:
    """The test scores of a row for each node or graph, in percent. Links take the dot product."""
    if isinstance(split, HeteroSplit) and isinstance(embeddings, dict):
        embeddings = embeddings[split.target]
    z = (
        embeddings
        if torch.is_tensor(embeddings)
        else torch.tensor(np.ascontiguousarray(embeddings))
    )
    z = z.detach().float()
    if z.dim() != 2 or len(z) != split.rows:
        raise ValueError(f"Expected a matrix with {split.rows} rows, got {tuple(z.shape)}.")
    if not z.isfinite().all():
        raise ValueError("The embeddings are not finite.")
    return split.score(z).test
