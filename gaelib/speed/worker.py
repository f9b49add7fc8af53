"""One side of a timing. Takes a job as JSON, and prints the figures for each of its methods."""

import json
import statistics
import sys
import time
from typing import Any

import gaelib
from gaelib.experiments.machine import describe_machine, reset_peak_memory
from gaelib.runtime import choose_device, uses_bfloat16
from gaelib.speed import plain_pyg


def measure(side: str, method: str, graph: Any, job: dict[str, Any]) -> dict[str, Any]:
    device, steps, settings = choose_device(job["device"]), job["steps"], job["settings"]
    recipe = gaelib.recipe(method, graph.name, **settings).settings
    reset_peak_memory(device)
    start = time.perf_counter()
    if side == "baseline":
        seconds = plain_pyg.step_seconds(method, graph, steps or recipe.epochs, device)
    elif steps:
        model = gaelib.Embedder(
            method, preset="paper", device=str(device), epochs=steps, **settings
        )
        seconds = model.fit(graph).history_.seconds
    else:
        gaelib.benchmark("node_classification", method, graph.name, 1, device=str(device))
    # The first step also sorts the graph and warms up, on both sides.
    elapsed = statistics.median(seconds[1:]) if steps else time.perf_counter() - start
    precision = "bfloat16" if uses_bfloat16(recipe.precision, device) else "float32"
    return {"ms": round(1000 * elapsed, 2), "precision": precision, **describe_machine(device)}


if __name__ == "__main__":
    job = json.loads(sys.argv[1])
    graph = gaelib.load(job["dataset"])
    print(json.dumps({m: measure(job["side"], m, graph, job) for m in job["methods"]}))
