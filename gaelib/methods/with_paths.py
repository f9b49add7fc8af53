"""lrGAE 7 with structure in its link decoder."""

from functools import partial

from gaelib.methods.base import Objective, Scorer
from gaelib.methods.frame import EdgeFrame
from gaelib.methods.pathgae import PathGAE, PathGAESettings
from gaelib.nn.decoders import score_pairs
from gaelib.nn.graph import Graph


class LrGAE7WithPaths(EdgeFrame):
    """A pair's logit is the mean of lrGAE 7's and PathGAE's. The two train side by side."""

    tasks = ("link_prediction",)
    recipe_file = "lrgae7_paths"
    replayable = False  # PathGAE draws its examples on the CPU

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
