"""R-GCN (Schlichtkrull et al., 2018)."""

from itertools import pairwise
from typing import Any

import torch.nn.functional as F
from torch import Tensor, nn
from torch_geometric.nn import RGCNConv

from gaelib.methods.supervised import SupervisedTyped


class RGCN(SupervisedTyped):
    """h_i ← ReLU(Σ_r mean_{j ∈ N_r(i)} W_r h_j + b), with no activation on the logits."""

    recipe_file = "rgcn"

    def build(self) -> None:
        s, relations = self.settings, len(self.schema.relations)
        widths = [s.width] * s.layers + [self.schema.classes]
        self.convs = nn.ModuleList(
            RGCNConv(*pair, relations, root_weight=False) for pair in pairwise(widths)
        )

    def embed(self, graph: Any) -> Tensor:
        h, edges = self.inputs(graph), graph.edge_index
        for conv in self.convs[:-1]:
            h = F.dropout(conv(h, edges[:2], edges[2]).relu(), self.settings.dropout, self.training)
        return self.of_target(graph, self.convs[-1](h, edges[:2], edges[2]))
