"""Three rows that learn nothing, to show what training adds."""

from torch import Tensor

from gaelib.methods.base import Method, Objective
from gaelib.nn.encoder import Encoder
from gaelib.nn.features import dense
from gaelib.nn.graph import Graph


class Untrained(Method):
    """A randomly initialised GCN."""

    recipe_file = "floors"

    def objectives(self) -> list[Objective]:
        return []


class Raw(Untrained):
    """The features as they are."""

    def make_encoder(self) -> Encoder:
        return Encoder([self.num_features])

    def embed(self, graph: Graph) -> Tensor:
        return dense(graph.x)


class Propagation(Raw):
    """Â^layers X, with Â = D^-1/2 (A + I) D^-1/2."""

    def embed(self, graph: Graph) -> Tensor:
        z = dense(graph.x)
        for _ in range(self.settings.layers):
            z = graph.edges.normalized @ z
        return z
