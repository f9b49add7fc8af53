"""Collections of graphs: batches, pooling and the SVM."""

import networkx as nx
import numpy as np
import pytest
import torch
from graphs import communities, ring
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC
from torch_geometric.data import Batch, Data

import gaelib
from gaelib.data.convert import as_graph
from gaelib.methods.recipe import method_class
from gaelib.nn.batching import graph_batches
from gaelib.nn.features import dense
from gaelib.tasks.svm import COSTS, SharedKernelSVM

TASK = "graph_classification"
APPLICABLE = [name for name in gaelib.list_methods() if TASK in method_class(name).tasks]
SMALL = {"epochs": 2, "width": 16, "hidden_width": 0}


@pytest.fixture
def graphs():
    """Rings and stars, with features that say nothing."""
    shapes = [nx.cycle_graph(4 + i // 4) if i % 2 else nx.star_graph(3 + i // 4) for i in range(24)]
    return [
        Data(
            x=torch.rand(len(shape), 3),
            edge_index=torch.tensor(list(shape.edges)).T,
            y=torch.tensor([i % 2]),
        )
        for i, shape in enumerate(shapes)
    ]


@pytest.mark.parametrize("name", APPLICABLE)
def test_every_method_embeds_a_collection(name, graphs, tmp_path, device):
    for preset in "paper", "tuned":
        model = gaelib.Embedder(
            name, preset=preset, device=device.type, **SMALL | {"batch_size": 8}
        )
        z = model.fit_transform(graphs)
        assert len(z) == 24 and np.isfinite(z).all()
    model.save(tmp_path)
    np.testing.assert_allclose(
        gaelib.Embedder.load(tmp_path).transform(graphs[5:8]), z[5:8], atol=1e-3
    )


@pytest.mark.parametrize("pooling", ["mean", "sum", "max"])
def test_pooling_of_features_and_degrees(pooling, graphs):
    z = gaelib.Embedder("raw", pooling=pooling, degree_cap=4, scale_features=False).fit_transform(
        graphs
    )
    for row, graph in zip(z, graphs):
        degree = graph.edge_index.flatten().bincount().clamp(max=4)
        nodes = np.hstack([graph.x, np.eye(5)[degree]])
        np.testing.assert_allclose(row, getattr(nodes, pooling)(0), atol=1e-5)


@pytest.mark.parametrize("seed", range(3))
def test_an_epoch_has_each_graph_once_with_its_own_edges(seed):
    members = [communities(10 + i, seed=i) for i in range(7)]
    for number, member in enumerate(members):
        member.x = torch.tensor([[number, node] for node in range(member.num_nodes)]).float()
    model = gaelib.Embedder("raw", scale_features=False, device="cpu").fit(members).model_
    torch.manual_seed(seed)
    collection = model.view(as_graph(members))
    found = list(graph_batches(collection, collection.graph_ptr, 3))
    assert [len(batch.graph_ptr) - 1 for batch in found] == [3, 3, 1]
    edges = [dense(b.x)[b.edge_index.T, :2].flatten(1).int().tolist() for b in found]
    expected = [
        [n, u, n, v] for n, member in enumerate(members) for u, v in member.edge_index.T.tolist()
    ]
    assert sorted(sum(edges, [])) == sorted(expected)


def test_forms_of_a_collection_agree(graphs):
    model = gaelib.Embedder(**SMALL).fit(graphs)
    np.testing.assert_allclose(
        model.transform(Batch.from_data_list(graphs)), model.transform(graphs), atol=1e-5
    )
    plain = [nx.path_graph(n) for n in (2, 3, 9)] + [nx.empty_graph(1)]
    assert len(gaelib.Embedder(**SMALL).fit_transform(plain)) == 4


@pytest.mark.parametrize("seed", range(4))
def test_the_shared_kernel_gives_scikit_learns_predictions(seed):
    rng = np.random.default_rng(seed)
    y = np.arange(150) % (2 + seed % 2)
    z = (rng.normal(size=(150, 6)) + 0.6 * y[:, None]).astype(np.float32) * 10.0**seed
    train, test = np.split(rng.permutation(150), [110])
    search = GridSearchCV(SVC(), {"C": COSTS}).fit(z[train], y[train])
    predicted, inner = SharedKernelSVM(z, y).fit_predict(train, test)
    assert np.array_equal(predicted, search.predict(z[test]))
    assert inner == pytest.approx(search.best_score_)


def test_folds_are_stratified_and_the_last_epoch_counts(graphs):
    split = gaelib.split(TASK, graphs, seed=1)
    assert split.graph.y is None and split.fingerprint != gaelib.split(TASK, graphs).fingerprint
    assert all(set(split.labels[split.fold == fold].tolist()) == {0, 1} for fold in range(10))
    runs = gaelib.benchmark(TASK, "maskgae", {"g": graphs}, 1, eval_every=1, **SMALL)
    assert runs["epoch"].item() == 2 and runs["optimistic"].item() >= runs["value"].item() > 90


def test_what_does_not_apply_says_so(graphs, caplog):
    with pytest.raises(ValueError, match="gigamae is not applicable"):
        gaelib.Embedder("gigamae").fit(graphs)
    runs = gaelib.benchmark(TASK, ["gigamae", "raw"], {"g": graphs}, 1)
    assert list(runs["method"]) == ["raw"] and "gigamae is not applicable" in caplog.text
    with pytest.raises(ValueError, match="Cora is a single graph"):
        gaelib.benchmark(TASK, "raw", "Cora")
    with pytest.raises(ValueError, match="fitted on a collection"):
        gaelib.Embedder("raw").fit(graphs).transform(graphs[0])
    with pytest.raises(ValueError, match="Graph 1 .* other features"):
        gaelib.Embedder("raw").fit([ring(4, features=2), ring(4, features=3)])
