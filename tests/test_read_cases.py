"""Files as people publish them. Each kind has a file in tests/cases, and more inputs here."""

from pathlib import Path

import networkx as nx
import pandas as pd
import pytest

from gaelib import read_graph

CASES = Path(__file__).parent / "cases"


@pytest.fixture
def read(tmp_path):
    """Takes the name of a case, or a file's text with / for each line end."""

    def read(given, name="edges.txt", **options):
        if "." in given and " " not in given and (CASES / given).exists():
            return read_graph(CASES / given, **options)
        (tmp_path / name).write_text(given.replace(" / ", "\n") + "\n", "utf-8")
        return read_graph(tmp_path / name, **options)

    return read


def summary(graph):
    """Nodes/edges, and then the sides' sizes and whether there are weights and times."""
    parts = [f"{graph.num_nodes}/{graph.num_edges // 2}"]
    if "side" in graph:
        assert (graph.side[graph.edge_index[0]] != graph.side[graph.edge_index[1]]).all()
        parts.append("{}+{}".format(*graph.side.long().bincount().tolist()))
    return " ".join(parts + [word for word in ("weight", "time") if f"edge_{word}" in graph])


GRAPHS = {
    "two sets of ids": {
        "sides_header.csv": "7/6 3+4 weight time",
        "sides_konect.txt": "7/5 3+4",
        "sides_bare.data": "4/3 weight time",
        "student_id,course_id / 1,1 / 1,2 / 2,1": "4/3 2+2",
        "userId,movieId,tag / 1,1,fun / 1,2,dull / 2,1,long": "4/3 2+2",
        "USERID;ISBN / 1;1 / 2;1 / 2;3": "4/3 2+2",
        "% bip posweighted / 1 1 4 / 1 2 2 / 2 2 1": "4/3 2+2 weight",
        "source,target / a,x / b,x / b,y": "4/3 2+2",
        "user_id,friend_id / 1,2 / 2,3": "3/2",
        "source,target / hub,a / hub,b": "3/2",
        "1::7::5::978300760 / 2::7::3::978302109 / 2::9::3::978302119": "4/3 2+2 weight time",
    },
    "the ends": {
        "calls.csv": "4/4 time",
        "jobs.csv": "5/4 3+2 time",
        "orders.csv": "6/5 3+3",
        "triples.tsv": "4/5",
        "triples_header.tsv": "4/3",
        "graph.sif": "4/3",
        "start,end,host,guest / 09:00,09:30,a,b / 10:00,10:20,b,c / 11:00,11:10,c,a": "3/3",
        "tenant,flat,from,to / a,F1,2020-01-05,2021-03-01 / b,F1,2021-04-01, / b,F2,2019-01-01,": (
            "4/3 2+2 time"
        ),
        "invoice_no,buyer,article / 71,a,x / 72,a,y / 73,b,x": "4/3 2+2",
        "tx,user_id,item_id / 5,1,1 / 6,1,2 / 7,2,1": "4/3 2+2",
        "a likes b / b likes c / c hates a": "3/3",
        "1700000000 a b / 1700000050 b c": "3/2 time",
        "trip_id,start_time,start_station_id,end_station_id,bike_id / 1,2020-01-01 10:00,4,5,9 / "
        "2,2020-01-02 11:00,5,6,9": "3/2 time",
        "date,home_team,away_team,city / 1990-01-02,A,B,X / 1990-02-03,B,C,Y": "3/2 time",
        "person,friend,age1,age2 / a,b,30,31 / b,c,31,44": "3/2",
        "source,target,type,label / 2001,2002,Directed,x / 2002,2003,Directed,y": "3/2",
        '"from" "to" / "1" "a b" "c" / "2" "c" "d"': "3/2",
        "product_id,buyer_id,order_id / p,c,1 / q,c,2 / p,d,3": "4/3 2+2",
        "id,boss,team / 1,3,x / 2,3,y / 3,1,x": "3/2",
        "1876543201 1876543202 7 / 1876543202 1876543203 9": "3/2 weight",
        "a -> b / b -> c": "3/2",
        "sp|P1|A sp|P2|B / sp|P2|B sp|P3|C": "3/2",
        "from,to / 1,2.0 / 2,3.0": "3/2",
    },
    "matrices": {
        "matrix_header_only.csv": "4/4",
        "matrix_labelled.csv": "4/4",
        "matrix_bare.csv": "5/5",
        "matrix_two_mode.csv": "9/10 5+4",
        "0 2.5 0 / 2.5 0 1 / 0 1 0": "3/2 weight",
        "0,1,2 / 0,1,0 / 1,0,1 / 0,1,0": "3/2",
        ",1,2,3 / 1,0,4,0 / 2,4,0,2 / 3,0,2,0": "3/2 weight",
        "name;a;b;c / a;-;1; / b;;-;1 / c;;;-": "3/2",
        "plant,bee,fly,moth / rose,12,0,0 / iris,0,3,0 / sage,0,1,7": "6/4 3+3 weight",
        "user,10,11,12 / 1,1,0,0 / 2,0,1,0 / 3,0,0,1 / 4,1,0,0 / 5,0,1,0": "8/5 5+3",
        "Contacts /  / ,a,b,c, / a,0,1,0, / b,1,0,1, / c,0,1,0,": "3/2",
        "1 0 0 1 / 0 1 0 1 / 0 0 1 0": "7/5 3+4",
        "1 2 5 / 2 3 4 / 3 1 2": "3/3 weight",
        "0 1 1 / 0 2 1 / 1 2 1": "3/3 weight",
        ",source,target / 0,0,1 / 1,1,2 / 2,2,0": "3/3",
        ",0,1 / 0,5,6 / 1,6,7 / 2,7,5": "3/3",
    },
    "rows that are no edges": {
        "count_line.txt": "5/6",
        "4 5 / 1 2 / 2 3 / 3 4 / 4 1 / 1 3": "4/5",
        "3 / 1 2 / 2 3": "3/2",
        "3 2 / 1 2 7 / 2 3 9": "3/2 weight",
    },
    "ids typed in two ways": {
        "no_break_space.csv": "3/3",
        "from,to / Li\u202fWu,\u200bBo / Bo,Cy / Cy,Li Wu": "3/3",
    },
    "other formats": {
        "graph.gml": "2/1",
        "graph.gexf": "2/1",
        "graph.net": "3/2 weight",
        "graph.adjlist": "4/4",
        "graph.mtx": "4/3",
        'Creator "x" / graph [ node [ id 1 label "a" ] node [ id 2 label "a" ] / '
        "edge [ source 1 target 2 ] edge [ source 1 target 2 ] ]": "2/1",
        "%%MatrixMarket matrix coordinate real general / 2 3 2 / 1 1 2.5 / 2 3 1": "5/2 2+3 weight",
    },
    "mixed blanks": {
        " / ".join(f"{n}{' ' if n == 2900 else chr(9)}{n + 1}" for n in range(3000)): "3001/3000",
        " / ".join(f"{n}{chr(9) if n == 90 else ' '}{n + 1}" for n in range(99)): "100/99",
    },
}


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        pytest.param(given, expected, id=f"{kind}: {given[:40]}")
        for kind, inputs in GRAPHS.items()
        for given, expected in inputs.items()
    ],
)
def test_the_graph_is_the_one_that_was_meant(read, given, expected):
    assert summary(read(given)) == expected


