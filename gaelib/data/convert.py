"""Accepting a graph in any of the forms that users hold one in."""

import sys
from typing import Any

from torch_geometric.data import Batch, Data, Dataset, HeteroData

from gaelib.data.catalogue import recipe_name
from gaelib.data.clean import clean
from gaelib.data.compound import clean_typed, union
from gaelib.data.kinds import AnyGraph


def as_graph(graph: Any) -> AnyGraph:
    """A clean PyG graph from a PyG or networkx graph, a pandas edge table or a sparse matrix.

    A list, a PyG data set or a PyG batch of those is a collection of graphs.
    """
    if isinstance(graph, HeteroData):
        return clean_typed(graph)
    if isinstance(graph, list | tuple | Dataset | Batch):
        members = graph.to_data_list() if isinstance(graph, Batch) else graph
        if any(isinstance(member, list | tuple | HeteroData) for member in members[:1]):
            raise ValueError(
                "A list must hold PyG or networkx graphs. Put edges in a pandas table."
            )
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
