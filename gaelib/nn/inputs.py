"""From a PyG graph to the graph that methods see."""

import logging

import numpy as np
import torch
from pandas import MultiIndex
from scipy.sparse import csr_array, hstack
from torch import Tensor, nn
from torch_geometric.data import Data

from gaelib.data.node_ids import node_index
from gaelib.nn.fitted_nodes import SECOND_SIDE, FittedNodes
from gaelib.nn.graph import Edges, Graph
from gaelib.nn.pattern import Pattern, positions
from gaelib.nn.scaling import Scaler, WeightUnit
from gaelib.nn.schema import Schema
from gaelib.nn.sparse import Sparse
from gaelib.nn.structural import components, structural_features

# Features with at most this share of non-zero values are kept sparse.
SPARSE_DENSITY = 0.4
# On a GPU, launches cost more than arithmetic, so features of up to this size are written out.
GPU_DENSE_VALUES = 1 << 27
_SCAN = 1 << 22
# The fields of a `Graph` that are copied from a cleaned PyG graph.
_CARRIED = {"graph_ptr": "graph_ptr", "side": "side", "edge_time": "edge_first_time"}


def compress(x: Tensor) -> Tensor | Sparse:
    """`x`, sparse if it is mostly zeros. No temporary is as large as a dense `x`."""
    if x.is_sparse:
        x = x.coalesce()
        row, col = x.indices()
        sparse = Sparse(Pattern.from_sorted(row, col, (x.shape[0], x.shape[1])), x.values())
        return sparse if len(sparse.value) <= SPARSE_DENSITY * x.numel() else sparse.to_dense()
    found, count = [], 0
    for start, block in enumerate(x.view(-1).split(_SCAN)):
        found.append(positions(torch.from_numpy(block.numpy() != 0)) + start * _SCAN)
        count += len(found[-1])
        if count > SPARSE_DENSITY * x.numel():
            return x
    flat, width = torch.cat(found), x.shape[1]
    pattern = Pattern.from_sorted(flat // width, flat % width, (len(x), width))
    return Sparse(pattern, x.take(flat))


def place(x: Tensor | Sparse, device: torch.device) -> Tensor | Sparse:
    small = x.shape[0] * x.shape[1] <= GPU_DENSE_VALUES
    return x.to(device).to_dense() if device.type == "cuda" and small else x.to(device)


def varies(x: Tensor | None) -> bool:
    """Whether these features tell any two nodes apart. Others count as no features."""
    if x is None:
        return False
    rows = compress(x) if x.is_sparse else x
    if isinstance(rows, Sparse):
        return (rows.to_scipy().max(0) != rows.to_scipy().min(0)).nnz > 0
    return any((block != rows[0]).any() for block in rows.split(1024))


def weighted_edges(pattern: Pattern, weight: Tensor | None, symmetric: bool = False) -> Edges:
    values = torch.ones(len(pattern.col)) if weight is None else weight
    return Edges(Sparse(pattern, values, symmetric), weighted=weight is not None)


def sorted_edges(data: Data, unit: WeightUnit | None = None) -> Edges:
    """The edges of a graph that `gaelib.data.clean` has made undirected and sorted."""
    row, col = data.edge_index
    pattern = Pattern.from_sorted(row, col, (data.num_nodes, data.num_nodes))
    unit = unit or WeightUnit()
    # A model of format 1 was fitted by a reader that took fewer columns for weights.
    unknown_then = not unit.fitted and getattr(data, "weight_by_new_rule", False)
    return weighted_edges(pattern, None if unknown_then else unit(data.edge_weight), symmetric=True)


def plain_schema(data: Data, degree_cap: int) -> Schema:
    if "graph_ptr" not in data:
        return Schema(features=data.x.shape[1] if varies(data.x) else 0)
    bins = min(int(data.edge_index[0].bincount().max()), degree_cap) + 1
    return Schema(features=0 if data.x is None else data.x.shape[1], degree_bins=bins)


class Inputs(nn.Module):
    """Builds a `Graph`. Every statistic is the training graph's, so no node moves another."""

    def __init__(self, schema: Schema, remembers_nodes: bool = False) -> None:
        super().__init__()
        self.schema, self.remembers_nodes = schema, remembers_nodes
        self.scaler, self.weights, self.nodes = Scaler(schema.features), WeightUnit(), FittedNodes()

    @property
    def featureless(self) -> bool:
        return not self.schema.features and not self.schema.degree_bins

    def fit(self, data: Data, scale: bool, stand_ins: bool) -> Graph:
        if scale and self.schema.features:
            self.scaler.fit(compress(data.x))
        self.weights.fit(data.edge_weight)
        if self.featureless or self.remembers_nodes:
            self.nodes.fit(data)
        return self(data, stand_ins)

    def check(self, data: Data) -> None:
        """Refuses a graph that would get meaningless vectors."""
        self.weights.check(data.edge_weight)
        if not self.weights.fitted and "side" in data and isinstance(node_index(data), MultiIndex):
            raise ValueError(
                "This model is of format 1, for which an id in both columns is one node. "
                "Read the graph with bipartite=False (--no-bipartite), or fit again."
            )
        if not (self.featureless and self.nodes.fitted):
            return
        known = (self.nodes.find(data) >= 0).numpy()
        if not known.any():
            raise ValueError(
                "The model was fitted without features, so it knows nodes by their ids, such as "
                f"{self.nodes.stored()[1][0].rstrip(SECOND_SIDE)!r}, and their edges. "
                "This is another graph: fit a model to it, or to the two together."
            )
        if not known.all():
            component = components(sorted_edges(data))
            if strays := np.count_nonzero(~np.isin(component, component[known])):
                logging.getLogger("gaelib").warning(
                    "%s new nodes have no path to a fitted one, so their vectors cannot be "
                    "compared with the others.", f"{strays:,}",
                )  # fmt: skip

    def forward(self, data: Data, stand_ins: bool = True) -> Graph:
        """Without `stand_ins`, a graph that has no features gets an `x` of width 0."""
        schema, device = self.schema, self.scaler.scale.device
        edges = sorted_edges(data, self.weights)
        x = self.scaler(compress(data.x)) if schema.features else torch.zeros(data.num_nodes, 0)
        if schema.degree_bins:
            x = _with_degrees(x if schema.features else None, edges.degree, schema.degree_bins)
        elif self.featureless and stand_ins:
            x = structural_features(self.nodes.keys(data), edges, self.nodes.fitted)
        graph = Graph(place(x, device), Edges(edges.matrix.to(device), edges.weighted))
        for field, key in _CARRIED.items():
            setattr(graph, field, data[key].to(device) if key in data else None)
        if self.remembers_nodes:
            graph.nodes = self.nodes.find(data).to(device)
        return graph


def _with_degrees(x: Tensor | Sparse | None, degree: Tensor, bins: int) -> Sparse:
    pattern = Pattern(torch.arange(len(degree) + 1), degree.clamp(max=bins - 1), bins)
    one_hot = Sparse(pattern, torch.ones(len(degree)))
    if x is None:
        return one_hot
    own = x.to_scipy() if isinstance(x, Sparse) else csr_array(x.numpy())
    return Sparse.from_scipy(hstack([own, one_hot.to_scipy()], format="csr"))
