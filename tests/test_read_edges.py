"""Edge lists: ids, headers, weights, what is merged, and the forms that people save them in."""

import gzip
import re

import networkx as nx
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gaelib.data.reading import files
from gaelib.data.reading.read import read_graph

CSV = "source,target,weight\nZoë,José,1.5\nJosé,François,1250.25\n"
EDGES = {("Zoë", "José"): 1.5, ("José", "François"): 1250.25}


@pytest.fixture
def read(tmp_path):
    def read(content, name="edges.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_graph(path, **options)

    return read


def edges(graph):
    weights = [None] * graph.num_edges if graph.edge_weight is None else graph.edge_weight.tolist()
    pairs = zip(graph.edge_index.T.tolist(), weights)
    return {(graph.node_ids[a], graph.node_ids[b]): weight for (a, b), weight in pairs if a < b}


def test_five_rows_of_text_ids_need_nothing_else(read, caplog):
    graph = read("ann,bob\nbob,cy\ncy,di\ndi,ed\ned,ann\n")
    assert graph.node_ids.tolist() == ["ann", "bob", "cy", "di", "ed"]
    assert graph.node_ids.dtype == object
    assert set(graph.keys()) == {"edge_index", "num_nodes", "node_ids"}
    assert graph.num_edges == 10
    assert re.fullmatch(r"Read \S+edges.csv. Nodes: 5. Edges: 5. Ends: .*", *caplog.messages)


@pytest.mark.parametrize("header", ["", "source,target\n"])
@pytest.mark.parametrize(
    "ids",
    [
        ["007", "7", "1e3", "NA", "12345678901234567890"],
        ["1", "01", "+1", "0x1", "0", "00"],
        ["3", "0", "2", "1"],
        ["#python", "#java", "c#", "%rate"],
    ],
)
def test_ids_stay_as_typed(read, ids, header):
    rows = "".join(f"{a},{b}\n" for a, b in zip(ids, ids[1:]))
    assert read(header + rows).node_ids.tolist() == ids


def test_one_line_says_what_was_merged(read, caplog):
    assert list(edges(read("a,b\nb,c\nb,a\nc,c\nb,c\n"))) == [("a", "b"), ("b", "c")]
    assert "Merged: 2 repeated or mirrored. Dropped: 1 looped or of weight 0." in caplog.text


def test_repeats_add_and_mirrors_average(read, caplog):
    assert edges(read("from,to,weight\na,b,1\na,b,2\nb,a,5\nb,c,0\n")) == {("a", "b"): 4}
    assert "Dropped: 1" in caplog.text


SAVED = {
    "byte-order mark": CSV.encode("utf-8-sig"),
    "UTF-16": CSV.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "Windows-1252": CSV.encode("cp1252"),
    "gzip": gzip.compress(CSV.encode()),
    "old Mac": CSV.replace("\n", "\r"),
    "decimal commas": CSV.replace(",", ";").replace(".", ","),
    "thousands points": "source;target;weight\nZoë;José;1,5\nJosé;François;1.250,25\n",
    "thousands commas": CSV.replace("1250.25", '"1,250.25"'),
    "title": "Who knows whom\n\n" + CSV,
    "padded title": "Friends,,\n,,\n" + CSV + ",,\n,,\n",
    "groups above the header": "Details,,Values\n" + CSV,
    "groups above other names": "Details,,Values\n" + CSV.replace("source,target", "who,whom"),
    "long names above the header": "First person,Second person,Hours\n" + CSV,
    "two rows of groups": "Survey,,2024\n,Details,Values\n" + CSV,
    "separator line": "sep=;\n" + CSV.replace(",", ";"),
    "empty rows": CSV.replace("\n", "\n\n  \n"),
    "spaces": CSV.replace(",", " , "),
    "trailing separator": CSV.replace("\n", ",\n"),
    "other order": "Weight,Target,Source\n1.5,José,Zoë\n1250.25,François,José\n",
    "row numbers": ",who,whom,weight\n0,Zoë,José,1.5\n1,José,François,1250.25\n",
    "numbered header": "0,1,2\nZoë,José,1.5\nJosé,François,1250.25\n",
    "joined files": CSV.replace("1.5\n", "1.5\nsource,target,weight\n"),
    "SNAP": "# Nodes: 3, Edges: 2\n# From\tTo\tWeight\nZoë\tJosé\t1.5\nJosé\tFrançois\t1250.25\n",
    "aligned": "% a b\n#remark\n  Zoë   José 1.5\n# b c 1\nJosé\tFrançois  1250.25 \n",
    "networkx": "Zoë José {'weight': 1.5}\nJosé François {'a': 1, 'weight': 1250.25}\n",
}


@pytest.mark.parametrize("form", SAVED)
def test_saved_forms_give_the_same_graph(read, form):
    assert edges(read(SAVED[form], "edges.txt")) == EDGES


def test_typed_formats_give_the_same_graph(tmp_path):
    frame = pd.DataFrame({"source": [7, 8], "target": [8, 9], "weight": [1.5, 2]})
    frame.to_parquet(tmp_path / "a.parquet")
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        frame[:1].to_excel(book, sheet_name="Old")
        frame.to_excel(book, sheet_name="Edges", index=False, startrow=2, startcol=1)
        book.sheets["Edges"]["A1"] = "A title"
    nx.write_graphml(nx.from_pandas_edgelist(frame, edge_attr=True), tmp_path / "a.graphml")
    for path in tmp_path.iterdir():
        kind = int if path.suffix == ".parquet" else str
        assert edges(read_graph(str(path))) == {(kind(7), kind(8)): 1.5, (kind(8), kind(9)): 2}


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("paper,cites\n1,2\n", {}, {("1", "2"): None}),
        ("node1,node2\nann,bob\n", {}, {("ann", "bob"): None}),
        ("node1,node2\nnode2,node3\n", {}, {("node1", "node2"): None, ("node2", "node3"): None}),
        ("n1,n2\nn3,n4\n", {}, {("n1", "n2"): None, ("n3", "n4"): None}),
        ("a,b\nc,d\n", {"header": True}, {("c", "d"): None}),
        ("a,b\nc,d\n", {"header": False}, {("a", "b"): None, ("c", "d"): None}),
        ("a,b,c\nx,y,2\n", {"source": "b", "target": "a", "weight": "c"}, {("y", "x"): 2}),
        ("2,x,y\n", {"source": 3, "target": "2", "weight": 1}, {("y", "x"): 2}),
        ("Friends\nwho,whom\n1,2\n3,4\n", {}, {("1", "2"): None, ("3", "4"): None}),
        ("who,whom\nu1,i1\nu2,i2\n", {}, {("u1", "i1"): None, ("u2", "i2"): None}),
        ("# node pairs\nwho whom\n1 2\n", {}, {("1", "2"): None}),
        ("# u v time\n1 2 5\n", {}, {("1", "2"): None}),
        (
            "a,b\n\nid,c\nc,d\n",
            {"header": False},
            {("a", "b"): None, ("id", "c"): None, ("c", "d"): None},
        ),
        ("x y 1082040961\n", {}, {("x", "y"): None}),
        ("x y 2 1082040961\n", {}, {("x", "y"): 2}),
        ("from,to,class\nx,y,3\n", {}, {("x", "y"): None}),
        ("year,who,whom\n1999,x,y\n", {}, {("x", "y"): None}),
        ("from,to,weight\nx,y,-3\n", {"weight": "none"}, {("x", "y"): None}),
        ("#a #b\n# c\n#b d\n", {}, {("#a", "#b"): None, ("#b", "d"): None}),
        ('"# 1","a, b"\n', {}, {("# 1", "a, b"): None}),
        ('from, to\nx, "a, b"\n', {}, {("x", "a, b"): None}),
        ("Ann Lee|Bo\n", {"separator": "|"}, {("Ann Lee", "Bo"): None}),
    ],
)
def test_choice_of_header_and_columns(read, text, options, expected):
    assert edges(read(text, **options)) == expected


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "is empty"),
        ("# nothing\n\n", {}, "is empty"),
        ("source,target\n", {}, "no edges"),
        ("a\nb\n", {}, "two columns"),
        ("a,b\n\nb,c\nc\nc,d\n", {}, "line 4: line 1 has 2 fields, but this one has 1"),
        ("a,b\nb,c,d\nc,d\nd,a\n", {}, "line 2: .* has 3"),
        ("z\na,b\nb,c\nc,d\n", {}, "line [12]"),
        ("1,2\n3,4,5\n6,7,8\n9,1,2\n", {}, "line [12]"),
        ("source,target\na,b\nb,\n", {}, "line 3, column 'target': the id is missing"),
        ('source,target\na,"b\nb,c\n', {}, "line 2: check the quotes"),
        ("from,to\n" + "1,2\n" * 60 + '2,"3\n3,4\n', {}, "line 62: check the quotes"),
        ("".join(f"{n} {n % 3} {n * 7 % 30}\n" for n in range(30)), {}, "--source and --target"),
        ("from,to,n\n-,-,kg\na,b,2\n", {}, "line 2.*id is missing"),
        ("person,friend\nann,bob\n", {}, "--header or --no-header"),
        ("EGFR,MYC\nBRCA1,TP53\n", {}, "--header or --no-header"),
        ("who,shop,town\na,x,p\na,y,q\nb,x,r\n", {"header": True}, "--source and --target"),
        ("from,to\n1.23457E+11,5\n7,5\n", {}, "line 2.*rounded"),
        ("from,to,n\na,b,1\nTotal,,1\n", {}, "line 3.*totals"),
        ("1 2 3 4\n2 1\n3 1 4\n", {}, "adjlist"),
        ("from,to,when\na,b,01/02/2024\n", {"time": "when"}, "day and month"),
        ("1\t2 0.5\n2\t3 0.7\n", {}, "several fields"),
        ("a,b,0\nb,c,1\n", {}, "--weight 3 or --weight none"),
        ("a,b,1999\nb,c,2004\n", {}, "--weight 3 or --weight none"),
        ("from,to,weight\na,b,1\nb,c,-1\n", {}, "line 3.*'-1' is no usable weight"),
        ("from,to,weight\na,b,n/a\n", {}, "line 2.*'n/a'"),
        ('from,to,weight\na,b,"1,250"\n', {}, "line 2.*decimals or thousands"),
        (CSV, {"weight": "wieght"}, "Did you mean 'weight'"),
        (CSV, {"source": 0}, "from 1 to 3"),
        (gzip.compress(CSV.encode())[:-9], {}, "gzip"),
        (b"PAR1\x15\x04", {}, "Parquet"),
        (b"PK\x03\x04..", {}, "xlsx"),
        (b"<graphml><graph>", {}, "GraphML"),
    ],
)
def test_bad_input_gets_one_line_that_names_the_file(read, content, options, message):
    with pytest.raises(ValueError, match=rf"edges\.csv.*{message}") as error:
        read(content, **options)
    assert "\n" not in str(error.value)