@pytest.mark.parametrize(
    ("given", "weights"),
    [
        ("nx_dict_comma.csv", [2, 9, 4]),
        ("weight_freq.csv", [3, 12, 1]),
        ("weight_suffix.txt", [410, 905, 150]),
        ("a\tb\t{'hue': 'x', 'weight': np.float64(2.5)} / b\tc\t{}", [2.5, 1]),
        ("from,to,p_value,email_count / a,b,0.01,4 / b,c,0.2,7", [4, 7]),
        ("origin,dest,passengers / a,b,40 / b,c,70", [40, 70]),
        ("from;to;weight / a;b;1.250 / b;c;2,5", [1250, 2.5]),
    ],
)
def test_weights_are_found(read, given, weights):
    graph = read(given)
    assert graph.edge_weight[graph.edge_index[0] < graph.edge_index[1]].tolist() == weights


@pytest.mark.parametrize(
    ("given", "message", "options", "expected"),
    [
        ("negatives_as_edges.csv", "--weight label", {"weight": "label"}, "4/3 weight"),
        ("u,v,exists / 1,2,True / 2,3,False", "--weight exists", {"weight": "none"}, "3/2"),
        ("from,to,rating / a,b,4 / b,c,-9", "--weight none", {"weight": "none"}, "3/2"),
        ("thousands.csv", "--decimal", {"decimal": ","}, "4/3 weight"),
        ("from\tto\tn / a\tb\t1.253 / b\tc\t98", "--decimal", {"decimal": "."}, "3/2 weight"),
        ("nurse_id,ward_id / 1,2 / 2,1 / 2,2", "--bipartite", {"bipartite": True}, "4/3 2+2"),
        ("3 3 / 1 2 / 2 3 / 3 1", "--header", {"header": True}, "3/3"),
        ("drug,target,source / d,p,x / e,p,x / e,q,y", "--source", {"source": 1}, "4/3 2+2"),
        (",A,B,C / a,0,1,0 / b,1,0,0 / c,0,1,0", "--bipartite", {"bipartite": True}, "6/3 3+3"),
        ("plant,x,y / a,4,3 / b,2,5 / c,7,9", "--source", {"source": 1, "target": 2}, "6/3"),
        ("plant,x,y / a,.4,.3 / b,.2,.5", "--source", {"source": 1, "target": 2}, "4/2"),
        ("a,b,1999 / b,c,2004", "--time 3", {"time": 3}, "3/2 time"),
        (
            "order_id,buyer_id,item_id / 1,1,1 / 1,1,2 / 2,2,1",
            "--source and --target",
            {"source": "buyer_id", "target": "item_id"},
            "4/3 2+2",
        ),
    ],
)
def test_a_doubt_names_the_option_that_settles_it(read, given, message, options, expected):
    with pytest.raises(ValueError, match=message):
        read(given)
    assert summary(read(given, **options)) == expected


