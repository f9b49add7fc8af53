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
from gaelib import cli
from gaelib.experiments.machine import describe_machine
from gaelib_benchmarks.timing import run_module

FEATURES, CLASSES, SAME_CLASS = 128, 20, 0.8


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


def time_large_graph(timed: str, nodes: int, edges: int, method: str = "maskgae") -> dict[str, Any]:
    """Wall time and peak memory, in a process of its own.

    `timed` is "fit" for one epoch of `Embedder` in mini-batches and all embeddings, or "embed" or
    "links" for that command with its defaults, from a CSV edge list and a Parquet node table.
    """
    with TemporaryDirectory() as folder:
        if timed != "fit":
            graph = generate(nodes, edges)
            table = pd.DataFrame(graph.edge_index.T.numpy(), columns=["source", "target"])
            table.to_csv(Path(folder, "edges.csv"), index=False)
            table = pd.DataFrame(graph.x.numpy()).add_prefix("x").rename_axis("id").reset_index()
            table.to_parquet(Path(folder, "nodes.parquet"))
            del graph, table
        job = {"timed": timed, "method": method, "nodes": nodes, "edges": edges}
        output = run_module([__name__, json.dumps(job | {"folder": folder})], keep_memory=False)
    return job | json.loads(output.splitlines()[-1])


def time_jobs(jobs: int, dataset: str, methods: list[str], seeds: int) -> dict[str, Any]:
    """The wall time of `gaelib reproduce --jobs`, from start to exit."""
    with TemporaryDirectory() as out:
        options = {"datasets": dataset, "methods": ",".join(methods), "seeds": seeds, "jobs": jobs}
        flags = [f"--{name}={value}" for name, value in (options | {"out": out}).items()]
        start = time.perf_counter()
        run_module(["gaelib", "reproduce", "lrgae/node_classification", *flags], keep_memory=False)
        return {"timed": "jobs", "seconds": round(time.perf_counter() - start, 1)} | options


def _measure(timed: str, method: str, nodes: int, edges: int, folder: str) -> dict[str, Any]:
    found: dict[str, Any] = {}
    if timed == "fit":
        graph = generate(nodes, edges)
        model = gaelib.Embedder(method, device="cpu", epochs=1, minibatch=True)
        start = time.perf_counter()
        z = model.fit_transform(graph)
    else:
        files = [f"{folder}/edges.csv", f"--nodes={folder}/nodes.parquet"]
        options = [f"--out={folder}/out.parquet", f"--method={method}", "--device=cpu"]
        start = time.perf_counter()
        cli.keep_freed_memory()
        cli.app([timed, *files, *options], standalone_mode=False)
    found["seconds"] = round(time.perf_counter() - start, 1)
    found |= describe_machine(torch.device("cpu"), {})
    if timed == "fit":  # a sample shows that the embeddings learnt the classes
        shown = Data(edge_index=torch.empty(2, 0, dtype=torch.long), y=graph.y[-20_000:])
        shown.num_nodes = len(shown.y)
        split = gaelib.split("node_classification", shown)
        for key, rows in ("accuracy", z), ("raw_accuracy", graph.x):
            found[key] = gaelib.evaluate(split, rows[-20_000:])["accuracy"]
    return found


if __name__ == "__main__":
    print(json.dumps(_measure(**json.loads(sys.argv[1]))))
