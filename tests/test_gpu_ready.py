"""Steps that a GPU could replay as one CUDA graph: fixed shapes, and no value read back.

torch's meta device has shapes but no values, so only such a step runs on it.
"""

import pytest
import torch
from graphs import assert_same, communities, view

import gaelib
from gaelib.methods.base import Objective
from gaelib.model import Model
from gaelib.nn import encoder, feature_loss
from gaelib.nn.graph import Edges, Graph
from gaelib.nn.schema import Schema
from gaelib.training import step

META = torch.device("meta")
READY = ["gae", "gae_dot", "vgae", "arga", "arvga", "sage", "colagae", "dgi", "gmi", "mvgrl"]
READY += ["sugrl", "gae_f", "graphmae", "graphmae2", "lrgae2", "lrgae3", "lrgae4"]


def step_on_meta(name):
    graph = view(communities(), "cpu", sparse=False)
    graph = Graph(graph.x.to(META), Edges(graph.edges.matrix.to(META)))
    method = Model(gaelib.recipe(name), Schema(features=graph.x.shape[1])).to(META).method
    method.prepare(graph)
    trained = [parameter for parameter in method.parameters() if parameter.requires_grad]
    loss = step(method, [Objective(method.loss, torch.optim.SGD(trained))], graph)
    return loss, trained


@pytest.mark.parametrize("name", READY)
def test_a_step_needs_no_values(name):
    loss, trained = step_on_meta(name)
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
