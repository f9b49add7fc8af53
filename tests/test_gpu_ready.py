"""Steps that a GPU could replay as one CUDA graph: fixed shapes, and no value read back.

torch's meta device has shapes but no values, so only such a step runs on it.
"""

from dataclasses import replace

import pytest
import torch
from graphs import assert_same, communities, view

import gaelib
from gaelib.methods.base import Objective
from gaelib.model import Model
from gaelib.nn import encoder, feature_loss, masking, negatives
from gaelib.nn.graph import Edges, Graph
from gaelib.nn.schema import Schema
from gaelib.training import step

META = torch.device("meta")
READY = ["gae", "gae_dot", "vgae", "arga", "arvga", "sage", "colagae", "dgi", "gmi", "mvgrl"]
READY += ["sugrl", "gae_f", "graphmae", "graphmae2", "lrgae2", "lrgae3", "lrgae4", "bandana"]
HIDE_EDGES = ["maskgae", "s2gae", "mgae", "lrgae5", "lrgae6", "lrgae7", "lrgae8", "grace", "gca"]
HIDE_EDGES += ["bgrl", "cca_ssg"]


def step_on_meta(name, sparse):
    graph = view(communities(), "cpu", sparse=sparse)
    graph = Graph(graph.x.to(META), Edges(graph.edges.matrix.to(META)), fixed_shapes=True)
    method = Model(gaelib.recipe(name), Schema(features=graph.x.shape[1])).to(META).method
    method.prepare(graph)
    trained = [parameter for parameter in method.parameters() if parameter.requires_grad]
    loss = step(method, [Objective(method.loss, torch.optim.SGD(trained))], graph)
    return loss, trained


@pytest.mark.parametrize(
    "name, sparse", [(name, False) for name in READY + HIDE_EDGES] + [(n, True) for n in HIDE_EDGES]
)
def test_a_step_needs_no_values(name, sparse):
    loss, trained = step_on_meta(name, sparse)
    assert loss.is_meta and loss.shape == ()
    assert any(parameter.grad is not None for parameter in trained)


@pytest.mark.parametrize("name", ["graphmae", "graphmae2", "lrgae4"])
@pytest.mark.parametrize("conv", ["gat", "gin"])
def test_computing_every_row_gives_the_same_loss(name, conv, monkeypatch):
    graph = view(communities(), "cpu", sparse=False)
    recipe = gaelib.recipe(name, encoder=conv, width=16)
    method = Model(recipe, Schema(features=graph.x.shape[1])).method
    losses = []
    for alone in True, False:
        for module in encoder, feature_loss:
            monkeypatch.setattr(module, "computes_rows_alone", lambda graph, alone=alone: alone)
        torch.manual_seed(0)
        losses.append(method.loss(graph))
    assert_same(*losses, list(method.encoder.parameters()))


@pytest.mark.parametrize("conv", ["gcn", "gat", "sage", "gin"])
@pytest.mark.parametrize("name", ["gae", "maskgae", "lrgae8", "s2gae", "cca_ssg", "gca"])
def test_fixed_shapes_give_the_same_loss(name, conv, monkeypatch, device):
    graph = view(communities(), device, sparse=False)
    numbers = torch.arange(graph.num_nodes, device=device)
    recipe = gaelib.recipe(name, encoder=conv, width=16)
    method = Model(recipe, Schema(features=graph.x.shape[1])).to(device).method.eval()

    def one_pair(graph, count):  # so that it does not matter which negatives count
        return numbers[[3, -1], None].expand(2, count)

    monkeypatch.setitem(negatives.NEGATIVES, "random", one_pair)
    losses = []
    for fixed in False, True:
        torch.manual_seed(0)
        losses.append(method.loss(replace(graph, fixed_shapes=fixed)))
    assert_same(*losses, list(method.encoder.parameters()))


def test_a_step_of_fixed_size_draws_hidden_edges_before_padding(device):
    graph = view(communities(), device)
    hidden = masking.mask_edges(graph, 0.2)
    pairs, edges = masking.padded(graph, hidden), graph.edge_index[:, hidden].T.tolist()
    few, again, many = (masking.at_most(pairs, n).T.tolist() for n in (9, 9, len(edges) + 5))
    assert len(few) == 9 and few != again and all(pair in edges for pair in few)
    assert sorted(pair for pair in many if pair[0] != pair[1]) == sorted(edges)


def test_isolated_nodes_hide_nothing_under_fixed_shapes(device):
    data = communities()
    data.edge_index = torch.tensor([[0, 1], [1, 0]])
    graph = replace(view(data, device), fixed_shapes=True)
    hidden = [masking.mask_paths(graph, 1 / data.num_nodes).any().item() for _ in range(20)]
    assert sum(hidden) < 5  # one walk, which starts at one of the two linked nodes now and then
