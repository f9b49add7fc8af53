"""Graphs from networkx, pandas and SciPy objects."""

from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch_geometric.data import Data

from gaelib.data.clean import clean
from gaelib.data.reading.assemble import assemble
from gaelib.data.reading.edges import choose_ends, choose_weight
from gaelib.data.reading.nodes import read_attributes
from gaelib.data.reading.report import Roles
from gaelib.data.reading.table import Column, Features, Table, from_values
from gaelib.data.reading.vocabulary import plain


def from_networkx(
    graph: Any,
    origin: str = "The networkx graph",
    weight: Column | None = None,
    features: Features | None = None,
    label: Column | None = None,
) -> Data:
    edges, pairs = networkx_edges(graph, origin)
    weight_column, weights = choose_weight(edges, (), weight)
    records = [record for _, record in graph.nodes(data=True)]
    columns = _attribute_columns(records, graph.graph.get("node_default", {}))
    nodes = from_values(origin, columns, [repr(node) for node in graph], "node")
    attributes, node_roles = read_attributes(nodes, None, features, label)
    ids = np.fromiter(graph, object, len(graph))  # np.array would unpack tuples
    roles = Roles.of(edges, (), weight=[weight_column])
    return assemble(pairs, weights, ids, attributes, node_roles, roles)


def networkx_edges(graph: Any, origin: str) -> tuple[Table, np.ndarray]:
    """The edges' attributes, and their ends as positions among the graph's nodes."""
    if not len(graph):
        raise ValueError(f"{origin}: there are no nodes.")
    edges = list(graph.edges(data=True))
    number = {node: index for index, node in enumerate(graph)}
    pairs = np.array([[number[edge[end]] for edge in edges] for end in (0, 1)], np.int64)
    records = [record for _, _, record in edges]
    # As in networkx itself, an edge with no weight among weighted ones counts as 1.
    defaults = {key: 1 for key in set().union(*records) if plain(str(key)) == "weight"}
    columns = _attribute_columns(records, defaults | graph.graph.get("edge_default", {}))
    return from_values(origin, columns, [edge[:2] for edge in edges], "edge"), pairs


def _attribute_columns(records: list[dict], defaults: dict) -> list[tuple[str, list]]:
    keys = dict.fromkeys(key for record in (*records, defaults) for key in record if records)
    columns = ((key, [record.get(key, defaults.get(key)) for record in records]) for key in keys)
    return [(str(key), list(map(_plain_value, values))) for key, values in columns]


def _plain_value(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray | np.generic | torch.Tensor) else value


def from_frame(frame: Any) -> Data:
    import pandas as pd

    columns = [(str(name), values) for name, values in frame.items()]
    table = from_values("The edge table", columns, frame.index, spread_vectors=False)
    if list(frame.columns) == list(range(frame.shape[1])):
        table = replace(table, header=None)
    if frame.empty:
        raise table.error("there are no edges.")
    ends = choose_ends(table, None, None, None)
    sources, targets = (frame.iloc[:, end] for end in ends)
    if sources.dtype != targets.dtype:  # a common type could round or retype the ids
        sources, targets = sources.astype(object), targets.astype(object)
    both = pd.concat([sources, targets], ignore_index=True)
    codes, ids = pd.factorize(both.take(np.arange(len(both)).reshape(2, -1).T.ravel()))
    if codes.min() < 0:
        row, end = divmod(int(codes.argmin()), 2)
        raise table.error("the id is missing. Complete or remove the row.", row, ends[end])
    weight_column, weights = choose_weight(table, ends, None)
    pairs = np.ascontiguousarray(codes.reshape(-1, 2).T, np.int64)
    roles = Roles.of(table, ends, weight=[weight_column])
    return assemble(pairs, weights, np.fromiter(ids.tolist(), object, len(ids)), {}, roles)


def from_sparse(matrix: Any) -> Data:
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or matrix.dtype.kind == "c":
        raise ValueError(
            f"An adjacency matrix must be square and real, not {matrix.shape} of {matrix.dtype}."
        )
    entries = matrix.astype(np.float64).tocsr()
    entries.sum_duplicates()
    entries.eliminate_zeros()
    entries = entries.tocoo()
    if len(bad := np.flatnonzero(~np.isfinite(entries.data) | (entries.data < 0))):
        row, column, value = (part[bad[0]] for part in (entries.row, entries.col, entries.data))
        raise ValueError(
            f"The matrix has {value} at ({row}, {column}); weights must be finite and not negative."
        )
    pairs = torch.from_numpy(np.stack([entries.row, entries.col]))
    graph = Data(edge_index=pairs, num_nodes=matrix.shape[0])
    off_diagonal = entries.data[entries.row != entries.col]
    if (off_diagonal != off_diagonal[:1]).any():
        graph.edge_weight = torch.from_numpy(entries.data)
    graph = clean(graph)
    graph.node_ids = np.arange(graph.num_nodes).astype(object)
    return graph
