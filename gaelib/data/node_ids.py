"""Between the ids that a user knows nodes by and their positions in the graph."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
import torch
from torch import Tensor
from torch_geometric.data import Data


def node_ids(graph: Data) -> np.ndarray:
    """The graph's `node_ids`, or else the positions."""
    if "node_ids" not in graph:
        return np.arange(graph.num_nodes)
    ids = graph.node_ids
    return ids.numpy() if isinstance(ids, Tensor) else pd.Series(ids, dtype=object).to_numpy()


def positions_of(graph: Data, ids: Any) -> Tensor:
    ids = ids.tolist() if hasattr(ids, "tolist") else ids
    wanted = [ids] if isinstance(ids, str) or not isinstance(ids, Iterable) else ids
    known = {node: position for position, node in enumerate(node_ids(graph).tolist())}
    try:
        return torch.tensor([known[node] for node in wanted], dtype=torch.long)
    except KeyError as error:
        example = next(iter(known))
        raise ValueError(f"There is no node {error}. Ids look like {example!r}.") from None


def pair_positions(graph: Data, pairs: Any) -> Tensor:
    """A 2 × count tensor from rows of two ids, or from a PyG edge_index, which holds positions."""
    if isinstance(pairs, Tensor):
        pairs = pairs if pairs.dim() != 2 or len(pairs) == 2 else pairs.T
        if pairs.dim() != 2 or len(pairs) != 2 or ((pairs < 0) | (pairs >= graph.num_nodes)).any():
            raise ValueError(f"A tensor of pairs must be 2 × count, below {graph.num_nodes}.")
        return pairs.long()
    if isinstance(pairs, pd.DataFrame):
        named = {"source", "target"} <= set(pairs.columns)
        ends = pairs[["source", "target"]] if named else pairs.iloc[:, :2]
        pairs = ends.itertuples(index=False)
    rows = list(pairs)
    if any(isinstance(row, str) or not hasattr(row, "__len__") or len(row) != 2 for row in rows):
        raise ValueError("pairs must be rows of two node ids, such as [('a', 'b'), ('a', 'c')].")
    return positions_of(graph, [node for row in rows for node in row]).view(-1, 2).T
