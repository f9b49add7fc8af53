"""Cleaning collections of graphs, the parts of a link split, and heterogeneous graphs."""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor
from torch_geometric.data import Data, HeteroData
from torch_geometric.utils import coalesce

from gaelib.data.clean import (
    EDGE_TIMES,
    clean,
    clean_edges,
    clean_features,
    clean_weights,
    undirected,
)


def union(graphs: Sequence[Data], name: str | None) -> Data:
    """One cleaned graph that holds all of `graphs`, with one label for each if all have one."""
    if not graphs or not all(sizes := [graph.num_nodes for graph in graphs]):
        raise ValueError("A collection needs at least one graph, and a node in each.")
    first = graphs[0]
    for index, graph in enumerate(graphs):
        if _columns(graph) != _columns(first):
            raise ValueError(f"Graph {index} of the collection has other features than graph 0.")
        clean_edges(graph.edge_index, graph.num_nodes, graph.num_nodes, f"Graph {index}: ")
    ptr = F.pad(torch.tensor(sizes).cumsum(0), (1, 0))
    edges = torch.cat([graph.edge_index.cpu() + start for graph, start in zip(graphs, ptr)], 1)
    whole = Data(edge_index=edges, num_nodes=int(ptr[-1]), graph_ptr=ptr, name=name)
    if first.x is not None:
        whole.x = torch.cat([graph.x.to_dense() for graph in graphs])
        whole.feature_names = getattr(first, "feature_names", None)
    if any(graph.edge_weight is not None for graph in graphs):
        weights = (
            torch.ones(graph.num_edges) if graph.edge_weight is None else graph.edge_weight.cpu()
            for graph in graphs
        )
        whole.edge_weight = torch.cat(list(weights))
    if all(graph.y is not None and torch.as_tensor(graph.y).numel() == 1 for graph in graphs):
        whole.y = torch.cat([torch.as_tensor(graph.y).reshape(1) for graph in graphs])
    return clean(whole)


def _columns(graph: Data) -> tuple:
    return graph.x is not None and graph.x.shape[1:], list(getattr(graph, "feature_names", ()))


def is_link_split(parts: Sequence) -> bool:
    """Whether these are the three graphs that PyG's `RandomLinkSplit` returns."""
    marks = {"edge_label_index", "pos_edge_label_index"}
    marked = (isinstance(part, Data) and marks & set(part.keys()) for part in parts)
    return len(parts) == 3 and all(marked)


def join_link_split(train: Data, val: Data, test: Data) -> Data:
    """The whole graph, with `val_pairs`, `val_labels`, `test_pairs` and `test_labels`."""
    whole = clean(train)
    for key in [key for key in whole.to_dict() if "edge_label" in key or key in EDGE_TIMES]:
        del whole[key]
    labelled = [_labelled_pairs(part) for part in (train, val, test)]
    (whole.val_pairs, whole.val_labels), (whole.test_pairs, whole.test_labels) = labelled[1:]
    positives = torch.cat([pairs[:, labels > 0] for pairs, labels in labelled], 1)
    added, _ = undirected(positives, None, nodes := whole.num_nodes)
    known = whole.edge_index[0] * nodes + whole.edge_index[1]
    added = added[:, ~torch.isin(added[0] * nodes + added[1], known)]
    whole.edge_index = torch.cat([whole.edge_index, added], 1)
    if (weight := whole.edge_weight) is not None:  # the split keeps no weight of a held-out edge
        whole.edge_weight = torch.cat([weight, weight.mean().expand(added.shape[1])])
    return clean(whole)


def _labelled_pairs(part: Data) -> tuple[Tensor, Tensor]:
    if "edge_label_index" in part:
        return part.edge_label_index.cpu(), (part.edge_label > 0).float().cpu()
    positives = part.pos_edge_label_index
    pairs = torch.cat([positives, getattr(part, "neg_edge_label_index", positives[:, :0])], 1)
    return pairs.cpu(), (torch.arange(pairs.shape[1]) < positives.shape[1]).float()


def clean_typed(graph: HeteroData) -> HeteroData:
    """A copy with float32 features, and each relation's edges sorted by target, with no repeat."""
    cleaned = HeteroData()
    cleaned.name = getattr(graph, "name", None)
    for kind, store in graph.node_items():
        cleaned[kind].update(store.to_dict())
        if "x" in store:
            cleaned[kind].x = clean_features(store.x)
        if not store.num_nodes:
            raise ValueError(f"The node type {kind!r} needs x or num_nodes.")
        cleaned[kind].num_nodes = store.num_nodes
    for relation, store in graph.edge_items():
        for kind in relation[::2]:
            if kind not in graph.node_types:
                raise ValueError(f"The node type {kind!r} needs x or num_nodes.")
        sizes = [cleaned[kind].num_nodes for kind in relation[::2]]
        edges = clean_edges(store.edge_index, sizes[0], sizes[1], f"{relation}: ")
        weight = clean_weights(getattr(store, "edge_weight", None), edges)
        if weight is not None:
            edges, weight = edges[:, weight > 0], weight[weight > 0]
        edges, weight = coalesce(edges, weight, max(sizes), sort_by_row=False)
        cleaned[relation].edge_index, cleaned[relation].edge_weight = edges, weight
    return cleaned.cpu()
