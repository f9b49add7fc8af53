"""The test that every method must pass, and the methods against their formulas."""

import random
import re
from pathlib import Path

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from graphs import assert_same, communities, ring, taken_by, view
from torch.func import functional_call
from torch_geometric.nn import ChebConv, GATConv

import gaelib
from gaelib.methods import FLOORS, graphmae
from gaelib.methods.base import NODE_TASKS
from gaelib.methods.recipe import method_class
from gaelib.nn.schema import Schema

ALL = [name for name in gaelib.list_methods() if "clustering" in method_class(name).tasks]
TRAINED = [name for name in ALL if name not in FLOORS]
SMALL = {"epochs": 3, "width": 16, "hidden_width": 0}


def build(name, **overrides):
    settings = gaelib.recipe(name, **SMALL | {"dropout": 0} | overrides).settings
    return method_class(name)(settings, Schema(features=24)).eval()


@pytest.mark.parametrize("name", ALL)
class TestEveryMethod:
    def test_runs_in_every_task_and_preset(self, name, graph, device):
        for preset in "paper", "tuned":
            runs = gaelib.benchmark(
                NODE_TASKS, name, {"g": graph}, 1, preset, device=device, **taken_by(name, SMALL)
            )
            assert set(runs["metric"]) == {"auc", "ap", "accuracy", "nmi", "ari"}
            assert set(runs["epochs"]) == {0 if name in FLOORS else 3}
            assert set(runs["device"]) == {device.type}

    def test_a_seed_fixes_the_result_and_leaves_global_generators_alone(self, name, graph):
        def fit(seed):
            return gaelib.Embedder(
                name, seed=seed, device="cpu", **taken_by(name, SMALL)
            ).fit_transform(graph)

        first = fit(1)
        torch.rand(3), np.random.rand(3), random.random()
        state = torch.get_rng_state()
        assert np.array_equal(first, fit(1))
        assert torch.equal(state, torch.get_rng_state())
        assert np.array_equal(first, fit(2)) == (name in ("raw", "propagation"))

    @pytest.mark.parametrize("scale_features", [False, True])
    def test_awkward_graphs_give_finite_embeddings(self, name, graph, scale_features):
        graph.x *= 1e4
        graph.x[3], graph.x[:, 5] = 0, 0
        graph.edge_index = graph.edge_index[:, (graph.edge_index < 80).all(0)]
        regular, tiny = ring(12), ring(3)
        regular.x = torch.ones(12, 4)
        # A path, since a GCN gives a triangle's nodes one vector, which is an error.
        tiny.edge_index = torch.tensor([[0, 1], [1, 2]])
        for awkward in graph, regular, tiny:
            model = gaelib.Embedder(name, scale_features=scale_features, **taken_by(name, SMALL))
            assert np.isfinite(model.fit_transform(awkward)).all()

    def test_survives_saving_and_embeds_another_graph(self, name, graph, tmp_path, device):
        model = gaelib.Embedder(name, device=device.type, **taken_by(name, SMALL)).fit(graph)
        model.save(tmp_path)
        loaded, other = gaelib.Embedder.load(tmp_path, "cpu"), communities(120, seed=1)
        assert len(loaded.transform(other)) == 120
        np.testing.assert_allclose(loaded.transform(other), model.transform(other), atol=1e-4)
        scores = [each.score_links(other, [(0, 1), (5, 7)]) for each in (model, loaded)]
        np.testing.assert_allclose(*scores, atol=1e-3)


def test_no_code_imports_a_compiled_extension():
    """They are not installed here, so running the methods could not show an optional import."""
    names = "torch_sparse|torch_scatter|torch_cluster|pyg_lib|dgl"
    sources = [path.read_text("utf-8") for path in Path(gaelib.__file__).parent.rglob("*.py")]
    assert len(sources) > 50
    assert not any(re.search(rf"(import|from) ({names})\b", source) for source in sources)


@pytest.mark.parametrize("name", TRAINED)
def test_training_lowers_the_loss(name, graph):
    loss = gaelib.Embedder(name, epochs=60, width=32, lr=0.01, dropout=0).fit(graph).history_.loss
    assert np.median(loss[-10:]) < 0.97 * np.mean(loss[:3])


@pytest.mark.parametrize("name", ["maskgae", "lrgae4", "graphmae", "augmae"])
@pytest.mark.parametrize("encoder", ["gcn", "gat", "sage", "gin", "torch_geometric.nn:TAGConv"])
def test_encoders_swap(name, encoder, graph):
    model = gaelib.Embedder(name, encoder=encoder, **SMALL).fit(graph)
    assert np.isfinite(model.transform(graph)).all()


