"""Three rows that learn nothing, to show what training adds."""

import torch.nn.functional as F
from torch import Tensor, nn

from gaelib.methods.base import ALL_TASKS, Method, Objective
from gaelib.nn.features import dense
from gaelib.nn.graph import Graph
from gaelib.nn.typed import TypedGraph


class Untrained(Method):
    """A randomly initialised GCN, or GraphSAGE on a heterogeneous graph."""

    tasks = ALL_TASKS
    recipe_file = "floors"

    def objectives(self) -> list[Objective]:
        return []


class Raw(Untrained):
    """The features as they are. In a heterogeneous graph, those of the labelled type."""

    def make_encoder(self) -> nn.Module:
        return nn.Identity()

    def embed(self, graph: Graph) -> Tensor:
        if not isinstance(graph, TypedGraph):
            return dense(graph.x)
        target = self.schema.target or next(iter(graph.x))
        x, before = dense(graph.x[target]), graph.edges.starts[target]
        return F.pad(x, (0, 0, before, graph.num_nodes - before - len(x)))


class Propagation(Raw):
    """Â^layers X, with Â = D^-1/2 (A + I) D^-1/2."""

    def embed(self, graph: Graph) -> Tensor:
        z = super().embed(graph)
        edges = graph.edges.merged if isinstance(graph, TypedGraph) else graph.edges
        for _ in range(self.settings.layers):
            z = edges.normalized @ z
        return z
