"""The default for vectors, on the kinds of graph that it must all serve with one recipe."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import torch
from graphs import communities
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import normalized_mutual_info_score
from sklearn.model_selection import cross_val_score
from torch_geometric.data import Data

import gaelib
from gaelib.nn.spectral import leading, principal_axes


def embed(graph, **overrides):
    return gaelib.Embedder(**{"width": 64, "device": "cpu"} | overrides).fit_transform(graph)


def accuracy(z, y):
    return cross_val_score(LogisticRegression(alpha=0.1), z, y, cv=3).mean()


def test_leading_eigenpairs_and_principal_axes_equal_the_exact_ones(device):
    axes = torch.linalg.qr(torch.randn(80, 80, device=device)).Q
    spectrum = 0.8 ** torch.arange(80.0, device=device)
    matrix = axes * spectrum @ axes.T
    values, vectors = leading(matrix.matmul, 80, 5, device)
    torch.testing.assert_close(values, spectrum[:5], atol=1e-4, rtol=0)
    torch.testing.assert_close(
        (vectors.T @ axes[:, :5]).abs().cpu(), torch.eye(5), atol=1e-2, rtol=0
    )
    for rows in matrix[:20], matrix[:, :20]:
        spreads = (rows @ principal_axes(rows, 4)).norm(dim=0)
        torch.testing.assert_close(spreads, torch.linalg.svdvals(rows)[:4], atol=1e-4, rtol=0)


def test_neighbours_do_not_drown_a_nodes_own_features():
    graph = communities(300, features=60)
    graph.edge_index = torch.randint(300, (2, 1500))
    assert accuracy(embed(graph), graph.y) > accuracy(graph.x, graph.y) - 0.05


def test_features_that_are_noise_do_not_drown_the_communities():
    graph = communities(300)
    graph.x = torch.randn(300, 3)
    assert accuracy(embed(graph), graph.y) > 0.85


def test_a_class_that_only_the_neighbours_features_show():
    x, edges = torch.randn(300, 1), torch.randint(300, (2, 600))
    sums = torch.zeros(300).index_add_(0, edges.flatten(), x[edges.flip(0).flatten(), 0])
    assert accuracy(embed(Data(x, edges)), sums > 0) > 0.85


def test_training_draws_the_communities_together():
    graph = nx.empty_graph(450)
    graph.add_edges_from(nx.planted_partition_graph(3, 150, 0.025, 0.001, seed=0).edges)

    def closeness(**overrides):
        z, y = embed(graph, width=None, **overrides), np.arange(450) // 150
        return (
            sum(np.square(z[y == k].mean(0) - z.mean(0)).sum() for k in range(3)) / z.var(0).sum()
        )

    assert closeness() > 1.3 * closeness(epochs=0)


def test_weights_of_any_spread_show_the_blocks_of_a_complete_graph():
    rng, y = np.random.default_rng(0), np.arange(60) % 3
    size, (u, v) = rng.lognormal(0, 3, 60), np.triu_indices(60, 1)
    weight = size[u] * size[v] * rng.lognormal(0, 0.5, len(u)) * np.where(y[u] == y[v], 5, 1)
    z = embed(pd.DataFrame({"source": u, "target": v, "weight": weight}))
    assert normalized_mutual_info_score(y, KMeans(3, n_init=5, random_state=0).fit_predict(z)) > 0.9


@pytest.mark.parametrize(
    "graph",
    [
        nx.path_graph(2),
        nx.complete_graph(6),
        nx.star_graph(30),
        nx.complete_bipartite_graph(3, 9),
        nx.disjoint_union_all([nx.path_graph(2)] * 40 + [nx.empty_graph(3)]),
    ],
)
@pytest.mark.parametrize("width", [2, None])
def test_degenerate_graphs_get_tame_vectors_of_the_asked_width(graph, width):
    z = embed(graph, width=width, epochs=2)
    assert z.shape == (len(graph), width or 256) and np.abs(z).max() < 10


def test_twins_and_lone_nodes_stay_apart():
    star = nx.disjoint_union(nx.star_graph(30), nx.empty_graph(2))
    assert len(np.unique(embed(star).round(4), axis=0)) == 33


def test_new_nodes_are_placed_by_their_edges_and_a_saved_model_agrees(tmp_path, device):
    network = nx.Graph(communities(150).edge_index.T.tolist())
    model = gaelib.Embedder(width=64, device=device.type).fit(network)
    network.add_edges_from([*(("new", node) for node in (0, 3, 6, 9)), ("newer", "new")])
    model.save(tmp_path)
    frame = gaelib.Embedder.load(tmp_path).transform_frame(network)
    np.testing.assert_allclose(frame, model.transform(network), atol=1e-4)
    for node in "new", "newer":
        distances = (frame.drop(["new", "newer"]) - frame.loc[node]).pow(2).sum(axis=1)
        assert all(near % 3 == 0 for near in distances.nsmallest(4).index)


def test_another_graph_is_embedded_by_its_features_and_not_by_its_numbering():
    first, second = communities(300), communities(300, seed=1)
    model = gaelib.Embedder(width=64).fit(first)
    z = model.transform(second)
    second.node_ids = [f"other {node}" for node in range(300)]
    np.testing.assert_allclose(model.transform(second), z, atol=1e-5)
    assert LogisticRegression().fit(model.transform(first), first.y).score(z, second.y) > 0.85


def test_lrgae7_with_hops_joins_a_trained_embedding_to_the_summary(graph):
    before, after = (gaelib.Embedder("lrgae7[hops]", epochs=n).fit_transform(graph) for n in (0, 9))
    for part in after[:, :256], after[:, 256:]:
        assert np.linalg.norm(part, axis=1) == pytest.approx(1, abs=1e-4)
    assert np.allclose(before[:, 256:], after[:, 256:], atol=1e-5)
    assert not np.allclose(before[:, :256], after[:, :256], atol=0.01)
