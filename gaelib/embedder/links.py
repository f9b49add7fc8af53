"""What an `Embedder` says about links."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
import torch
from sklearn.utils.validation import check_is_fitted
from torch_geometric.data import Data

from gaelib.data.catalogue import SINGLE
from gaelib.data.clean import fingerprint, graph_fingerprint
from gaelib.data.convert import as_graph
from gaelib.data.kinds import kind_of
from gaelib.data.node_ids import node_ids, pair_positions, positions_of
from gaelib.embedder.held_out import HoldOut
from gaelib.embedder.link_search import first_side, search_of
from gaelib.methods.recipe import Recipe
from gaelib.model import Model
from gaelib.nn.graph import Graph
from gaelib.recipes import recipe
from gaelib.runtime import choose_device
from gaelib.tasks.base import Scores
from gaelib.tasks.links import link_scorer
from gaelib.training import train


def single_graph(graph: Any) -> Data:
    data = as_graph(graph)
    if kind_of(data) != SINGLE:
        raise ValueError(f"Node ids and links need {SINGLE}, but this is {kind_of(data)}.")
    return data


def _check_length(k: Any) -> int:
    if not isinstance(k, int | np.integer) or k < 1:
        raise ValueError(f"k must be a positive whole number, not {k!r}.")
    return int(k)


class Links:
    """The link methods of `Embedder`."""

    def score_links(self: Any, graph: Any, pairs: Any) -> np.ndarray:
        """One score for each pair of ids; higher is likelier. A tensor is read as an edge_index."""
        data = single_graph(graph)
        places = pair_positions(data, pairs)
        return link_scorer(*self._linker(data))(places).numpy()

    def predict_links(
        self: Any, graph: Any, k: int = 10, nodes: Iterable | None = None, each: bool = False
    ) -> pd.DataFrame:
        """The `k` likeliest missing links: overall, for each of `nodes`, or for `each` node.

        On a two-sided graph, links join the two sides, and `each` means each node of the first.
        """
        k, data = _check_length(k), single_graph(graph)
        if each and nodes is not None:
            raise ValueError("Ask for the links of `nodes` or of `each` node, not both.")
        sources = first_side(data)
        if nodes is not None:
            sources = torch.from_numpy(pd.unique(positions_of(data, nodes).numpy()))
        search = search_of(*self._linker(data))
        if each or nodes is not None:
            pairs, scores = search.for_nodes(sources, k)
        else:
            pairs, scores = search.overall(k)
            if "side" in data:
                pairs = torch.where(data.side[pairs[0]], pairs.flip(0), pairs)
        del search  # on a large graph, it and the table below are the two things that take memory
        source, target = node_ids(data)[pairs.numpy()]
        return pd.DataFrame({"source": source, "target": target, "score": scores.numpy()})

    def held_out_scores(self: Any, graph: Any, k: int = 10) -> Scores:
        """What to expect of this model's links: `recall@k`, `hits@100`, `auc` and `ap`.

        The model may have seen every edge, so a twin with its recipe is trained without a tenth
        of them: the latest, if they have times. Two rivals are scored on the same edges, under
        names such as `popularity_auc` and `resource_allocation_recall@10`.
        """
        own, *rivals = self._held_out(graph, k)[1].items()
        named = {f"{name}_{key}": value for name, row in rivals for key, value in row.items()}
        return own[1] | named

    def _held_out(self: Any, graph: Any, k: int) -> tuple[HoldOut, dict[str, Scores]]:
        """The hold-out, and the scores on it of this model and then of its rivals."""
        check_is_fitted(self)
        k, held = _check_length(k), HoldOut.draw(self._aligned(single_graph(graph)), self.seed)
        return held, held.compare({"model": self._link_recipe()}, k, choose_device(self.device))

    def _link_recipe(self: Any) -> Recipe:
        """The default for vectors has no decoder of links, so the default for links stands in."""
        own = self.model_.recipe
        return recipe("pathgae", task="link_prediction") if own.method == "hopgae" else own

    def _linker(self: Any, data: Data) -> tuple[Model, Graph]:
        """The model that scores links, and its view of the graph."""
        check_is_fitted(self)
        if (wanted := self._link_recipe()) is self.model_.recipe:
            return self.model_, self._view(data)
        data = self._aligned(data)
        extras = fingerprint(*(getattr(data, key, None) for key in ("side", "edge_first_time")))
        key = graph_fingerprint(data), extras, self.seed, self.device
        if getattr(self, "_stand_in", (None,))[0] != key:
            self._stand_in = key, train(wanted, data, self.seed, choose_device(self.device))[0]
        return self._stand_in[1], self._stand_in[1].view(data)
