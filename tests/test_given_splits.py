"""Splits: the user's own are used, and ours hold for any graph."""

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from graphs import communities, pair_set
from hypothesis import given, settings
from hypothesis import strategies as st
from torch_geometric.data import Data
from torch_geometric.transforms import RandomLinkSplit

import gaelib
from gaelib.tasks.links import sample_non_edges

NODES, LINKS = "node_classification", "link_prediction"
quickly = settings(derandomize=True, deadline=None, max_examples=40)


def parts(split):
    return [sorted(part.tolist()) for part in (split.train, split.validation, split.test)]


@quickly
@given(
    st.permutations([0, 1, 2] * 10),
    st.sampled_from(["{}_idx", "{}_index", "{}_mask"]),
    st.sampled_from(["val", "valid"]),
    st.sampled_from([torch.as_tensor, np.asarray]),
    st.integers(0, 99),
)
def test_a_given_node_split_is_used_in_any_form(places, form, val, convert, seed):
    graph, places = communities(30), torch.tensor(places)
    for number, name in enumerate(["train", val, "test"]):
        mask = places == number
        graph[form.format(name)] = convert(mask if "mask" in form else mask.nonzero().view(-1))
    split = gaelib.split(NODES, graph, seed)
    assert parts(split) == [(places == number).nonzero().view(-1).tolist() for number in range(3)]
    assert (split.graph.y >= 0).equal(places == 0)


def test_seed_i_takes_column_i_mod_k(graph):
    places = torch.stack([torch.arange(90) // 30, torch.arange(90) // 10 % 3], 1)
    graph.train_mask, graph.val_mask, graph.test_mask = F.one_hot(places).bool().permute(2, 0, 1)
    for seed in range(4):
        test = (places[:, seed % 2] == 2).nonzero().view(-1)
        assert gaelib.split(NODES, graph, seed).test.equal(test)


def test_validation_comes_out_of_the_training_nodes_if_none_is_given(graph):
    graph.train_idx, graph.test_idx = torch.arange(50), torch.arange(50, 90)
    train, validation, test = parts(gaelib.split(NODES, graph))
    assert sorted(train + validation) == [*range(50)] and (len(validation), len(test)) == (10, 40)


@pytest.mark.parametrize(
    "change, message",
    [
        ({"test_idx": torch.arange(40, 90)}, "overlap"),
        ({"test_idx": torch.tensor([90])}, "test_idx must list node numbers"),
        ({"test_idx": None}, "needs train_mask and test_mask"),
        ({"train_mask": torch.arange(90) < 9}, "name different nodes"),
        ({"val_mask": torch.arange(90)}, "val_mask must hold true or false"),
    ],
)
def test_a_doubtful_split_is_refused(change, message, graph):
    graph.update({"train_idx": torch.arange(50), "test_idx": torch.arange(50, 90)})
    graph.update(change)
    with pytest.raises(ValueError, match=message):
        gaelib.split(NODES, graph)


def test_a_changed_split_is_run_again(graph, tmp_path):
    found = set()
    for cut in 40, 50:
        graph.train_idx, graph.test_idx = torch.arange(cut), torch.arange(cut, 90)
        found |= set(gaelib.benchmark(NODES, "raw", {"g": graph}, 1, store=tmp_path)["split"])
    assert len(found) == 2


@pytest.mark.parametrize("undirected", [True, False])
@pytest.mark.parametrize("split_labels", [False, True])
def test_random_link_splits_pairs_are_used_and_hidden(undirected, split_labels, graph):
    three = RandomLinkSplit(is_undirected=undirected, split_labels=split_labels)(graph)
    split = gaelib.split(LINKS, three, seed=5)
    for ours, theirs in (split.validation, three[1]), (split.test, three[2]):
        edges = (
            theirs.pos_edge_label_index
            if split_labels
            else theirs.edge_label_index[:, theirs.edge_label > 0]
        )
        assert pair_set(ours.edges) == pair_set(edges) and ours.non_edges.shape == edges.shape
        assert not pair_set(edges) & pair_set(split.graph.edge_index)
    assert not pair_set(split.test.edges) & pair_set(split.graph_with_validation.edge_index)


def test_one_part_of_a_link_split_is_not_split_again(graph):
    with pytest.raises(ValueError, match="give all three parts"):
        gaelib.split(LINKS, RandomLinkSplit(is_undirected=True)(graph)[2])


@quickly
@given(st.sets(st.tuples(*[st.integers(0, 24)] * 2), min_size=30, max_size=80), st.integers(0, 99))
def test_a_link_split_partitions_the_edges(pairs, seed):
    edges = torch.tensor(sorted(pair for pair in pairs if pair[0] != pair[1])).T
    split = gaelib.split(LINKS, Data(edge_index=edges, num_nodes=25), seed)
    held = [pair_set(part) for part in (*split.validation, *split.test)]
    sets = [*held, pair_set(split.graph.edge_index)]
    assert sum(map(len, sets)) == len(set().union(*sets))
    assert held[0] | held[2] | sets[4] == pair_set(edges)
    assert all(len(pair) == 2 for pairs in sets for pair in pairs)


@quickly
@given(st.lists(st.booleans(), min_size=4, max_size=9), st.randoms(use_true_random=False))
def test_two_sided_non_edges_are_all_the_other_pairs_across(sides, random):
    across = [(u, v) for v in range(len(sides)) for u in range(v) if sides[u] != sides[v]]
    edges = sorted(random.sample(across, len(across) // 2))
    left, index = set(across) - set(edges), torch.tensor(edges, dtype=torch.long).view(-1, 2).T
    drawn = sample_non_edges(
        index, len(sides), len(left), np.random.default_rng(0), torch.tensor(sides)
    )
    assert pair_set(drawn) == set(map(frozenset, left))
