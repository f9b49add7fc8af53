"""Link prediction: undirected edges split 85/5/10, scored by AUC and average precision."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
import torch
from sklearn.metrics import average_precision_score, roc_auc_score
from torch import Tensor
from torch_geometric.data import Data

from gaelib.data.clean import fingerprint, undirected
from gaelib.methods.base import Scorer
from gaelib.model import Model
from gaelib.nn.decoders import DotDecoder, score_pairs
from gaelib.nn.graph import Graph, pair_keys
from gaelib.nn.pattern import positions
from gaelib.tasks.base import Reading, Scores, Split, unlabelled

VALIDATION_SHARE, TEST_SHARE = 0.05, 0.10


class Pairs(NamedTuple):
    """Held-out edges and non-edges, each as a 2 × count tensor."""

    edges: Tensor
    non_edges: Tensor

    def scores(self, scorer: Scorer) -> Scores:
        logits = scorer(torch.cat(self, 1))
        ranking = torch.arange(len(logits)) < self.edges.shape[1], logits
        return {"auc": 100 * roc_auc_score(*ranking), "ap": 100 * average_precision_score(*ranking)}


@torch.no_grad()
def link_scorer(model: Model, graph: Graph) -> Scorer:
    own = model.eval().method.link_scorer(graph)
    return own or partial(score_pairs, model.method.edge_decoder, *model.link_ends(graph))


@dataclass
class LinkSplit(Split):
    validation: Pairs
    test: Pairs
    # Seen only by the optimistic reading.
    graph_with_validation: Data

    trains_as = "link_prediction"
    released_code_peeks = False

    @classmethod
    def draw(cls, graph: Data, seed: int) -> LinkSplit:
        """The pairs that the graph carries from `RandomLinkSplit`, and else random ones."""
        rng, nodes = np.random.default_rng(seed), graph.num_nodes
        parts = [_given(graph, "test"), _given(graph, "val")]
        known = torch.cat([pairs for part in parts for pairs in part], 1)
        keys, given = pair_keys(graph.edge_index, nodes), pair_keys(known, nodes)
        one_way = positions(graph.edge_index[0] < graph.edge_index[1])
        taken = torch.cat([keys[one_way], given]).unique()
        # Whatever the user did, a held-out pair is hidden in both directions.
        left = one_way[~torch.isin(keys[one_way], given)]
        sizes = [
            0 if part.edges.numel() else int(share * len(one_way) + 0.5)
            for part, share in zip(parts, (TEST_SHARE, VALIDATION_SHARE))
        ]
        if len(one_way) < 10 or len(left) <= sum(sizes):
            raise ValueError(f"Link prediction needs 10 edges or more; there are {len(left)}.")
        counts = [
            size or part.edges.shape[1] * (not part.non_edges.numel())
            for part, size in zip(parts, sizes)
        ]
        side = graph.side if "side" in graph else None
        ends = torch.stack([taken // nodes, taken % nodes])
        non_edges = sample_non_edges(ends[:, ends[0] < ends[1]], nodes, sum(counts), rng, side)
        shuffled = left[rng.permutation(len(left))]
        drawn = graph.edge_index[:, shuffled[: sum(sizes)]].split(sizes, 1)
        test, validation = (
            Pairs(*(torch.cat(both, 1) for both in zip(part, more)))
            for part, more in zip(parts, zip(drawn, non_edges.split(counts, 1)))
        )
        training = shuffled[sum(sizes) :]
        shown = torch.isin(keys, pair_keys(validation.edges, nodes))
        shown &= ~torch.isin(keys, pair_keys(test.edges, nodes))
        larger = torch.cat([training, positions(shown)])
        return cls(subgraph(graph, training), seed, validation, test, subgraph(graph, larger))

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(*self.validation, *self.test)

    def score(self, z: Tensor) -> Reading:
        return self._reading(partial(score_pairs, DotDecoder(), z, z))

    def read(self, model: Model, graph: Graph) -> Reading:
        optimistic = self.test.scores(link_scorer(model, model.view(self.graph_with_validation)))
        return replace(self._reading(link_scorer(model, graph)), optimistic=optimistic)

    def _reading(self, scorer: Scorer) -> Reading:
        return Reading(self.validation.scores(scorer)["auc"], self.test.scores(scorer))


def _given(graph: Data, part: str) -> Pairs:
    """The user's pairs for one part of the split, of which there may be none."""
    pairs, labels = graph.edge_index[:, :0], torch.zeros(0)
    if f"{part}_pairs" in graph:
        pairs, labels = graph[f"{part}_pairs"], graph[f"{part}_labels"]
    elif "edge_label_index" in graph or "pos_edge_label_index" in graph:
        raise ValueError(
            "This graph is one part of a RandomLinkSplit. To use that split, give all three parts "
            "as one tuple: (train, val, test). For a random split, give the whole graph."
        )
    return Pairs(pairs[:, labels > 0], pairs[:, labels <= 0])


def subgraph(graph: Data, edges: Tensor) -> Data:
    part = unlabelled(graph)
    weight = None if graph.edge_weight is None else graph.edge_weight[edges]
    part.edge_index, part.edge_weight = undirected(
        graph.edge_index[:, edges], weight, part.num_nodes
    )
    return part


def sample_non_edges(
    edges: Tensor, nodes: int, count: int, rng: np.random.Generator, side: Tensor | None = None
) -> Tensor:
    """`count` distinct uniform pairs that are not among `edges`, which are sorted and u < v.

    With `side`, each joins the two sides. Pairs are numbered row by row and drawn by their rank
    among the non-edges, so nothing is rejected and nothing is N × N.
    """
    u, v = edges.numpy()
    # Row u lists the nodes from `first[u]` on. With sides, the nodes are put in order of side.
    order, first = np.arange(nodes), np.arange(1, nodes + 1)
    if side is not None:
        order = side.numpy().argsort(kind="stable")
        across = (side[u] != side[v]).numpy()
        u, v = np.sort(order.argsort()[edges.numpy()[:, across]], axis=0)
        first = np.where(side.numpy()[order], nodes, int((~side).sum()))
    row_starts = np.concatenate([[0], (nodes - first).cumsum()])
    taken = np.sort(row_starts[u] + v - first[u])
    available = int(row_starts[-1]) - len(taken)
    if available < count:
        raise ValueError(
            f"The graph is too dense for link prediction: it needs {count} non-edges as "
            f"negatives and has {available}."
        )
    ranks = rng.choice(available, count, replace=False)
    numbers = ranks + np.searchsorted(taken - np.arange(len(taken)), ranks, side="right")
    u = np.searchsorted(row_starts, numbers, side="right") - 1
    return torch.from_numpy(order[np.stack([u, numbers - row_starts[u] + first[u]])])
