"""The sizes of data sets: measured, and as the papers quote them."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from gaelib.data.catalogue import COLLECTION, SINGLE, TYPED
from gaelib.data.datasets import load
from gaelib.display.table import Table, frame_table
from gaelib.experiments.grid import resolve_datasets


def measure(names: list[str]) -> pd.DataFrame:
    """Edges are counted as PyG stores them. A collection's nodes and edges are means per graph."""
    counters = {SINGLE: _single, COLLECTION: _collection, TYPED: _typed}
    rows = []
    for dataset in resolve_datasets(names):
        graph = load(dataset.name) if dataset.own is None else dataset.own
        rows.append({"dataset": dataset.name} | counters[dataset.kind](graph))
    return pd.DataFrame(rows)


def _single(graph: Any) -> dict[str, float]:
    sizes = {"nodes": graph.num_nodes, "edges": graph.num_edges, "features": graph.num_features}
    if graph.x is None or graph.y is None:
        return sizes
    source, target = graph.y[graph.edge_index]
    return sizes | {
        "classes": len(graph.y.unique()),
        "non-zero features %": 100 * int(graph.x.count_nonzero()) / graph.x.numel(),
        "homophily %": 100 * int((source == target).sum()) / graph.num_edges,
    }


def _collection(graphs: Any) -> dict[str, float]:
    return {
        "graphs": len(graphs),
        "nodes": round(sum(graph.num_nodes for graph in graphs) / len(graphs), 1),
        "edges": round(sum(graph.num_edges for graph in graphs) / len(graphs), 1),
        "features": graphs.num_features,
        "classes": graphs.num_classes,
    }


def _typed(graph: Any) -> dict[str, float]:
    (y,) = graph.y_dict.values()
    return {
        "nodes": graph.num_nodes,
        "edges": graph.num_edges,
        "classes": y.shape[1] if y.dim() == 2 else int(y.max()) + 1,
        "node types": len(graph.node_types),
        "relations": len(graph.edge_types),
    }


def measured() -> pd.DataFrame:
    """What `measure` gave for the benchmark data sets."""
    return pd.read_csv(Path(__file__).with_name("datasets.csv"))


def quoted() -> pd.DataFrame:
    return pd.read_csv(Path(__file__).with_name("statistics.csv"))


def table(counts: pd.DataFrame, caption: str) -> Table:
    """Shows whole numbers without decimals, though missing cells have made their columns float."""

    def whole(value: Any) -> Any:
        return int(value) if isinstance(value, float) and value.is_integer() else value

    shown = pd.DataFrame(
        {name: pd.Series(map(whole, counts[name]), dtype=object) for name in counts}
    )
    return replace(frame_table(shown, caption), data=counts)
