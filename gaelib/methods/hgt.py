"""The heterogeneous graph transformer (Hu et al., 2020), on PyG's layer."""

from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch_geometric.nn import HGTConv

from gaelib.methods.base import Objective
from gaelib.methods.supervised import SupervisedTyped
from gaelib.nn.encoder import NORMS
from gaelib.nn.linear import Linear


class HGT(SupervisedTyped):
    """Attention with maps for each node type and relation; AdamW on a one-cycle schedule.

    PyG's layer takes one softmax over all of a node's edges, where HGB takes one per relation.
    """

    recipe_file = "hgt"

    def build(self) -> None:
        s = self.settings
        # PyG turns these into attribute names, which a user's own names need not be fit for.
        self.names = {name: f"type{i}" for i, name in enumerate(self.schema.node_types)}
        self.relations = [
            (self.names[source], f"relation{i}", self.names[target])
            for i, (source, _, target) in enumerate(self.schema.relations)
        ]
        metadata = list(self.names.values()), self.relations
        self.convs = nn.ModuleList(
            HGTConv(s.width, s.width, metadata, s.heads) for _ in range(s.layers)
        )
        self.norms: Any = nn.ModuleList(
            nn.ModuleList(NORMS[s.norm](s.width) for _ in self.names) for _ in range(s.layers)
        )
        self.classifier = Linear(s.width, self.schema.classes)

    def objectives(self) -> list[Objective]:
        s = self.settings
        optimizer = torch.optim.AdamW(self.parameters(), weight_decay=s.weight_decay, fused=True)
        self.schedule = torch.optim.lr_scheduler.OneCycleLR(
            optimizer, s.lr, total_steps=max(s.epochs + 1, 40), pct_start=0.05
        )
        return [Objective(self.loss, optimizer)]

    def after_step(self) -> None:
        self.schedule.step()

    def embed(self, graph: Any) -> Tensor:
        h = dict(zip(self.names.values(), graph.edges.by_type(self.inputs(graph).tanh()).values()))
        edges = {name: e.index for name, e in zip(self.relations, graph.edges.relations.values())}
        for conv, norms in zip(self.convs, self.norms):
            out = conv(h, edges)
            h = {
                name: F.dropout(norm(out[name]), self.settings.dropout, self.training)
                for name, norm in zip(h, norms)
            }
        return self.classifier(h[self.names[str(self.schema.target)]])
