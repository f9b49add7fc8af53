"""The sizes of data sets: measured, and as the papers quote them."""

from pathlib import Path

import pandas as pd

from gaelib.data.datasets import load


def measure(names: list[str]) -> pd.DataFrame:
    """Edges are counted in both directions. Homophily is the share that stay within a class."""
    rows = []
    for graph in map(load, names):
        source, target = graph.y[graph.edge_index]
        rows.append(
            {
                "dataset": graph.name,
                "nodes": graph.num_nodes,
                "edges": graph.num_edges,
                "features": graph.num_features,
                "classes": len(graph.y.unique()),
                "non-zero features %": 100 * int(graph.x.count_nonzero()) / graph.x.numel(),
                "homophily %": 100 * int((source == target).sum()) / graph.num_edges,
            }
        )
    return pd.DataFrame(rows)


def quoted() -> pd.DataFrame:
    return pd.read_csv(Path(__file__).with_name("statistics.csv"))
