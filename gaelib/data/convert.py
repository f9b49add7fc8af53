"""Accepting a graph in any of the forms that users hold one in."""

from typing import Any

import pandas as pd
import torch
from scipy.sparse import issparse
from torch_geometric.data import Batch, Data, Dataset, HeteroData

from gaelib.data.catalogue import recipe_name
from gaelib.data.clean import clean
from gaelib.data.compound import clean_typed, is_link_split, join_link_split, union
from gaelib.data.kinds import AnyGraph


def as_graph(graph: Any, nodes: Any = None, *, collection: bool = False) -> AnyGraph:
    """A clean PyG graph from a PyG or networkx graph, a pandas edge table or a sparse matrix.

    `nodes` is a node table for an edge table. A list, a PyG data set or a PyG batch of graphs is a
    collection. One that holds a single graph is that graph, unless a `collection` is wanted.
    """
    if nodes is not None:
        if isinstance(graph, Data | HeteroData | list | tuple | Dataset):
            raise ValueError("A node table goes with an edge table, not with a PyG graph or list.")
        return _read(graph, nodes)
    if isinstance(graph, HeteroData):
        return clean_typed(graph)
    if isinstance(graph, list | tuple | Dataset | Batch):
        members = graph.to_data_list() if isinstance(graph, Batch) else list(graph)
        if is_link_split(members):
            return join_link_split(*members)
        if members and isinstance(members[0], list | tuple):
            raise ValueError(
                "A list must hold PyG or networkx graphs. Put edges in a pandas table."
            )
        if len(members) == 1 and not collection:
            return as_graph(members[0])
        if members and isinstance(members[0], HeteroData):
            raise ValueError("A collection cannot hold heterogeneous graphs. Pass one at a time.")
        if len(set(map(type, members))) == 1 and _is_network(members[0]) and all(map(len, members)):
            return _read_networks(members)
        graphs = [member if _is_plain(member) else as_graph(member) for member in members]
        if graphs and "encoding" in graphs[0]:
            from gaelib.data.encoding import encoding_of, with_encoding

            rules = encoding_of(graphs[0])
            graphs = [with_encoding(member, rules) for member in graphs]
        return union(graphs, recipe_name(graph))
    if isinstance(graph, Data):
        return clean(graph)
    if _is_network(graph) or isinstance(graph, pd.DataFrame) or issparse(graph):
        return _read(graph)
    raise ValueError(
        "Expected a PyG Data, a networkx graph, a pandas edge table or a SciPy sparse matrix, "
        f"got {type(graph).__name__}. Files are read with gaelib.read_graph."
    )


def _is_plain(graph: Any) -> bool:
    """Whether `union` can take the graph as it is, which is much faster than cleaning each."""
    return isinstance(graph, Data) and "weight" not in graph and "adj_t" not in graph


def _is_network(graph: Any) -> bool:
    return hasattr(graph, "is_multigraph")  # without importing networkx


def _read(graph: Any, nodes: Any = None, **options: Any) -> Data:
    from gaelib.data.reading.read import read_graph

    try:
        return read_graph(graph, nodes, **options)
    except ValueError as error:
        hint = " In Python, these are keywords of gaelib.read_graph." * (" --" in str(error))
        raise ValueError(f"{error}{hint}") from None


def _read_networks(graphs: list) -> Data:
    """They are read as one, so that all get the same features from their attributes."""
    import networkx

    whole = _read(networkx.disjoint_union_all(graphs), bipartite=False)
    del whole.node_ids, whole.y, whole.class_names
    whole.graph_ptr = torch.tensor([0, *map(len, graphs)]).cumsum(0)
    return whole
