"""Checking a graph and bringing it into the one form that the library works on."""

from copy import copy

import numpy as np
import torch
import xxhash
from torch import Tensor
from torch_geometric.data import Data, HeteroData

# For each edge: when its pair was last and first seen, and how often.
EDGE_TIMES = "edge_time", "edge_first_time", "edge_count"


def clean(graph: Data) -> Data:
    """A shallow copy with float32 features, and undirected, sorted edges with no loop or repeat."""
    if not isinstance(graph, Data) or (graph.edge_index is None and "adj_t" not in graph):
        raise ValueError(f"Expected a PyG graph with an edge_index, got {type(graph).__name__}.")
    graph = copy(graph).cpu()
    _adopt_other_names(graph)
    if graph.x is not None:
        graph.x = clean_features(graph.x)
    if "num_nodes" not in graph:
        known = graph.x is not None or not graph.num_edges
        graph.num_nodes = graph.num_nodes if known else int(graph.edge_index.max()) + 1
    if graph.x is not None and len(graph.x) != graph.num_nodes:
        raise ValueError(f"x has {len(graph.x)} rows, but the graph has {graph.num_nodes} nodes.")
    edges = clean_edges(graph.edge_index, graph.num_nodes, graph.num_nodes)
    weight = clean_weights(graph.edge_weight, edges)
    timed = "edge_time" in graph
    graph.edge_index, order, is_first = _merged_edges(edges, weight, graph.num_nodes, timed)
    graph.edge_weight = _merged_weights(weight, order, is_first)
    if timed:
        _merge_times(graph, edges.shape[1], order, is_first)
    del graph.edge_attr
    return graph


def _adopt_other_names(graph: Data) -> None:
    """PyG's `ToSparseTensor` puts edges in `adj_t`, and `from_networkx` weights in `weight`."""
    if graph.edge_index is None:
        matrix = graph.adj_t
        matrix = matrix if isinstance(matrix, Tensor) else matrix.to_torch_sparse_coo_tensor()
        matrix = matrix.to_sparse_coo().coalesce()
        graph.edge_index, graph.num_nodes = matrix.indices().flip(0), len(matrix)
        if matrix.values().dim() == 1 and (matrix.values() != 1).any():
            graph.edge_weight = matrix.values()
        del graph.adj_t
    weight = getattr(graph, "weight", None)
    is_per_edge = isinstance(weight, Tensor) and weight.numel() == graph.edge_index.shape[-1]
    if graph.edge_weight is None and is_per_edge:
        graph.edge_weight = graph.pop("weight")
        graph.weight_by_new_rule = True  # a model of format 1 was fitted without such weights


def clean_features(x: Tensor) -> Tensor:
    x = torch.as_tensor(x).detach().float()
    if x.dim() != 2 or x.numel() == 0:
        raise ValueError(f"x must be a nodes × features matrix, but has shape {tuple(x.shape)}.")
    x = x.contiguous() if x.layout == torch.strided else x.to_sparse_coo().coalesce()
    values = x.values() if x.is_sparse else x
    if values.numel() and not torch.stack(values.aminmax()).isfinite().all():
        node, column = (~x.to_dense().isfinite()).nonzero()[0].tolist()
        raise ValueError(f"The features are not finite at node {node}, column {column}.")
    return x


def clean_edges(edge_index: Tensor, sources: int, targets: int, where: str = "") -> Tensor:
    edges = torch.as_tensor(edge_index)
    if edges.dim() != 2 or len(edges) != 2 or (edges.numel() and edges.is_floating_point()):
        raise ValueError(f"{where}edge_index must be an integer tensor with two rows.")
    for ends, nodes in zip(edges, (sources, targets)) if edges.numel() else ():
        for node in map(int, ends.aminmax()):
            if not 0 <= node < nodes:
                raise ValueError(f"{where}edge_index names node {node}, but there are {nodes}.")
    return edges.long()


def clean_weights(edge_weight: Tensor | None, edges: Tensor) -> Tensor | None:
    if edge_weight is None:
        return None
    weight = torch.as_tensor(edge_weight).detach().double().flatten()
    if len(weight) != edges.shape[1]:
        raise ValueError(f"There are {len(weight)} weights for {edges.shape[1]} edges.")
    if not (weight.isfinite() & (weight >= 0)).all():
        raise ValueError("Edge weights must be finite and not negative.")
    return weight


def undirected(
    edge_index: Tensor, weight: Tensor | None, nodes: int
) -> tuple[Tensor, Tensor | None]:
    """Both directions of each edge, once and sorted. Loops and edges of weight 0 are dropped.

    Repeats in one direction add their weights; the two directions are averaged.
    """
    merged, order, is_first = _merged_edges(edge_index, weight, nodes, False)
    return merged, _merged_weights(weight, order, is_first)


