"""Node tables: matching ids, and choosing the features and the label."""

import networkx as nx
import pandas as pd
import pytest

from gaelib.data.reading.read import read_graph

NODES = "id,age,label,height\nc,30,red,1.5\nb,20,,1.75\na,10,blue,2\n"
X = [[30, 1.5], [20, 1.75], [10, 2]]


@pytest.fixture
def read(tmp_path):
    def read(nodes, edges="source,target\na,b\nb,c\n", **options):
        (tmp_path / "edges.csv").write_text(edges, "utf-8")
        (tmp_path / "nodes.csv").write_text(nodes, "utf-8")
        return read_graph(tmp_path / "edges.csv", tmp_path / "nodes.csv", **options)

    return read


def test_the_label_is_not_a_feature(read, caplog):
    graph = read(NODES + "alone,1,red,1\n")
    assert graph.node_ids.tolist() == ["c", "b", "a", "alone"]
    assert graph.edge_index.tolist() == [[0, 1, 1, 2], [1, 0, 2, 1]]
    assert (graph.x[:3].tolist(), graph.feature_names) == (X, ["age", "height"])
    assert (graph.y.tolist(), graph.class_names) == ([1, -1, 0, 1], ["blue", "red"])
    assert "Features: age, height. Label: label." in caplog.text


def test_classes_and_keys_are_not_features(read, caplog):
    rows = "".join(f"{n},{node},{n + 9},{n},170000000{n},x\n" for n, node in enumerate("abc"))
    graph = read(",name,Class,size,seen,note\n" + rows)
    assert (graph.feature_names, graph.class_names) == (["size", "seen"], ["9", "10", "11"])
    assert "Left out: column 1, note." in caplog.text


@pytest.mark.parametrize(
    ("nodes", "options"),
    [
        (NODES.replace(",", ";").replace(".", ","), {}),
        ("All the people\n\n" + NODES, {}),
        (NODES.replace("id,", "person,"), {}),
        ("age,height,who\n30,1.5,c\n20,1.75,b\n10,2,a\n", {}),
        ("c 30 1.5 red\nb 20 1.75 red\na 10 2 blue\n", {}),
        ("c,30,1.5,0\nb,20,1.75,1\na,10,2,2\n", {"label": 4}),
        ("c,30,1.5,0\nb,20,1.75,1\na,10,2,2\n", {"features": "2-3"}),
        (NODES, {"features": ["age", "height"], "node_id": "ID"}),
        (NODES, {"features": "age,height"}),
        (NODES, {"header": False}),
        ("who,2020,2021\nc,30,1.5\nb,20,1.75\na,10,2\n", {}),
    ],
)
def test_other_layouts_give_the_same_features(read, nodes, options):
    graph = read(nodes, **options)
    assert (graph.node_ids.tolist(), graph.x.tolist()) == (["c", "b", "a"], X)


def test_the_node_table_settles_the_header_of_the_edges(read):
    assert read(NODES, "who,whom\na,b\n").num_edges == 2
    assert read(NODES, "a,b\nb,c\n", header=True).num_edges == 4


def test_accents_match_however_they_are_stored(read):
    assert read("id,f\né,1\nb,2\n", "from,to\ne\u0301,b\n").node_ids.tolist() == ["é", "b"]


def test_without_features_an_unlisted_node_is_just_unlabelled(read):
    graph = read("id,label\nb,x\na,y\n")
    assert (graph.node_ids.tolist(), graph.y.tolist()) == (["b", "a", "c"], [0, 1, -1])
    assert "x" not in graph


def test_many_columns_are_abridged(read, caplog):
    names = ",".join(f"w{column}" for column in range(1500))
    assert read(f"id,{names}\n" + "".join(f"{n}{',1' * 1500}\n" for n in "abc")).x.shape[1] == 1500
    assert "Features: w0, w1, w2, w3, w4, ..., w1499 (1,500 in all)." in caplog.text


