"""Time and memory on generated graphs of millions of nodes, and of a grid on several cores."""

import json
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
import torch
from torch_geometric.data import Data

import gaelib
from gaelib.experiments.machine import describe_machine
from gaelib.files import NOTEBOOKS
from gaelib_benchmarks.process import time_python, version_of

FEATURES, CLASSES, SAME_CLASS = 128, 20, 0.8
EDGES_PER_NODE = 5
_PYTHON = """
import sys, gaelib
graph = gaelib.read_graph(*sys.argv[1:])
gaelib.Embedder(device="cpu").fit_transform(graph)
gaelib.Embedder(device="cpu", task="link_prediction").fit(graph).predict_links(graph, each=True)
"""


def generate(nodes: int, edges: int, seed: int = 0) -> Data:
    """A graph with classes, whose degrees follow a power law with an exponent of 2.5."""
    rng, per_class = np.random.default_rng(seed), nodes // CLASSES
    source = rng.integers(nodes, size=edges)
    same = rng.random(edges) < SAME_CLASS
    classes = np.where(same, source % CLASSES, rng.integers(CLASSES, size=edges))
    target = (per_class * rng.random(edges) ** 3).astype(int) * CLASSES + classes
    y = torch.arange(nodes) % CLASSES
    x = torch.from_numpy(rng.standard_normal((nodes, FEATURES), dtype=np.float32))
    x[torch.arange(nodes), y] += 1
    return Data(x, torch.from_numpy(np.stack([source, target])), y=y)


def _write(shape: str, nodes: int, folder: str) -> list[str]:
    graph, files = generate(nodes, EDGES_PER_NODE * nodes), [f"{folder}/edges.csv"]
    edges = pd.DataFrame(graph.edge_index.T.numpy(), columns=["source", "target"])
    if shape == "two-sided":  # the sources are four fifths of the nodes
        edges = pd.DataFrame({"user": edges["source"] % (nodes * 4 // 5), "item": edges["target"]})
        edges["item"] %= nodes // 5
    edges.to_csv(files[0], index=False)
    if shape == "features":
        files.append(f"{folder}/nodes.parquet")
        table = pd.DataFrame(graph.x.numpy()).add_prefix("x").rename_axis("id").reset_index()
        table.to_parquet(files[1])
    return files


def time_own_graph(timed: str, shape: str, nodes: int, checkout: str = "") -> dict[str, Any]:
    """A process that reads a generated graph from files, from its start to its exit.

    `timed` is the command "embed" or "links", or "python" or "tutorial", which do both jobs.
    `shape` is "edges", "features" or "two-sided".
    """
    with TemporaryDirectory() as folder:
        files = _write(shape, nodes, folder)
        options = [files[0], f"--out={folder}/out.parquet", "--device=cpu"]
        options += [f"--nodes={file}" for file in files[1:]]
        given = json.dumps(dict(zip(["edges", "nodes"], files)) | {"out": f"{folder}/out"})
        tutorial = str(NOTEBOOKS / "tutorials" / "02_your_own_graph.ipynb")
        arguments = {
            "embed": ["-m", "gaelib", "embed", *options],
            "links": ["-m", "gaelib", "links", *options, "--each", "--top=10"],
            "python": ["-c", _PYTHON, *files],
            "tutorial": ["-m", "papermill", tutorial, f"{folder}/done.ipynb", "-y", given],
        }
        figures = time_python(arguments[timed], checkout=checkout)[1]
    job = {"timed": timed, "shape": shape, "nodes": nodes, "version": version_of(checkout)}
    return describe_machine(torch.device("cpu"), {}) | job | figures


def time_minibatches(nodes: int, edges: int) -> dict[str, Any]:
    """One epoch of `maskgae` in mini-batches and all embeddings, in a process of its own."""
    job = {"timed": "fit", "nodes": nodes, "edges": edges}
    return job | json.loads(time_python(["-m", __name__, str(nodes), str(edges)])[0][-1])


def time_jobs(jobs: int, notebook: str, **options: Any) -> dict[str, Any]:
    """The wall time of `gaelib reproduce --jobs`, and the sum of its runs' own times."""
    with TemporaryDirectory() as out:
        options |= {"jobs": jobs}
        flags = [f"--{name}={value}" for name, value in (options | {"out": out}).items()]
        flags.append("--force")
        seconds = time_python(["-m", "gaelib", "reproduce", notebook, *flags])[1]["seconds"]
        runs = gaelib.results(Path(out, "runs")).drop_duplicates(["method", "dataset", "seed"])
    working = round(runs["seconds"].sum(), 1)
    return {"timed": "jobs", "seconds": seconds, "working_seconds": working} | options


def _fit_in_minibatches(nodes: int, edges: int) -> dict[str, Any]:
    graph, start = generate(nodes, edges), time.perf_counter()
    z = gaelib.Embedder("maskgae", device="cpu", epochs=1, minibatch=True).fit_transform(graph)
    found = {"seconds": round(time.perf_counter() - start, 1)}
    found |= describe_machine(torch.device("cpu"), {})
    # A sample shows that the embeddings learnt the classes.
    shown = Data(edge_index=torch.empty(2, 0, dtype=torch.long), y=graph.y[-20_000:])
    shown.num_nodes = len(shown.y)
    split = gaelib.split("node_classification", shown)
    for key, rows in ("accuracy", z), ("raw_accuracy", graph.x):
        found[key] = gaelib.evaluate(split, rows[-20_000:])["accuracy"]
    return found


if __name__ == "__main__":
    print(json.dumps(_fit_in_minibatches(*map(int, sys.argv[1:]))))
