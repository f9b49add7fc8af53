"""Files in each released format keep opening, and give what they gave when they were saved."""

from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import torch
from torch_geometric.data import HeteroData

import gaelib

FORMAT_1 = Path(__file__).parent / "formats" / "1"


def with_features():
    graph = nx.path_graph("abcde")
    nx.set_node_attributes(graph, dict(zip(graph, [20.5, 31.0, 44.0, 52.5, 68.0])), "age")
    return graph


def typed():
    graph = HeteroData()
    graph["author"].num_nodes, graph["paper"].x = 2, torch.eye(3)
    graph["author", "writes", "paper"].edge_index = torch.tensor([[0, 0, 1], [0, 1, 2]])
    return graph


def typed_weighted():
    graph = typed()
    graph["author", "writes", "paper"].edge_weight = torch.tensor([10.0, 70.0, 40.0])
    return graph


GRAPHS = {
    "weighted": nx.karate_club_graph,
    "float_ids": lambda: nx.path_graph([1.0, 2.0, 3.0, 4.5, 5.0]),
    "two_columns": lambda: pd.DataFrame({"user": [*"aabbcd"], "item": [*"xyyzzx"]}),
    "ratings": lambda: pd.DataFrame(
        {"user": [*"aabbcd"], "item": [*"xyyzzx"], "rating": [5, 1, 4, 2, 3, 5]}
    ),
    "graphmae": with_features,
    "colagae": with_features,
    "links": with_features,
    "typed_weighted": typed_weighted,
    "features": with_features,
    "featureless": lambda: nx.lollipop_graph(4, 12),
    "collection": lambda: [nx.path_graph(3), nx.star_graph(4)],
    "typed": typed,
}


def vectors(model, name):
    z = model.transform(GRAPHS[name]())
    return np.concatenate(list(z.values())) if isinstance(z, dict) else z


@pytest.mark.parametrize("name", GRAPHS)
def test_a_model_of_format_1_opens_and_can_be_saved_again(name, tmp_path):
    gaelib.Embedder.load(FORMAT_1 / name).save(tmp_path)
    expected = np.loadtxt(FORMAT_1 / name / "vectors.txt")
    for folder in FORMAT_1 / name, tmp_path:
        np.testing.assert_allclose(vectors(gaelib.Embedder.load(folder), name), expected, atol=1e-3)


def test_a_record_of_format_1():
    runs = gaelib.results(FORMAT_1 / "runs")
    assert runs[["method", "dataset", "variant", "metric"]].values.tolist() == [
        ["maskgae", "Karate", "epochs=2", "auc"],
        ["maskgae", "Karate", "epochs=2", "ap"],
    ]
