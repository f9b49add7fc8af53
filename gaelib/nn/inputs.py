"""From a PyG graph to the graph that methods see."""

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor, nn
from torch_geometric.data import Data

from gaelib.data.node_ids import node_ids
from gaelib.nn.graph import Edges, Graph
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
        sparse = Sparse(Pattern.from_sorted(*x.indices(), (x.shape[0], x.shape[1])), x.values())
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


def sorted_edges(data: Data) -> Edges:
    """The edges of a graph that `gaelib.data.clean` has made undirected and sorted."""
    nodes, weight = data.num_nodes, data.edge_weight
    # A mean of 1 makes the unit of the weights irrelevant beside the self-loops.
    value = torch.ones(data.num_edges) if weight is None else (weight / weight.mean()).float()
    pattern = Pattern.from_sorted(*data.edge_index, (nodes, nodes))
    return Edges(Sparse(pattern, value, symmetric=True), weighted=weight is not None)


def features_of(data: Data) -> Tensor | Sparse:
    if data.x is None:
        return structural_features(node_ids(data), sorted_edges(data))
    return compress(data.x)


class Inputs(nn.Module):
    """Builds a `Graph`, and remembers how the training graph's features were scaled."""

    shift: Tensor
    scale: Tensor

    def __init__(self, num_features: int) -> None:
        super().__init__()
        self.register_buffer("shift", torch.zeros(num_features))
        self.register_buffer("scale", torch.ones(num_features))

    def fit(self, x: Tensor | Sparse) -> None:
        """Standardises columns, except that mostly zero ones keep their zeros.

        Those are divided by the root mean square of their other values, so 0/1 columns stay.
        """
        if isinstance(x, Sparse):
            matrix = x.value.numpy(), x.pattern.col.numpy(), x.pattern.ptr.numpy()
            columns = csr_array(matrix, shape=x.shape).astype(np.float64)
        else:
            columns = x.numpy().astype(np.float64)
        filled = (columns != 0).sum(0)
        mostly_filled = filled > len(x) / 2
        shift, scale = np.zeros(len(filled)), np.sqrt((columns**2).sum(0) / filled.clip(min=1))
        block = columns[:, mostly_filled]
        block = block if isinstance(block, np.ndarray) else block.toarray()
        shift[mostly_filled], scale[mostly_filled] = block.mean(0), block.std(0)
        self.shift.copy_(torch.from_numpy(shift))
        self.scale.copy_(torch.from_numpy(np.where(scale > 0, scale, 1)))

    def forward(self, x: Tensor | Sparse, data: Data) -> Graph:
        device = self.scale.device
        x = x.to(device)
        if device.type == "cuda" and x.shape[0] * x.shape[1] <= GPU_DENSE_VALUES:
            x = x.to_dense()
        if isinstance(x, Sparse) and not self.shift.any():
            x = Sparse(x.pattern, x.value / self.scale.take(x.pattern.col))
        elif self.shift.any() or (self.scale != 1).any():
            x = (x.to_dense() - self.shift).div_(self.scale)
        edges = sorted_edges(data)
        return Graph(x, Edges(edges.matrix.to(device), edges.weighted))
