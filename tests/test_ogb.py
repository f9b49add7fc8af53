"""The OGB loader, on tiny archives with the layout of the real ones."""

import gzip
import subprocess
import sys
from zipfile import ZipFile

import numpy as np
import pytest
import torch
from graphs import communities

import gaelib
from gaelib_papers import published

GRAPH = communities()
CITATIONS = GRAPH.edge_index[:, GRAPH.edge_index[0] > GRAPH.edge_index[1]]
PARTS = {"train": range(40, 90), "valid": range(20, 40), "test": range(20)}
TABLES = {
    "arxiv": {
        "raw/edge": CITATIONS.T,
        "raw/node-feat": GRAPH.x,
        "raw/node-label": GRAPH.y,
        "raw/node_year": [2019] * 90,
        "raw/num-node-list": [90],
        **{f"split/time/{part}": nodes for part, nodes in PARTS.items()},
    },
    "mag": {
        "raw/relations/paper___cites___paper/edge": CITATIONS.T,
        "raw/relations/author___writes___paper/edge": [[500, 0], [501, 1]],
        "raw/node-feat/paper/node-feat": GRAPH.x,
        "raw/node-label/paper/node-label": GRAPH.y,
        **{f"split/time/paper/{part}": nodes for part, nodes in PARTS.items()},
    },
}


def files(name):
    for path, table in TABLES[name].items():
        rows = np.asarray(table).reshape(len(table), -1)
        text = "".join(",".join(map(str, row)) + "\n" for row in rows)
        yield f"{path}.csv.gz", gzip.compress(text.encode())


@pytest.fixture(params=TABLES)
def name(request, tmp_path, monkeypatch):
    monkeypatch.setenv("GAELIB_DATA", str(tmp_path / "data"))
    return request.param


@pytest.fixture
def unpacked(name, tmp_path):
    folder = tmp_path / "data" / f"ogbn_{name}"
    for path, content in files(name):
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
    return folder


def test_download_gives_the_graph_and_its_official_split(name, mirror):
    with ZipFile(mirror / f"{name}.zip", "w") as archive:
        for path, content in files(name):
            archive.writestr(f"{name}/{path}", content)
    graph = gaelib.load(f"OGBN-{name}")
    assert torch.equal(graph.x, GRAPH.x) and torch.equal(graph.y, GRAPH.y)
    split = gaelib.split("node_classification", graph)
    assert torch.equal(split.graph.edge_index, GRAPH.edge_index)
    found = split.train, split.validation, split.test
    assert [part.tolist() for part in found] == [list(part) for part in PARTS.values()]


def test_ogbs_own_folder_is_read_and_its_cache_is_left_alone(name, unpacked):
    theirs = unpacked / "processed" / "geometric_data_processed.pt"
    theirs.parent.mkdir()
    theirs.write_text("theirs")
    assert gaelib.load(f"ogbn-{name}").num_nodes == 90 and theirs.read_text() == "theirs"


def test_every_row_of_table_2_runs(name, unpacked):
    methods = published("colagae", 2)["method"].unique()
    grid = "node_classification", methods, f"ogbn-{name}", 1
    runs = gaelib.benchmark(*grid, epochs=1, width=16, hidden_width=0)
    assert set(runs["method"]) == set(methods)


@pytest.mark.parametrize("name", ["arxiv"], indirect=True)
def test_processes_that_first_load_at_once_all_succeed(name, unpacked, tmp_path):
    code = f"""
import os, pathlib, time, gaelib.data.datasets as datasets
ready = pathlib.Path({str(tmp_path)!r})
(ready / f"ready{{os.getpid()}}").touch()
while len(list(ready.glob("ready*"))) < 2:
    time.sleep(0.001)
assert datasets.load("ogbn-arxiv").num_nodes == 90
"""
    both = [subprocess.Popen([sys.executable, "-c", code]) for _ in range(2)]
    assert [process.wait(120) for process in both] == [0, 0]
