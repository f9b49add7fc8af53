"""Link prediction: undirected edges split 85/5/10, scored by AUC and average precision."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch
from sklearn.metrics import average_precision_score, roc_auc_score
from torch import Tensor, nn
from torch_geometric.data import Data

from gaelib.data.clean import fingerprint, undirected
from gaelib.methods.settings import ProbeSettings
from gaelib.model import Model, score_pairs
from gaelib.nn.decoders import DotDecoder
from gaelib.nn.graph import Graph
from gaelib.tasks.base import Reading, Scores, Split, unlabelled

VALIDATION_SHARE, TEST_SHARE = 0.05, 0.10


class Pairs(NamedTuple):
    """Held-out edges and as many non-edges, each as a 2 × count tensor."""

    edges: Tensor
    non_edges: Tensor

    def rank(self, decoder: nn.Module, left: Tensor, right: Tensor) -> tuple[Tensor, Tensor]:
        logits = score_pairs(decoder, left, right, torch.cat(self, 1))
        return torch.arange(len(logits)) < self.edges.shape[1], logits

    def scores(self, decoder: nn.Module, left: Tensor, right: Tensor) -> Scores:
        ranking = self.rank(decoder, left, right)
        return {"auc": 100 * roc_auc_score(*ranking), "ap": 100 * average_precision_score(*ranking)}


@dataclass
class LinkSplit(Split):
    validation: Pairs
    test: Pairs
    # Seen only by the optimistic reading.
    graph_with_validation: Data

    trains_as = "link_prediction"
    released_code_peeks = False

    @classmethod
    def draw(cls, graph: Data, seed: int) -> "LinkSplit":
        rng = np.random.default_rng(seed)
        one_way = (graph.edge_index[0] < graph.edge_index[1]).nonzero().view(-1)
        sizes = [int(share * len(one_way) + 0.5) for share in (TEST_SHARE, VALIDATION_SHARE)]
        if not all(sizes):
            raise ValueError(f"Link prediction needs 10 edges or more; there are {len(one_way)}.")
        non_edges = sample_non_edges(graph.edge_index[:, one_way], graph.num_nodes, sum(sizes), rng)
        shuffled = one_way[rng.permutation(len(one_way))]
        held_out = graph.edge_index[:, shuffled[: sum(sizes)]]
        test, validation = map(Pairs, held_out.split(sizes, 1), non_edges.split(sizes, 1))
        training, larger = (_subgraph(graph, shuffled[n:]) for n in (sum(sizes), sizes[0]))
        return cls(training, seed, validation, test, larger)

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(*self.validation, *self.test)

    def score(self, z: Tensor, probe: ProbeSettings) -> Reading:
        return self._reading(DotDecoder(), (z, z), None)

    def read(self, model: Model, graph: Graph) -> Reading:
        larger = model.view(self.graph_with_validation)
        decoder = model.method.edge_decoder
        return self._reading(decoder, model.link_ends(graph), model.link_ends(larger))

    def _reading(
        self,
        decoder: nn.Module,
        ends: tuple[Tensor, Tensor],
        optimistic_ends: tuple[Tensor, Tensor] | None,
    ) -> Reading:
        validation = 100 * roc_auc_score(*self.validation.rank(decoder, *ends))
        test = self.test.scores(decoder, *ends)
        optimistic = self.test.scores(decoder, *optimistic_ends) if optimistic_ends else test
        return Reading(validation, test, optimistic)


def _subgraph(graph: Data, edges: Tensor) -> Data:
    part = unlabelled(graph)
    weight = None if graph.edge_weight is None else graph.edge_weight[edges]
    part.edge_index, part.edge_weight = undirected(
        graph.edge_index[:, edges], weight, part.num_nodes
    )
    return part


def sample_non_edges(edges: Tensor, nodes: int, count: int, rng: np.random.Generator) -> Tensor:
    """`count` distinct uniform pairs u < v that are not among `edges`, which are sorted and u < v.

    Pairs are numbered row by row and drawn by their rank among the non-edges, so nothing is
    rejected and nothing is N × N.
    """
    row_starts = np.concatenate([[0], np.arange(nodes - 1, 0, -1).cumsum()])
    u, v = edges.numpy()
    taken = row_starts[u] + v - u - 1
    available = int(row_starts[-1]) - len(taken)
    if available < count:
        raise ValueError(
            f"The graph is too dense for link prediction: it needs {count} non-edges as "
            f"negatives and has {available}."
        )
    ranks = rng.choice(available, count, replace=False)
    numbers = ranks + np.searchsorted(taken - np.arange(len(taken)), ranks, side="right")
    u = np.searchsorted(row_starts, numbers, side="right") - 1
    return torch.from_numpy(np.stack([u, numbers - row_starts[u] + u + 1]))
