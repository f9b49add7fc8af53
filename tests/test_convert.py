"""Graphs given as Python objects."""

from collections import Counter

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import torch
from torch_geometric.data import Data
from torch_geometric.transforms import RandomLinkSplit, ToSparseTensor
from torch_geometric.utils import from_networkx

from gaelib.data.convert import as_graph
from gaelib.data.node_ids import id_text, node_index, pair_positions, positions_of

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


def test_each_side_keeps_the_type_of_its_ids():
    assert as_graph(pd.DataFrame({"user": [1, 2], "item": ["x", "1"]})).node_ids.tolist() == [
        1,
        "x",
        2,
        "1",
    ]
    assert as_graph(scipy.sparse.eye(2, 3)).side.tolist() == [False] * 2 + [True] * 3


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


def test_a_data_set_of_one_graph_is_that_graph():
    masks = torch.eye(3).bool()
    given = Data(edge_index=torch.tensor(PATH), train_idx=torch.tensor([0]), val_mask=masks)
    given.num_nodes = 3
    graph = as_graph([given])
    assert "graph_ptr" not in graph
    assert (graph.train_idx.tolist(), graph.val_mask.shape) == ([0], (3, 3))
    assert as_graph([given], collection=True).graph_ptr.tolist() == [0, 3]


@pytest.mark.parametrize("options", [{}, {"split_labels": True}, {"disjoint_train_ratio": 0.3}])
def test_the_parts_of_a_random_link_split_are_one_graph(options):
    whole = as_graph(nx.karate_club_graph())
    given = Data(edge_index=whole.edge_index, edge_weight=whole.edge_weight, num_nodes=34)
    graph = as_graph(RandomLinkSplit(0.1, 0.2, is_undirected=True, **options)(given))
    assert torch.equal(graph.edge_index, whole.edge_index)
    assert (graph.val_labels.sum(), graph.test_labels.sum(), len(graph.test_labels)) == (7, 15, 30)
    edges = whole.edge_index.T.tolist()
    assert [pair in edges for pair in graph.test_pairs.T.tolist()] == graph.test_labels.tolist()


@pytest.mark.filterwarnings("ignore:Sparse")
def test_pyg_s_other_names_for_edges_and_weights():
    given = from_networkx(nx.Graph([(0, 1, {"weight": 2.0}), (1, 2, {"weight": 5.0})]))
    packed = Data(edge_index=given.edge_index, edge_weight=given.weight, num_nodes=3)
    for graph in map(as_graph, (given, ToSparseTensor()(packed))):
        assert (graph.edge_index.tolist(), graph.edge_weight.tolist()) == (PATH, [2, 2, 5, 5])


def test_repeated_pairs_keep_their_first_and_last_time_and_count():
    edges, times = torch.tensor([[0, 2, 1, 1, 0], [1, 1, 0, 1, 1]]), torch.tensor([5, 7, 9, 1, 3])
    once = as_graph(Data(edge_index=edges, edge_time=times))
    for graph in once, as_graph(once):
        assert graph.edge_time.tolist() == [9, 9, 7, 7]
        assert graph.edge_first_time.tolist() == [3, 3, 7, 7]
        assert graph.edge_count.tolist() == [3, 3, 1, 1]


def test_a_tensor_of_pairs_is_always_an_edge_index():
    graph = as_graph(nx.path_graph(4))
    assert pair_positions(graph, torch.tensor([[0, 1], [2, 3]])).tolist() == [[0, 1], [2, 3]]
    with pytest.raises(ValueError, match=r"2 × count.*\(3, 2\)"):
        pair_positions(graph, torch.tensor([[0, 1], [2, 3], [1, 2]]))


def test_ids_are_found_by_side_and_in_any_type():
    side = torch.tensor([False, True, True])
    graph = Data(num_nodes=3, node_ids=[7, 7, 8], side=side, side_names=["user", "film"])
    assert positions_of(graph, [7.0, "7", 8, "film:7", ("film", 7)]).tolist() == [0, 0, 2, 1, 1]
    assert pair_positions(graph, [(7, 7)]).tolist() == [[0], [1]]
    assert node_index(graph).tolist() == [(7, "user"), (7, "film"), (8, "film")]
    assert list(map(id_text, [7, 7.0, np.float32(7), "007", 7.5])) == ["7", "7", "7", "007", "7.5"]
