"""Heterogeneous node classification: the linear probe, on the type of node that has labels."""

from dataclasses import dataclass, replace
from functools import cached_property

import torch
from torch import Tensor
from torch_geometric.data import Data, HeteroData

from gaelib.data.catalogue import TYPED
from gaelib.model import Model
from gaelib.nn.graph import Graph
from gaelib.tasks.base import Reading
from gaelib.tasks.nodes import NodeSplit, shuffled_parts

RELEASED_SHARES = 0.6, 0.2


@dataclass
class HeteroSplit(NodeSplit):
    """Node numbers count within the type `target`."""

    target: str

    kind, trains_as = TYPED, "hetero_classification"

    @classmethod
    def draw(cls, graph: HeteroData, seed: int) -> HeteroSplit:
        labelled = [name for name, store in graph.node_items() if "y" in store]
        if len(labelled) != 1:
            raise ValueError(f"Exactly one node type must have labels y; here {labelled} have.")
        inner = NodeSplit.draw(Data(**graph[labelled[0]].to_dict()), seed)
        visible = HeteroData()
        visible.name = getattr(graph, "name", None)
        for name, store in (*graph.node_items(), *graph.edge_items()):
            kept = "x", "num_nodes", "edge_index", "edge_weight"
            visible[name].update({key: store[key] for key in kept if key in store})
        visible[labelled[0]].y = inner.graph.y
        return cls(**vars(inner) | {"graph": visible}, target=labelled[0])

    @cached_property
    def released(self) -> HeteroSplit:
        """The authors' 60/20/20 split of all nodes, in which an unlabelled movie is all zeros."""
        nodes = torch.arange(self.rows)
        nodes = nodes if self.labels.dim() == 2 else nodes[self.labels >= 0]
        train, validation, test = shuffled_parts(nodes, RELEASED_SHARES, self.seed)
        return replace(self, train=train, validation=validation, test=test)

    def read(self, model: Model, graph: Graph) -> Reading:
        if model.method.supervised:  # it has seen this split's labels, so no other split is fair
            return self.score_logits(model.embed(graph))
        z: Tensor = model.embed_by_type(graph)[self.target]
        optimistic = self.released.released_scores(z, model.recipe.settings)
        return replace(self.score(z), optimistic=optimistic)