@pytest.mark.parametrize(
    ("nodes", "options", "message"),
    [
        ("", {}, "nodes.csv: the file is empty"),
        (NODES + "b,1,red,1\n", {}, "nodes.csv, line 5.*'b' is already listed in line 3"),
        (NODES + "d,1\n", {}, "nodes.csv, line 5: .* has 2"),
        (NODES + "Total,60,,5.25\n", {}, "nodes.csv, line 5.*totals"),
        (NODES.replace("20", "2O"), {}, "nodes.csv, line 3, column 'age'.*'2O'"),
        (NODES.replace("20", "1e99"), {}, "nodes.csv, line 3, column 'age'"),
        (NODES.replace("c,", "d,"), {}, "nodes.csv.*such as 'c', are not listed"),
        (NODES.replace("blue", "Red"), {}, "'Red' and 'red'"),
        (NODES.replace("height", "age"), {}, "2 feature columns are called 'age'"),
        ("a,0.5,1\nb,1.5,2\nc,2.5,1\n", {}, "--label 3 or --label none"),
        (NODES, {"features": ["hieght"]}, "Did you mean 'height'"),
        (NODES, {"features": ["age"], "label": "age"}, "cannot also be a feature"),
    ],
)
def test_bad_input_names_the_place(read, nodes, options, message):
    with pytest.raises(ValueError, match=message):
        read(nodes, **options)


def test_integer_ids_match_across_formats(tmp_path):
    pd.DataFrame({"source": [1], "target": [2]}).to_excel(tmp_path / "e.xlsx", index=False)
    pd.DataFrame({"id": [2, 1], "v": [[1.0, 2], [3, 4]]}).to_parquet(tmp_path / "n.parquet")
    graph = read_graph(tmp_path / "e.xlsx", tmp_path / "n.parquet")
    assert (graph.node_ids.tolist(), graph.x.tolist()) == ([2, 1], [[1, 2], [3, 4]])


def test_graphml_brings_its_own_attributes(tmp_path):
    network = nx.Graph([("007", "7")])
    network.add_nodes_from([("007", {"age": 1, "team": 5}), ("7", {"age": 2, "team": 4})])
    nx.write_graphml(network, tmp_path / "g.graphml")
    graph = read_graph(tmp_path / "g.graphml", label="team")
    assert graph.node_ids.tolist() == ["007", "7"]
    assert (graph.x.tolist(), graph.y.tolist()) == ([[1], [2]], [1, 0])


@pytest.mark.parametrize(
    ("encoding", "ids"),
    [
        ("cp1252", "Müller Jörg François"),
        ("cp1250", "Łukasz Żaneta Michał"),
        ("cp1251", "Иван Пётр Анна"),
        ("gbk", "张三 李四 王五"),
        ("utf-16", "Zoë 田中 Åsa"),
    ],
)
def test_files_as_other_locales_save_them(tmp_path, encoding, ids):
    a, b, c = ids.split()
    edges = f"source;target\r\n{a};{b}\r\n{b};{c}\r\n"
    nodes = f"id;size\r\n{a};1,5\r\n{b};1.250,25\r\n{c};2\r\n"
    (tmp_path / "e.csv").write_bytes(edges.encode(encoding))
    (tmp_path / "n.csv").write_bytes(nodes.encode(encoding))
    graph = read_graph(tmp_path / "e.csv", tmp_path / "n.csv")
    assert (graph.node_ids.tolist(), graph.x.tolist()) == ([a, b, c], [[1.5], [1250.25], [2]])


def test_ids_that_differ_by_their_encoding_name_the_option(tmp_path):
    (tmp_path / "e.csv").write_bytes("source,target\nMuñoz,Peña\n".encode("cp1252"))
    (tmp_path / "n.csv").write_bytes("id,size\nMuñoz,1\nPeña,2\n".encode("cp850"))
    with pytest.raises(ValueError, match="not listed.*--encoding"):
        read_graph(tmp_path / "e.csv", tmp_path / "n.csv", encoding="cp1252")
