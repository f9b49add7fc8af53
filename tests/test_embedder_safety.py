"""A fitted model gives the right vectors, or an error."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import torch
from graphs import communities
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from torch_geometric.data import Batch, Data, HeteroData

import gaelib
from gaelib.output import write_table

BOTH = pytest.mark.parametrize("method", ["hopgae", "maskgae"])


def embedder(method=None, **overrides):
    return gaelib.Embedder(method, **{"epochs": 3, "width": 16, "device": "cpu"} | overrides)


def random_graph(nodes, seed, features, weight):
    torch.manual_seed(seed)
    edges = torch.cat([torch.randint(nodes, (2, 3 * nodes)), torch.tensor([[0], [1]])], 1)
    return Data(
        x=torch.randn(nodes, features) if features else None,
        edge_index=edges,
        edge_weight=weight * (0.1 + torch.rand(edges.shape[1])) if weight else None,
        num_nodes=nodes,
    )


@pytest.mark.parametrize("method", ["hopgae", "maskgae", "graphmae"])
@settings(max_examples=12, deadline=None, derandomize=True, database=None)
@given(
    nodes=st.integers(5, 60),
    extra=st.integers(2, 80),
    features=st.sampled_from([0, 3, 40]),
    weight=st.sampled_from([0, 1e-3, 1e6]),
    seed=st.integers(0, 99),
)
def test_unrelated_nodes_move_no_vector(method, nodes, extra, features, weight, seed):
    graph = random_graph(nodes, seed, features, bool(weight))
    other = random_graph(extra, seed + 1, features, weight)
    both = Data(
        x=torch.cat([graph.x, 9 * other.x]) if features else None,
        edge_index=torch.cat([graph.edge_index, other.edge_index + nodes], 1),
        edge_weight=torch.cat([graph.edge_weight, other.edge_weight]) if weight else None,
        num_nodes=nodes + extra,
    )
    model = embedder(method).fit(graph)
    np.testing.assert_allclose(model.transform(both)[:nodes], model.transform(graph), atol=1e-4)


def library(weights):
    graph = HeteroData()
    graph["author"].x = torch.ones(len(weights), 2)
    graph["paper"].x = torch.eye(3)[torch.arange(len(weights)).clamp(max=2)]
    pairs = torch.tensor([[0, 1, 1, 3], [0, 1, 2, 3]])[:, : len(weights)]
    graph["author", "writes", "paper"].edge_index = pairs
    graph["author", "writes", "paper"].edge_weight = torch.tensor(weights)
    return graph


def test_a_heavy_edge_elsewhere_moves_nothing_in_the_other_kinds_of_graph():
    model = embedder().fit(library([1.0, 2.0, 5.0]))
    assert model.model_.schema.node_types["author"].features == 0
    z, more = (model.transform(library([1.0, 2.0, 5.0, *rest])) for rest in ([], [1e6]))
    np.testing.assert_allclose(more["paper"][:3], z["paper"], atol=1e-5)
    graphs = [random_graph(9, seed, 2, weight) for seed, weight in enumerate([1, 1, 1e6])]
    model = embedder().fit(graphs[:2])
    np.testing.assert_allclose(model.transform(graphs)[:1], model.transform(graphs[:1]), atol=1e-5)


@BOTH
@pytest.mark.parametrize(
    "x", [torch.ones(90, 1), torch.zeros(90, 4), torch.eye(9)[[2] * 90].to_sparse()]
)
def test_features_that_say_nothing_count_as_none(method, x, graph):
    bare = embedder(method).fit_transform(Data(edge_index=graph.edge_index, num_nodes=90))
    assert np.array_equal(embedder(method).fit_transform(Data(x, graph.edge_index)), bare)


def test_vectors_that_are_all_alike_are_an_error(graph):
    model = embedder("maskgae").fit(graph)
    for parameter in model.model_.parameters():
        parameter.data.zero_()
    with pytest.raises(ValueError, match="same vector"):
        model.transform(graph)


@BOTH
def test_a_featureless_model_knows_its_own_graph(method, tmp_path, caplog):
    club = nx.Graph(nx.karate_club_graph().edges)
    embedder(method).fit(club).save(tmp_path)
    model = gaelib.Embedder.load(tmp_path)
    z = model.transform(club)
    for retype in float, str:
        np.testing.assert_allclose(model.transform(nx.relabel_nodes(club, retype)), z, atol=1e-5)
    for other in nx.relabel_nodes(club, "n{}".format), nx.gnm_random_graph(34, 78, seed=0):
        with pytest.raises(ValueError, match="another graph"):
            model.transform(other)
    club.remove_edges_from(list(club.edges)[::3])
    club.add_edges_from([("new", 0), ("stray", "other")])
    assert len(model.transform(club)) == 37 and "2 new nodes have no path" in caplog.text


@BOTH
def test_weights_are_read_as_in_training(method):
    weighted, plain = random_graph(30, 0, 3, 1), random_graph(30, 0, 3, 0)
    with pytest.raises(ValueError, match="no weights"):
        embedder(method).fit(weighted).transform(plain)
    model = embedder(method).fit(plain)
    assert np.array_equal(model.transform(weighted), model.transform(plain))


def test_a_node_table_is_used_and_its_encoding_is_saved(tmp_path):
    edges = pd.DataFrame({"source": [*"abcdefa"], "target": [*"bcdefac"]})
    nodes = pd.DataFrame({"id": [*"abcdef"], "age": [3, 1, 4, 1, 5, 9], "town": [*"xyzxyz"]})
    model = embedder().fit(edges, nodes)
    assert model.feature_names_ == ["age", "town=x", "town=y", "town=z"]
    model.save(tmp_path)
    later = pd.concat([nodes, pd.DataFrame({"id": ["g"], "age": [None], "town": ["w"]})])
    z = gaelib.Embedder.load(tmp_path).transform(edges, later)
    np.testing.assert_allclose(z[:6], model.transform(edges, nodes), atol=1e-5)


@BOTH
def test_an_id_on_both_sides_is_two_nodes_whichever_column_comes_first(method):
    edges = pd.DataFrame({"user": [1, 1, 2, 2, 3, 4], "item": [1, 2, 2, 3, 3, 1]})
    model = embedder(method).fit(edges)
    z = model.transform_frame(edges)
    assert z.shape[0] == 7 and not np.allclose(z.loc[1, "user"], z.loc[1, "item"], atol=1e-2)
    swapped = model.transform_frame(gaelib.read_graph(edges, source="item", target="user"))
    np.testing.assert_allclose(swapped.loc[z.index], z, atol=1e-4)
    graph = gaelib.read_graph(edges)
    np.testing.assert_allclose(model.module()(None, graph.edge_index).detach(), z, atol=1e-4)


def test_a_pipeline_names_its_columns_and_rows():
    edges = pd.DataFrame({"source": [*"abcdea"], "target": [*"bcdeac"]})
    pipeline = clone(make_pipeline(embedder(), StandardScaler()).set_output(transform="pandas"))
    table = pipeline.fit_transform(edges, np.arange(5))
    assert list(table.index) == [*"abcde"] and table.equals(pipeline.transform(edges))
    assert list(table.columns) == list(pipeline.get_feature_names_out())
    assert list(table.columns) == [f"z{column}" for column in range(16)]


@pytest.mark.parametrize("method", ["hopgae", "maskgae", "bgrl"])
@pytest.mark.parametrize("features", [True, False])
def test_the_module_equals_transform_and_can_be_fine_tuned(method, features, device):
    graph = communities()
    graph.num_nodes, graph.node_ids = 90, [f"n{node}" for node in range(90)]
    graph.x = graph.x if features else None
    model = embedder(method, device=device.type).fit(graph)
    z, module, edges = model.transform(graph), model.module(), graph.edge_index.to(device)
    x = graph.x.to(device).clone().requires_grad_() if features else None
    out = module(x, edges)
    np.testing.assert_allclose(out.detach().cpu(), z, atol=1e-4)
    assert out.shape[1] == module.width
    out.square().sum().backward()
    assert all(p.grad is not None for p in module.parameters() if p.requires_grad)
    assert not features or x.grad.any()
    torch.optim.SGD(module.parameters(), 0.01).step()
    assert not torch.allclose(module(x, edges), out) and np.array_equal(model.transform(graph), z)


def test_the_module_of_a_collection_pools_each_graph():
    graphs = [random_graph(size, size, 2, 0) for size in (5, 9, 7)]
    model, batch = embedder().fit(graphs), Batch.from_data_list(graphs)
    out = model.module()(batch.x, batch.edge_index, batch=batch.batch)
    np.testing.assert_allclose(out.detach(), model.transform(graphs), atol=1e-5)


@pytest.mark.parametrize(
    "options, method",
    [
        ({}, "hopgae"),
        ({"task": "clustering"}, "hopgae"),
        ({"task": "link_prediction"}, "pathgae"),
        ({"encoder": "gat"}, "maskgae"),
        ({"mask": "edge", "task": "link_prediction"}, "maskgae"),
        ({"preset": "paper"}, "maskgae"),
    ],
)
def test_the_default_method_is_one_that_takes_the_settings(options, method, graph):
    assert gaelib.Embedder(epochs=1, **options).fit(graph).model_.recipe.method == method


def test_no_id_is_a_live_formula(tmp_path, caplog):
    live = ["=2+2", " =A1", "+1+1", "-2+3", "@SUM(A1:A9)", "-cmd|' /C calc'!A0", '=HYPERLINK("x")']
    plain = ["@ann", "@ann-lee", "-5", "-1e-5", "+44 20", "+1 (555) 010-0199", "a=b", "007"]
    table = pd.DataFrame({"id": live + plain, "z": -1.5})
    for name, separator in ("z.csv", ","), ("z.tsv", "\t"):
        caplog.clear()
        write_table(table, tmp_path / name)
        written = pd.read_csv(tmp_path / name, sep=separator)
        assert list(written["id"]) == [f"'{text}" for text in live] + plain
        assert len(caplog.records) == 1 and (written["z"] == -1.5).all()
    write_table(table, tmp_path / "z.parquet")
    assert list(pd.read_parquet(tmp_path / "z.parquet")["id"]) == live + plain
