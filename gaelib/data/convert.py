"""Accepting a graph in any of the forms that users hold one in."""

import sys
from typing import Any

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
        raise ValueError("A node table is read with gaelib.read_graph.")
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
        graphs = [member if isinstance(member, Data) else as_graph(member) for member in members]
        return union(graphs, recipe_name(graph))
    if isinstance(graph, Data):
        return clean(graph)
    from gaelib.data.reading import objects

    # An object of a library can exist only once that library is loaded, so none is imported here.
    loaded = sys.modules
    if "networkx" in loaded and isinstance(graph, loaded["networkx"].Graph):
        return objects.from_networkx(graph)
    if "pandas" in loaded and isinstance(graph, loaded["pandas"].DataFrame):
        return objects.from_frame(graph)
    if "scipy.sparse" in loaded and loaded["scipy.sparse"].issparse(graph):
        return objects.from_sparse(graph)
    raise ValueError(
        "Expected a PyG Data, a networkx graph, a pandas edge table or a SciPy sparse matrix, "
        f"got {type(graph).__name__}. Files are read with gaelib.read_graph."
    )
