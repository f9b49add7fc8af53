"""A node table's encoding, and its use on a later table."""

import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from typer.testing import CliRunner

from gaelib import read_graph
from gaelib.cli import app
from gaelib.data import encoding
from gaelib.data.convert import as_graph
from gaelib.data.encoding import encoding_of, with_encoding

EDGES = pd.DataFrame({"source": [0, 1, 2], "target": [1, 2, 3]})
TABLE = {
    "id": [0, 1, 2, 3],
    "age": [10, None, 30, 20],
    "town": ["Ely", "Rye", "ely ", "Rye"],
    "seen": ["31/01/2020", "01/07/2021", "01/01/2022", "01/01/2022"],
    "about": ["a red boat", "a red kite", "one blue boat", ""],
}


def read(**changes):
    return read_graph(EDGES, pd.DataFrame(TABLE | changes))


def features(graph, node):
    return {name: x for name, x in zip(graph.feature_names, graph.x[node].tolist()) if x}


def test_each_kind_of_column_becomes_features():
    words = {"about:a": 1, "about:red": 1, "about:kite": 1}
    expected = {"age": 20, "age is missing": 1, "town=rye": 1, "seen": 2021.5, **words}
    assert features(read(), 1) == pytest.approx(expected, abs=0.01)


def test_a_later_table_gets_the_saved_features():
    first = read()
    saved = json.loads(json.dumps(encoding_of(first)))
    later = read(
        age=[1, 2, 3, None], town=["Ely", "New", "Old", ""], seen=["01/07/2021"] * 4, about="Red"
    )
    graph = with_encoding(later, saved)
    assert graph.feature_names == first.feature_names != later.feature_names
    assert features(graph, 0) == pytest.approx(
        {"age": 1, "town=ely": 1, "seen": 2021.5, "about:red": 1}, abs=0.01
    )
    assert features(graph, 3).keys() == {"age", "age is missing", "seen", "about:red"}
    with pytest.raises(ValueError, match="lacks the fitted feature 'town'"):
        with_encoding(read_graph(EDGES, pd.DataFrame(TABLE).drop(columns="town")), saved)


def test_a_model_with_only_names_gets_those_columns_unchanged():
    graph = read(label=list("abab"), code=[0, 1, 0, 1], serial=np.arange(4) + 5e10)
    assert "code" not in graph.feature_names
    assert with_encoding(graph, None, ["serial", "code"]).x[1].tolist() == [np.float32(5e10), 1]


def test_features_that_the_user_replaced_are_left_alone():
    graph, saved = read(), encoding_of(read(town=list("aabb")))
    graph.x = graph.x * 2
    assert encoding_of(graph) is None
    assert with_encoding(graph, saved) is graph


def test_huge_tables_get_fewer_words(monkeypatch):
    monkeypatch.setattr(encoding, "MAX_CELLS", 16)
    assert read().encoding[-1]["values"] == ["a", "boat", "red"]


def test_the_graphs_of_a_collection_share_their_features():
    graphs = [nx.path_graph(3), nx.path_graph(3)]
    for network, atoms in zip(graphs, ("CCO", "CNN")):
        nx.set_node_attributes(network, dict(enumerate(atoms)), "atom")
    whole = as_graph(graphs)
    assert (whole.graph_ptr.tolist(), whole.x.argmax(1).tolist()) == ([0, 3, 6], [0, 0, 2, 0, 1, 1])
    assert as_graph([read(), read(town=list("aabb"))]).feature_names == read().feature_names


@pytest.mark.parametrize("column", ["plan", "about"])
def test_embed_classifies_unseen_nodes_from_a_category_or_text_alone(tmp_path, column):
    rng = np.random.default_rng(0)

    def vectors(name, *options):
        """Of 300 new nodes, whose edges and numbers say nothing about their four classes."""
        y, ids = rng.integers(0, 4, 300), np.array([f"{name}{n}" for n in range(300)])
        words = [[*(4 * rng.integers(0, 5, 3) + c), *rng.integers(20, 200, 6)] for c in y]
        telling = {
            "plan": [f"plan {chr(65 + 4 * rng.integers(3) + c)}" for c in y],
            "about": [" ".join(f"word{n}" for n in rng.permutation(row)) for row in words],
        }
        table = {"id": ids, "age": rng.normal(40, 9, 300), column: telling[column]}
        pd.DataFrame(table).to_csv(tmp_path / "nodes.csv", index=False)
        edges = pd.DataFrame(rng.choice(ids, (900, 2)), columns=["source", "target"])
        edges.to_csv(tmp_path / "edges.csv", index=False)
        files = [
            tmp_path / "edges.csv",
            "--nodes",
            tmp_path / "nodes.csv",
            "-o",
            tmp_path / "z.csv",
        ]
        result = CliRunner().invoke(app, ["embed", *map(str, [*files, *options])])
        assert result.exit_code == 0, result.output
        return pd.read_csv(tmp_path / "z.csv", index_col="id").loc[ids], y

    seen, unseen = vectors("a", "--save", tmp_path / "m"), vectors("b", "--model", tmp_path / "m")
    assert LogisticRegression(max_iter=1000).fit(*seen).score(*unseen) >= 0.9