@pytest.mark.parametrize(
    ("given", "name"),
    [
        ("neo4j.csv", "Neo4j"),
        ("nodes_sparse.json", "JSON"),
        ("digraph G { / a -> b; / }", "Graphviz"),
        ("c a graph / p edge 2 1 / e 1 2", "DIMACS"),
        ("*Vertices 3 / *Arcslist / 1 2 3", "Pajek"),
        ("graph [ node [", "GML"),
    ],
)
def test_a_format_that_is_not_read_is_named(read, given, name):
    with pytest.raises(ValueError, match=rf"^[^,]*: .*{name}"):
        read(given)


def test_sif_rows_may_have_any_number_of_targets(read):
    assert summary(read("a pp b c d / b pd c / e", "graph.sif")) == "5/4"


def test_sides_keep_their_ids_and_names(read):
    assert summary(read("sides_bare.data", bipartite=True)) == "7/6 3+4 weight time"
    assert summary(read("sides_header.csv", bipartite=False)) == "4/3 weight time"
    graph = read("sides_header.csv")
    assert (graph.side_names, "".join(graph.node_ids)) == (["userId", "movieId"], "1122334")
    assert graph.side.tolist() == [False, True, True, False, True, False, True]
    assert graph.edge_time[:2].tolist() == [1500000100, 1500000050]


@pytest.mark.parametrize(
    "dates",
    [
        ("2024-01-31", "2024-02-01T12:00Z"),
        ("31/01/2024", "01/02/2024 12:00"),
        ("Jan 31, 2024", "1 Feb 2024 12:00"),
    ],
)
def test_dates_become_unix_times(read, dates):
    graph = read("from;to;sent / a;b;{} / b;c;{}".format(*dates))
    assert graph.edge_time.unique().tolist() == [1706659200, 1706788800]


@pytest.mark.parametrize("relabel", [int, "n{}".format])
def test_what_networkx_writes_is_read_back(tmp_path, relabel):
    network = nx.relabel_nodes(nx.karate_club_graph(), relabel)
    matrix = nx.to_pandas_adjacency(network)
    matrix.to_csv(tmp_path / "labelled.csv")
    matrix.to_csv(tmp_path / "header.csv", index=False)
    for form in "gml", "gexf", "graphml", "pajek", "adjlist", "edgelist", "weighted_edgelist":
        plain = nx.relabel_nodes(nx.Graph(network.edges(data=True)), str)
        getattr(nx, f"write_{form}")(plain, tmp_path / f"graph.{form}")
    wanted = {frozenset(map(str, edge)) for edge in network.edges}
    for given in matrix, *tmp_path.iterdir():
        graph = read_graph(given)
        pairs = graph.node_ids[graph.edge_index.T.numpy()]
        assert {frozenset(map(str, pair)) for pair in pairs} == wanted
        assert "adjlist" in str(given) or graph.edge_weight.sum() == 2 * network.size("weight")


@pytest.fixture
def nodes(tmp_path):
    def nodes(given, edges=CASES / "ring.csv", **options):
        if " / " in given:
            (tmp_path / "nodes.csv").write_text(given.replace(" / ", "\n"), "utf-8")
        return read_graph(
            edges, tmp_path / "nodes.csv" if " / " in given else CASES / given, **options
        )

    return nodes


