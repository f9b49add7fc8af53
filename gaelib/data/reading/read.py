"""Reading a user's graph from an edge list and a node table, or from GraphML."""

from pathlib import Path

import numpy as np
import pyarrow as pa
from torch_geometric.data import Data

from gaelib.data.reading import files
from gaelib.data.reading.assemble import assemble
from gaelib.data.reading.edges import choose_ends, choose_weight
from gaelib.data.reading.header import name_edge_columns, name_node_columns
from gaelib.data.reading.ids import number_nodes
from gaelib.data.reading.nodes import choose_id, match_ids, read_attributes
from gaelib.data.reading.objects import from_networkx, networkx_edges
from gaelib.data.reading.report import Roles
from gaelib.data.reading.table import Column, Features, Table


def read_graph(
    edges: str | Path,
    nodes: str | Path | None = None,
    *,
    source: Column | None = None,
    target: Column | None = None,
    weight: Column | None = None,
    node_id: Column | None = None,
    features: Features | None = None,
    label: Column | None = None,
    header: bool | None = None,
    separator: str | None = None,
    encoding: str | None = None,
) -> Data:
    """The undirected graph in an edge list and an optional node table, or in a GraphML file.

    Tables may be CSV, TSV, whitespace-separated text, Parquet or xlsx, and may be gzipped. A column
    is given by name, or by position from 1; `"none"` turns off the weight, features or label.
    Whatever is not given is worked out, and what cannot be is a `ValueError` that names the fix.
    The ids come back as text in `node_ids`. See docs/files.md.
    """
    separator = "\t" if separator == r"\t" else separator
    if separator is not None and not (len(separator) == 1 and separator.isascii()):
        raise ValueError(f"The separator must be one ASCII character, not {separator!r}.")
    path = Path(edges).expanduser()
    content = files.read_bytes(path)
    listed = None
    if nodes is not None:
        node_path = Path(nodes).expanduser()
        listed = files.read_table(
            node_path, files.read_bytes(node_path), "nodes", separator, encoding
        )

    if files.is_graphml(path, content):
        graph = files.read_graphml(path, content)
        if listed is None:
            return from_networkx(graph, str(path), weight, features, label)
        table, pairs = networkx_edges(graph, str(path))
        ids = pa.array(list(graph), pa.string())
        ends: tuple[int, ...] = ()
    else:
        if listed is None and any(option is not None for option in (node_id, features, label)):
            raise ValueError("--node-id, --features and --label need a node table (--nodes).")
        table = files.read_table(path, content, "edges", separator, encoding)
        del content  # its memory serves the steps below
        table = name_edge_columns(table, header, source, target, weight, listed)
        ends = choose_ends(table, source, target, weight)
        pairs, ids = number_nodes(table, ends)
    weight_column, weights = choose_weight(table, ends, weight)
    roles = Roles.of(table, ends, weight=[weight_column])
    if listed is None:
        return assemble(pairs, weights, ids.to_numpy(zero_copy_only=False), {}, roles)

    listed = name_node_columns(listed, header, node_id, features, label, ids)
    id_column = choose_id(listed, ids) if node_id is None else listed.find(node_id)
    node_ids, rows = match_ids(listed, id_column, ids)
    attributes, node_roles = read_attributes(listed, id_column, features, label)
    unlisted = np.flatnonzero(rows < 0)
    if len(unlisted):
        if "x" in attributes or len(unlisted) == len(ids):
            raise _unlisted(
                table, pairs, ids, unlisted, f"{listed.origin} ({listed.name(id_column)})"
            )
        rows = rows.copy()
        rows[unlisted] = len(node_ids) + np.arange(len(unlisted))
        node_ids = pa.concat_arrays([node_ids, ids.take(unlisted)])
        if "y" in attributes:
            attributes["y"] = np.append(attributes["y"], np.full(len(unlisted), -1))
    pairs = rows.astype(np.int64)[pairs]
    all_ids = node_ids.to_numpy(zero_copy_only=False)
    return assemble(pairs, weights, all_ids, attributes, node_roles, roles)


def _unlisted(
    table: Table, pairs: np.ndarray, ids: pa.Array, unlisted: np.ndarray, listing: str
) -> ValueError:
    rows = np.flatnonzero((pairs == unlisted[0]).any(0))
    others = f", nor are {len(unlisted) - 1:,} more" if len(unlisted) > 1 else ""
    return table.error(
        f"node {ids[unlisted[0]].as_py()!r} is not listed in {listing}{others}. "
        "List it, remove its edges, or name the right column with --node-id.",
        rows[0] if len(rows) else None,
    )
