"""Reading a user's graph from files or from the objects of pandas, networkx and SciPy."""

import logging
from os import PathLike
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
import torch
from scipy.sparse import issparse
from torch_geometric.data import Data

from gaelib.data.clean import clean
from gaelib.data.encoding import encode, fit
from gaelib.data.reading import nodes as node_columns
from gaelib.data.reading import vocabulary
from gaelib.data.reading.edges import choose_ends, read_values
from gaelib.data.reading.files import read_file
from gaelib.data.reading.graphs import from_matrix, from_network, table_as_matrix
from gaelib.data.reading.header import with_header
from gaelib.data.reading.ids import Edges, keys_of, number_nodes
from gaelib.data.reading.table import Choice, Table, abridge


def read_graph(
    edges: Any,
    nodes: Any = None,
    *,
    source: Choice | None = None,
    target: Choice | None = None,
    weight: Choice | None = None,
    time: Choice | None = None,
    bipartite: bool | None = None,
    node_id: Choice | None = None,
    node_side: str | None = None,
    features: list[Choice] | Choice | None = None,
    label: Choice | None = None,
    header: bool | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> Data:
    """The undirected graph in an edge list, adjacency matrix or graph file, with its node table.

    Each is a path or a DataFrame; `edges` may also be a networkx graph or a SciPy sparse matrix.
    A column is given by name, or by position from 1; `"none"` turns off the weight, time, features
    or label. What is not given is worked out from the values, and what cannot be is a `ValueError`
    that names the option. One line says what was read. See docs/files.md.
    """
    separator = "\t" if separator == r"\t" else separator
    if len((separator or ",").encode()) != 1 or decimal not in (None, ".", ","):
        raise ValueError("The separator is one ASCII character, and the decimal mark '.' or ','.")
    given, origin = _open(edges, "edges", separator, encoding, decimal)
    listed = None if nodes is None else _open(nodes, "nodes", separator, encoding, decimal)[0]
    ends, table, own = [], Table(origin, pd.DataFrame()), None
    if isinstance(given, nx.Graph):
        found, table, own = from_network(origin, given, bipartite)
    elif not isinstance(given, Table):  # a file in Matrix Market counts from 1
        number = int if given is edges else lambda n: str(n + 1)
        ids = {size: np.fromiter(map(number, range(size)), object) for size in given.shape}
        rows, columns = ids[given.shape[0]], ids[given.shape[1]]
        given = given if weight is None else given != 0
        found = from_matrix(origin, given, rows, columns, bipartite or rows is not columns)
    elif not (source or target) and (matrix := table_as_matrix(given, bipartite)):
        found, origin = matrix, f"the matrix in {origin}"
    else:
        others = [column.text for column in listed.columns[:2]] if listed else []
        table = with_header(given, header, [source, target, weight, time], "edges", others)
        taken = [table.find(weight), table.find(time)]
        ends = choose_ends(table, [table.find(source), table.find(target)], taken)
        found = number_nodes(ends, bipartite)
    free = [column for column in table.columns if column not in ends]
    weights, times = read_values(table, free, weight, time, found)
    said: dict[str, list] = {"ends": ends, "weight": [weights], "time": [times]}

    id_column = None
    if listed is not None:
        asked = [node_id, label, *(np.atleast_1d(np.array(features, object)))]
        own = with_header(listed, header, asked, "nodes", [keys_of(found.ids)])
        id_column = own.find(node_id) or node_columns.choose_id(own, found)
        node_columns.join(found, id_column, node_side)
    elif own is None and any(option is not None for option in (node_id, features, label)):
        raise ValueError("--node-id, --features and --label need a node table (--nodes).")
    graph = Data(edge_index=torch.from_numpy(found.pairs), num_nodes=len(found.ids))
    graph.edge_weight, graph.edge_time = found.weights, found.times
    graph = clean(graph)
    graph.node_ids = found.ids
    if weight is None and weights and weights.name and not weights.is_called(vocabulary.WEIGHTS):
        graph.weight_by_new_rule = True  # a model of format 1 was fitted without such weights
    if found.side is not None:
        graph.side, graph.side_names = torch.from_numpy(found.side), list(found.side_names)
    if own and (attributes := [column for column in own.columns if column is not id_column]):
        said |= _add_attributes(graph, own, attributes, features, label)
        free += attributes
    used = {column for columns in said.values() for column in columns}
    said["left out"] = [c for c in free if c not in used and c.place >= 0 and (c.name or c.sample)]
    _report(origin, graph, found, said)
    return graph


def _open(given: Any, role: str, separator: Any, encoding: Any, decimal: Any) -> tuple[Any, str]:
    origin = f"the {role[:-1]} table" if isinstance(given, pd.DataFrame) else "the graph"
    if isinstance(given, str | PathLike):
        origin = str(path := Path(given).expanduser())
        given = read_file(path, role, separator, encoding)
    if isinstance(given, pd.DataFrame):
        # An index may hold the ids of a matrix or a node table, or the ends after a groupby.
        index, is_plain = given.index, all(kind.kind in "biuf" for kind in given.dtypes)
        is_square = len(index) == given.shape[1] and set(index) == set(given.columns)
        is_matrix = role == "edges" and is_plain and (is_square or index.dtype.kind == "O")
        if any(index.names) or is_matrix:
            given = given.reset_index(names=[n or "" for n in index.names], allow_duplicates=True)
        given = Table(origin, given, [str(name).strip() for name in given.columns], "row")
    if isinstance(given, Table):
        given.decimal = decimal or given.decimal
    elif role == "nodes" or not (isinstance(given, nx.Graph) or issparse(given) and given.ndim > 1):
        raise ValueError(f"The {role} must be a table or its path, not a {type(given).__name__}.")
    return given, origin


def _add_attributes(graph: Data, table: Table, free: list, features: Any, label: Any) -> dict:
    """Gives `graph` the table's label and features, and returns the columns that they are."""
    chosen = [] if features is None else node_columns.find_features(table, features)
    free, classes, y = [column for column in free if column not in chosen], table.find(label), None
    if label is None:
        classes = node_columns.choose_label(table, free, features is None)
    elif classes in chosen:
        raise table.error("the label cannot also be a feature.")
    if classes and (found := node_columns.read_classes(classes, label is not None))[1]:
        y, graph.class_names = found
        graph.y = torch.from_numpy(np.pad(y, (0, graph.num_nodes - len(y)), constant_values=-1))
    if features is None:
        chosen = node_columns.choose_features([c for c in free if c is not classes], y)
    encode(graph, table.columns, fit(chosen, graph.num_nodes))
    return {"features": chosen, "label": [classes] * (y is not None)}


def _report(origin: str, graph: Data, given: Edges, said: dict[str, list]) -> None:
    line = f"Read {origin}. Nodes: {graph.num_nodes:,}. Edges: {graph.num_edges // 2:,}"
    sizes: Any = [] if given.side is None else np.bincount(given.side)
    idle = (given.pairs[0] == given.pairs[1]) | (given.weights == 0)
    merged = len(idle) - (dropped := np.count_nonzero(idle)) - graph.num_edges // 2
    said["sides"] = [f"{name} ({size:,})" for name, size in zip(given.side_names, sizes)]
    said["merged"] = [merged and f"{merged:,} repeated or mirrored"]
    said["dropped"] = [dropped and f"{dropped:,} looped or of weight 0"]
    for use, columns in said.items():
        names = [abridge(str(column), 40) for column in columns if column]
        names[5:] = ["...", f"{names[-1]} ({len(names):,} in all)"] if names[10:] else names[5:]
        line += f". {use.capitalize()}: {', '.join(names)}" * bool(names)
    logging.getLogger("gaelib").warning("%s.", line)
