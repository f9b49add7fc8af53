"""Checking a graph and bringing it into the one form that the library works on."""

from copy import copy

import torch
import xxhash
from torch import Tensor
from torch_geometric.data import Data
from torch_geometric.utils import coalesce


def clean(graph: Data) -> Data:
    """A shallow copy with float32 features, and undirected, sorted edges with no loop or repeat."""
    if not isinstance(graph, Data) or graph.edge_index is None:
        raise ValueError(f"Expected a PyG graph with an edge_index, got {type(graph).__name__}.")
    graph = copy(graph).cpu()
    if graph.x is not None:
        graph.x = _clean_features(graph.x)
    edge_index = torch.as_tensor(graph.edge_index)
    if edge_index.dim() != 2 or len(edge_index) != 2 or edge_index.is_floating_point():
        raise ValueError("edge_index must be an integer tensor with two rows.")
    lowest, highest = map(int, edge_index.aminmax()) if edge_index.numel() else (0, -1)
    if "num_nodes" not in graph:
        graph.num_nodes = highest + 1 if graph.x is None else len(graph.x)
    if graph.x is not None and len(graph.x) != graph.num_nodes:
        raise ValueError(f"x has {len(graph.x)} rows, but the graph has {graph.num_nodes} nodes.")
    if lowest < 0 or highest >= graph.num_nodes:
        raise ValueError(
            f"edge_index names node {lowest if lowest < 0 else highest}, "
            f"but the graph has {graph.num_nodes} nodes."
        )
    graph.edge_index, graph.edge_weight = undirected(
        edge_index.long(), _clean_weights(graph), graph.num_nodes
    )
    del graph.edge_attr
    return graph


def _clean_features(x: Tensor) -> Tensor:
    x = torch.as_tensor(x).detach().float()
    if x.dim() != 2 or x.numel() == 0:
        raise ValueError(f"x must be a nodes × features matrix, but has shape {tuple(x.shape)}.")
    x = x.contiguous() if x.layout == torch.strided else x.to_sparse_coo().coalesce()
    values = x.values() if x.is_sparse else x
    if values.numel() and not torch.stack(values.aminmax()).isfinite().all():
        node, column = (~x.to_dense().isfinite()).nonzero()[0].tolist()
        raise ValueError(f"The features are not finite at node {node}, column {column}.")
    return x


def _clean_weights(graph: Data) -> Tensor | None:
    if graph.edge_weight is None:
        return None
    weight = torch.as_tensor(graph.edge_weight).detach().double().flatten()
    if len(weight) != graph.edge_index.shape[1]:
        raise ValueError(f"There are {len(weight)} weights for {graph.edge_index.shape[1]} edges.")
    if not (weight.isfinite() & (weight >= 0)).all():
        raise ValueError("Edge weights must be finite and not negative.")
    return weight


def undirected(
    edge_index: Tensor, weight: Tensor | None, nodes: int
) -> tuple[Tensor, Tensor | None]:
    """Both directions of each edge, once and sorted. Loops and edges of weight 0 are dropped.

    Repeats in one direction add their weights; the two directions are averaged.
    """
    real = edge_index[0] != edge_index[1]
    if weight is None:
        keys = torch.cat([a[real] * nodes + b[real] for a, b in (edge_index, edge_index.flip(0))])
        keys.numpy().sort()  # NumPy's vectorised sort is several times as fast as torch's
        keys = keys.unique_consecutive()
        return torch.stack([keys // nodes, keys % nodes]), None
    real &= weight > 0
    edge_index, weight = coalesce(edge_index[:, real], weight[real], nodes, reduce="sum")
    both = torch.cat([edge_index, edge_index.flip(0)], 1)
    return coalesce(both, weight.repeat(2), nodes, reduce="mean")


def fingerprint(*parts: Tensor | None) -> str:
    """A hash of the tensors' content."""
    digest = xxhash.xxh3_64()
    for part in parts:
        digest.update(repr(None if part is None else (tuple(part.shape), part.dtype)).encode())
        if part is not None:
            for piece in (part.indices(), part.values()) if part.is_sparse else (part,):
                digest.update(piece.contiguous().numpy().reshape(-1).view("uint8"))
    return digest.hexdigest()


def graph_fingerprint(graph: Data) -> str:
    fields = "x", "edge_index", "edge_weight", "y", "train_mask", "val_mask", "test_mask"
    parts = [torch.as_tensor(graph[field]) if field in graph else None for field in fields]
    return fingerprint(torch.tensor(graph.num_nodes), *parts)
