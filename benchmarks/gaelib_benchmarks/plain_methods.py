"""The plain PyG models as gaelib methods, to check that the fast paths do not move the scores.

    gaelib reproduce lrgae/clustering --methods gae,gaelib_benchmarks.plain_methods:GAE

Their shapes are fixed at the released ones for node classification.
"""

from typing import Any

import torch
from torch import Tensor
from torch_geometric.data import Data

from gaelib.methods import maskgae, structure
from gaelib.nn.features import dense
from gaelib.nn.graph import Graph
from gaelib_benchmarks import plain_pyg


class _Plain:
    num_features: int
    settings: Any
    recipe_file: Any

    def make_encoder(self) -> Any:
        return plain_pyg.METHODS[self.recipe_file](self.num_features)

    def build(self) -> None:
        pass

    def prepare(self, graph: Graph) -> None:
        self.data = Data(x=dense(graph.x), edge_index=graph.edge_index.flip(0))

    def loss(self: Any, graph: Graph) -> Tensor:
        return self.encoder(self.data)

    def embed(self: Any, graph: Graph) -> Tensor:
        layers = self.encoder.encoder(self.data.x, self.data.edge_index)
        return torch.cat(layers, 1) if self.settings.embedding == "cat" else layers[-1]


class GAE(_Plain, structure.GAE):
    tasks = ("node_classification", "clustering")


class MaskGAE(_Plain, maskgae.MaskGAE):
    tasks = ("node_classification",)


class LrGAE7(_Plain, structure.LrGAE7):
    tasks = GAE.tasks
