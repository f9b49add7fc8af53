"""Where a table starts below its titles, and whether its first row names the columns."""

import re
from dataclasses import replace

from gaelib.data.reading import vocabulary as known
from gaelib.data.reading.table import DATE, GAPS, NUMBER, Table, abridge, counts_up, is_value

HEAD_ROWS = 50  # the rows that are looked at to find the layout
is_total = re.compile(r"(?i)((grand )?totals?|sum):?").fullmatch
Row = tuple[int, list[str]]  # a line number and its cells


def table_start(head: list[Row]) -> int:
    """The index of the table's first row. Blank rows show only as gaps in the line numbers."""
    rows = [cells for _, cells in head]
    for start in reversed(range(1, min(len(rows) - 1, HEAD_ROWS // 2))):
        above, first = rows[:start], rows[start]
        ids = {cell for row in rows[start + 1 :] for cell in row[:2] if cell and not is_value(cell)}
        is_data = any(re.fullmatch(NUMBER, row[0]) or ids.intersection(row[:2]) for row in above)
        # A row that fits into the table may be data, or its header above a row of units.
        full = [r for r in above if any(r[1:]) and len(r) <= len(first) and not r[0].endswith(":")]
        gap = head[start][0] > head[start - 1][0] + 1
        heads = not any(map(is_value, first)) and any(map(is_value, rows[start + 1]))
        is_header = heads or (known.is_known_header(first) and ids.isdisjoint(first[:2]))
        is_grouping = known.names_ends(first) or (start == 1 and _groups(above[0], first))
        is_prose = all(re.search(r":|(\b[^\W\d]+\s.*){3}", " ".join(row) + " ") for row in above)
        is_wide = any(first[1:]) and len(first) >= len(rows[-1]) - 1
        fits = gap or is_grouping or not full if is_header else not full and (gap or is_prose)
        if fits and is_wide and not (is_data or any(map(known.is_known_header, full))):
            return start
    return 0


def _groups(row: list[str], names: list[str]) -> bool:
    """Whether `row` has merged cells above `names`, which are saved as repeats or as blanks."""
    return len(set(row) - {""} if row[0] and all(names) else set(row)) < len(names)


def with_header(table: Table, header: bool | None, asked: list, role: str, others: list) -> Table:
    """`asked` are the columns that the user chose, and `others` hold the other file's ids."""
    if table.is_raw:
        first, frame = table.row(0), table.frame
        ids, below = first[: 2 if role == "edges" else 1], replace(table, frame=frame[1:])
        if not is_value(first[0]) and (is_alike := frame.iloc[:, 0] == first[0]).sum() > 1:
            is_copy = (frame[is_alike] == frame.iloc[0]).all(axis=1)  # in files joined end to end
            below = replace(table, frame=frame.drop(is_copy.index[is_copy]))
        is_named = any(re.search(r"(?i)^(?!none$).*[^\d,\- ]", str(n)) for n in asked if n)
        comment, is_listed = _commented_header(table), all(_occurs(i, others) for i in ids)
        has_id = known.is_known_header(ids) or "id" in map(known.plain, first)
        # One option serves both files, so it does not overrule a file that leaves no doubt.
        if known.names_ends(first) if role == "edges" else has_id and not is_listed:
            header = True if others or header is None else header
        elif is_named and not comment:
            header = True
        elif is_listed and not (header and counts_up(first, (0,))):
            header = False
        elif header is None:
            header = _is_header(first, ids, below, others)
        if header is None and not comment:
            problem = f"cannot tell whether {abridge(', '.join(first))!r} is a header or data."
            raise table.error(f"{problem} Pass --header or --no-header (header=...).", 0)
        table = replace(below, header=first) if header else replace(table, header=comment)
    if not len(table.frame):
        raise table.error(f"there are no {role}.")
    name, *sums = table.row(-1)
    if is_total(name) and not _occurs(name, others) and all(is_value(n or "0") for n in sums):
        raise table.error("this looks like a row of totals. Remove it.", -1)
    # 0, 1, 2 is what a data frame calls columns with no names, and 5 6 counts nodes and edges.
    names = table.header or []
    is_count = len(names) == 2 and "".join(names).isdigit()
    return replace(table, header=None) if counts_up(names, (0,)) or is_count else table


def _is_header(first: list[str], ids: list[str], below: Table, others: list) -> bool | None:
    columns, rows = below.columns[:100], len(below.frame)
    if not rows or len(first) < 2:
        return len(first) < 2 and not is_value(first[0])
    if len(first) > len(ids) and not first[0] and all(first[1:]):  # above a frame's row numbers
        return True
    if counts_up(first, (0,)) and not any(column.is_numeric for column in columns[:2]):
        return True
    if first == ids and first[0].isdigit() and first[-1] == str(rows) and rows > 2:
        nodes = {cell for column in columns for cell in column.text.unique().tolist()}
        if len(nodes) == int(first[0]) or max(c.numbers.max() for c in columns) <= int(first[0]):
            return None if nodes.issuperset(first) else True
    if any(map(is_value, ids)) or any(_occurs(i, [c.cells for c in columns[:3]]) for i in ids):
        return False
    if len(ids) == 1 and len(first) > 2 and counts_up(first[1:], (0, 1, *range(1800, 2100))):
        return True
    above = [(cell, column) for cell, column in zip(first, columns) if cell.lower() not in GAPS]
    if heads := [cell for cell, column in above if column.mostly(f"{NUMBER}|{DATE}", 0.51)]:
        return 2 * sum(not is_value(cell) for cell in heads) >= len(heads)
    shapes = {re.sub(r"\d+", "0", cell) for column in columns[: len(ids)] for cell in column.sample}
    is_alike = all(re.sub(r"\d+", "0", cell) in shapes for cell in ids)
    if is_alike or any(cell in column.distinct for cell, column in above[1:]):
        return False
    are_serial = len(shapes) <= 2 <= rows and all("0" in shape for shape in shapes)
    has_classes = any(5 * len(column.distinct) < min(rows, 1000) for _, column in above[2:])
    are_words = are_serial and not re.search(r"\d", "".join(ids))
    return bool(others) or has_classes or are_words or _are_names(first) or None


def _are_names(row: list[str]) -> bool:
    """Whether the cells read like column names, where nothing speaks against it."""
    a, b = [*row, ""][:2]
    pair, uses = known.twins(a, b), known.WEIGHTS + known.TIMES + known.MEASURES + known.LABELS
    is_pair = pair and pair[1] <= {*known.NOUNS, "protein", "gene"} and (a + b).lower() != "ab"
    is_use = any(known.plain(cell) in uses and len(cell) > 1 for cell in row[1:])
    return bool(is_pair or is_use or known.two_kinds(a, b) or known.is_known_header(row))


def _commented_header(table: Table) -> list[str] | None:
    """Column names in a comment above the data, as SNAP and numpy.savetxt write them."""
    lines = (comment.lstrip("#% \t") for comment in reversed(table.comments))
    rows = (line.split(table.separator if str(table.separator) in line else None) for line in lines)
    fitting = (list(map(str.strip, row)) for row in rows if len(row) == len(table.columns))
    return next(filter(_are_names, fitting), None)


def _occurs(cell: str, columns: list) -> bool:
    return any(cells.isin([cell, f" {cell}", f"{cell} "]).any() for cells in columns)
