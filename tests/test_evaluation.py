import itertools
import tracemalloc

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from graphs import communities, pair_set, ring
from sklearn.metrics import roc_auc_score
from torch_geometric.data import Data

import gaelib
from gaelib.tasks.base import Reading
from gaelib.tasks.links import sample_non_edges
from gaelib.tasks.released_probe import train_probe


def complete(nodes, without=0):
    edges = torch.tensor(list(itertools.combinations(range(nodes), 2))[without:]).T
    return Data(x=torch.eye(nodes), edge_index=edges)


def test_100_edges_split_85_5_10():
    split = gaelib.split("link_prediction", ring(100))
    assert split.graph.num_edges == 2 * 85
    assert [pairs.shape[1] for pairs in (*split.validation, *split.test)] == [5, 5, 10, 10]


@pytest.mark.parametrize("seed", range(25))
def test_link_splits_are_disjoint(seed):
    graph = communities(nodes=20 + seed, seed=seed)
    split = gaelib.split("link_prediction", graph, seed)
    held_out = [*split.validation, *split.test]
    parts = [pair_set(pairs) for pairs in (split.graph.edge_index, *held_out)]
    assert [len(part) for part in parts[1:]] == [pairs.shape[1] for pairs in held_out]
    assert sum(map(len, parts)) == len(set().union(*parts))
    assert parts[0] | parts[1] | parts[3] == pair_set(graph.edge_index)
    assert all(len(pair) == 2 for part in parts for pair in part)
    assert split.graph.is_undirected() and split.graph.y is None


@pytest.mark.parametrize("featureless", [False, True])
def test_test_edges_do_not_reach_the_weights(graph, featureless):
    """Two graphs that differ only in the edges held out for testing train to the same weights."""
    graph.x, graph.num_nodes = None if featureless else graph.x, 90
    split = gaelib.split("link_prediction", graph)
    swapped = graph.clone()
    # Moving a test edge's far end keeps its place in the sorted order, so it is held out again.
    edges = graph.edge_index[:, graph.edge_index[0] < graph.edge_index[1]].T.tolist()
    for u, v in split.test.edges.T.tolist():
        if v < 89 and [u, v + 1] not in edges:
            edges[edges.index([u, v])][1] += 1
    swapped.edge_index = torch.tensor(edges).T
    other = gaelib.split("link_prediction", swapped)
    assert pair_set(other.test.edges) != pair_set(split.test.edges)
    first, second = (
        gaelib.Embedder(task="link_prediction", epochs=5, device="cpu").fit(each.graph).model_
        for each in (split, other)
    )
    torch.testing.assert_close(first.state_dict(), second.state_dict(), rtol=0, atol=0)


def test_dense_graphs_get_an_error_or_exact_negatives():
    with pytest.raises(ValueError, match="too dense"):
        gaelib.split("link_prediction", complete(5))
    split = gaelib.split("link_prediction", complete(6, without=2))
    negatives = pair_set(split.validation.non_edges) | pair_set(split.test.non_edges)
    assert negatives == {frozenset((0, 1)), frozenset((0, 2))}


def test_non_edges_are_uniform():
    edges, rng = torch.tensor([[0, 0, 2], [1, 3, 3]]), np.random.default_rng(0)
    draws = torch.cat([sample_non_edges(edges, 5, 1, rng) for _ in range(2100)], 1)
    counts = draws.unique(dim=1, return_counts=True)[1]
    assert len(counts) == 7 and (counts - 300).abs().max() < 60


def test_splitting_a_large_ring_takes_linear_memory():
    graph = ring(100_000)
    tracemalloc.start()
    split = gaelib.split("link_prediction", graph)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert split.test.non_edges.shape == (2, 10_000) and peak < 50e6


def test_a_random_graph_scores_about_50():
    noise = Data(x=torch.randn(1500, 16), edge_index=torch.randint(1500, (2, 6000)))
    runs = gaelib.benchmark("link_prediction", ["gae", "maskgae"], {"g": noise}, 2, epochs=30)
    means = runs.groupby(["method", "metric"])[["value", "optimistic"]].mean()
    assert (means - 50).abs().max().max() < 4


