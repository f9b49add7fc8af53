"""What an `Embedder` says about links."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted
from torch_geometric.data import Data

from gaelib.data.catalogue import SINGLE
from gaelib.data.convert import as_graph
from gaelib.data.kinds import kind_of
from gaelib.data.node_ids import node_ids, pair_positions, positions_of
from gaelib.embedder.link_search import LinkSearch
from gaelib.model import score_pairs
from gaelib.runtime import choose_device
from gaelib.tasks import split
from gaelib.tasks.base import Scores
from gaelib.training import train


def single_graph(graph: Any) -> Data:
    data = as_graph(graph)
    if kind_of(data) != SINGLE:
        raise ValueError(f"Node ids and links need {SINGLE}, but this is {kind_of(data)}.")
    return data


class Links:
    """The link methods of `Embedder`."""

    def score_links(self: Any, graph: Any, pairs: Any) -> np.ndarray:
        """One logit for each pair of ids; higher is likelier. A tensor is read as an edge_index."""
        data = single_graph(graph)
        view, places = self._view(data), pair_positions(data, pairs)
        decoder = self.model_.method.edge_decoder
        return score_pairs(decoder, *self.model_.link_ends(view), places).numpy()

    def predict_links(
        self: Any, graph: Any, k: int = 10, nodes: Iterable | None = None
    ) -> pd.DataFrame:
        """The `k` likeliest missing links, overall or for each of `nodes`."""
        if not isinstance(k, int | np.integer) or k < 1:
            raise ValueError(f"k must be a positive whole number, not {k!r}.")
        data = single_graph(graph)
        view = self._view(data)
        decoder = self.model_.method.edge_decoder
        search = LinkSearch(decoder, *self.model_.link_ends(view), view.edges)
        if nodes is None:
            pairs, scores = search.overall(k)
        else:
            pairs, scores = search.for_nodes(positions_of(data, nodes), k)
        source, target = node_ids(data)[pairs.cpu().numpy()]
        return pd.DataFrame({"source": source, "target": target, "score": scores.cpu().numpy()})

    def held_out_scores(self: Any, graph: Any) -> Scores:
        """The AUC and AP to expect of this model's links.

        The model itself may have seen every edge, so a twin with its recipe is trained without a
        random 15% of them, and scored on the test part.
        """
        check_is_fitted(self)
        links = split("link_prediction", self._aligned(as_graph(graph)), self.seed)
        twin, _ = train(self.model_.recipe, links.graph, self.seed, choose_device(self.device))
        return links.read(twin, twin.view(links.graph)).test
