"""Hard negatives, the floors for links, and Refined-GAE, each against its plain definition."""

import networkx as nx
import numpy as np
import pytest
import torch
from graphs import communities, pair_set, view
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import rankdata
from sklearn.metrics.pairwise import cosine_similarity
from torch_geometric.utils import to_networkx

import gaelib
from gaelib.methods.refined_gae import RefinedGAE
from gaelib.nn.schema import Schema
from gaelib.tasks import ranking


@settings(derandomize=True, database=None, deadline=None, max_examples=8)
@given(st.integers(15, 60), st.integers(0, 99), st.booleans())
def test_negatives_are_never_the_edge_or_known_and_join_the_sides(size, seed, two_sided):
    graph = communities(size, seed=seed)
    if two_sided:
        graph.side, graph.side_names = torch.arange(size) % 2 == 1, ["even", "odd"]
        graph.edge_index = graph.edge_index[:, graph.edge_index.sum(0) % 2 == 1]
    split = gaelib.split("link_ranking", graph, seed)
    assert torch.equal(split.test.edges, gaelib.split("link_prediction", graph, seed).test.edges)
    parts = (split.validation, split.graph), (split.test, split.graph_with_validation)
    for (part, known), negatives in zip(parts, split.negatives):
        assert negatives.shape == (2, part.edges.shape[1], 250)
        assert not (negatives[:, None] == part.edges[:, :, None]).any()
        pairs = torch.stack([part.edges[:, :, None].expand_as(negatives), negatives])
        pairs = pairs[:, negatives >= 0]
        assert pairs.numel() and not pair_set(pairs) & pair_set(known.edge_index)
        assert not two_sided or (pairs.sum(0) % 2 == 1).all()


def test_negatives_have_the_best_rank_under_any_of_three_heuristics(graph, monkeypatch):
    monkeypatch.setattr(ranking, "NEGATIVES_PER_END", 20)
    split = gaelib.split("link_ranking", graph)
    network, cosines = to_networkx(split.graph, to_undirected=True), cosine_similarity(graph.x)
    for (end, partner), chosen in zip(split.validation.edges.T.tolist(), split.negatives[0][0]):
        others = sorted(set(network) - {end, partner, *network[end]})
        walks = nx.pagerank(network, 0.85, {end: 1}, tol=1e-10, max_iter=500, nstart={end: 1})
        shared = nx.resource_allocation_index(network, [(end, other) for other in others])
        scores = np.array(
            [[s for *_, s in shared], [walks[o] for o in others], cosines[end, others]]
        )
        from_below = rankdata(scores.round(7), "min", axis=1)
        ranks = np.where(scores > 0, from_below.max(1, keepdims=True) - from_below + 1, np.inf).min(
            0
        )
        taken = np.isin(others, chosen)
        assert taken.sum() == 20 and ranks[taken].max() <= ranks[~taken].min()


def test_a_rank_counts_half_of_the_ties():
    merit = torch.tensor([0.0, 5, 9, 5, 5, 1])
    negatives = torch.tensor([[[2, 3, 4]], [[5, -1, -1]]])
    scores = ranking.rank_scores(lambda pairs: merit[pairs[1]], torch.tensor([[0], [1]]), negatives)
    assert scores["mrr"] == pytest.approx(100 / 3)
    assert (scores["hits@1"], scores["hits@3"]) == (0, 100)


def test_the_floors_equal_networkx(graph):
    network = to_networkx(graph, to_undirected=True)
    pairs = list(nx.non_edges(network))[::7]
    expected = {
        "popularity": [score for *_, score in nx.preferential_attachment(network, pairs)],
        "common_neighbours": [len(nx.common_neighbors(network, *pair)) for pair in pairs],
        "resource_allocation": [s for *_, s in nx.resource_allocation_index(network, pairs)],
    }
    for name, scores in expected.items():
        found = gaelib.Embedder(name).fit(graph).score_links(graph, pairs)
        np.testing.assert_allclose(found, scores, rtol=1e-5)


def test_the_methods_for_links_run_in_both_tasks(graph, device):
    tasks, methods = (
        ["link_prediction", "link_ranking"],
        ["common_neighbours", "pathgae", "refined_gae"],
    )
    runs = gaelib.benchmark(tasks, methods, {"g": graph}, 1, device=device, epochs=2, width=8)
    assert set(runs["metric"]) == {"auc", "ap", "mrr", *(f"hits@{k}" for k in ranking.HITS)}
    assert len(runs) == 27


def refined_gae(**overrides):
    recipe = gaelib.recipe("refined_gae", task="link_prediction", width=8, **overrides)
    return RefinedGAE(recipe.settings, Schema(features=24)).eval()


def test_refined_gae_sums_linear_hops(graph):
    step = torch.eye(90).index_put(tuple(graph.edge_index), torch.tensor(1.0))
    step /= (step.sum(0) * step.sum(1, keepdim=True)).sqrt()
    method = refined_gae(layers=2, hop_prior="falling")
    first = step @ graph.x @ method.encoder.weight
    second, shares = step @ torch.layer_norm(first, [8]), torch.tensor([1, 0.5]).softmax(0)
    torch.testing.assert_close(method.embed(view(graph)), shares[0] * first + shares[1] * second)


def test_refined_gae_hides_each_edge_once_an_epoch(graph):
    method, seen, edges, hidden = (
        refined_gae(batch_edges=100),
        view(graph),
        pair_set(graph.edge_index),
        [],
    )
    method.encoder.register_forward_pre_hook(
        lambda _, given: hidden.append(edges - pair_set(given[0].edge_index))
    )
    for _ in range(method.steps(seen)):
        method.loss(seen)
    assert len(hidden[0]) == 100 and sum(map(len, hidden)) == len(edges) == len(
        set().union(*hidden)
    )


def test_refined_gae_learns(graph):
    model = gaelib.Embedder("refined_gae", width=32, epochs=60, dropout=0).fit(graph)
    assert np.median(model.history_.loss[-10:]) < 0.9 * np.mean(model.history_.loss[:3])
