"""lrGAE 7 joined to one of our defaults. These aim at the best published figures."""

from functools import partial

import torch
import torch.nn.functional as F
from torch import Tensor

from gaelib.methods.base import NODE_TASKS, Objective, Scorer
from gaelib.methods.frame import EdgeFrame
from gaelib.methods.pathgae import PathGAE, PathGAESettings
from gaelib.nn.decoders import score_pairs
from gaelib.nn.graph import Graph
from gaelib.nn.hops import Hops

CONTENT_WIDTH, PLACE_WIDTH = 256, 224  # as in HopGAE


class LrGAE7WithPaths(EdgeFrame):
    """A pair's logit is the mean of lrGAE 7's and PathGAE's. The two train side by side."""

    tasks = ("link_prediction",)
    recipe_file = "hybrids"

    def build(self) -> None:
        super().build()
        self.paths = PathGAE(PathGAESettings(lr=0.01, weight_decay=0.05), self.schema)

    def prepare(self, graph: Graph) -> None:
        self.paths.scaffold = self.scaffold
        self.paths.prepare(graph)

    def objectives(self) -> list[Objective]:
        own = [*self.encoder.parameters(), *self.edge_decoder.parameters()]
        return [*self.paths.objectives(), Objective(self.loss, self.adam(own))]

    def lr_factor(self) -> float:
        return 1 - self.progress

    def link_scorer(self, graph: Graph) -> Scorer:
        by_rows = partial(score_pairs, self.edge_decoder, *self.link_ends(graph))
        by_paths = self.paths.link_scorer(graph)
        return lambda pairs: (by_rows(pairs) + by_paths(pairs)) / 2


class LrGAE7WithHops(EdgeFrame):
    """lrGAE 7's embedding beside HopGAE's untrained summary, each with rows of length 1."""

    tasks = NODE_TASKS  # its links are lrGAE 7's alone
    recipe_file = "hybrids"
    remembers_nodes = True

    def build(self) -> None:
        super().build()
        content = CONTENT_WIDTH if self.schema.features else 0
        self.hops = Hops(self.schema.features, content, PLACE_WIDTH, content + PLACE_WIDTH)
        self.hops.requires_grad_(False)

    def prepare(self, graph: Graph) -> None:
        width = len(self.hops.bias)
        self.hops.fit(graph, torch.linalg.qr(torch.randn(width, width, device=graph.device)).Q)

    def embed(self, graph: Graph) -> Tensor:
        return torch.cat([F.normalize(super().embed(graph)), F.normalize(self.hops(graph))], 1)
