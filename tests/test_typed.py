"""Heterogeneous graphs."""

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from graphs import assert_same, communities
from sklearn.metrics import f1_score
from torch.func import functional_call
from torch_geometric.data import HeteroData
from torch_geometric.nn import SAGEConv

import gaelib
from gaelib.data.convert import as_graph
from gaelib.methods import FLOORS
from gaelib.methods.recipe import method_class
from gaelib.nn import edge_loss
from gaelib.nn.features import dense
from gaelib.tasks.probe import quality

TASK = "hetero_classification"
APPLICABLE = [name for name in gaelib.list_methods() if TASK in method_class(name).tasks]
SUPERVISED = [name for name in APPLICABLE if method_class(name).supervised]
SMALL = {"epochs": 3, "width": 16}


@pytest.fixture
def library():
    """Papers that cite each other, and featureless authors who keep to one field."""
    papers, graph = communities(), HeteroData()
    graph["author"].num_nodes = 12
    graph["paper"].x, graph["paper"].y = papers.x, papers.y
    graph["paper"].train_mask = torch.arange(90) < 50
    graph["paper"].test_mask = ~graph["paper"].train_mask
    graph["paper", "cites", "paper"].edge_index = papers.edge_index
    graph["author", "writes.about", "paper"].edge_index = torch.stack(
        [torch.arange(90) % 12, torch.arange(90)]
    )
    return graph


def fitted(graph, name="maskgae", **overrides):
    model = gaelib.Embedder(name, device="cpu", **SMALL | overrides).fit(graph).model_
    return model.method, model.view(as_graph(graph))


@pytest.mark.parametrize("name", APPLICABLE)
@pytest.mark.parametrize("several_labels", [False, True])
def test_every_method_runs_in_both_presets(name, several_labels, library, device):
    if several_labels:
        library["paper"].y = (
            F.one_hot(library["paper"].y, 4).float().index_fill(1, torch.tensor(3), 1)
        )
    for preset in "paper", "tuned":
        runs = gaelib.benchmark(TASK, name, {"g": library}, 1, preset, device=device, **SMALL)
        assert runs["metric"].item() == ("micro_f1" if several_labels else "accuracy")
        assert len(runs) == 1 and (runs["epochs"].item() == 0) == (name in FLOORS)


@pytest.mark.parametrize("name", [*SUPERVISED, "maskgae", "lrgae8"])
def test_learning_is_seeded_and_blind_to_test_labels(name, library):
    other = library.clone()
    other["paper"].y[50:] = other["paper"].y[50:].roll(1)
    first, second = (
        gaelib.benchmark(TASK, name, {"g": graph}, 1, "tuned", device="cpu", epochs=40, patience=0)
        for graph in (library, other)
    )
    assert first[["epoch", "validation"]].equals(second[["epoch", "validation"]])
    assert first["value"].item() > 75 and second["value"].item() < 25


@pytest.mark.parametrize("name", [name for name in APPLICABLE if name not in SUPERVISED])
def test_a_lopsided_graph_gets_vectors_for_every_type(name, tmp_path):
    def lopsided(authors):
        graph = HeteroData()
        graph["author"].num_nodes, graph["paper"].x = authors, torch.eye(3)
        graph["author", "writes", "paper"].edge_index = torch.tensor([[0, 0, 1], [0, 1, 2]])
        return graph

    model = gaelib.Embedder(name, **SMALL).fit(lopsided(2))
    model.save(tmp_path)
    z, again = model.transform(lopsided(2)), gaelib.Embedder.load(tmp_path).transform(lopsided(2))
    assert {kind: len(rows) for kind, rows in z.items()} == {"author": 2, "paper": 3}
    assert all(
        np.isfinite(z[kind]).all() and np.allclose(z[kind], again[kind], atol=1e-4) for kind in z
    )
    assert len(model.transform(lopsided(4))["author"]) == 4


def test_only_a_one_way_relation_gets_a_reverse_twin(library):
    method, _ = fitted(library)
    assert method.schema.relations == [*library.edge_types, ("paper", "rev_writes.about", "author")]


def test_the_convolution_equals_pygs_summed_over_relations(library):
    method, graph = fitted(library)
    layer, plain = method.encoder.convs[0], dict.fromkeys(graph.x, 0)
    for conv, ((source, _, target), edges) in zip(layer.convs, graph.edges.relations.items()):
        x = dense(graph.x[source]), dense(graph.x[target])
        weights = {"lin_l.weight": conv.neighbours.weight.T, "lin_r.weight": conv.own.weight.T}
        theirs = SAGEConv((x[0].shape[1], x[1].shape[1]), 16)
        plain[target] += functional_call(
            theirs, weights | {"lin_l.bias": conv.own.bias}, (x, edges.index)
        )
    fast = layer(graph.x, graph.edges)
    assert_same(torch.cat([*fast.values()]), torch.cat([*plain.values()]), list(layer.parameters()))


def test_the_loss_adds_up_over_relations(library, monkeypatch):
    def last_nodes(sources, targets, device, count):
        return torch.tensor([[sources - 1], [targets - 1]]).repeat(1, count)

    monkeypatch.setattr(edge_loss, "pairs_between", last_nodes)
    method, graph = fitted(library, "gae")
    z, plain = graph.edges.by_type(method.encoder(graph)[-1]), 0
    for decoder, ((source, _, target), edges) in zip(
        method.edge_decoder, graph.edges.relations.items()
    ):
        plain += F.softplus(-decoder(z[source][edges.source], z[target][edges.target])).mean()
        plain += F.softplus(decoder(z[source][-1:], z[target][-1:])).mean()
    assert_same(method.loss(graph), plain, list(method.parameters()))


def test_the_two_splits(library):
    split = gaelib.split(TASK, library, seed=2)
    assert [len(part) for part in (split.train, split.validation, split.test)] == [40, 10, 40]
    assert max(split.train.max(), split.validation.max()) < 50 <= split.test.min()
    assert (split.graph["paper"].y >= 0).sum() == 40 and "test_mask" not in split.graph["paper"]
    released = split.released
    assert [len(part) for part in (released.train, released.validation, released.test)] == [
        54,
        18,
        18,
    ]
    z = gaelib.Embedder("propagation", preset="paper").fit_transform(split.graph)
    runs = gaelib.benchmark(TASK, "propagation", {"g": library}, [2])
    assert gaelib.evaluate(split, z)["accuracy"] == pytest.approx(runs["value"].item())


def test_micro_f1_equals_scikit_learns():
    logits, y = torch.randn(50, 1, 4), (torch.rand(50, 4) < 0.4).long()
    expected = 100 * f1_score(y, logits[:, 0] > 0, average="micro")
    assert quality(logits[:, 0], y, "micro_f1") == pytest.approx(expected)


def test_what_does_not_apply_says_so(library):
    with pytest.raises(ValueError, match="graphmae is not applicable"):
        gaelib.Embedder("graphmae").fit(library)
    with pytest.raises(ValueError, match="trained on labels"):
        gaelib.Embedder("rgcn").fit(library)
    with pytest.raises(ValueError, match="edge masks"):
        gaelib.Embedder(mask="path").fit(library)
    library["author", "writes.about", "paper"].edge_index[0, 0] = 12
    with pytest.raises(ValueError, match="writes.about.*node 12"):
        gaelib.Embedder().fit(library)
