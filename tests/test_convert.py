"""Graphs given as Python objects."""

from collections import Counter

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import torch
from torch_geometric.data import Data

from gaelib.data.convert import as_graph

PATH = [[0, 1, 1, 2], [1, 0, 2, 1]]


def test_a_pyg_graph_is_cleaned_silently(caplog):
    given = Data(edge_index=torch.tensor([[0, 1, 2], [1, 2, 2]]), name="mine")
    graph = as_graph(given)
    assert (graph.edge_index.tolist(), graph.name, given.num_edges) == (PATH, "mine", 3)
    assert not caplog.messages


@pytest.mark.parametrize("spread", [1, 2**27])
def test_weights_merge_as_documented(spread):
    rng = np.random.default_rng(0)
    pairs, weights = rng.integers(0, 9, (2, 70)) * spread, rng.integers(0, 4, 70)
    sums = Counter()
    for (a, b), weight in zip(pairs.T.tolist(), weights):
        sums[a, b] += weight * (a != b)
    sums = +sums
    both = sorted({*sums, *(pair[::-1] for pair in sums)})
    graph = as_graph(Data(edge_index=torch.tensor(pairs), edge_weight=torch.tensor(weights)))
    assert list(map(tuple, graph.edge_index.T.tolist())) == both
    means = [np.mean([sums[p] for p in (pair, pair[::-1]) if p in sums]) for pair in both]
    assert graph.edge_weight.tolist() == means


def test_networkx_keeps_keys_weights_and_attributes():
    network = nx.Graph([((0, 0), (0, 1), {"weight": 3}), ((0, 1), (1, 1))])
    for number, node in enumerate(network):
        network.add_node(node, size=number, x=np.array([1.0, number]), label=number % 2, note="a")
    graph = as_graph(network)
    assert graph.node_ids.tolist() == [(0, 0), (0, 1), (1, 1)]
    assert (graph.edge_index.tolist(), graph.edge_weight.tolist()) == (PATH, [3, 3, 1, 1])
    assert (graph.feature_names, graph.x[2].tolist()) == (["size", "x_0", "x_1"], [2, 1, 2])
    assert graph.y.tolist() == [0, 1, 0]
    assert as_graph(graph).node_ids is graph.node_ids


def test_networkx_odd_cases():
    assert as_graph(nx.karate_club_graph()).class_names == ["Mr. Hi", "Officer"]
    assert as_graph(nx.empty_graph(3)).num_nodes == 3
    assert as_graph(nx.MultiDiGraph([(0, 1), (0, 1), (2, 1)])).edge_index.tolist() == PATH


@pytest.mark.parametrize(
    "ids", [[5, 3, 4], ["007", 7, "7"], [(1, 2), (3, 4), (5, 6)], [10**20, 1, 2]]
)
def test_a_frame_keeps_the_values_of_its_ids(ids):
    frame = pd.DataFrame({"time": [8, 9], "to": ids[1:], "from": ids[:2], "weight": [1, 2]})
    graph = as_graph(frame)
    assert [(node, type(node)) for node in graph.node_ids] == [(node, type(node)) for node in ids]
    assert (graph.edge_index.tolist(), graph.edge_weight.tolist()) == (PATH, [1, 1, 2, 2])


@pytest.mark.parametrize("kind", [scipy.sparse.csr_matrix, scipy.sparse.coo_array])
def test_matrix_values_are_weights_unless_all_equal(kind):
    plain = as_graph(kind(np.diag([2, 2, 0], 1)))
    assert (plain.edge_index.tolist(), plain.edge_weight, plain.num_nodes) == (PATH, None, 4)
    assert as_graph(kind(np.diag([2, 3], 1))).edge_weight.tolist() == [2, 2, 3, 3]


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        ("edges.csv", "got str.*read_graph"),
        (np.eye(2), "got ndarray"),
        (scipy.sparse.eye(2, 3), "square"),
        (-scipy.sparse.eye(2), r"-1.0 at \(0, 0\)"),
        (nx.Graph(), "no nodes"),
        (nx.compose(nx.path_graph(2), nx.Graph([(1, 2, {"weight": -1})])), r"edge \(1, 2\)"),
        (pd.DataFrame({"source": ["a", "b"], "target": ["b", None]}), "row 1.*missing"),
        (pd.DataFrame(), "no edges"),
    ],
)
def test_anything_else_gets_a_clear_error(graph, message):
    with pytest.raises(ValueError, match=message):
        as_graph(graph)
