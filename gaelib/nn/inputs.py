"""From a PyG graph to the graph that methods see."""

import torch
from scipy.sparse import csr_array, hstack
from torch import Tensor, nn
from torch_geometric.data import Data

from gaelib.data.node_ids import node_ids
from gaelib.nn.graph import Edges, Graph
from gaelib.nn.scaling import Scaler
from gaelib.nn.schema import Schema
from gaelib.nn.sparse import Pattern, Sparse, positions
from gaelib.nn.structural import structural_features

# Features with at most this share of non-zero values are kept sparse.
SPARSE_DENSITY = 0.4
# On a GPU, launches cost more than arithmetic, so features of up to this size are written out.
GPU_DENSE_VALUES = 1 << 27
_SCAN = 1 << 22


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


def unit_mean(weight: Tensor | None, edges: int) -> Tensor:
    """A mean of 1 makes the unit of the weights irrelevant beside the self-loops."""
    return torch.ones(edges) if weight is None else (weight / weight.mean()).float()


def sorted_edges(data: Data) -> Edges:
    """The edges of a graph that `gaelib.data.clean` has made undirected and sorted."""
    row, col = data.edge_index
    pattern = Pattern.from_sorted(row, col, (data.num_nodes, data.num_nodes))
    matrix = Sparse(pattern, unit_mean(data.edge_weight, data.num_edges), symmetric=True)
    return Edges(matrix, weighted=data.edge_weight is not None)


def plain_schema(data: Data, degree_cap: int) -> Schema:
    bins = (
        min(int(data.edge_index[0].bincount().max()), degree_cap) + 1 if "graph_ptr" in data else 0
    )
    return Schema(features=0 if data.x is None else data.x.shape[1], degree_bins=bins)


class Inputs(nn.Module):
    """Builds a `Graph`, and remembers how the training graph's features were scaled."""

    def __init__(self, schema: Schema) -> None:
        super().__init__()
        self.schema, self.scaler = schema, Scaler(schema.features)

    def fit(self, data: Data) -> None:
        if self.schema.features:
            self.scaler.fit(compress(data.x))

    def forward(self, data: Data) -> Graph:
        schema, edges, device = self.schema, sorted_edges(data), self.scaler.scale.device
        x = self.scaler(compress(data.x)) if schema.features else None
        if schema.degree_bins:
            x = _with_degrees(x, edges.degree, schema.degree_bins)
        elif x is None:
            x = structural_features(node_ids(data), edges)
        ptr = data.graph_ptr.to(device) if "graph_ptr" in data else None
        return Graph(place(x, device), Edges(edges.matrix.to(device), edges.weighted), None, ptr)


def _with_degrees(x: Tensor | Sparse | None, degree: Tensor, bins: int) -> Sparse:
    pattern = Pattern(torch.arange(len(degree) + 1), degree.clamp(max=bins - 1), bins)
    one_hot = Sparse(pattern, torch.ones(len(degree)))
    if x is None:
        return one_hot
    own = x.to_scipy() if isinstance(x, Sparse) else csr_array(x.numpy())
    return Sparse.from_scipy(hstack([own, one_hot.to_scipy()], format="csr"))