def test_node_splits_are_10_10_80_and_hide_other_labels():
    graph = communities(110)
    graph.y[100:] = -1
    split, other = (gaelib.split("node_classification", graph, seed) for seed in (0, 1))
    assert [len(part) for part in (split.train, split.validation, split.test)] == [10, 10, 80]
    assert torch.cat([split.train, split.validation, split.test]).sort().values.tolist() == [
        *range(100)
    ]
    assert set((split.graph.y >= 0).nonzero().view(-1).tolist()) == set(split.train.tolist())
    assert split.fingerprint != other.fingerprint


def test_test_labels_choose_nothing(graph):
    graph.train_mask, graph.val_mask, graph.test_mask = F.one_hot(torch.arange(90) // 30).bool().T
    other = graph.clone()
    other.y[60:] = other.y[60:].roll(1)
    first, second = (
        gaelib.benchmark(
            "node_classification", "gae", {"g": g}, 1, epochs=20, eval_every=2, device="cpu"
        )
        for g in (graph, other)
    )
    assert first[["epoch", "validation"]].equals(second[["epoch", "validation"]])
    assert first["value"][0] > second["value"][0] + 30


@pytest.mark.parametrize(
    "task, validation, epoch, optimistic",
    [
        ("node_classification", [70, 80, 80], 20, 99),
        ("link_prediction", [70, 80, 75], 20, 60),
        ("clustering", [None] * 3, 30, 99),
    ],
)
def test_the_two_readings(task, validation, epoch, optimistic, graph):
    scores = [{"m": 99}, {"m": 60}, {"m": 50}]
    readings = {10 * (i + 1): Reading(validation[i], scores[i], scores[i]) for i in range(3)}
    chosen, final = gaelib.split(task, graph).conclude(readings)
    assert (chosen, final.test, final.optimistic) == (
        epoch,
        readings[epoch].test,
        {"m": optimistic},
    )


def test_the_released_probe_equals_adam_on_cross_entropy(device):
    z, y = torch.randn(40, 6, device=device), (torch.arange(40, device=device) % 3)
    ours = train_probe(z, y, 3, decay=0.01, seed=0)[-1]
    linear = torch.nn.Linear(6, 3, device=device)
    start = torch.empty(6, 3).uniform_(
        -((6 / 9) ** 0.5), (6 / 9) ** 0.5, generator=torch.manual_seed(0)
    )
    linear.load_state_dict({"weight": start.T, "bias": torch.zeros(3)})
    optimizer = torch.optim.Adam(linear.parameters(), lr=0.01, weight_decay=0.01)
    for _ in range(100):
        optimizer.zero_grad()
        F.cross_entropy(linear(z), y).backward()
        optimizer.step()
    torch.testing.assert_close(
        ours, torch.cat([linear.weight.T, linear.bias[None]]), atol=1e-4, rtol=0
    )


@pytest.mark.parametrize("task", ["link_prediction", "node_classification", "clustering"])
def test_outside_embeddings_are_scored_as_ours_are(task, graph):
    split = gaelib.split(task, graph, seed=3)
    z = gaelib.Embedder("propagation", preset="paper", task=task).fit_transform(split.graph)
    runs = gaelib.benchmark(task, "propagation", {"g": graph}, [3])
    assert gaelib.evaluate(split, z) == pytest.approx(dict(zip(runs["metric"], runs["value"])))


def test_link_scores_are_the_auc_of_dot_products(graph):
    split, z = gaelib.split("link_prediction", graph), torch.randn(90, 5)
    u, v = torch.cat(split.test, 1)
    labels = torch.arange(len(u)) < len(u) / 2
    expected = 100 * roc_auc_score(labels, (z[u] * z[v]).sum(1))
    assert gaelib.evaluate(split, z.numpy())["auc"] == pytest.approx(expected)


def test_bad_input_names_its_cause(graph):
    split = gaelib.split("clustering", graph)
    with pytest.raises(ValueError, match="90 rows"):
        gaelib.evaluate(split, torch.zeros(89, 4))
    with pytest.raises(ValueError, match="not finite"):
        gaelib.evaluate(split, torch.full((90, 4), torch.nan))
    with pytest.raises(ValueError, match="no y"):
        gaelib.split("node_classification", ring(30))
    graph.x[7, 2] = torch.nan
    with pytest.raises(ValueError, match="node 7, column 2"):
        gaelib.split("clustering", graph)
