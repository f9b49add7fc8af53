"""The evaluation protocols, for gaelib's methods and for embeddings from anywhere else."""

from typing import Any

import numpy as np
import torch

from gaelib.data.convert import as_graph
from gaelib.data.kinds import check_kind, kind_of
from gaelib.evaluation.base import Scores, Split
from gaelib.evaluation.clusters import ClusterSplit
from gaelib.evaluation.graphs import GraphSplit
from gaelib.evaluation.hetero import HeteroSplit
from gaelib.evaluation.links import LinkSplit
from gaelib.evaluation.nodes import NodeSplit
from gaelib.methods.settings import ProbeSettings
from gaelib.names import match, unknown
from gaelib.runtime import check_seed

SPLITS: dict[str, type[Split]] = {
    "link_prediction": LinkSplit,
    "node_classification": NodeSplit,
    "clustering": ClusterSplit,
    "graph_classification": GraphSplit,
    "hetero_classification": HeteroSplit,
}


def split(task: str, graph: Any, seed: int = 0) -> Split:
    """The split that `benchmark` uses for this task, graph and seed. Train on its `graph`."""
    task, data = match("task", task, SPLITS), as_graph(graph)
    check_kind(task, kind_of(data))
    return SPLITS[task].draw(data, check_seed(seed))


def evaluate(split: Split, embeddings: Any, **probe: Any) -> Scores:
    """The test scores of a row for each node or graph, in percent. Links are scored by dot product.

    `probe` may set `probe_decay`, `probe_normalize` and `probe_standardize`.
    """
    for key in probe.keys() - ProbeSettings.model_fields.keys():
        raise unknown("probe setting", key, ProbeSettings.model_fields)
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
    return split.score(z, ProbeSettings(**probe)).test