@pytest.mark.parametrize(
    ("given", "columns", "classes"),
    [
        ("nodes_label_twice.csv", "age", ["cook", "smith"]),
        ("id,class,kind,f / 0,1,x,5 / 1,2,y,6 / 2,1,x,7 / 3,2,y,7", "f", ["1", "2"]),
        ("nodes_target.csv", "", ["0", "1"]),
        ("id,f,fraudLabel / 0,2,1 / 1,3,0 / 2,4,1 / 3,5,1", "f", ["0", "1"]),
        ("nodes_caption.csv", "faction", None),
        ("Id,Label,modularity_class / 0,0,1 / 1,1,1 / 2,2,0 / 3,3,0", "", ["0", "1"]),
        ("nodes_measures.csv", "h_index body_mass_index revenue serial", None),
        (
            "id,price_index,shop_id,split / 0,3,1,train / 1,4,1,train / 2,9,2,test / 3,1,2,test",
            "price_index",
            None,
        ),
        ("nodes_mixed.csv", "age town joined about", None),
        (
            "id;email;paid;plan / 0;a@x;1,5;S / 1;b@x;n/a;M / 2;c@x;2;S / 3;d@x;;S",
            "paid plan",
            None,
        ),
        ("nodes_packed.txt", " ".join(f"feature_{n}" for n in range(6)), ["0", "1"]),
        ('id,v / 0,"[1.5, 2]" / 1,"[0, -1e-3]" / 2, / 3,"[3, 4]"', "v_0 v_1", None),
    ],
)
def test_features_and_labels(nodes, given, columns, classes):
    graph = nodes(given)
    assert [rule["column"] for rule in getattr(graph, "encoding", [])] == columns.split()
    assert getattr(graph, "class_names", None) == classes


def test_large_close_values_stay_apart(nodes):
    assert nodes("nodes_measures.csv").x[:, 3].tolist() == [0, 1, 2, 3]


def test_attributes_of_graph_files(read, tmp_path):
    assert read("drawing.graphml").x is None
    assert read("partial_attribute.graphml").x.tolist() == [[3.5, 1], [2, 0], [5, 0]]
    network = nx.path_graph(3)
    for node in network:
        network.add_node(node, x=node / 2, y=0.5 - node, color="#00f", bipartite=node % 2)
    network.add_node(1, docks=4)
    nx.write_gml(network, tmp_path / "drawn.gml")
    graph = read_graph(tmp_path / "drawn.gml")
    assert (graph.feature_names, summary(graph)) == (["docks", "docks is missing"], "3/2 2+1")


def test_a_node_table_describes_either_side(nodes):
    def ages(table, **options):
        graph = nodes(table, CASES / "sides_header.csv", **options)
        listed = graph.x[:, 1] == 0
        return graph.side[listed].tolist(), graph.x[listed, 0].tolist(), graph.num_nodes

    assert ages("movieId,age / 1,5 / 2,6 / 3,7 / 4,9") == ([True] * 4, [5, 6, 7, 9], 7)
    assert ages("id,age / 3,30 / 2,20 / 1,10") == ([False] * 3, [30, 20, 10], 7)
    either = "id,age / 1,5 / 2,6 / 3,7 / 4,9 / 5,9"
    with pytest.raises(ValueError, match="--node-side userId or movieId"):
        ages(either)
    assert ages(either, node_side="userId") == ([False] * 5, [5, 6, 7, 9, 9], 9)


def test_frames_are_read_as_their_files_are(tmp_path):
    edges, table = pd.read_csv(CASES / "ring.csv"), pd.read_csv(CASES / "nodes_mixed.csv")
    expected = read_graph(CASES / "ring.csv", CASES / "nodes_mixed.csv")
    table.to_parquet(tmp_path / "nodes.parquet")
    dated = table.assign(joined=pd.to_datetime(table.joined), town=table.town.astype("category"))
    for given in table, dated.set_index("id"), table.drop(columns="id"), tmp_path / "nodes.parquet":
        graph = read_graph(edges.astype({"to": float}), given)
        assert [(type(node), node) for node in graph.node_ids] == [(int, n) for n in range(4)]
        assert (graph.encoding, graph.x.tolist()) == (expected.encoding, expected.x.tolist())
        assert graph.edge_index.tolist() == expected.edge_index.tolist()
