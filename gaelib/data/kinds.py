"""The three kinds of cleaned graph."""

from typing import NamedTuple

from torch_geometric.data import Data, HeteroData

from gaelib.data.catalogue import COLLECTION, SINGLE, TYPED

type AnyGraph = Data | HeteroData


class Size(NamedTuple):
    nodes: int
    edges: int  # undirected


def kind_of(graph: AnyGraph) -> str:
    """A collection is the disjoint union of its graphs; `graph_ptr` says where each starts."""
    if isinstance(graph, HeteroData):
        return TYPED
    return COLLECTION if "graph_ptr" in graph else SINGLE


def size_of(graph: AnyGraph) -> Size | None:
    """The size of a cleaned single graph."""
    return Size(graph.num_nodes, graph.num_edges // 2) if kind_of(graph) == SINGLE else None
