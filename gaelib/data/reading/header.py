"""Whether a table's first row names the columns or is already data."""

import re
from collections.abc import Sequence
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from gaelib.data.reading import vocabulary
from gaelib.data.reading.edges import choose_ends
from gaelib.data.reading.numeric import is_number
from gaelib.data.reading.table import Column, Features, Table, abridge, rows_where
from gaelib.data.reading.titles import HEAD_ROWS


def name_edge_columns(
    table: Table,
    header: bool | None,
    source: Column | None,
    target: Column | None,
    weight: Column | None,
    nodes: Table | None,
) -> Table:
    if table.header is not None:
        return _apply(table, False, "edges")
    if header is None:
        header = (
            _has_names(source, target, weight)
            or bool(vocabulary.named_ends(table.row(0)))
            or _edges_have_header(
                table, choose_ends(table, source, target, weight, check=False), nodes
            )
        )
    elif nodes is not None:
        listed = all(_occurs([cell], nodes.columns[:1]) for cell in table.row(0)[:2])
        header = _unless_plain(header, table, bool(vocabulary.named_ends(table.row(0))), listed)
    return _apply(table, header, "edges")


def name_node_columns(
    table: Table,
    header: bool | None,
    node_id: Column | None,
    features: Features | None,
    label: Column | None,
    edge_ids: pa.Array,
) -> Table:
    if table.header is not None:
        return _apply(table, False, "nodes")
    wanted = [features] if features is None or isinstance(features, str | int) else features
    if _has_names(node_id, label, *wanted):
        return _apply(table, True, "nodes")
    column = 0 if node_id is None else table.find(node_id)
    if header is None:
        header = _nodes_have_header(table, column, edge_ids)
    else:
        linked = _occurs([table.cell(0, column)], [edge_ids])
        is_header = not linked and vocabulary.is_known_header(table.row(0))
        header = _unless_plain(header, table, is_header, linked)
    return _apply(table, header, "nodes")


def _unless_plain(header: bool, table: Table, is_header: bool, is_data: bool) -> bool:
    """One option serves both files, so it does not overrule a file that leaves no doubt."""
    return is_header or (header and (not is_data or _counts_up(table.row(0))))


def _apply(table: Table, first_row_is_header: bool, role: str) -> Table:
    if first_row_is_header:
        names, columns = table.row(0), [column[1:] for column in table.columns]
        table = replace(table, columns=columns, row_labels=table.row_labels[1:], header=names)
        if not is_number(names[0]):
            repeats = rows_where(pc.equal(columns[0], names[0]))  # as in files joined end to end
            table = table.without([row for row in repeats if table.row(row) == names])
    if not len(table):
        raise table.error(f"there are no {role} below the header.")
    return replace(table, header=None) if _counts_up(table.header or []) else table


def _counts_up(cells: list[str], start: int = 0) -> bool:
    """Whether the cells are 0, 1, 2 and so on, as a data frame calls columns with no names."""
    return cells == [str(start + step) for step in range(len(cells))]


def _has_names(*wanted: Column | None) -> bool:
    """Whether the user asked for a column by name, which implies a header."""
    names = {name.strip().lower() for name in wanted if isinstance(name, str)} - {"none"}
    return any(not re.fullmatch(r"[\d,\- ]+", name) for name in names)


def _edges_have_header(table: Table, ends: Sequence[int], nodes: Table | None) -> bool:
    first = table.row(0)
    ids = [first[column] for column in ends]
    if not ids[0] and all(first[1:]) and len(first) > 2:  # above a data frame's row numbers
        return True
    below = [cell for column in ends for cell in _sample(table, column)]
    if _counts_up(first) and below and not any(map(is_number, below)):
        return True
    if any(map(is_number, ids)) or not all(ids):
        return False
    if _occurs(ids, [table.columns[column][1:] for column in ends]):
        return False
    if nodes is not None and _occurs(ids, [column[1:] for column in nodes.columns[:2]]):
        return False
    if _heads_numbers(table) or vocabulary.named(first[2:], vocabulary.WEIGHTS):
        return True
    if any(map(is_number, first)) or _shaped_like_the_rest(table, ends):
        return False
    if vocabulary.named_ends(first, vocabulary.SHORT_ENDS) or nodes is not None:
        return True
    if len(table) == 1:
        return False
    if not re.search(r"\d", "".join(ids)) and _follow_a_pattern(below):
        return True
    raise _ambiguous(table, "an edge", "source and target")


def _nodes_have_header(table: Table, column: int, edge_ids: pa.Array) -> bool:
    first = table.row(0)
    if vocabulary.named(first, ["id", "nodeid"]):
        return True
    if is_number(first[column]) or _occurs([first[column]], [edge_ids]):
        return False
    if not first[0] or vocabulary.is_known_header(first) or vocabulary.label_columns(first):
        return True
    start = int(first[1]) if len(first) > 2 and first[1].isdecimal() else -1
    is_index_or_year = (start in (0, 1) and len(first) > 3) or 1800 <= start <= 2100
    if (is_index_or_year and _counts_up(first[1:], start)) or _heads_numbers(table):
        return True
    if any(map(is_number, first)) or _shaped_like_the_rest(table, [column]):
        return False
    raise _ambiguous(table, "a node", "id")


def _sample(table: Table, column: int) -> list[str]:
    cells = table.columns[column][1:HEAD_ROWS].to_pylist()
    return [cell.strip() for cell in cells if cell.strip()]


def _occurs(ids: list[str], columns: list[pa.ChunkedArray]) -> bool:
    spellings = pa.array(ids + [f" {node}" for node in ids])
    return any(pc.any(pc.is_in(column, spellings)).as_py() for column in columns)


def _heads_numbers(table: Table) -> bool:
    """Whether words stand above numbers, and no number stands in the first row."""
    first = table.row(0)
    if any(map(is_number, first)):
        return False
    named = (column for column, name in enumerate(first) if name.lower() not in ("", "na", "n/a"))
    samples = (_sample(table, column) for column in named)
    return any(2 * sum(map(is_number, sample)) > len(sample) for sample in samples)


def _shaped_like_the_rest(table: Table, columns: Sequence[int]) -> bool:
    """Whether the first ids differ from later ones only in their digits, as `n12` from `n7`."""
    shapes = {re.sub(r"\d+", "0", cell) for column in columns for cell in _sample(table, column)}
    return all(re.sub(r"\d+", "0", table.cell(0, column)) in shapes for column in columns)


def _follow_a_pattern(ids: list[str]) -> bool:
    """Whether the ids are serial numbers of one or two kinds, such as `user7` and `item12`."""
    shapes = {re.sub(r"\d+", "0", node) for node in ids}
    return len(shapes) <= min(2, len(set(ids)) // 2) and all("0" in shape for shape in shapes)


def _ambiguous(table: Table, data: str, names: str) -> ValueError:
    return table.error(
        f"cannot tell whether {abridge(', '.join(table.row(0)))!r} is a header or {data}. "
        f"Pass --header or --no-header (header=True or False), or name the columns {names}.",
        row=0,
    )
