"""One side of a timing. Takes a job as JSON, and prints the figures for each of its methods."""

import json
import statistics
import sys
import time
from functools import partial
from typing import Any

import torch

import gaelib
from gaelib.data.catalogue import COLLECTION, TYPED, kind_of_name
from gaelib.embedder import Embedder
from gaelib.experiments.benchmark import benchmark
from gaelib.experiments.machine import describe_machine, reset_peak_memory
from gaelib.methods.recipe import method_class
from gaelib.nn.targets import whitened_pca
from gaelib.runtime import choose_device, uses_bfloat16
from gaelib.tasks import usual_task
from gaelib_benchmarks import plain_costly, plain_pyg, plain_tasks
from gaelib_benchmarks.arithmetic import share_of_products
from gaelib_benchmarks.plain_colagae import ColaGAE


def _baseline(method: str, graph: Any, recipe: Any, device: torch.device) -> list[float]:
    kind, epochs = kind_of_name(graph.name), recipe.epochs
    if kind == COLLECTION:
        plain_tasks.classify_graphs(graph, epochs, device)
        return []
    if kind == TYPED:
        return plain_pyg.step_seconds(plain_tasks.TypedMaskGAE(graph), graph, epochs, device)
    others: dict[str, Any] = {
        "colagae": partial(ColaGAE, settings=recipe),
        "s2gae": plain_costly.S2GAE,
        "bgrl": plain_costly.BGRL,
        "gigamae": lambda features: plain_costly.GiGaMAE(
            features, graph.num_nodes, whitened_pca(graph.x, recipe.pca_share).shape[1]
        ),
    }
    model = (plain_pyg.METHODS | others)[method](graph.num_features)
    return plain_pyg.step_seconds(model, graph.sort(), epochs, device)


def measure(method: str, graph: Any, job: dict[str, Any]) -> dict[str, Any]:
    device, task = choose_device(job["device"]), usual_task(kind_of_name(graph.name))
    settings = job["settings"] | ({"epochs": job["steps"]} if job["steps"] else {})
    recipe = gaelib.recipe(method, graph.name, task, **settings).settings
    reset_peak_memory(device)
    start = time.perf_counter()
    if job["side"] == "baseline":
        seconds = _baseline(method, graph, recipe, device)
    elif job["steps"] and method_class(method).supervised:
        runs = benchmark(task, method, graph.name, 1, device=str(device), **settings)
        seconds = [runs["step_ms"].item() / 1000] * 2
    elif job["steps"]:
        model = Embedder(method, preset="paper", device=str(device), **settings)
        seconds = model.fit(graph).history_.seconds
    else:
        benchmark(task, method, graph.name, 1, device=str(device), **settings)
    # The first step also sorts the graph and warms up, on both sides.
    elapsed = statistics.median(seconds[1:]) if job["steps"] else time.perf_counter() - start
    precision = "bfloat16" if uses_bfloat16(recipe.precision, device) else "float32"
    found = {"ms": round(1000 * elapsed, 2), "precision": precision, **describe_machine(device, {})}
    if job.get("profiled"):
        found["products"] = round(share_of_products(model, graph), 3)
    return found


if __name__ == "__main__":
    job = json.loads(sys.argv[1])
    graph = gaelib.load(job["dataset"])
    print(json.dumps({m: measure(m, graph, job) for m in job["methods"]}))
