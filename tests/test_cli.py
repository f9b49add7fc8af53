"""The command line, as a user calls it."""

import os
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

IDS = ["007", "7", "1e3", "NA", "12345678901234567890", 'a, "b"', "Zoë"]


@pytest.fixture
def call(tmp_path, monkeypatch, capsys):
    """Runs a command in a scratch folder, and returns its error (or None) and its output."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(cli, "tune_process", lambda: None)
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
        ("embed edges.csv -o sub/../edges.csv", "sub/../edges.csv: it is an input file"),
        ("embed edges.csv --nodes nodes.csv -o ./nodes.csv", "is an input file"),
        ("embed edges.csv -o edges.csv/z.csv", "Cannot write edges.csv/z.csv"),
        ("embed edges.csv --save edges.csv -o z.csv", "not a folder"),
        ("embed edges.csv --save edges.csv/m -o z.csv", "Cannot write edges.csv/m"),
        ("embed edges.csv --save z.csv -o z.csv", "is the output file"),
        ("embed edges.csv -o z.npy", ".parquet"),
        ("embed edges.csv --model absent -o z.csv", "model.json is missing"),
        ("embed edges.csv --model m --epochs 3 -o z.csv", "does not train"),
        ("embed edges.csv --device tpu -o z.csv", "Unknown device"),
        ("data fetch Kora", "Did you mean 'Cora'"),
    ],
)
def test_mistakes_get_one_line(command, message, call, files, tmp_path):
    error, _ = call(command)
    assert message in error and "\n" not in error
    assert sorted(path.name for path in tmp_path.iterdir()) == ["edges.csv", "nodes.csv"]


def test_a_failed_write_keeps_the_old_output(call, files, tmp_path, monkeypatch):
    def half(path, schema, write_options):
        path.write_text("id,z0\n")
        raise OSError("No space left on device")

    monkeypatch.setattr(pyarrow.csv, "CSVWriter", half)
    (tmp_path / "z.csv").write_text("old")
    assert "No space" in call("embed edges.csv --epochs 1 -o z.csv")[0]
    assert (tmp_path / "z.csv").read_text() == "old" and len(list(tmp_path.iterdir())) == 3


@pytest.mark.skipif(os.name == "nt", reason="file modes")
def test_private_files_stay_private(call, files, tmp_path):
    command = "embed edges.csv --epochs 1 --save m -o z.csv --seed "
    call(command + "0")
    for path in tmp_path / "z.csv", *(tmp_path / "m").iterdir():
        path.chmod(0o600)
    assert call(command + "1")[0] is None
    modes = [p.stat().st_mode & 0o777 for p in (tmp_path / "z.csv", *(tmp_path / "m").iterdir())]
    assert modes == [0o600] * 3


def test_the_tutorial_replaces_neither_its_input_nor_another_graphs_results(call, tmp_path):
    def run(**parameters):
        names = {}
        for cell in nbformat.read(NOTEBOOKS / "tutorials" / "02_your_own_graph.ipynb", 4).cells:
            if cell.cell_type == "code":
                exec(cell.source, names)
                names |= parameters if "parameters" in cell.metadata.get("tags", ()) else {}

    with pytest.raises(FileNotFoundError, match=tmp_path.name):
        run(edges="links.csv")
    for step in 1, 2:
        text = "user,item\n" + "".join(f"{i % 5},{(i * step) % 7}\n" for i in range(12))
        (tmp_path / "links.csv").write_text(text)
        run(edges="links.csv", out=".")
        assert (tmp_path / "links.csv").read_text() == text
    assert len([*tmp_path.rglob("vectors.csv"), *tmp_path.rglob("model.json")]) == 4


def test_data_list(call, monkeypatch, tmp_path):
    monkeypatch.setenv("GAELIB_DATA", str(tmp_path))
    lines = [line.split()[:2] for line in call("data list")[1].splitlines()]
    assert ["Cora", "missing"] in lines and ["Digits", "built"] in lines


@pytest.mark.parametrize(
    "code, unwanted",
    [
        ("import gaelib.cli", "torch pandas"),
        (
            "from gaelib import Embedder, benchmark, compare, load, read_graph, tune",
            "IPython papermill seaborn matplotlib dask",
        ),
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


def test_tune_writes_a_recipe_that_embed_takes(call, files):
    pytest.importorskip("optuna")
    tune = "tune edges.csv --method gae --trials 3 --search width=5,7 --set epochs=2"
    error, said = call(tune)
    assert error is None and "link_prediction" in said
    assert call("embed edges.csv --recipe tuning/recipe.yaml -o a.csv")[0] is None
    recipe = gaelib.read_recipe("tuning/recipe.yaml")
    assert recipe["width"] in (5, 7) and (read("a.csv").shape[1] - 1) % recipe["width"] == 0


def test_a_command_says_nothing_after_its_last_line(tmp_path):
    (tmp_path / "edges.csv").write_text("a,b\n1,2\n2,3\n3,1\n3,4\n")
    command = [sys.executable, "-m", "gaelib", "embed", "edges.csv", "-o", "out.csv"]
    merged = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    lines = subprocess.run(
        command, cwd=tmp_path, text=True, check=True, **merged
    ).stdout.splitlines()
    assert [line.split()[0] for line in lines] == ["Read", "Wrote"]
