"""`gaelib embed` beside PecanPy's node2vec, and `gaelib links` beside implicit's ALS.

Each side reads the same edge file and writes a table, which one function then scores.
"""

from collections.abc import Callable
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
import torch
from scipy.io import loadmat
from torch_geometric.data import Data

import gaelib
from gaelib.data.catalogue import data_root
from gaelib.embedder.held_out import HoldOut
from gaelib_benchmarks.process import time_python

SPLITS = 3
_OURS = """
import time, gaelib.cli
gaelib.cli.tune_process()
import gaelib.embedder, gaelib.data.reading.read, gaelib.output
start = time.perf_counter()
gaelib.cli.app(standalone_mode=False)
print(time.perf_counter() - start, gaelib.__version__)
"""


def time_vectors(python: str = "") -> list[dict[str, Any]]:
    """On BlogCatalog. The score is the fair probe's micro-F1, with a tenth of the labels."""
    file = loadmat(str(data_root() / "field" / "blogcatalog.mat"), spmatrix=False)
    edges = pd.DataFrame(dict(enumerate(file["network"].nonzero())))
    labels = torch.from_numpy(file["group"].toarray())
    graph = Data(edge_index=torch.from_numpy(edges.to_numpy().T), y=labels, num_nodes=len(labels))

    def score(table: pd.DataFrame) -> float:
        z = torch.tensor(table.set_index("id").sort_index().to_numpy()).float()
        splits = (gaelib.split("node_classification", graph, seed) for seed in range(SPLITS))
        return fmean(gaelib.evaluate(split, z)["micro_f1"] for split in splits)

    contest = {"timed": "vectors", "dataset": "BlogCatalog", "metric": "micro-F1"}
    rows = _both(edges[edges[0] < edges[1]], ["embed"], "pecanpy", python, score)
    return [contest | row for row in rows]


def time_recommendations(python: str = "") -> list[dict[str, Any]]:
    """On Last.fm, without a random tenth of its edges. The score is their recall at 10."""
    files = (data_root() / "field" / f"lastfm-{part}1.txt" for part in ("data", "test"))
    listens = pd.concat(pd.read_csv(f, sep=r"\s+", names=["user", "item", "count"]) for f in files)
    whole = gaelib.read_graph(listens[["user", "item"]], bipartite=True)
    held = HoldOut.draw(whole, seed=0)
    known, wanted = (
        pd.DataFrame(torch.where(whole.side[pairs[0]], pairs.flip(0), pairs).T.numpy())
        .drop_duplicates()
        .set_axis(["source", "target"], axis=1)
        for pairs in (held.graph.edge_index, held.test.edges)
    )

    def score(lists: pd.DataFrame) -> float:
        found = wanted.merge(lists, how="left", indicator=True)["_merge"].eq("both")
        return 100 * found.groupby(wanted["source"].to_numpy()).mean().mean()

    contest = {"timed": "recommendations", "dataset": "Last.fm", "metric": "recall at 10"}
    command = ["links", "--each", "--top=10", "--bipartite", "--no-check"]
    return [contest | row for row in _both(known, command, "implicit", python, score)]


def _both(
    edges: pd.DataFrame,
    command: list[str],
    rival: str,
    python: str,
    score: Callable[[pd.DataFrame], float],
) -> list[dict[str, Any]]:
    rows = []
    with TemporaryDirectory() as folder:
        file, out = f"{folder}/edges.csv", f"{folder}/out.csv"
        edges.to_csv(file, header=False, index=False)
        theirs = [str(Path(__file__).with_name("rival_programs.py")), rival, file, out]
        ours = ["-c", _OURS, *command, file, f"--out={out}", "--device=cpu"]
        for tool, arguments, interpreter in (rival, theirs, python), ("gaelib", ours, ""):
            Path(out).unlink(missing_ok=True)
            lines, figures = time_python(arguments, python=interpreter)
            working, version = lines[-1].split()
            figures |= {"working_seconds": round(float(working), 2), "version": version}
            rows.append({"method": tool, "score": round(score(pd.read_csv(out)), 2), **figures})
    return rows