def test_a_path_is_never_a_pattern(read, tmp_path):
    assert edges(read(CSV, "e[1].csv")) == EDGES
    with pytest.raises(OSError, match="no such file"):
        read_graph(tmp_path / "*.csv")


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_the_size_limit_holds_for_unpacked_content(read, monkeypatch, pack):
    monkeypatch.setattr(files, "MAX_BYTES", 1000)
    with pytest.raises(ValueError, match="over the limit"):
        read(pack(b"1,2\n" * 1000))


IDS = st.sampled_from(["0123456789", "ab07é田#%,;|\"' ."]).flatmap(
    lambda letters: st.lists(
        st.text(letters, min_size=1, max_size=4).map(str.strip).filter(bool),
        min_size=4,
        max_size=20,
        unique=True,
    )
)


@settings(derandomize=True, deadline=None, max_examples=80, suppress_health_check=HealthCheck)
@given(
    ids=IDS,
    rng=st.randoms(use_true_random=False),
    dialect=st.sampled_from([",.", ";.", ";,", "\t.", "\t,", "|.", " ."]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    top=st.sampled_from(["header", "title", "nothing"]),
    pack=st.sampled_from([bytes, gzip.compress]),
)
def test_random_graphs_in_random_dialects(read, ids, rng, dialect, line_end, encoding, top, pack):
    ring = {frozenset(pair) for pair in zip(ids, ids[1:] + ids[:1])}
    pairs = sorted(map(sorted, ring | {frozenset(rng.sample(ids, 2)) for _ in range(20)}))
    frame = pd.DataFrame([(*pair, rng.randrange(1, 99, 2) / 4) for pair in pairs])
    layout = {"sep": dialect[0], "decimal": dialect[1], "lineterminator": line_end}
    header = top != "nothing" and ["source", "target", "weight"]
    quoting = 0 if "".join(ids).isdigit() else 2
    text = frame.to_csv(index=False, header=header, quoting=quoting, **layout)
    text = f"Exported links{line_end * 2}" * (top == "title") + text
    graph = read(pack(text.encode(encoding)), bipartite=False)
    found = {frozenset(pair): weight for pair, weight in edges(graph).items()}
    assert found == {frozenset(row[:2]): row[2] for row in frame.to_numpy()}
    assert graph.node_ids.tolist() == list(dict.fromkeys(frame[[0, 1]].to_numpy().ravel()))
