import json

import pandas as pd
import pytest
import torch

import gaelib
from gaelib.experiments import records, workers
from gaelib.experiments.benchmark import GridError
from gaelib.methods import recipe
from gaelib.recipes.sections import built_in

USER_METHOD = """
import gaelib
WEIGHT = {weight}

def penalty(z):
    return z.{reduction}().mean()

@gaelib.register("mine")
class Mine(gaelib.Method):
    class Settings(gaelib.Method.Settings):
        target: float = {target}

    def loss(self, graph):
        return WEIGHT * penalty(self.embed(graph) - self.settings.target) + {constant}
"""


def define(weight=1, reduction="square", constant=0, target=1):
    """Runs the source as a notebook cell does: with no file behind it."""
    exec(USER_METHOD.format(**locals()), {"__name__": "__main__"})


@pytest.fixture
def trainings(monkeypatch):
    """Counts the trainings that a grid starts."""
    started, run = [], workers.run
    monkeypatch.setattr(workers, "run", lambda *job: started.append(job) or run(*job))
    return started


@pytest.fixture
def run(graph, tmp_path):
    def run(methods="gae", seeds=1, task="node_classification", **options):
        options = {"epochs": 2, "store": tmp_path, "device": "cpu"} | options
        return gaelib.benchmark(task, methods, {"g": graph}, seeds, **options)

    return run


def test_a_grid_does_only_what_is_missing(run, trainings, tmp_path):
    first = run(seeds=2)
    assert run(seeds=2).equals(first) and len(trainings) == 2
    assert len(run(seeds=3)) == len(trainings) == 3
    assert gaelib.results(tmp_path).equals(run(seeds=3))
    run(force=True)
    assert len(trainings) == 4


def test_an_edited_graph_is_run_again(run, graph, trainings, tmp_path):
    run(seeds=2)
    graph.x[0, 0] += 1
    run()
    graph.edge_index = graph.edge_index[:, (graph.edge_index != 5).all(0)]
    run()
    graph.y[0] = 1
    latest = run()
    assert len(trainings) == 5
    assert gaelib.results(tmp_path).equals(latest)
    assert len(gaelib.results(tmp_path, superseded=True)) == 5


def test_an_edited_recipe_is_run_again(run, trainings, monkeypatch):
    run()
    monkeypatch.setitem(built_in("gae")["paper"]["general"], "width", 8)
    run()
    monkeypatch.setattr(recipe.method_class("gae"), "revision", 99)
    run()
    assert len(trainings) == 3


@pytest.mark.parametrize(
    "edit", [{"weight": 2}, {"reduction": "abs"}, {"constant": 1}, {"target": 2}]
)
def test_an_edited_method_is_run_again(edit, run, trainings):
    for change in {}, {}, edit:
        define(**change)
        runs = run("mine")
    assert len(trainings) == 2 and set(runs["source"]) == {"user"}
    assert "mine" in gaelib.list_methods()


def test_an_edited_part_is_run_again(run, trainings):
    for loss in "p.mean() - n.mean()", "p.mean() - n.mean()", "n.mean() - p.mean()":
        gaelib.register("mine", "loss")(eval(f"lambda p, n: {loss}", {"__name__": "__main__"}))
        run(loss="mine")
    assert len(trainings) == 2


def test_a_built_in_name_cannot_be_taken():
    with pytest.raises(ValueError, match="built-in"):
        gaelib.register("MaskGAE")(gaelib.Method)


@pytest.mark.parametrize(
    "tasks", [["node_classification", "clustering"], ["link_prediction", "link_ranking"]]
)
def test_tasks_that_share_a_training_score_as_they_do_alone(tasks, run, trainings):
    columns = ["metric", "value", "optimistic"]
    together = run(task=tasks, store=None, epochs=4, eval_every=2)
    assert len(trainings) == 1
    apart = pd.concat([run(task=task, store=None, epochs=4, eval_every=2) for task in tasks])
    assert together[columns].equals(apart[columns].reset_index(drop=True))


def test_an_override_reaches_the_methods_that_have_it(run):
    runs = run(["raw", "maskgae"], alpha=0.5).set_index("method")
    assert runs["variant"].to_dict() == {"raw": "epochs=2", "maskgae": "alpha=0.5,epochs=2"}


def test_patience_stops_training(run):
    (row,) = run(epochs=500, eval_every=1, patience=3).itertuples()
    assert row.epochs == row.epoch + 3


def test_a_failed_run_is_reported_and_the_others_finish(run, tmp_path):
    class Broken(gaelib.Method):
        def loss(self, graph):
            return self.embed(graph).sum() * torch.nan

    with pytest.raises(GridError, match="Broken .* on g, seed 0: .*not finite") as caught:
        run([Broken, "gae"])
    assert list(caught.value.runs["method"]) == list(gaelib.results(tmp_path)["method"]) == ["gae"]


def test_a_record_is_json_with_its_provenance(run, tmp_path):
    run()
    (path,) = tmp_path.rglob("*.json")
    record = json.loads(path.read_text())
    assert record["format"] == 1 and record["recipe"]["epochs"] == record["epoch"] == 2
    assert record["versions"]["torch"] == torch.__version__ and record["peak_memory_mb"] > 0
    assert list(record["loss_curve"]) == ["1", "2"]


def test_a_name_cannot_lead_out_of_the_store(graph, tmp_path):
    gaelib.benchmark("clustering", "raw", {"../../up": graph}, 1, store=tmp_path / "a" / "b")
    assert set(gaelib.results(tmp_path / "a" / "b")["dataset"]) == {"../../up"}


@pytest.mark.parametrize("seeds", [0, -1, [], [-1], "3", 2.5])
def test_bad_seeds_are_refused(seeds, run):
    with pytest.raises(ValueError, match="seed"):
        run(seeds=seeds)


def test_compare_pairs_seeds():
    values = {"a": [81.0, 72, 93, 50], "b": [80.0, 70, 90]}
    rows = [(m, seed, v) for m, column in values.items() for seed, v in enumerate(column)]
    runs = pd.DataFrame(rows, columns=["method", "seed", "value"])
    runs = runs.assign(**dict.fromkeys({*records.CELL, "metric"} - {"method"}, "x"))
    (row,) = gaelib.compare(runs, "a", "b").itertuples()
    assert (row.n, row.difference, row.verdict) == (3, 2, "unclear")
    assert (row.low, row.high) == pytest.approx((-0.484, 4.484), abs=1e-3)
    assert gaelib.compare(runs, "b", "a", confidence=0.8)["verdict"].item() == "worse"
    assert gaelib.compare(runs[runs["seed"] == 0], "a", "b")["low"].isna().all()


def test_one_job_loads_each_data_set_once(monkeypatch):
    loaded = []
    monkeypatch.setattr(
        "gaelib.experiments.grid.load", lambda name: loaded.append(name) or gaelib.load(name)
    )
    gaelib.benchmark("clustering", "raw", ["Karate", "Digits"], 2)
    assert loaded == ["Karate", "Digits"]
