"""Suggested links: each node's list, the best overall, and what is said about their quality."""

import itertools
import sys
from functools import cache

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import torch
from graphs import communities, pair_set
from hypothesis import given, settings
from hypothesis import strategies as st

import gaelib
from gaelib import cli
from gaelib.embedder import held_out, link_search


def embedder(method="maskgae", **overrides):
    return gaelib.Embedder(method, **{"epochs": 5, "width": 16, "device": "cpu"} | overrides)


@cache
def fitted(method):
    return embedder(method, task="link_prediction").fit(communities(30))


@pytest.mark.parametrize("method", ["maskgae", "s2gae", "pathgae", "resource_allocation"])
@settings(derandomize=True, database=None, deadline=None, max_examples=10)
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


def purchases(users=150, items=100, count=1500):
    """Uniformly random, and with the same ids on both sides."""
    rng = np.random.default_rng(0)
    rows = {"user": rng.integers(users, size=count), "item": rng.integers(items, size=count)}
    return pd.DataFrame(rows).drop_duplicates()


class Scorer(gaelib.Method):
    """A user's method that scores pairs itself."""

    def objectives(self):
        return []

    def link_scorer(self, graph):
        return lambda pairs: pairs.sum(0).float().sin()


@pytest.mark.parametrize(
    "method, overrides",
    [("maskgae", {}), ("maskgae", {"decoder_layers": 3}), (Scorer, {})]
    + [(name, {}) for name in ("lrgae6", "s2gae", "raw", "pathgae", "refined_gae", "popularity")]
    + [("lrgae7[paths]", {})],
)
def test_suggestions_are_exactly_the_best_missing_links(method, overrides, graph, device):
    model = embedder(method, device=device.type, **overrides).fit(graph)
    known = pair_set(graph.edge_index)
    pairs = [pair for pair in itertools.combinations(range(90), 2) if frozenset(pair) not in known]
    top = model.predict_links(graph, k=10)
    assert list(top.columns) == ["source", "target", "score"]
    best = np.sort(model.score_links(graph, pairs))[::-1][:10]
    np.testing.assert_allclose(top["score"], best, atol=1e-4)
    np.testing.assert_allclose(top["score"], model.score_links(graph, top), atol=1e-4)
    everything = model.predict_links(graph, k=10_000)
    assert sorted(zip(everything["source"], everything["target"])) == pairs
    assert len(model.predict_links(graph, 3, nodes=[7, 7])) == 3
    assert model.predict_links(graph, 3, nodes=[]).empty and not len(model.score_links(graph, []))


def test_the_search_above_the_exact_limit_finds_most_of_the_best(monkeypatch):
    graph = communities(600)
    model = embedder(epochs=60, task="link_prediction").fit(graph)
    exact = model.predict_links(graph, k=30)
    monkeypatch.setattr(link_search, "EXACT_NODES", 200)
    found = model.predict_links(graph, k=30)
    pairs = pair_set(torch.tensor(found[["source", "target"]].values).T)
    assert len(pairs) == 30 and not pairs & pair_set(graph.edge_index)
    assert len(found.merge(exact, on=["source", "target"])) >= 20


@pytest.mark.parametrize("method", ["pathgae", "maskgae", "resource_allocation"])
def test_links_only_join_the_two_sides_and_random_purchases_score_chance(method):
    table = purchases().astype(str)
    graph = gaelib.read_graph(table.assign(item="i" + table["item"]), bipartite=True)
    model = embedder(method, task="link_prediction", epochs=30).fit(graph)
    each, top = model.predict_links(graph, 3, each=True), model.predict_links(graph, 50)
    assert each["source"].value_counts().tolist() == [3] * 150 and len(top) == 50
    for found in each, top:
        assert found["target"].str.startswith("i").all() and found["source"].str.isdigit().all()
    assert model.predict_links(graph, 500, ["i7"])["target"].str.isdigit().all()
    assert model.held_out_scores(graph)["auc"] == pytest.approx(50, abs=8)


def test_held_out_scores_do_not_trust_a_model_that_saw_the_edges():
    noise = nx.gnm_random_graph(600, 2400, seed=0)
    scores = embedder(epochs=60).fit(noise).held_out_scores(noise)
    assert scores["auc"] == pytest.approx(50, abs=8) and scores["recall@10"] < 6


