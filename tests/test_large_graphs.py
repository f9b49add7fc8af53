"""Training on sampled subgraphs, and embedding in blocks."""

import numpy as np
import pytest
import torch
from graphs import communities, view
from torch_geometric.utils import to_dense_adj

import gaelib
from gaelib import training
from gaelib.data.kinds import Size
from gaelib.methods import FLOORS
from gaelib.methods.recipe import method_class
from gaelib.nn import encoder, subgraphs
from gaelib.nn.features import dense
from gaelib.recipes import resolve

TASK = "node_classification"
METHODS = [m for m in gaelib.list_methods() if TASK in method_class(m).tasks and m not in FLOORS]


def weighted(nodes, seed):
    graph = communities(nodes, seed=seed)
    graph.edge_index = graph.edge_index[:, (graph.edge_index < nodes - 5).all(0)]
    graph.edge_weight = 1.0 + graph.edge_index.sum(0) % 3
    return graph


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("steps", [1, 3])
def test_an_epoch_covers_every_node_with_induced_subgraphs(seed, steps, device):
    torch.manual_seed(seed)
    whole = view(weighted(200, seed), device)
    whole.y = torch.arange(200, device=device)
    parts = list(subgraphs.walk_subgraphs(whole, 16, steps))
    assert len(parts) == 13
    assert len(torch.cat([part.nodes for part in parts]).unique()) == 200
    for part in parts:
        nodes = part.nodes
        assert len(nodes) <= 16 * (steps + 1) and torch.equal(part.y, nodes)
        assert torch.equal(dense(part.x), dense(whole.x)[nodes])
        expected = whole.edges.matrix.to_dense()[nodes][:, nodes]
        assert torch.equal(part.edges.matrix.to_dense(), expected)
        assert torch.equal(part.edge_index[:, part.edges.reverse], part.edge_index.flip(0))
        linked = to_dense_adj(part.edge_index, max_num_nodes=len(nodes))[0].any(0)
        assert torch.equal(linked, whole.edges.degree[nodes] > 0)


@pytest.mark.parametrize("name", [name for name in METHODS if name != "hopgae"])  # it has its own
def test_every_method_trains_in_mini_batches(name, graph, device, monkeypatch):
    batches, step = [], training.step
    monkeypatch.setattr(training, "step", lambda *args: batches.append(args[2]) or step(*args))
    small = {"epochs": 2, "width": 16, "hidden_width": 0, "batch_nodes": 10, "walk_steps": 2}
    runs = gaelib.benchmark(TASK, name, {"g": graph}, 1, device=device, minibatch=True, **small)
    assert "minibatch=True" in runs["variant"].item()
    assert len(batches) > 10 and all(batch.nodes is not None for batch in batches)


@pytest.mark.parametrize("name", ["maskgae", "graphmae", "colagae"])
def test_mini_batches_learn_the_classes(name):
    graph = communities(600)
    options = {"minibatch": True, "batch_nodes": 50, "width": 32, "epochs": 5, "lr": 0.01}
    runs = gaelib.benchmark(TASK, [name, "untrained"], {"g": graph}, 1, "tuned", **options)
    trained, untrained = runs["value"]
    assert trained > max(90, untrained)


def test_a_large_graph_starts_mini_batches_says_so_and_records_it(graph, tmp_path, caplog):
    size = graph.num_nodes + graph.num_edges // 2
    assert (
        not gaelib.Embedder("maskgae", minibatch_above=size, epochs=1)
        .fit(graph)
        .model_.recipe.settings.minibatch
    )
    assert not caplog.text
    options = {"minibatch_above": size - 1, "batch_nodes": 9}
    gaelib.benchmark(TASK, "gae_f", {"g": graph}, 1, "tuned", tmp_path, **options)
    assert "Training in mini-batches (epochs=12)" in caplog.text
    assert '"minibatch": true' in next(tmp_path.rglob("*.json")).read_text()


def test_the_schedule_keeps_the_number_of_steps_and_yields_to_overrides():
    def resolved(method="maskgae", **overrides):
        recipe = resolve(method, None, TASK, "paper", overrides, Size(204_800, 5_000_000))
        return recipe.settings.minibatch, recipe.settings.epochs, recipe.variant

    class PerNode(gaelib.Method):
        def prepare(self, graph):
            self.targets = torch.zeros(graph.num_nodes)

    assert resolved() == (True, 5, "")
    assert resolved(epochs=500) == (True, 500, "epochs=500")
    assert resolved(minibatch=False) == (False, 500, "minibatch=False")
    assert resolved(PerNode) == (False, 200, "")


def test_only_a_single_graph_is_sampled(graph):
    with pytest.raises(ValueError, match="minibatch=True needs a single graph"):
        gaelib.Embedder(minibatch=True).fit([graph, graph])


@pytest.mark.parametrize("conv", ["gcn", "gat", "sage", "gin", "mlp", "torch_geometric.nn:TAGConv"])
@pytest.mark.parametrize("norm, sparse", [("none", True), ("batch", False)])
def test_embedding_in_blocks_equals_embedding_at_once(conv, norm, sparse, device, monkeypatch):
    graph = weighted(200, 0)
    graph.x = graph.x if sparse else graph.x + 1
    options = {"encoder": conv, "heads": 2, "norm": norm, "width": 16, "layers": 3, "epochs": 3}
    model = gaelib.Embedder(device=device.type, **options).fit(graph)
    at_once, made = model.transform(graph), []
    monkeypatch.setattr(encoder, "IN_BLOCKS_ABOVE", 0)
    monkeypatch.setattr(subgraphs, "BLOCK_EDGES", 40)
    monkeypatch.setattr(subgraphs, "BLOCK_NODES", 64)
    monkeypatch.setattr(encoder, "blocks", lambda e: made.append(e) or subgraphs.blocks(e))
    np.testing.assert_allclose(model.transform(graph), at_once, rtol=1e-4, atol=1e-4)
    assert len(made) == (0 if ":" in conv else 3)
