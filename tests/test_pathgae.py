"""The default for links: its path counts against their formulas, and what it learns."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import torch
from graphs import communities, pair_set, view
from torch_geometric.data import Data
from torch_geometric.utils import from_networkx

import gaelib
from gaelib.data.convert import as_graph
from gaelib.nn.decoders import score_pairs
from gaelib.nn.pairs import alike, hiding, paths
from gaelib.nn.pairs.candidates import Known
from gaelib.nn.pairs.ease import PENALTY, Ease
from gaelib.tasks.links import link_scorer


@pytest.fixture(autouse=True)
def few_rounds(monkeypatch):
    monkeypatch.setattr(hiding, "MOST_ROUNDS", 4)


def fit(graph, epochs=100, **overrides):
    return gaelib.Embedder(task="link_prediction", epochs=epochs, **overrides).fit(graph)


def known_of(network):
    return Known.of(view(Data(torch.ones(len(network), 1), from_networkx(network).edge_index)))


def written_out(table):
    if torch.is_tensor(table):
        return table.numpy()
    out = np.zeros((len(table.stop), table.scratch.shape[1]))
    for row, entries in zip(out, map(slice, table.start, table.stop)):
        np.add.at(row, table.col[entries], table.value[entries])
    return out


@pytest.mark.parametrize("dense_work", [0, 1e12])
def test_tables_equal_the_plain_products(dense_work, monkeypatch):
    monkeypatch.setattr(paths, "DENSE_WORK", dense_work)
    ones = known_of(nx.barabasi_albert_graph(60, 3, seed=0)).adjacency
    weights = paths.with_values(ones, 1 + (paths.row_numbers(ones) + ones.indices) % 3)
    counter, rows = paths.Count(paths.Paths(ones), 0.5, weights), np.array([5, 0, 17])
    assert counter.paths.dense == bool(dense_work)
    w, discount = weights.toarray(), np.diag(ones.sum(1) ** -0.5)
    expected = w @ discount @ w, w @ discount @ w @ discount @ w
    for table, plain in zip(counter.tables(rows, (2, 3)), expected):
        np.testing.assert_allclose(written_out(table), plain[rows], rtol=1e-5)
        wanted = paths.from_keys(np.arange(0, 180, 7), (3, 60))
        np.testing.assert_allclose(paths.look_up(table, wanted), plain[rows].flat[::7], rtol=1e-5)
        outside = plain[rows] * (w[rows] == 0)
        best = np.flatnonzero(outside > 1.001 * np.sort(outside)[:, [-5]])
        keys = paths.largest(table, ones[rows], 4)
        assert set(best) <= set(keys) and len(keys) <= ones[rows].nnz + 15


def test_hubs_cost_no_more_than_the_budget_and_counts_stay_symmetric(monkeypatch):
    monkeypatch.setattr(paths, "DENSE_WORK", 0)
    monkeypatch.setattr(paths, "PATHS", 0)
    network = nx.compose(nx.star_graph(999), nx.cycle_graph(1000))
    ones = known_of(network).adjacency
    tables = paths.Count(paths.Paths(ones), 0).tables(np.arange(1000), (2, 3))
    for table in map(written_out, tables):
        assert 0 < table.sum() <= paths.PATHS_PER_EDGE * ones.nnz
        assert np.array_equal(table, table.T)


def test_ease_is_a_ridge_regression_of_each_node_on_the_others():
    known = known_of(nx.random_regular_graph(6, 30, seed=0))
    a = known.adjacency.toarray()
    others = a[:, 1:]
    weights = np.linalg.solve(others.T @ others + (PENALTY + 6) * np.eye(29), others.T @ a[:, 0])
    found = Ease(known)(np.arange(30), np.zeros(30, int))
    np.testing.assert_allclose(found, others @ weights, atol=1e-6)


def test_lists_from_candidates_are_full_own_and_close_to_the_best_of_all(monkeypatch):
    for module, limit, value in (
        (alike, "ALL_PAIRS", 0),
        (alike, "POOL", 400),
        (paths, "DENSE_WORK", 0),
    ):
        monkeypatch.setattr(module, limit, value)
    graph = Data(edge_index=from_networkx(nx.powerlaw_cluster_graph(3000, 3, 0.8, 0)).edge_index)
    graph.num_nodes = 3010
    model = fit(graph)
    each = model.predict_links(graph, 10, each=True)
    assert each["source"].tolist() == np.repeat(range(3010), 10).tolist()
    assert not pair_set(torch.tensor(each.values[:, :2].T).long()) & pair_set(graph.edge_index)
    few = model.predict_links(graph, 10, nodes=[5, 700, 2000, 3005])
    assert few.values.tolist() == each[each["source"].isin(few["source"])].values.tolist()
    flipped = model.score_links(graph, few[["target", "source"]].values.tolist())
    np.testing.assert_allclose(flipped, few["score"], atol=1e-4)
    exact = model.predict_links(graph, 3000, nodes=[5, 700, 2000]).groupby("source").head(10)
    assert len(exact.merge(few, on=["source", "target"])) >= 27


def test_it_learns_that_recent_activity_foretells_links():
    """One end of each edge is among ten busy nodes, and every 400 edges bring another ten."""
    rng, time = np.random.default_rng(0), np.arange(1400)
    busy, other = time // 400 * 10 + rng.integers(10, size=1400), rng.integers(200, size=1400)
    table, shares = pd.DataFrame({"source": busy, "target": other, "time": time}), []
    for graph in table[["source", "target"]], table:
        top = (model := fit(graph)).predict_links(graph, 100)
        shares.append((top[["source", "target"]] // 10 == 3).any(axis=1).mean())
    assert shares[0] < 0.3 and shares[1] > 0.7
    with pytest.raises(ValueError, match="fitted on a graph with times"):
        model.predict_links(table[["source", "target"]])


def test_it_learns_from_weights():
    """Heavy edges lie within groups, and light ones are noise."""
    network = nx.planted_partition_graph(30, 8, 0.5, 0, seed=0)
    nx.set_edge_attributes(network, 20, "weight")
    network = nx.compose(nx.gnm_random_graph(240, 1500, seed=1), network)
    table = nx.to_pandas_edgelist(network).fillna(1)
    shares = []
    for graph in table[["source", "target"]], table:
        top = (model := fit(graph)).predict_links(graph, 100)
        shares.append((top["source"] // 8 == top["target"] // 8).mean())
    assert shares[1] > shares[0] + 0.2
    with pytest.raises(ValueError, match="fitted on a graph with weights"):
        model.predict_links(table[["source", "target"]])


def test_a_node_with_features_and_no_edge_is_linked_to_its_like():
    place = torch.rand(400, 2)
    edges = (torch.cdist(place, place) < 0.1).nonzero().T
    graph = Data(place, edges[:, (edges >= 10).all(0)])
    found = fit(graph).predict_links(graph, 5, nodes=range(10))
    assert len(pair_set(torch.tensor(found.values[:, :2].T).long()) & pair_set(edges)) >= 30


@pytest.mark.parametrize(
    "network", [nx.path_graph(2), nx.path_graph(3), nx.complete_graph(6), nx.star_graph(9)]
)
@pytest.mark.parametrize("attribute", ["weight", "time"])
def test_tiny_graphs_get_finite_lists(network, attribute):
    table = nx.to_pandas_edgelist(network).assign(**{attribute: lambda t: 1.0 + t.index})
    graph = gaelib.read_graph(table, **{attribute: attribute})
    found = fit(graph, 3).predict_links(graph, 100)
    assert len(found) == len(nx.complement(network).edges) and np.isfinite(found["score"]).all()


@pytest.mark.parametrize("method", ["pathgae", "refined_gae", "lrgae7[paths]"])
def test_a_seed_fixes_it_and_a_saved_model_serves_another_graph(method, graph, tmp_path, device):
    state, other = torch.get_rng_state(), communities(50, seed=1)
    first, again, second = (
        fit(graph, 3, method=method, width=16, seed=seed, device=device.type) for seed in (0, 0, 1)
    )
    first.save(tmp_path)
    loaded = gaelib.Embedder.load(tmp_path, "cpu")
    scores = [m.score_links(other, [(0, 1), (5, 7)]) for m in (first, again, loaded, second)]
    np.testing.assert_allclose(scores[1:3], [scores[0]] * 2, atol=1e-4)
    assert not np.allclose(scores[0], scores[3]) and torch.equal(state, torch.get_rng_state())
    np.testing.assert_allclose(loaded.transform(other), first.transform(other), atol=1e-4)


def test_lrgae7_with_paths_trains_both_parts_and_averages_them(graph):
    model = gaelib.Embedder("lrgae7[paths]", epochs=99, dropout=0).fit(graph).model_
    method, view = model.method, model.view(as_graph(graph))
    pairs = torch.cat([view.edge_index[:, :200], torch.randint(view.num_nodes, (2, 200))], 1)
    by_rows = score_pairs(method.edge_decoder, *model.link_ends(view), pairs)
    by_paths = method.paths.link_scorer(view)(pairs)
    torch.testing.assert_close(link_scorer(model, view)(pairs), (by_rows + by_paths) / 2)
    assert by_rows[:200].mean() > by_rows[200:].mean() + 0.5
    assert method.paths.ranker.mlp[-1].weight.any() and not method.paths.scaffold