def test_held_out_scores_are_those_of_the_lists_that_a_user_would_get(graph):
    scores = embedder("popularity").fit(graph).held_out_scores(graph, k=5)
    split = gaelib.split("link_prediction", graph)
    known, held = split.graph_with_validation, nx.Graph(split.test.edges.T.tolist())
    rival = gaelib.Embedder("resource_allocation").fit(known)
    lists = rival.predict_links(known, 5, each=True).groupby("source")["target"].agg(set)
    recall = np.mean([len(lists[node] & set(held[node])) / len(held[node]) for node in held])
    hits = sum(held.has_edge(u, v) for u, v, _ in rival.predict_links(known, 100).values)
    assert scores["resource_allocation_recall@5"] == pytest.approx(100 * recall) != 0
    assert scores["resource_allocation_hits@100"] == hits > 0
    assert scores["recall@5"] == scores["popularity_recall@5"] != pytest.approx(100 * recall)


def test_a_large_graph_is_checked_on_a_sample_of_its_nodes(monkeypatch):
    graph = nx.connected_caveman_graph(60, 6)
    monkeypatch.setattr(held_out, "LISTS", 100)
    monkeypatch.setattr(held_out, "FEWEST_LISTS", 50)
    held, rows = embedder("resource_allocation").fit(graph)._held_out(graph, 3)
    assert held.sampled == 100 and rows["model"]["recall@3"] > 80 > rows["popularity"]["recall@3"]


def test_with_times_the_latest_edges_are_held_out():
    table = nx.to_pandas_edgelist(nx.gnm_random_graph(60, 300, seed=0)).sample(300, random_state=0)
    table["time"] = range(300)
    newcomer = pd.DataFrame({"source": [60], "target": [0], "time": [1000]})
    repeat = table.head(1).assign(time=2000)
    held = held_out.HoldOut.draw(gaelib.read_graph(pd.concat([table, newcomer, repeat])), 0)
    ids = torch.tensor(held.graph.node_ids)
    past, later = (pair_set(torch.tensor(p.values.T[:2])) for p in (table[:271], table[271:]))
    assert held.latest and 60 not in ids
    assert pair_set(ids[held.graph.edge_index]) == past and pair_set(ids[held.test.edges]) == later
    assert not pair_set(ids[held.test.non_edges]) & (past | later)
    assert not held_out.HoldOut.draw(gaelib.read_graph(table.assign(time=7), time="time"), 0).latest


def test_the_default_for_vectors_gives_the_links_of_the_default_for_links(graph, tmp_path):
    expected = gaelib.Embedder(task="link_prediction").fit(graph).predict_links(graph)
    gaelib.Embedder(epochs=2).fit(graph).save(tmp_path)
    model = gaelib.Embedder.load(tmp_path)
    pd.testing.assert_frame_equal(model.predict_links(graph), expected)
    linker = model._stand_in[1]
    model.score_links(graph, [(0, 1)])
    assert model._stand_in[1] is linker
    model.score_links(communities(20), [(0, 1)])
    assert model._stand_in[1] is not linker


@pytest.fixture
def links(tmp_path, monkeypatch, capsys):
    """Runs `gaelib links` on a table, and returns what it wrote and what it said."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(cli, "tune_process", lambda: None)

    def links(table, options):
        table.to_csv("edges.csv", index=False)
        monkeypatch.setattr(sys, "argv", f"gaelib links edges.csv -o out.csv {options}".split())
        with pytest.raises(SystemExit) as stop:
            cli.main()
        assert not stop.value.code
        return pd.read_csv("out.csv", dtype=str), capsys.readouterr().out

    return links


def test_the_command_recommends_and_reports_beside_its_rivals(links):
    table = purchases(30, 40, 300)
    found, said = links(table, "--each --top 4 --epochs 3 --save model")
    assert found["source"].value_counts().tolist() == [4] * 30
    assert found.merge(
        table.astype(str), left_on=["source", "target"], right_on=["user", "item"]
    ).empty
    for words in "from user to item", "recall at 4", "popularity", "allocation", "Held-out AUC: ":
        assert words in said
    own, said = links(table, "--for 7 --top 4 --model model --no-check")
    assert own.values.tolist() == found[found["source"] == "7"].values.tolist()
    assert "recall" not in said


def test_the_command_says_why_a_tiny_graph_is_unchecked(links):
    found, said = links(pd.DataFrame({"source": list("abc"), "target": list("bcd")}), "--epochs 2")
    assert "needs 10 edges" in said and len(found) == 3
