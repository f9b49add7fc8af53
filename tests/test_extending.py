"""A researcher's own module, method, recipe file and task."""

import re
import sys
from pathlib import Path

import pytest
import torch
import torch.nn.functional as F
from graphs import communities
from torch_geometric.nn import GCNConv

import gaelib
from gaelib.experiments.benchmark import GridError
from gaelib.methods import REGISTRIES

TASK = "node_classification"


class Ours(torch.nn.Module):
    def __init__(self, num_features, hidden=16, tau=0.5, activation=F.elu):
        super().__init__()
        self.conv, self.tau = GCNConv(num_features, hidden), tau
        self.back = torch.nn.Linear(hidden, num_features)

    def forward(self, x, edge_index):
        assert type(x) is torch.Tensor and not x.is_sparse
        return self.conv(x, edge_index)

    def loss(self, x, edge_index):
        return F.mse_loss(self.back(self(x, edge_index) / self.tau), x)


class OwnNetwork(gaelib.Method):
    class Settings(gaelib.Method.Settings):
        unused: float = 1.0

    def build(self):
        self.net = GCNConv(self.num_features, self.num_features)

    def loss(self, graph):
        return F.mse_loss(self.net(graph.x, graph.edge_index), graph.x)


class Complete(OwnNetwork):
    def embed(self, graph):
        return self.net(graph.x, graph.edge_index)


def examples(guide):
    text = (Path(__file__).parents[1] / "docs" / f"{guide}.md").read_text("utf-8")
    return re.findall(r"```python\n(.*?)```", text, re.DOTALL)


def test_the_guide_to_methods_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scope = {"__name__": "__main__"}
    exec("".join(examples("add-a-method")).replace("Cora", "Karate").replace("=300", "=5"), scope)
    assert len(scope["runs"]) == 10 and len(run("mine", weight=2)) == 1


def run(method, task=TASK, **options):
    return gaelib.benchmark(task, method, {"g": communities()}, 1, **{"epochs": 3} | options)


def test_a_plain_module_is_a_method_whose_keywords_are_settings(graph, tmp_path):
    runs = run([Ours, "gae"], [TASK, "link_prediction", "clustering"], tau=0.2, width=8)
    assert set(runs["variant"]) == {"epochs=3,tau=0.2", "epochs=3,width=8"} and len(runs) == 10
    model = gaelib.Embedder(Ours, hidden="5", epochs=30).fit(graph)
    assert model.history_.loss[-1] < 0.8 * model.history_.loss[0]
    model.save(tmp_path)
    z = gaelib.Embedder.load(tmp_path).transform(graph)
    assert z.shape == (90, 5) and (z == model.transform(graph)).all()


def test_a_plain_module_refuses_what_it_would_ignore(graph):
    with pytest.raises(ValueError, match="Unknown setting 'width'"):
        run(Ours, width=8)
    graph.edge_weight = torch.rand(graph.num_edges)
    with pytest.raises(ValueError, match="add edge_weight=None to Ours.forward"):
        gaelib.Embedder(Ours).fit(graph)


@pytest.mark.parametrize("options", [{}, {"minibatch": True, "batch_nodes": 30}])
def test_a_methods_x_is_an_ordinary_tensor(options, graph):
    assert len(run(Complete, **options)) == 1
    graph.x = graph.x.to_sparse()
    assert gaelib.Embedder(Complete, epochs=2).fit_transform([graph, graph]).shape[0] == 2


def test_a_lookup_changes_no_registry():
    before = [dict(registry) for registry in REGISTRIES.values()]
    run([Ours, f"{__name__}:Complete", "gae"], loss=lambda good, bad: (bad - good).mean())
    assert before == [dict(registry) for registry in REGISTRIES.values()]


@pytest.mark.parametrize("task", [TASK, "link_prediction", "clustering"])
def test_an_untrained_encoder_is_never_scored(task, graph):
    with pytest.raises(GridError, match=r"Write embed\(self, graph\)"):
        run(OwnNetwork, task)
    with pytest.raises(ValueError, match=r"Write embed\(self, graph\)"):
        gaelib.Embedder(OwnNetwork, task=task, epochs=2).fit(graph)


@pytest.mark.parametrize("key, value", [("width", 8), ("dropout", 0.1), ("unused", 2)])
def test_an_ignored_setting_is_an_error(key, value):
    with pytest.raises(GridError, match=f"never uses {key}"):
        run(Complete, lr=0.1, **{key: value})


