"""Suggested links: each node's list, the best overall, and what is said about their quality."""

from functools import cache

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from graphs import communities
from hypothesis import given, settings
from hypothesis import strategies as st

import gaelib


def embedder(method="maskgae", **overrides):
    return gaelib.Embedder(method, **{"epochs": 5, "width": 16, "device": "cpu"} | overrides)


@cache
def fitted(method):
    return embedder(method, task="link_prediction").fit(communities(30))


@pytest.mark.parametrize("method", ["maskgae", "s2gae", "pathgae"])
@settings(derandomize=True, database=None, deadline=None, max_examples=12)
@given(st.integers(4, 40), st.integers(0, 99), st.integers(1, 45), st.data())
def test_each_node_gets_its_own_best_k_whoever_else_is_asked_for(method, size, seed, k, data):
    graph, model = communities(size, seed=seed), fitted(method)
    asked = data.draw(st.lists(st.integers(0, size - 1), min_size=1, unique=True))
    lists = model.predict_links(graph, k, nodes=asked)
    for node in asked[:3]:
        linked = {node, *graph.edge_index[1, graph.edge_index[0] == node].tolist()}
        missing = [(node, other) for other in range(size) if other not in linked]
        own = lists[lists["source"] == node].reset_index(drop=True)
        assert len(own) == min(k, len(missing)) and own["target"].is_unique
        assert not linked & set(own["target"])
        if missing:
            best = np.sort(model.score_links(graph, missing))[::-1][:k]
            np.testing.assert_allclose(own["score"], best, atol=1e-4)
            pd.testing.assert_frame_equal(own, model.predict_links(graph, k, nodes=[node]))


def test_every_member_of_the_karate_club_gets_three():
    club = nx.karate_club_graph()
    found = gaelib.Embedder(epochs=5).fit(club).predict_links(club, k=3, nodes=range(34))
    assert found["source"].tolist() == np.repeat(range(34), 3).tolist()
