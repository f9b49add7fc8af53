"""A user's own graph: forms of input, unseen nodes, suggested links and saved models."""

import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import torch
from graphs import ring
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from torch_geometric.utils import to_scipy_sparse_matrix

import gaelib
from gaelib.embedder import saving


def embedder(method="maskgae", **overrides):
    return gaelib.Embedder(method, **{"epochs": 5, "width": 16, "device": "cpu"} | overrides)


def people(count, columns=("age", "income")):
    graph = nx.cycle_graph([f"p{i}" for i in range(count)])
    for i, node in enumerate(graph):
        values = {"age": 20.0 + 3 * i, "income": 1e5 * (1 + i % 4), "height": 170.0 - i}
        graph.nodes[node].update({column: values[column] for column in columns})
    return graph


@pytest.mark.parametrize("method", ["graphmae", "maskgae"])
def test_a_normalised_embedding_has_unit_rows_and_spares_a_trained_decoder(method, graph):
    plain, unit = (embedder(method, normalize_embedding=on).fit(graph) for on in (False, True))
    z, pairs = plain.transform(graph), [(0, 1), (2, 40), (3, 7)]
    z /= np.linalg.norm(z, axis=1, keepdims=True)
    np.testing.assert_allclose(unit.transform(graph), z, atol=1e-6)
    cosines = [z[u] @ z[v] for u, v in pairs]
    expected = cosines if method == "graphmae" else plain.score_links(graph, pairs)
    np.testing.assert_allclose(unit.score_links(graph, pairs), expected, atol=1e-6)


def test_scikit_learn_conventions(graph):
    model = embedder(lr=0.1).set_params(seed=3, dropout=0.1)
    twin = clone(model)
    assert twin.get_params() == model.get_params()
    assert twin.get_params().items() >= {"lr": 0.1, "seed": 3, "dropout": 0.1}.items()
    with pytest.raises(NotFittedError):
        twin.transform(graph)
    assert np.array_equal(twin.fit_transform(graph), model.fit(graph).transform(graph))


def test_every_form_of_a_graph_gives_the_same_vectors(graph):
    graph.x, graph.num_nodes = None, 90
    graph.edge_index = torch.cat([graph.edge_index, ring(90).edge_index], 1).unique(dim=1)
    table = pd.DataFrame(graph.edge_index.T.numpy(), columns=["source", "target"])
    forms = nx.from_pandas_edgelist(table), table, to_scipy_sparse_matrix(graph.edge_index)
    model = embedder().fit(graph)
    for form in forms:
        frame = model.transform_frame(form).sort_index()
        np.testing.assert_allclose(frame, model.transform(graph), atol=1e-3)


def test_no_labels_no_features_and_text_ids():
    ids = ["007", "7", "1e3", "NA", "12345678901234567890"]
    edges = pd.DataFrame({"source": ids, "target": ids[1:] + ids[:1]})
    model = embedder().fit(edges)
    assert list(model.transform_frame(edges).index) == ids
    assert set(model.predict_links(edges, k=5)[["source", "target"]].stack()) == set(ids)


def test_featureless_twins_and_isolated_nodes_stay_apart():
    star = nx.star_graph(30)
    star.add_nodes_from([31, 32])
    assert len(np.unique(embedder().fit_transform(star).round(4), axis=0)) == 33


@pytest.mark.parametrize("encoder", ["gcn", "gat", "sage", "gin"])
def test_weights_are_used_and_their_unit_is_not(graph, encoder):
    def embed(weight):
        graph.edge_weight = weight
        return embedder(encoder=encoder).fit_transform(graph)

    weight = graph.edge_index.sum(0) % 5 + 1.0
    assert not np.allclose(embed(weight), embed(6 - weight), atol=1e-3)
    np.testing.assert_allclose(embed(weight), embed(1024 * weight), atol=1e-5)


