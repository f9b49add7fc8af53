"""How good a model's lists of links are, on edges that were kept from it."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from torch import Tensor
from torch_geometric.data import Data

from gaelib.data.node_ids import node_ids
from gaelib.embedder.link_search import CandidateSearch, best_distinct, first_side, search_of
from gaelib.methods.recipe import Recipe
from gaelib.nn.graph import pair_keys
from gaelib.recipes import recipe
from gaelib.tasks.base import Scores, unlabelled
from gaelib.tasks.links import TEST_SHARE, LinkSplit, Pairs, sample_non_edges
from gaelib.training import train

RIVALS = "popularity", "resource_allocation"
TOP = 100
FEWEST_LATEST = 10
# Lists are made for at most this many nodes, and for fewer where each is scored against all.
LISTS, FEWEST_LISTS = 20_000, 200


@dataclass
class HoldOut:
    """`graph` lacks the edges of `test`, which are the `latest` or random ones."""

    graph: Data
    test: Pairs
    latest: bool
    seed: int
    sampled: int = 0  # how many nodes got lists in `compare`, if not all did

    @classmethod
    def draw(cls, data: Data, seed: int) -> Self:
        timed = "edge_first_time" in data and "test_pairs" not in data and data.num_edges > 0
        if timed and (later := _split_by_time(data, seed)):
            return cls(*later, True, seed)
        split = LinkSplit.draw(data, seed)
        return cls(split.graph_with_validation, split.test, False, seed)

    def compare(
        self, recipes: dict[str, Recipe], k: int, device: torch.device
    ) -> dict[str, Scores]:
        """The scores of a model of each recipe, and then those of the usual rivals."""
        rows: dict[str, Scores] = {}
        sources = everyone = first_side(self.graph)
        rivals = {name: recipe(name, task="link_prediction") for name in RIVALS}
        for name, each in (recipes | rivals).items():
            model, _ = train(each, self.graph, self.seed, device)
            search = search_of(model, model.view(self.graph))
            if not rows:  # the first model settles whose lists are scored
                nodes = LISTS if isinstance(search, CandidateSearch) else self.graph.num_nodes
                most = int(np.clip(LISTS**2 // nodes, FEWEST_LISTS, LISTS))
                order = np.random.default_rng(self.seed).permutation(len(everyone))
                sources = everyone[np.sort(order[:most])]
                self.sampled = most * (most < len(everyone))
            asked = sources if self.sampled else sources[torch.isin(sources, self.test.edges)]
            lists = search.for_nodes(asked, k)
            top = best_distinct(TOP, lists) if self.sampled else search.overall(TOP)
            rows[name] = {
                f"recall@{k}": self._recall(asked, lists[0]),
                f"hits@{TOP}": float(self._is_held(top[0]).sum()),
                **self.test.scores(search.scorer),
            }
            del model, search
        return rows

    def _is_held(self, pairs: Tensor) -> Tensor:
        nodes = self.graph.num_nodes
        return torch.isin(pair_keys(pairs, nodes), pair_keys(self.test.edges, nodes))

    def _recall(self, asked: Tensor, pairs: Tensor) -> float:
        """The mean share of a node's held-out partners that are in its list, in percent."""
        found, wanted = (
            ends.bincount(minlength=self.graph.num_nodes)[asked]
            for ends in (pairs[0, self._is_held(pairs)], self.test.edges.flatten())
        )
        return 100 * float((found.double() / wanted)[wanted > 0].mean())


def _split_by_time(data: Data, seed: int) -> tuple[Data, Pairs] | None:
    """The graph before its latest edges, and those of them that join nodes it has, if enough do."""
    time, edges = data.edge_first_time, data.edge_index
    last = np.quantile(time.numpy(), 1 - TEST_SHARE, method="lower")
    before = time <= last if last < time.max() else time < last
    present = edges[0, before].bincount(minlength=data.num_nodes) > 0
    among = present[edges].all(0) & (edges[0] < edges[1])
    if (among & ~before).sum() < FEWEST_LATEST:
        return None
    past, edges = unlabelled(data), (present.cumsum(0) - 1)[edges]
    past.num_nodes, past.node_ids = int(present.sum()), node_ids(data)[present.numpy()].tolist()
    past.edge_index, past.edge_first_time = edges[:, before], time[before]
    past.edge_weight = None if data.edge_weight is None else data.edge_weight[before]
    for key in {"x", "side"} & set(past.keys()):
        past[key] = data[key].index_select(0, present.nonzero().view(-1))
    held, rng = edges[:, among & ~before], np.random.default_rng(seed)
    side = getattr(past, "side", None)
    others = sample_non_edges(edges[:, among], past.num_nodes, held.shape[1], rng, side)
    return past, Pairs(held, others)
