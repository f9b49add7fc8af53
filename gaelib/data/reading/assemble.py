"""Turning numbered edges and node attributes into a clean PyG graph."""

from typing import Any

import numpy as np
import torch
from torch_geometric.data import Data

from gaelib.data.clean import clean
from gaelib.data.reading.report import Roles, report_columns, report_merges


def assemble(
    edges: np.ndarray,
    weights: np.ndarray | None,
    ids: np.ndarray,
    attributes: dict[str, Any],
    *roles: Roles,
) -> Data:
    graph = Data(edge_index=torch.from_numpy(edges), num_nodes=len(ids))
    if weights is not None:
        graph.edge_weight = torch.tensor(weights)
    for key, value in attributes.items():
        graph[key] = torch.from_numpy(value) if isinstance(value, np.ndarray) else value
    graph = clean(graph)
    graph.node_ids = ids
    report_merges(edges, weights, len(ids), graph.num_edges // 2)
    report_columns(*roles)
    return graph