def test_the_scale_of_a_feature_is_irrelevant(graph):
    graph.x = torch.randn(90, 3)
    plain = embedder().fit_transform(graph)
    graph.x = graph.x * torch.tensor([1e-5, 1, 1e6]) + torch.tensor([0, 50, 1e6])
    np.testing.assert_allclose(embedder().fit_transform(graph), plain, atol=0.01)


def test_unseen_nodes_and_columns_matched_by_name(tmp_path):
    embedder().fit(people(10)).save(tmp_path)
    model = gaelib.Embedder.load(tmp_path)
    z = model.transform(people(12))
    assert len(z) == 12
    np.testing.assert_allclose(
        model.transform(people(12, ["height", "income", "age"])), z, atol=1e-5
    )
    with pytest.raises(ValueError, match="income"):
        model.transform(people(12, ["age", "height"]))
    with pytest.raises(ValueError, match="has none"):
        model.transform(nx.path_graph(4))


def test_a_featureless_model_places_a_new_node_among_its_neighbours(graph):
    network = nx.Graph(graph.edge_index.T.tolist())
    model = embedder(epochs=30).fit(network)
    network.add_edges_from(("new", node) for node in (0, 3, 6, 9))
    frame = model.transform_frame(network)
    distances = (frame.drop("new") - frame.loc["new"]).pow(2).sum(axis=1)
    assert all(node % 3 == 0 for node in distances.nsmallest(5).index)


def test_an_unknown_id_is_named():
    model = embedder().fit(people(10))
    with pytest.raises(ValueError, match="no node 'p99'"):
        model.score_links(people(10), [("p1", "p99")])


@pytest.fixture
def saved(graph, tmp_path):
    embedder().fit(graph).save(tmp_path / "model")
    return tmp_path / "model"


def test_a_model_is_json_and_safetensors(saved):
    assert sorted(path.suffix for path in saved.iterdir()) == [".json", ".safetensors"]
    assert json.loads((saved / "model.json").read_text())["format"] == 2
    assert gaelib.Embedder.load(saved, "cpu").get_params() == embedder().get_params()


@pytest.mark.parametrize("pattern", ["*.json", "*.safetensors"])
@pytest.mark.parametrize("damage", ["delete", "truncate", "flip"])
def test_a_damaged_model_gets_one_line_with_the_file(saved, pattern, damage):
    (path,) = saved.glob(pattern)
    content = path.read_bytes()
    path.unlink()
    if damage != "delete":
        path.write_bytes(content[:-9] + (b"\x01" * 9 if damage == "flip" else b""))
    with pytest.raises((ValueError, OSError), match=path.name) as caught:
        gaelib.Embedder.load(saved)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize("place", ["method", "encoder"])
def test_loading_imports_nothing_that_the_file_names(saved, place, tmp_path, monkeypatch):
    (tmp_path / "payload.py").write_text("raise SystemExit('imported')")
    monkeypatch.syspath_prepend(tmp_path)
    manifest = json.loads((saved / "model.json").read_text())
    (manifest if place == "method" else manifest["recipe"])[place] = "payload:Thing"
    (saved / "model.json").write_text(json.dumps(manifest))
    with pytest.raises(ValueError, match="payload:Thing"):
        gaelib.Embedder.load(saved)


def test_a_failed_save_keeps_the_old_model(saved, graph, monkeypatch):
    def full_disk(*_):
        raise OSError("No space left on device")

    before, newer = gaelib.Embedder.load(saved).transform(graph), embedder(seed=1).fit(graph)
    (saved / "notes.txt").write_text("mine")
    with monkeypatch.context() as patch, pytest.raises(OSError):
        patch.setattr(saving, "write_text", full_disk)
        newer.save(saved)
    np.testing.assert_allclose(gaelib.Embedder.load(saved).transform(graph), before, atol=1e-5)
    newer.save(saved)
    assert sorted(path.suffix for path in saved.iterdir()) == [".json", ".safetensors", ".txt"]


def test_saving_spares_another_programs_model(graph, tmp_path):
    (tmp_path / "model.json").write_text('{"layers": []}')
    with pytest.raises(FileExistsError):
        embedder().fit(graph).save(tmp_path)
