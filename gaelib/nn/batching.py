"""Mini-batches of whole graphs from a collection, and one vector for each graph."""

from collections.abc import Callable, Iterator

import torch
from torch import Tensor

from gaelib.nn.features import index_rows
from gaelib.nn.graph import Edges, Graph
from gaelib.nn.pattern import Pattern, join_ranges
from gaelib.nn.sparse import Sparse

EMBEDDING_BATCH = 64


def take_graphs(collection: Graph, ptr: Tensor, graphs: Tensor) -> Graph:
    nodes, new_ptr = join_ranges(ptr, graphs)
    shift = nodes - torch.arange(len(nodes), device=nodes.device)
    rows = collection.edges.matrix.index_rows(nodes)
    old = rows.pattern
    pattern = Pattern(old.ptr, old.col - shift.take(old.row), len(nodes))
    edges = Edges(Sparse(pattern, rows.value, symmetric=True), collection.edges.weighted)
    return Graph(index_rows(collection.x, nodes), edges, graph_ptr=new_ptr)


def graph_batches(collection: Graph, ptr: Tensor, size: int) -> Iterator[Graph]:
    """One pass over a collection's graphs, in random batches."""
    for graphs in torch.randperm(len(ptr) - 1, device=ptr.device).split(size):
        yield take_graphs(collection, ptr, graphs)


def pooled(collection: Graph, ptr: Tensor, embed: Callable[[Graph], Tensor], how: str) -> Tensor:
    parts = []
    for graphs in torch.arange(len(ptr) - 1, device=ptr.device).split(EMBEDDING_BATCH):
        batch = take_graphs(collection, ptr, graphs)
        parts.append(torch.segment_reduce(embed(batch), how, offsets=batch.graph_ptr))
    return torch.cat(parts)
