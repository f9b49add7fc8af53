"""The notebooks' own code, run here with no kernel so that it can be tampered with."""

from dataclasses import replace

import pandas as pd
import pytest
from frames import runs

import gaelib
from gaelib import notebook
from gaelib.experiments import records
from gaelib.methods import FLOORS
from gaelib.notebook import Grid, experiment, page
from gaelib.notebook.reproduce import Notebook, find

NOTEBOOKS = {name: Notebook(name, path) for name, path in find().items()}
TABLES = [name for name, each in NOTEBOOKS.items() if "notebook.Experiment(" in str(each.node)]
OFF = {"epochs": 0}
PROFILES = {
    "demo": Grid(["Karate"], ["gae"], 2, "tuned", {"epochs": 2}),
    "quick": Grid(["Cora"], ["gae"], 2, "tuned"),
}


@pytest.fixture(autouse=True)
def nothing_is_shown_or_kept(monkeypatch, tmp_path):
    monkeypatch.setattr(page.Page, "show", lambda *arguments: None)
    monkeypatch.chdir(tmp_path)
    page._scratch.cache_clear()


@pytest.fixture
def no_records(monkeypatch, tmp_path):
    monkeypatch.setattr(records, "SHIPPED", tmp_path)


def execute(name, live):
    scope = {}
    for cell, tags in zip(NOTEBOOKS[name].node.cells, NOTEBOOKS[name].tags):
        if cell.cell_type == "code" and (live or "live" not in tags):
            exec(cell.source, scope)


@pytest.mark.parametrize("name", TABLES)
def test_a_demo_fails_its_check_without_training(name, monkeypatch, no_records):
    def untrained(grid, *arguments):
        methods = [method for method in grid.methods if method not in FLOORS]  # to save time
        return resolve(replace(grid, methods=methods, settings=grid.settings | OFF), *arguments)

    resolve = Grid.resolve
    monkeypatch.setattr(Grid, "resolve", untrained)
    with pytest.raises(AssertionError, match=r"scored -?\d.*not above"):
        execute(name, live=True)


@pytest.mark.parametrize("name", [n for n in NOTEBOOKS if not n.startswith("tutorials/")])
def test_all_but_the_live_cells_run_with_no_records_and_no_training(name, monkeypatch, no_records):
    monkeypatch.setattr(experiment, "run_grid", None)
    execute(name, live=False)


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_notebooks_have_parameters_and_outputs_that_nbval_compares(name):
    code = [cell for cell in NOTEBOOKS[name].node.cells if cell.cell_type == "code"]
    assert all(cell.execution_count for cell in code) and "out" in NOTEBOOKS[name].takes
    assert any(c.outputs and "nbval-ignore-output" not in c.metadata.get("tags", ()) for c in code)
    if name.startswith("tutorials/"):  # readers edit these
        assert not [c.source for c in code if "assert " in c.source or ".expect" in c.source]


def test_naming_a_data_set_drops_the_demos_shortcuts():
    given = {"datasets": "Cora, CiteSeer", "methods": "maskgae", "seeds": 3}
    assert experiment.choose_grid(PROFILES, given) == Grid(["Cora", "CiteSeer"], ["maskgae"], 3)
    given = {"profile": "quick", "datasets": "PubMed", "seeds": "4,5", "settings": "lr=1e-3"}
    wanted = Grid(["PubMed"], ["gae"], [4, 5], "tuned", {"lr": "1e-3"})
    assert experiment.choose_grid(PROFILES, given) == wanted


def test_each_cell_takes_the_first_preset_that_it_has():
    grid = Grid(["Cora", "CS"], ["maskgae", "colagae"], 1, "original,paper")
    presets = [r.preset for _, requests in grid.resolve("node_classification") for r in requests]
    assert presets == ["original", "paper", "paper", "paper"]


def test_an_interrupted_demo_keeps_its_finished_runs_and_leaves_no_file(monkeypatch, tmp_path):
    def save_and_stop(*arguments):
        save(*arguments)
        raise KeyboardInterrupt

    def start():
        return notebook.Experiment("x", "link_prediction", PROFILES, {})

    save = records.save
    monkeypatch.setattr(records, "save", save_and_stop)
    for finished in [0], [0, 1]:
        with pytest.raises(KeyboardInterrupt):
            start().run()
        assert list(gaelib.results(start().store)["seed"].unique()) == finished
    assert not list(tmp_path.iterdir())


def test_what_is_given_to_all_notebooks_is_cut_to_what_suits_each(tmp_path):
    def grid(task, choices=None, **given):
        return notebook.Experiment("x", task, PROFILES, given | {"only_suited": True}, choices).grid

    pd.DataFrame({"source": range(30), "target": range(1, 31)}).to_csv("e.csv", index=False)
    given = {"datasets": "Cora,MUTAG,e.csv", "methods": "gigamae,gae"}
    assert grid("link_prediction", **given) == Grid(["Cora", "e.csv"], ["gigamae", "gae"], 2)
    assert grid("clustering", **given).datasets == ["Cora"]
    assert grid("graph_classification", **given) == Grid(["MUTAG"], ["gae"], 2)
    for task, more in [
        ("hetero_classification", given),
        ("clustering", {"settings": "blocks=2"}),
        ("clustering", {"methods": "gae", "choices": {"mask": {"path": {}}}}),
    ]:
        with pytest.raises(experiment.Unsuited):
            grid(task, **more)


def test_the_checks_fail_outside_their_bounds():
    notebook.expect(runs(), "accuracy", 1, maskgae=85.5)
    notebook.expect_above(runs(), "accuracy", maskgae=84)
    with pytest.raises(AssertionError, match="maskgae scored 85.0"):
        notebook.expect(runs(), "accuracy", 1, maskgae=86.5)
    with pytest.raises(AssertionError, match="gae scored nan"):
        notebook.expect_above(runs(), "accuracy", gae=0)