def test_a_search_leaves_out_ignored_settings(graph):
    pytest.importorskip("optuna")
    trials = gaelib.tune(Complete, graph, trials=3, seeds=[1000], epochs=2).trials
    assert "lr" in trials and not {"width", "error"} & set(trials)


def test_two_classes_of_one_factory_are_two_methods():
    def make(sign):
        class Made(gaelib.Method):
            def loss(self, graph):
                return (self.embed(graph) - sign).square().mean()

        return Made

    first = make(1)
    runs = run([first, make(-1), first], "link_prediction")
    assert runs["method"].nunique() == 2 and runs["value"].nunique() == 4


def test_a_recipe_file_has_settings_for_each_data_set(tmp_path):
    (file := tmp_path / "ours.yaml").write_text(
        "epochs: 2\nlr: 1e-3\nkarate, Digits: {tau: 0.1}\nclustering/Digits: {tau: 0.2}\n"
        "graph mine: {epochs: 4}\ntuned: {hidden: 7}\n"
    )
    mine = type("Mine", (Ours,), {"recipe_file": file})
    assert gaelib.recipe(mine, "Karate").settings.lr == 1e-3
    taus = [
        gaelib.recipe(mine, name, "clustering").settings.tau
        for name in ("Karate", "Digits", "Cora")
    ]
    assert taus == [0.1, 0.2, 0.5]
    assert gaelib.recipe(mine, preset="tuned").settings.hidden == 7
    assert gaelib.recipe(mine, preset="original").preset == "paper"
    graphs = dict.fromkeys(["mine", "other"], communities())
    assert gaelib.benchmark(TASK, mine, graphs, 1)["epochs"].tolist() == [4, 2]
    file.write_text("Coraa: {tau: 1}")
    with pytest.raises(ValueError, match="ours.yaml: .* Did you mean 'Cora'"):
        gaelib.recipe(mine)


def test_a_recipe_file_lies_beside_its_module_and_may_extend_ours(tmp_path, monkeypatch):
    (tmp_path / "beside.yaml").write_text("extends: maskgae\nCora: {width: 9}")
    (tmp_path / "beside.py").write_text(
        "from gaelib.methods.maskgae import MaskGAE\nclass M(MaskGAE): recipe_file = 'beside.yaml'"
    )
    monkeypatch.syspath_prepend(tmp_path)
    settings = gaelib.recipe("beside:M", "Cora").settings
    del sys.modules["beside"]
    assert (settings.width, settings.epochs, settings.dropout) == (9, 500, 0.8)


def test_a_task_is_one_file_outside_the_package(tmp_path, monkeypatch):
    (tmp_path / "degrees.py").write_text(examples("add-a-task")[0])
    monkeypatch.syspath_prepend(tmp_path)
    __import__("degrees")
    grid = "degree_regression", ["raw", "maskgae"], "Karate", 2
    runs = gaelib.benchmark(*grid, store=tmp_path / "runs", epochs=4, eval_every=2, jobs=2)
    assert runs["metric"].tolist() == ["r2"] * 4 and runs["split"].nunique() == 2
    assert runs["value"].nunique() == 4 and len(gaelib.results(tmp_path / "runs")) == 4
    with pytest.raises(ValueError, match="needs a single graph"):
        gaelib.benchmark("degree_regression", "raw", "DigitPixels")
    del sys.modules["degrees"]


def test_a_sweep_runs_each_combination(graph, tmp_path):
    found = gaelib.sweep(
        TASK, Ours, graph, 2, store=tmp_path, tau=[0.5, 1], epochs=[2, 3], hidden=4
    )
    assert found.runs.groupby(["tau", "epochs"]).size().to_dict() == {
        (tau, epochs): 2 for tau in (0.5, 1) for epochs in (2, 3)
    }
    assert found.plot().axes[0].get_xlabel() == "tau"
    curves = gaelib.curves(tmp_path)
    assert curves.query("curve == 'loss'").groupby(["variant", "seed"]).size().sum() == 20


def test_a_data_set_may_be_files(graph, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    edges = "".join(f"n{u},n{v}\n" for u, v in graph.edge_index.T.tolist())
    (tmp_path / "edges.csv").write_text(f"source,target\n{edges}")
    nodes = "".join(f"n{i},{y + i / 500},{'abc'[y]}\n" for i, y in enumerate(graph.y))
    (tmp_path / "nodes.csv").write_text(f"id,size,label\n{nodes}")
    assert len(gaelib.benchmark("link_prediction", "propagation", tmp_path / "edges.csv", 1)) == 2
    assert gaelib.benchmark("clustering", "raw", "edges.csv+nodes.csv", 1)["value"].min() > 99
