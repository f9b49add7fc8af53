"""Taking timings, and keeping them as records."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from gaelib.experiments.records import results
from gaelib.files import REPORTS, write_text
from gaelib.progress import progress
from gaelib_benchmarks.process import run_python, time_python

KEYS = {
    "speed": ["timed", "device", "precision", "dataset", "method"],
    "scale": ["timed", "datasets", "shape", "method", "nodes", "jobs", "version"],
}
# Only what every release offers, so that it can time an earlier one.
_EARLIER = """
import json, statistics, sys, gaelib
dataset, method, steps = sys.argv[1:]
model = gaelib.Embedder(method, preset="paper", device="cpu", epochs=int(steps))
seconds = statistics.median(model.fit(gaelib.load(dataset)).history_.seconds[1:])
print(json.dumps({"earlier_ms": round(1000 * seconds, 2), "earlier": gaelib.__version__}))
"""


def _last_json(arguments: list[str], whole: bool = False, **options: Any) -> dict[str, Any]:
    return json.loads((time_python if whole else run_python)(arguments, **options)[0][-1])


def _worker(keep_memory: bool = False, **job: Any) -> dict[str, dict[str, Any]]:
    arguments = ["-m", "gaelib_benchmarks.worker", json.dumps(job)]
    return _last_json(arguments, whole=not job["steps"], keep_memory=keep_memory)


def _command_line(dataset: str, methods: list[str], steps: int, device: str) -> dict[str, Any]:
    with TemporaryDirectory() as out:
        options = {"datasets": dataset, "methods": ",".join(methods), "seeds": 1, "out": out}
        options |= {"set": f"epochs={steps}", "device": device}
        flags = [f"--{name}={value}" for name, value in options.items()]
        run_python(["-m", "gaelib", "reproduce", "lrgae/node_classification", *flags])
        runs = results(Path(out) / "runs").itertuples()
        return {run.method: {"ms": run.step_ms, "precision": run.precision} for run in runs}


def time_beside_baseline(
    timed: str,
    datasets: list[str],
    methods: list[str],
    steps: int = 20,
    baseline_steps: int = 5,
    device: str = "cpu",
    earlier: str = "",
    **settings: Any,
) -> pd.DataFrame:
    """Milliseconds for gaelib and for the baseline, at the released settings.

    `timed` is one of:
    - "fit": the median step of `Embedder.fit`, with the allocator's default settings;
    - "command": the median step under `gaelib reproduce`, which keeps freed memory. So does the
      baseline then;
    - "run": a whole `benchmark` run with its evaluation, beside the baseline's training alone or,
      on a collection of graphs, its training and its SVM;
    - "costly": as "fit", with the share of products in a step, and the step of the gaelib in the
      folder `earlier`, if one is given;
    - "step": as "fit", with no baseline;
    - "memory": as "step", with a process for each method.
    """
    if timed == "run":
        steps = baseline_steps = 0
    groups = [[method] for method in methods] if timed == "memory" else [methods]
    rows = []
    for dataset, group in progress([(d, group) for d in datasets for group in groups], "timing"):
        job: dict[str, Any] = {
            "dataset": dataset,
            "methods": group,
            "device": device,
            "settings": settings,
        }
        if timed == "command":
            ours = _command_line(dataset, group, steps, device)
        else:
            ours = _worker(side="gaelib", steps=steps, profiled=timed == "costly", **job)
        theirs = {}
        if timed not in ("step", "memory"):
            theirs = _worker(timed == "command", side="baseline", steps=baseline_steps, **job)
        for method in group:
            machine = dict(theirs.get(method, {}))
            baseline = {
                f"baseline_{key}": machine.pop(key, None) for key in ("ms", "peak_memory_mb")
            }
            cell = {"timed": timed, "dataset": dataset, "method": method, "steps": steps}
            if earlier and timed == "costly":
                cell |= _last_json(["-c", _EARLIER, dataset, method, str(steps)], checkout=earlier)
            rows.append(cell | machine | ours[method] | baseline)
    return pd.DataFrame(rows)


def save_timings(timings: pd.DataFrame, out: Path, kind: str = "speed") -> None:
    """`kind` is "speed" for timings beside the baseline, or "scale"."""
    for _, row in timings.iterrows():
        name = "-".join(str(row[key]) for key in KEYS[kind] if pd.notna(row.get(key)))
        write_text(out / kind / f"{name}.json", row.to_json(indent=1) + "\n")


def read_timings(out: Path = REPORTS, kind: str = "speed") -> pd.DataFrame:
    paths = sorted((out / kind).glob("*.json"))
    return pd.DataFrame([json.loads(path.read_text(encoding="utf-8")) for path in paths])
