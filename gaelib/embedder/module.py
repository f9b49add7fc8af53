"""A fitted model as an ordinary torch module."""

from copy import deepcopy

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch_geometric.data import Data
from torch_geometric.utils import scatter

from gaelib.data.catalogue import COLLECTION, TYPED
from gaelib.data.clean import clean
from gaelib.model import Model
from gaelib.nn.features import dense
from gaelib.nn.fitted_nodes import SECOND_SIDE, FittedNodes
from gaelib.nn.graph import Graph


class FittedEncoder(nn.Module):
    """A copy of the model, called as PyG's own modules are. `width` is that of its output.

    `x` is as in the training graph, before any scaling, or None if that had no features. Node i is
    that graph's node i, and any further ones are new. Parameters that the output does not depend
    on, such as a decoder's, are frozen.
    """

    def __init__(self, model: Model) -> None:
        super().__init__()
        if model.kind == TYPED:
            raise ValueError(f"A model of {TYPED} has no single x and edge_index to be called on.")
        self.model = deepcopy(model)
        nodes: FittedNodes = model.inputs.nodes
        self.sides, self.keys = nodes.stored()
        self.eval()
        with torch.enable_grad():
            z = self._encode(self.model.view(sample_graph(model), stand_ins=True))
        self.width = z.shape[1]
        if z.requires_grad:
            z.sum().backward()
        for parameter in self.parameters():
            parameter.requires_grad_(parameter.grad is not None).grad = None

    def forward(
        self,
        x: Tensor | None,
        edge_index: Tensor,
        edge_weight: Tensor | None = None,
        batch: Tensor | None = None,
    ) -> Tensor:
        """A row for each node. A model of a collection gives one for each graph of `batch`."""
        model, features = self.model, self.model.schema.features
        if features and (x is None or x.dim() != 2 or x.shape[1] != features):
            raise ValueError(f"The model was fitted on {features} features: pass them as x.")
        data = self._data(x, edge_index, edge_weight, batch)
        model.inputs.check(data)
        graph = model.inputs(data)
        if x is not None and features and x.requires_grad:
            scaler = model.inputs.scaler
            scaled = (x.to_dense() - scaler.shift) / scaler.scale
            graph = graph.with_x(torch.cat([scaled, dense(graph.x)[:, features:]], 1))
        return self._encode(model.admitted(graph), batch)

    def _encode(self, graph: Graph, batch: Tensor | None = None) -> Tensor:
        settings, z = self.model.recipe.settings, self.model.method.embed(graph)
        if self.model.kind == COLLECTION:
            batch = z.new_zeros(len(z), dtype=torch.long) if batch is None else batch
            z = scatter(z, batch, reduce=settings.pooling)
        return F.normalize(z) if settings.normalize_embedding else z

    def _data(
        self, x: Tensor | None, edge_index: Tensor, weight: Tensor | None, batch: Tensor | None
    ) -> Data:
        sized = batch if x is None else x
        count = max(len(self.keys), int(edge_index.max()) + 1) if sized is None else len(sized)
        data = clean(Data(x, edge_index, edge_weight=weight, num_nodes=count))
        if self.keys:
            keys = self.keys[:count] + [f"\1{node}" for node in range(len(self.keys), count)]
            data.node_ids = [key.removesuffix(SECOND_SIDE) for key in keys]
        if self.sides:
            data.side = torch.tensor([key.endswith(SECOND_SIDE) for key in keys])
            data.side_names = self.sides
        return data


def sample_graph(model: Model) -> Data:
    """Two linked nodes that the model can embed."""
    data = Data(torch.ones(2, model.schema.features), torch.tensor([[0, 1], [1, 0]]), num_nodes=2)
    if sides := model.inputs.nodes.stored()[0]:
        data.side, data.side_names = torch.tensor([False, True]), sides
    return data
