"""Between the ids that a user knows nodes by and their positions in the graph.

On a two-sided graph, `side` is True for the second side, and an id may occur once on each.
"""

from collections.abc import Callable, Iterable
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


def id_text(node: Any) -> str:
    """One text for 7, "7" and 7.0, since a gap in a table turns its integers into floats."""
    return str(int(node) if isinstance(node, float | np.floating) and node.is_integer() else node)


def id_texts(graph: Data) -> list[str]:
    return list(map(id_text, node_ids(graph).tolist()))


def side_labels(graph: Data) -> np.ndarray | None:
    """The name of each node's side, if the graph has two."""
    if "side" not in graph:
        return None
    return np.array(graph.side_names, object)[graph.side.long().numpy()]


def node_index(graph: Data) -> pd.Index:
    """The ids as a table's index. The side joins them where an id occurs on both."""
    index = pd.Index(node_ids(graph), name="id", tupleize_cols=False)
    index = index.infer_objects() if index.inferred_type == "integer" else index
    if "side" not in graph or index.is_unique:
        return index
    return pd.MultiIndex.from_arrays([index, side_labels(graph)], names=["id", "side"])


def positions_of(graph: Data, ids: Any, side: int | str | None = None) -> Tensor:
    """An id on both sides means the first, unless `side`, `(side, id)` or `"side:id"` says."""
    ids = ids.tolist() if hasattr(ids, "tolist") else ids
    wanted = [ids] if isinstance(ids, str) or not isinstance(ids, Iterable) else ids
    find = _finder(graph)
    first = list(graph.side_names).index(side) if isinstance(side, str) else int(side or 0)
    return torch.tensor([find(node, first) for node in wanted], dtype=torch.long)


def pair_positions(graph: Data, pairs: Any) -> Tensor:
    """A 2 × count tensor from rows of two ids, or from a PyG edge_index, which holds positions."""
    if isinstance(pairs, Tensor):
        if pairs.dim() != 2 or len(pairs) != 2 or ((pairs < 0) | (pairs >= graph.num_nodes)).any():
            raise ValueError(
                f"A tensor of pairs is an edge_index: 2 × count positions below {graph.num_nodes}. "
                f"This one has shape {tuple(pairs.shape)}. For rows of two ids, pass its .tolist()."
            )
        return pairs.long()
    if isinstance(pairs, pd.DataFrame):
        names = (list(getattr(graph, "side_names", "")), ["source", "target"])
        named = next((ends for ends in names if ends and set(ends) <= set(pairs.columns)), None)
        pairs = (pairs[named] if named else pairs.iloc[:, :2]).itertuples(index=False)
    rows = list(pairs)
    if any(isinstance(row, str) or not hasattr(row, "__len__") or len(row) != 2 for row in rows):
        raise ValueError("pairs must be rows of two node ids, such as [('a', 'b'), ('a', 'c')].")
    find = _finder(graph)
    places = [(find(source, 0), find(target, 1)) for source, target in rows]
    return torch.tensor(places, dtype=torch.long).view(-1, 2).T


def _finder(graph: Data) -> Callable[[Any, int], int]:
    """A function from an id, and the side to try first, to a position."""
    ids = node_ids(graph).tolist()
    names = list(getattr(graph, "side_names", ()))
    sides = graph.side.tolist() if names else [False] * len(ids)
    known: list[dict[Any, int]] = [{}, {}]
    for position, (node, side) in enumerate(zip(ids, sides)):
        known[side][node] = position
        known[side].setdefault(id_text(node), position)

    def find(node: Any, first: int) -> int:
        node = node.item() if isinstance(node, Tensor) else node
        tries = [(first, node), (1 - first, node)]
        parts = node.split(":", 1) if isinstance(node, str) else node
        if isinstance(parts, list | tuple) and len(parts) == 2 and parts[0] in names:
            tries.append((names.index(parts[0]), parts[1]))
        for side, key in tries:
            if (position := known[side].get(key, known[side].get(id_text(key)))) is not None:
                return position
        raise ValueError(f"There is no node {node!r}. Ids look like {ids[0]!r}.")

    return find
