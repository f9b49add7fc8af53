"""Graphs that do not come as a list of edges: adjacency matrices, and networkx graphs."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse

from gaelib.data.reading import vocabulary as known
from gaelib.data.reading.header import is_total
from gaelib.data.reading.ids import Edges, distinct_ids, keys_of
from gaelib.data.reading.table import Table, abridge, counts_up, is_value


def from_matrix(origin: str, matrix: Any, rows: Any, columns: Any, two_sided: bool) -> Edges:
    """`rows` and `columns` are the ids. The values are weights, unless all are equal."""
    row, column, values = scipy.sparse.find(matrix)
    if len(bad := np.flatnonzero(~np.isfinite(values) | ~np.isreal(values) | (values < 0))):
        problem = f"the matrix has {values[bad[0]]} at {rows[row[bad[0]]], columns[column[bad[0]]]}"
        raise ValueError(f"{origin}: {problem}, but weights must be finite and not negative.")
    ids = np.concatenate([rows, columns])
    codes = pd.factorize(ids if rows is columns else keys_of(ids))[0]
    codes = np.arange(len(ids)) if two_sided else codes
    pairs = np.stack([codes[row], codes[len(rows) + column]])
    weights = values.astype(float) if len(pd.unique(values[pairs[0] != pairs[1]])) > 1 else None
    ids, side = ids[np.unique(codes, return_index=True)[1]], codes >= len(rows)
    return Edges(pairs, ids, side if two_sided else None, ("row", "column"), weights)


def table_as_matrix(table: Table, bipartite: bool | None) -> Edges | None:
    """The graph, if the table is an adjacency matrix, with or without ids along its sides."""
    if min(table.frame.shape) < 2 or len(table.columns) < 3:
        return None
    if table.is_raw and not table.columns[-1].sample:
        table = replace(table, frame=table.frame.iloc[:, :-1])  # each line ends in a separator
    names: list = table.row(0) if table.is_raw else list(table.frame.columns)
    is_numbered = len(names) == len(table.frame) - 1 and counts_up(names)
    if table.is_raw and (is_numbered or not (names[0] and all(is_value(n or "0") for n in names))):
        table = replace(table, frame=table.frame[1:], header=names)
    elif table.is_raw:
        names = [str(place) for place in range(len(names))]
    (first, *rest), header, count = table.columns, table.header or [], len(table.frame)
    if not rest[1:] or known.names_ends(header) or any(c.sample and not c.is_numeric for c in rest):
        return None
    same_ids = count == len(rest) and first.distinct == set(header[1:])
    is_keyed = header and (not header[0] or (count != len(names) and len(first.distinct) > 2))
    has_ids = bool(same_ids or is_keyed or not first.is_numeric)
    # The first values of an edge list are ids, where a matrix has mostly zeros and ones.
    lead, is_square = table.columns[has_ids].numbers, count == len(names) - has_ids
    is_sparse = not (lead > 1).any() or np.mean(lead > 0) <= 0.7
    is_grid = same_ids or (header[:1] == [""] and not first.is_numeric)
    may_be = is_grid or (count > 2 and (is_sparse or is_square))
    if not may_be or len({*names}) < len(names) or (has_ids and not first.cells.is_unique):
        return None
    values = np.nan_to_num(np.stack([column.numbers for column in table.columns[has_ids:]], 1))
    is_empty = has_ids and len(rest) > 2 and is_sparse and np.mean(values == 0) >= 0.25
    is_adjacent = is_square and (count > 5 or not values.trace() or (values == values.T).all())
    is_named = any(column.is_called(known.AMOUNTS + known.TIMES) for column in rest[:3])
    if not is_grid and (is_named or not (is_empty or is_adjacent or np.isin(values, (0, 1)).all())):
        return None
    for column in table.columns[has_ids:]:
        column.checked(column.numbers, "entry of a matrix", "pass --source and --target")
    rows = columns = np.fromiter(names, object)[has_ids:]
    if has_ids or not is_square:
        rows = distinct_ids(first)[1].to_numpy(object) if has_ids else np.arange(count).astype(str)
    two_sided = bipartite or (bipartite is None and rows is not columns and not same_ids)
    is_near = not first.is_numeric and {*map(str.lower, first.distinct)} & {*map(str.lower, header)}
    if two_sided and not bipartite and (is_near or any(map(is_total, [str(rows[-1]), *header]))):
        odd = abridge(", ".join(sorted(first.distinct ^ set(header[1:]))))
        fix = "Remove any totals and spell ids alike, or pass --bipartite or --no-bipartite."
        raise table.error(f"the rows and columns of this matrix differ ({odd}). {fix}")
    return from_matrix(table.origin, values, rows, columns, two_sided)


def from_network(origin: str, graph: Any, bipartite: bool | None) -> tuple[Edges, Table, Table]:
    """The edges, and their and the nodes' attributes as tables."""
    if not len(graph):
        raise ValueError(f"{origin}: there are no nodes.")
    listed, number = list(graph.edges(data=True)), {node: n for n, node in enumerate(graph)}
    pairs = np.array([[number[edge[end]] for edge in listed] for end in (0, 1)], np.int64)
    edges = Edges(pairs, np.fromiter(graph, object, len(graph)), side_names=("0", "1"))
    side = np.array([mark == 1 for _, mark in graph.nodes(data="bipartite")])  # networkx's custom
    if bipartite is not False and side.any() and (side[pairs].sum(0) == 1).all():
        edges.side = side
    elif bipartite:
        raise ValueError(f"{origin}: mark the sides with the node attribute bipartite, 0 or 1.")
    links = _table(origin, graph, "edge", [edge[:2] for edge in listed], [e[2] for e in listed])
    return edges, links, _table(origin, graph, "node", graph, graph.nodes.values())


def _table(origin: str, graph: Any, word: str, rows: Any, records: Any) -> Table:
    frame = pd.DataFrame(list(records), np.fromiter(rows, object))
    # As in networkx itself, an edge with no weight among weighted ones counts as 1.
    ones = {key: 1 for key in frame if word == "edge" and str(key).lower() == "weight"}
    frame = frame.fillna(ones | graph.graph.get(f"{word}_default", {}))
    return Table(origin, frame, list(map(str, frame.columns)), word)
