"""Seeded properties of masks, views and negative samplers."""

import pytest
import torch
import torch.nn.functional as F
from graphs import communities, pair_set, ring, view
from hypothesis import given, settings
from hypothesis import strategies as st
from torch_geometric.data import Data

import gaelib
from gaelib.methods.recipe import method_class
from gaelib.nn.masking import MASKS, mask_edges, mask_nodes, mask_paths
from gaelib.nn.negatives import NEGATIVES
from gaelib.nn.schema import Schema


def directed(edges):
    return set(map(tuple, edges.T.tolist()))


def test_edge_masking_hides_its_share(device):
    graph = view(ring(20_000), device)
    assert mask_edges(graph, 0.7, 3).float().mean().item() == pytest.approx(0.7, abs=0.01)
    assert mask_edges(graph, 1, 3).all()


@pytest.mark.parametrize("seed", range(5))
def test_walks_of_one_step_leave_distinct_nodes(seed, device):
    graph = view(ring(50), device)
    torch.manual_seed(seed)
    sources = graph.edges.source[mask_paths(graph, 0.7, 1)]
    assert len(sources) == len(sources.unique()) == 35


@pytest.mark.parametrize("seed", range(10))
def test_a_walk_is_connected(seed):
    graph = view(communities(seed=seed))
    torch.manual_seed(seed)
    steps = directed(graph.edge_index[:, mask_paths(graph, 1 / 90, 3)])
    walks = [(a, b, c) for a in steps for b in steps for c in steps if (a[1], b[1]) == (b[0], c[0])]
    assert any(set(walk) == steps for walk in walks)


def test_node_masking_hides_all_edges_of_a_node():
    graph = view(ring(30))
    hidden = graph.edge_index[:, mask_nodes(graph, 1 / 30, 3)]
    assert hidden.shape[1] == 4
    assert len(frozenset.intersection(*pair_set(hidden))) == 1


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("mask", ["edge", "path", "node"])
@pytest.mark.parametrize("both", [False, True])
def test_views_follow_the_released_rule(seed, mask, both):
    graph = view(communities(seed=seed))
    settings = gaelib.recipe("lrgae7", mask=mask, mask_both_directions=both).settings
    left, right, hidden = method_class("lrgae7")(settings, Schema(features=24)).views(graph)
    visible = directed(graph.edge_index) - directed(hidden)
    assert directed(left.edge_index) == visible | {(v, u) for u, v in visible}
    assert directed(right.edge_index) == directed(hidden) | directed(hidden.flip(0))
    assert bool(pair_set(left.edge_index) & pair_set(hidden)) == (not both and mask != "node")


def test_s2gae_keeps_its_view_directed():
    graph = view(communities())
    left, _, hidden = method_class("s2gae")(
        gaelib.recipe("s2gae").settings, Schema(features=24)
    ).views(graph)
    assert directed(left.edge_index) == directed(graph.edge_index) - directed(hidden)


def test_negative_samplers_lean_as_described(graph, device):
    seen = view(graph, device)
    pairs = {name: sample(seen, 500).cpu() for name, sample in NEGATIVES.items()}
    degree = {name: seen.edges.degree.cpu()[p].float().mean() for name, p in pairs.items()}
    cosine = {name: F.cosine_similarity(*graph.x[p]).mean() for name, p in pairs.items()}
    assert all(p.shape == (2, 500) for p in pairs.values())
    assert degree["degree"] > degree["random"] + 2
    assert cosine["similarity"] < cosine["random"] / 4
    assert pairs["similarity"][0].float().mean() == pytest.approx(45, abs=8)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.sets(st.tuples(*[st.integers(0, 14)] * 2).filter(lambda e: e[0] != e[1]), min_size=1),
    st.sampled_from(["edge", "path", "node"]),
    st.floats(0.01, 1),
    st.integers(0, 99),
)
def test_any_mask_parts_the_edges_of_any_graph(pairs, mask, rate, seed):
    seen = view(Data(x=torch.eye(15), edge_index=torch.tensor(sorted(pairs)).T))
    torch.manual_seed(seed)
    hidden = MASKS[mask](seen, rate, 3)
    every, shown, taken = (
        set(map(tuple, part.edge_index.T.tolist()))
        for part in (seen, seen.with_edges(~hidden), seen.with_edges(hidden))
    )
    assert shown | taken == every and not shown & taken and len(taken) == hidden.sum()
    mirrored = seen.with_edges(~hidden, symmetric=True).edge_index.T.tolist()
    assert set(map(tuple, mirrored)) == shown | {(v, u) for u, v in shown}