def _merged_edges(
    edge_index: Tensor, weight: Tensor | None, nodes: int, with_order: bool
) -> tuple[Tensor, np.ndarray, np.ndarray]:
    """The edges, where each sorted copy came from (mirrors count on from the last edge), and
    which copies are the first of their kind."""
    # Each directed edge becomes one integer, since NumPy's vectorised sort of plain integers is
    # several times as fast as any sort that carries a payload.
    ends, bits = edge_index.long().numpy(), max(nodes - 1, 1).bit_length()
    real = ends[0] != ends[1]
    if weight is not None:
        real &= (weight > 0).numpy()
    keys = np.left_shift(ends, bits, order="C")
    keys |= ends[::-1]
    dropped = np.flatnonzero(~real)
    keys[:, dropped] = -1
    keys = keys.reshape(-1)
    if weight is None and not with_order:
        keys.sort()
        order = keys[:0]
    else:
        order = _sort_with_order(keys, 2 * bits)
    keys = keys[2 * len(dropped) :]
    is_first = np.ones(len(keys), bool)
    np.not_equal(keys[1:], keys[:-1], out=is_first[1:])
    keys = keys if is_first.all() else keys[is_first]
    merged = np.empty((2, len(keys)), np.int64)
    np.right_shift(keys, bits, out=merged[0])
    np.bitwise_and(keys, (1 << bits) - 1, out=merged[1])
    return torch.from_numpy(merged), order[2 * len(dropped) :], is_first


def _sort_with_order(keys: np.ndarray, key_bits: int) -> np.ndarray:
    """Sorts `keys` in place and stably, and returns where each came from."""
    position_bits = len(keys).bit_length()
    if key_bits + position_bits > 63:
        order = keys.argsort(kind="stable")
        keys[:] = keys[order]
        return order
    order = np.arange(len(keys))
    keys <<= position_bits
    keys |= order
    keys.sort()
    np.bitwise_and(keys, (1 << position_bits) - 1, out=order)
    keys >>= position_bits
    return order


def _merged_weights(
    weight: Tensor | None, order: np.ndarray, is_first: np.ndarray
) -> Tensor | None:
    """One weight for each run of equal edges, in which the forward ones come first."""
    if weight is None:
        return None
    values, is_forward = weight.detach().numpy().take(order, mode="wrap"), order < len(weight)
    merged = values[is_first]
    in_run = ~is_first
    in_run[:-1] |= ~is_first[1:]
    members = np.flatnonzero(in_run)
    starts = is_first[members]
    run = starts.cumsum() - 1
    # Summing each direction apart gives an edge and its mirror exactly the same weight.
    slots = 2 * run + is_forward[members]
    sums = np.bincount(slots, values[members], 2 * starts.sum()).reshape(-1, 2)
    merged[in_run[is_first]] = sums.sum(1) / (sums > 0).sum(1)
    return torch.from_numpy(merged)


def _merge_times(graph: Data, edges: int, order: np.ndarray, is_first: np.ndarray) -> None:
    given = {key: graph[key] for key in EDGE_TIMES if key in graph}
    for key, values in given.items():
        values = torch.as_tensor(values).detach().double().flatten()
        if len(values) != edges or not values.isfinite().all():
            raise ValueError(f"{key} must hold a finite number for each of the {edges} edges.")
        given[key] = values.numpy().take(order, mode="wrap")
    repeats = np.flatnonzero(~is_first)
    runs = repeats - np.arange(1, len(repeats) + 1)
    # Counts that are there already stand on both directions of an edge, so they must not add up.
    count = np.maximum if "edge_count" in given else np.add
    defaults = given["edge_time"], given["edge_time"], np.broadcast_to(1.0, len(order))
    for key, default, merge in zip(EDGE_TIMES, defaults, (np.maximum, np.minimum, count)):
        values = given.get(key, default)
        merged = values[is_first]
        merge.at(merged, runs, values[repeats])
        graph[key] = torch.from_numpy(merged)


def fingerprint(*parts: Tensor | None) -> str:
    """A hash of the tensors' content."""
    digest = xxhash.xxh3_64()
    for part in parts:
        digest.update(repr(None if part is None else (tuple(part.shape), part.dtype)).encode())
        if part is not None:
            for piece in (part.indices(), part.values()) if part.is_sparse else (part,):
                digest.update(piece.contiguous().numpy().reshape(-1).view("uint8").data)
    return digest.hexdigest()


def graph_fingerprint(graph: Data | HeteroData) -> str:
    if isinstance(graph, HeteroData):
        stores = [(name, Data(**graph[name].to_dict())) for name in sum(graph.metadata(), [])]
        parts = [(name, _store_fingerprint(store, 0)) for name, store in stores]
        sizes = [store.num_nodes for store in graph.node_stores]
        return xxhash.xxh3_64_hexdigest(repr((parts, sizes)).encode())
    return _store_fingerprint(graph, graph.num_nodes)


def _store_fingerprint(store: Data, nodes: int) -> str:
    fields = ["x", "edge_index", "edge_weight", "y", "train_mask", "val_mask", "test_mask"]
    fields += ["graph_ptr"] * ("graph_ptr" in store)
    parts = [torch.as_tensor(store[field]) if field in store else None for field in fields]
    # Any other tensor may be a split, a side or a time. Named data sets have none.
    others = sorted(key for key, value in store if torch.is_tensor(value) and key not in fields)
    parts += [store[key] for key in others]
    if others or "metric" in store:
        text = repr((others, getattr(store, "metric", None)))
        parts.append(torch.frombuffer(bytearray(text.encode()), dtype=torch.uint8))
    if "x" not in store and "node_ids" in store:  # the ids then make the features
        parts.append(
            torch.frombuffer(bytearray(repr(list(store.node_ids)).encode()), dtype=torch.uint8)
        )
    return fingerprint(torch.tensor(nodes), *parts)
