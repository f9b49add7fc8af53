"""Accepting a graph in any of the forms that users hold one in."""

import sys
from typing import Any

from torch_geometric.data import Data

from gaelib.data.clean import clean


def as_graph(graph: Any) -> Data:
    """A clean PyG graph from a PyG or networkx graph, a pandas edge table or a sparse matrix."""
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
