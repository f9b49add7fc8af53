"""The command line and papermill, as a user calls them."""

import os
import re
import subprocess
import sys

import nbformat
import networkx as nx
import pandas as pd
import pyarrow.csv
import pytest

import gaelib
from gaelib import cli
from gaelib.files import NOTEBOOKS
from gaelib.reproduce import STUDIES, _suited_tables, notebook_names, table_names

IDS = ["007", "7", "1e3", "NA", "12345678901234567890", 'a, "b"', "Zoë"]
METHOD = """
import gaelib

class Mine(gaelib.Method):
    def loss(self, graph):
        return (self.embed(graph) - 1).square().mean() * {}
"""


@pytest.fixture
def call(tmp_path, monkeypatch, capsys):
    """Runs a command in a scratch folder, and returns its error (or None) and its output."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(cli, "keep_freed_memory", lambda: None)
    monkeypatch.setattr(sys, "path", [*sys.path])

    def call(command):
        monkeypatch.setattr(sys, "argv", ["gaelib", *command.split()])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        return stop.value.code or None, "".join(capsys.readouterr())

    return call


@pytest.fixture
def files(tmp_path):
    club = nx.relabel_nodes(nx.karate_club_graph(), dict(enumerate([*IDS, *range(100, 127)])))
    nx.to_pandas_edgelist(club).to_csv(tmp_path / "edges.csv", index=False)
    nodes = pd.DataFrame({"id": list(club), "age": range(34), "label": ["x", "y"] * 17})
    nodes.to_csv(tmp_path / "nodes.csv", index=False)
    return nx.relabel_nodes(club, str)


def read(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def test_embed_keeps_ids_and_a_saved_model_repeats_it(call, files):
    assert call("embed edges.csv --nodes nodes.csv --epochs 3 --save m -o a.csv")[0] is None
    assert call("embed edges.csv --nodes nodes.csv --model m -o b.parquet")[0] is None
    first, second = read("a.csv").set_index("id"), pd.read_parquet("b.parquet").set_index("id")
    assert list(first.index) == list(files)
    pd.testing.assert_frame_equal(first.astype("float32"), second)


@pytest.mark.parametrize(
    "command, message",
    [
        ("embed edges.csv --set epoch=1 -o z.csv", "Did you mean 'epochs'"),
        ("embed edges.csv --set epochs -o z.csv", "KEY=VALUE"),
        ("embed absent.csv -o z.csv", "absent.csv"),
        ("embed edges.csv -o edges.csv", "is an input file"),
        ("embed edges.csv -o z.npy", ".parquet"),
        ("embed edges.csv --model absent -o z.csv", "model.json is missing"),
        ("embed edges.csv --model m --epochs 3 -o z.csv", "does not train"),
        ("embed edges.csv --device tpu -o z.csv", "Unknown device"),
        ("reproduce lrgae/clustering --set epoch=1", "Did you mean 'epochs'"),
        ("reproduce lrgae/clusters", "Did you mean 'lrgae/clustering'"),
        ("reproduce --datasets Kora", "Did you mean 'Cora'"),
        ("reproduce --profile fast", "demo, quick, full"),
        ("reproduce datasets --seeds 2", "cannot take the parameter 'seeds'"),
        ("data fetch Kora", "Did you mean 'Cora'"),
    ],
)
def test_mistakes_get_one_line(command, message, call, files, tmp_path):
    error, _ = call(command)
    assert message in error and "\n" not in error
    assert sorted(path.name for path in tmp_path.iterdir()) == ["edges.csv", "nodes.csv"]


def test_a_failed_write_keeps_the_old_output(call, files, tmp_path, monkeypatch):
    def half(table, path, options):
        path.write_text("id,z0\n")
        raise OSError("No space left on device")

    monkeypatch.setattr(pyarrow.csv, "write_csv", half)
    (tmp_path / "z.csv").write_text("old")
    assert "No space" in call("embed edges.csv --epochs 1 -o z.csv")[0]
    assert (tmp_path / "z.csv").read_text() == "old" and len(list(tmp_path.iterdir())) == 3


def test_data_list(call, monkeypatch, tmp_path):
    monkeypatch.setenv("GAELIB_DATA", str(tmp_path))
    lines = [line.split()[:2] for line in call("data list")[1].splitlines()]
    assert ["Cora", "missing"] in lines and ["Digits", "built"] in lines


def test_reproduce_runs_a_users_method_and_reports_a_failure(call, tmp_path):
    (tmp_path / "good.py").write_text(METHOD.format(1))
    (tmp_path / "bad.py").write_text(METHOD.format("float('nan')"))
    command = "reproduce lrgae/clustering --datasets karate --seeds 1 --set epochs=2 --methods "
    error, output = call(command + "gae,good:Mine")
    assert error is None and str(tmp_path / "out" / "index.html") in output
    assert set(gaelib.results("out/runs")["method"]) == {"gae", "good:Mine"}
    assert "good:Mine" in (tmp_path / "out" / "index.html").read_text(encoding="utf-8")
    for file in "live.csv", "live.md", "paper.tex":
        assert (tmp_path / "out" / "tables" / "lrgae" / "clustering" / file).stat().st_size
    error, output = call(command + "bad:Mine")
    assert error == 1 and re.search("bad:Mine .*on Karate, seed 0", output)


def test_plain_papermill_leaves_its_records(tmp_path):
    parameters = {"datasets": "Karate,Digits", "methods": "raw", "seeds": "3", "force": "false"}
    flags = [part for item in (parameters | {"out": "here"}).items() for part in ("-p", *item)]
    notebook = NOTEBOOKS / "lrgae" / "link_prediction.ipynb"
    command = [sys.executable, "-m", "papermill", notebook, "out.ipynb", *flags]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    runs = gaelib.results(tmp_path / "here" / "runs")
    assert len(runs) == 2 * 3 * 2 and set(runs["dataset"]) == {"Karate", "Digits"}
    assert set(zip(runs["preset"], runs["variant"])) == {("paper", "")}


@pytest.mark.parametrize("name", notebook_names())
def test_notebooks_have_parameters_and_outputs_that_nbval_compares(name):
    cells = nbformat.read(NOTEBOOKS / f"{name}.ipynb", 4).cells
    code = [cell for cell in cells if cell.cell_type == "code"]
    assert all(cell.execution_count for cell in code)
    assert sum("parameters" in cell.metadata.get("tags", ()) for cell in code) == 1
    assert any(cell.outputs and not cell.metadata.get("tags") for cell in code)


@pytest.mark.parametrize(
    "code, unwanted",
    [
        ("import gaelib.cli", "torch pandas"),
        ("from gaelib import *", "IPython papermill seaborn matplotlib dask"),
    ],
)
def test_imports_stay_light(code, unwanted):
    check = f"{code}; import sys; print(*set(sys.modules) & set({unwanted.split()}))"
    done = subprocess.run([sys.executable, "-c", check], capture_output=True, text=True, check=True)
    assert done.stdout.strip() == ""


def test_the_library_leaves_the_allocator_alone(graph):
    before = dict(os.environ)
    gaelib.Embedder(epochs=1).fit(graph)
    assert not [key for key in os.environ.keys() - before.keys() if "MALLOC" in key]


def test_with_no_notebook_named_each_table_takes_what_suits_it():
    tables = _suited_tables({"datasets": ["Cora", "MUTAG"], "methods": ["gigamae", "gae"]})
    assert tables["lrgae/clustering"] == {"datasets": ["Cora"], "methods": ["gigamae", "gae"]}
    assert tables["lrgae/graph_classification"] == {"datasets": ["MUTAG"], "methods": ["gae"]}
    assert set(table_names()) - set(tables) == {"lrgae/hetero_classification", *STUDIES}
    assert set(_suited_tables({})) == set(table_names())
    masked = _suited_tables({"settings": {"mask": "edge"}})
    assert set(table_names()) - set(masked) == {"colagae/ablations", "colagae/embeddings"}


def test_a_dry_run_lists_what_the_store_lacks_and_makes_nothing(call, tmp_path, monkeypatch):
    monkeypatch.setenv("GAELIB_DATA", str(tmp_path / "data"))
    command = "reproduce lrgae/clustering --methods gae --seeds 3 --dry-run --datasets Karate,Cora"
    error, listing = call(command)
    assert error is None and "Missing runs: 6." in listing and "time for 3" in listing
    assert not list(tmp_path.iterdir())
    shipped = gaelib.results().query("task == 'clustering' and device == 'cpu' and variant == ''")
    seconds = shipped.query("method == 'gae' and dataset == 'Cora' and preset == 'paper'")[
        "seconds"
    ]
    assert f"about {3 * seconds.median():.0f} s" in call(f"{command} --device cpu")[1]
    gaelib.benchmark("clustering", "gae", "Karate", [1], store="out/runs", epochs=2)
    assert " 0,2 " in call(f"{command} --set epochs=2")[1]
    assert "Missing runs: 6." in call(f"{command} --set epochs=2 --force")[1]
    assert "colagae[grace]" in call("reproduce --profile full --dry-run")[1]


def test_tune_writes_a_recipe_that_embed_takes(call, files):
    pytest.importorskip("optuna")
    tune = "tune edges.csv --method gae --trials 3 --search width=5,7 --set epochs=2"
    error, said = call(tune)
    assert error is None and "link_prediction" in said
    assert call("embed edges.csv --recipe tuning/recipe.yaml -o a.csv")[0] is None
    recipe = gaelib.read_recipe("tuning/recipe.yaml")
    assert recipe["width"] in (5, 7) and (read("a.csv").shape[1] - 1) % recipe["width"] == 0