@pytest.mark.parametrize(
    "name, change",
    [
        ("lrgae8", change)
        for key, values in {
            "mask": ["edge", "node"],
            "decoder": ["dot", "concat", "cross"],
            "loss": ["mse", "infonce", "simcse", "sce"],
            "negatives": ["degree", "similarity"],
            "norm": ["batch", "layer"],
            "encoder": [lambda inputs, outputs: ChebConv(inputs, outputs, K=2)],
        }.items()
        for change in ({key: value} for value in values)
    ]
    + [("lrgae4", {"loss": "simcse"}), ("graphmae2", {"remask": "random"})]
    + [
        ("graphmae", {key: value})
        for key, value in {
            "replace": 0.3,
            "norm": "batch",
            "cosine_lr": True,
            "init_gain": 2,
            "last_heads": 2,
            "attention_dropout": 0.5,
        }.items()
    ]
    + [("graphmae2", {"latent_weight": 0.1}), ("maskgae", {"degree_target": "count"})]
    + [("s2gae", {"edges_per_step": 50}), ("gigamae", {"lr_decay_every": 1})]
    + [("gigamae", {"loss_weights": "1 0 0 0 1 0 0 0 1"})],
)
def test_each_part_changes_the_training(name, change, graph):
    plain, changed = (
        gaelib.Embedder(name, preset="paper", **SMALL, **extra).fit_transform(graph)
        for extra in ({}, change)
    )
    assert np.isfinite(changed).all()
    assert not np.allclose(plain, changed, atol=1e-6)


@pytest.mark.parametrize(
    "name, same_view, layers",
    [("lrgae5", True, (1, 1)), ("lrgae6", True, (1, 0)), ("lrgae7", False, (1, 1))]
    + [("lrgae8", False, (1, 0))],
)
def test_the_cases_pair_the_right_views_and_layers(name, same_view, layers, graph):
    method = build(name)
    left_view, right_view, _ = method.views(view(graph))
    assert (left_view is right_view) == same_view
    for rows, side, layer in zip(
        method.ends(left_view, right_view), (left_view, right_view), layers
    ):
        assert torch.equal(rows, method.encoder(side)[layer])


def test_maskgae_adds_the_degree_term(graph):
    method, seen = build("maskgae", alpha=0.5), view(graph)
    torch.manual_seed(1)
    loss = method.loss(seen)
    torch.manual_seed(1)
    visible, _, (u, v) = method.views(seen)
    i, j = torch.randint(90, (2, len(u)))
    z, counts = method.encoder(visible)[-1], F.one_hot(v, 90).sum(0).float()
    edges = F.softplus(-method.edge_decoder(z[u], z[v])) + F.softplus(
        method.edge_decoder(z[i], z[j])
    )
    degrees = F.mse_loss(method.degree_decoder(z)[:, 0], (counts - counts.mean()) / counts.std())
    assert_same(loss, edges.mean() + 0.5 * degrees, list(method.parameters()))


@pytest.mark.parametrize("width", [4, 32])
def test_graphmae_equals_the_plain_method(width, graph, monkeypatch):
    def gat(ours, x):
        theirs = GATConv(x.shape[1], len(ours.bias) // ours.heads, ours.heads)
        weights = {"lin.weight": ours.weight.T, "bias": ours.bias}
        weights |= {"att_src": ours.source[None], "att_dst": ours.target[None]}
        return functional_call(theirs, weights, (x, graph.edge_index))

    method, masked = build("graphmae", width=width), torch.rand(90) < 0.7
    torch.nn.init.normal_(method.token), torch.nn.init.normal_(method.decoder.conv.bias)
    monkeypatch.setattr(graphmae.Masked, "draw", lambda *_: graphmae.Masked.of(masked))
    z = torch.where(masked[:, None], method.token, graph.x)
    for conv, finish in zip(method.encoder.convs, method.encoder.finishes):
        z = finish(gat(conv, z))
    rebuilt = gat(method.decoder.conv, z @ method.neck.weight * ~masked[:, None])
    plain = (1 - F.cosine_similarity(rebuilt, graph.x))[masked].pow(3).mean()
    assert_same(method.loss(view(graph)), plain, list(method.parameters()))


def test_graphmae2_teacher_is_a_moving_average():
    method = build("graphmae2")
    old = method.teacher.convs[0].weight.clone()
    student = method.encoder.convs[0].weight.data.add_(1)
    method.after_step()
    torch.testing.assert_close(method.teacher.convs[0].weight, 0.996 * old + 0.004 * student)


def test_augmae_hands_the_mask_to_a_generator_that_learns_from_the_error(graph):
    method, seen = build("augmae", share_penalty=0, adversarial_end=1), view(graph)
    assert method.draw_mask(seen)[0].mask.sum() == 63
    method.progress = 0.999
    (masked, _, _), choice, _ = method.draw_mask(seen)
    assert (masked != (choice > 0.5)).sum() <= 1
    method.generator_loss(seen).backward()
    assert method.generator.convs[0].weight.grad.abs().sum() > 0


def test_propagation_is_two_normalised_steps(graph):
    matrix = torch.eye(90).index_put(tuple(graph.edge_index), torch.tensor(1.0))
    matrix /= (matrix.sum(0) * matrix.sum(1, keepdim=True)).sqrt()
    z = gaelib.Embedder("propagation", scale_features=False).fit_transform(graph)
    np.testing.assert_allclose(z, matrix @ matrix @ graph.x, atol=1e-5)


def test_a_loss_that_is_not_finite_stops_training(graph):
    class Broken(gaelib.Method):
        def loss(self, graph):
            return (-self.embed(graph).square()).log().mean()

    with pytest.raises(FloatingPointError, match="not finite .* at epoch 1"):
        gaelib.Embedder(Broken).fit(graph)
