"""`gaelib reproduce` and papermill, as a user calls them."""

import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
import test_cli
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

import gaelib
from gaelib.files import NOTEBOOKS
from gaelib.notebook import reproduce

call = test_cli.call
METHODS = """
import gaelib

class Mine(gaelib.Method):
    def loss(self, graph):
        return (self.embed(graph) - 1).square().mean()
"""


def write(path, code="", text="# Mine"):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=[new_markdown_cell(text), new_code_cell(code)]), path)


def read(path):
    return Path(path).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "command, message",
    [
        ("lrgae/clustering --set epoch=1", "Did you mean 'epochs'"),
        ("lrgae/clusters", "Did you mean 'lrgae/clustering'"),
        ("--datasets Kora", "Did you mean 'Cora'"),
        ("--datasets absent.csv", "absent.csv"),
        ("--profile fast", "demo, quick, full"),
        ("datasets --seeds 2", "cannot take the parameter 'seeds'"),
        ("tutorials/01_quickstart --dry-run", "has none"),
        (f"{__file__}", "is not a Jupyter notebook"),
    ],
)
def test_mistakes_get_one_line(command, message, call, tmp_path):
    error, _ = call(f"reproduce {command}")
    assert message in error and "\n" not in error and not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "file", ["index.html", "notebooks/own/mine.ipynb", "notebooks/own/mine.html"]
)
def test_a_users_file_in_the_output_folder_is_never_replaced(file, call):
    write("mine.ipynb")
    write(f"site/{file}", text="my own")
    error, output = call("reproduce mine.ipynb --out site/new/..")
    assert f"{file} is not gaelib's" in error and "Running" not in output
    assert "my own" in read(f"site/{file}")


def test_a_dead_kernel_or_an_error_stops_only_its_own_notebook(call):
    write("mine/a.ipynb", "import os; os._exit(1)")
    write("mine/b.ipynb", "raise ValueError('<b>no good')")
    write("mine/c.ipynb", "print(6 * 7)", "# Last one\n\n$$\\frac{a}{b}$$")
    error, output = call("reproduce mine")
    assert error == 1 and re.search("own/a: Kernel died.*own/b: <b>no good", output, re.DOTALL)
    assert "2 failed" in read("out/index.html") and "&lt;b&gt;no good" in read("out/index.html")
    page = read("out/notebooks/own/c.html")
    assert "42" in page and "<mfrac>" in page and not re.search("<script|<link|src=.http", page)

    assert call("reproduce mine/c.ipynb")[0] is None
    now, earlier = read("out/index.html").split("earlier commands")
    assert "Last one" in now and "no good" in earlier and "no good" not in now


def test_new_folders_are_found_and_run_by_default(tmp_path, monkeypatch):
    names = ["new/table", "tutorials/one", "new/out/notebooks/old", ".ipynb_checkpoints/a"]
    for name in names:
        write(tmp_path / f"{name}.ipynb")
    assert "speed" not in [each.name for each in reproduce.choose([], {})]
    assert "report" not in [each.name for each in reproduce.choose([], {"methods": ["gae"]})]
    monkeypatch.setattr(reproduce.find, "__defaults__", (tmp_path,))
    assert [each.name for each in reproduce.choose([], {})] == ["new/table"]


def test_a_users_method_and_file_in_a_notebook_with_saved_parameters(call):
    node = nbformat.read(NOTEBOOKS / "lrgae" / "link_prediction.ipynb", 4)
    saved = next(cell for cell in node.cells if "parameters" in cell.metadata.get("tags", ()))
    saved.source += '\nprofile = "full"\nseeds = "7,"\npreset = "tuned"'
    nbformat.write(node, "edited.ipynb")
    Path("good.py").write_text(METHODS)
    Path("e.csv").write_text("".join(f"n{i},n{(i + k) % 30}\n" for i in range(30) for k in (1, 2)))
    flags = "--datasets e.csv,karate --set epochs=2 --methods gae,good:Mine"
    error, output = call(f"reproduce edited.ipynb {flags}")
    assert error is None and str(Path("out/index.html").resolve()) in output
    runs = gaelib.results("out/runs")
    assert set(zip(runs["seed"], runs["preset"])) == {(seed, "paper") for seed in range(3)}
    assert "12 runs on e.csv and Karate: GAE and Mine" in read("out/index.html")
    for file in "live.csv", "live.md", "paper.tex":
        assert f"../../tables/own/edited/{file}" in read("out/notebooks/own/edited.html")
        assert "GAE" in read(f"out/tables/own/edited/{file}").upper()


def test_plain_papermill_leaves_its_records(tmp_path):
    parameters = {"datasets": "Karate,Digits", "methods": "raw", "seeds": "3", "force": "false"}
    flags = [part for item in (parameters | {"out": "here"}).items() for part in ("-p", *item)]
    notebook = NOTEBOOKS / "lrgae" / "link_prediction.ipynb"
    command = [sys.executable, "-m", "papermill", notebook, "out.ipynb", *flags]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    runs = gaelib.results(tmp_path / "here" / "runs")
    assert len(runs) == 2 * 3 * 2 and set(runs["dataset"]) == {"Karate", "Digits"}
    assert set(zip(runs["preset"], runs["variant"])) == {("paper", "")}
    assert "Digits (toy data)" in read(tmp_path / "out.ipynb")


def test_a_dry_run_lists_what_the_store_lacks_and_makes_nothing(call, tmp_path, monkeypatch):
    monkeypatch.setenv("GAELIB_DATA", str(tmp_path / "data"))
    gaelib.benchmark("clustering", "gae", "Karate", [1], store="out/runs")
    before = sorted(tmp_path.rglob("*"))
    names = "lrgae/clustering lrgae/link_prediction"
    flags = "--methods gae --seeds 3 --datasets Karate,Cora --device cpu"
    error, listing = call(f"reproduce {names} {flags} --dry-run")
    assert error is None and "Missing runs: 11." in listing and "time for 5" in listing
    assert " 0,2 " in listing and sorted(tmp_path.rglob("*")) == before
    shipped = gaelib.results().query("task == 'clustering' and device == 'cpu' and variant == ''")
    cora = shipped.query("method == 'gae' and dataset == 'Cora' and preset == 'paper'")
    assert f" {3 * cora['seconds'].median():.0f} s " in listing


def test_the_library_runs_no_notebook_source_and_knows_no_paper():
    for path in Path(gaelib.__file__).parent.rglob("*.py"):
        assert not re.search(r"(?<![\w.])(exec|eval)\(", read(path)), path
        assert "gaelib_papers" not in read(path) or path.parent.name == "cli", path
