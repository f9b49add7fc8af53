"""Which columns of an edge table hold the two ends and the weight."""

import numpy as np
import pyarrow as pa

from gaelib.data.reading import vocabulary
from gaelib.data.reading.numeric import Numbers, is_number, looks_like_time
from gaelib.data.reading.table import Column, Table

_NO_WEIGHTS = "pass --weight none"


def choose_ends(
    table: Table,
    source: Column | None,
    target: Column | None,
    weight: Column | None,
    check: bool = True,
) -> tuple[int, int]:
    if len(table.columns) < 2:
        raise table.error(
            "an edge list needs two columns, split by commas, semicolons, tabs or spaces."
        )
    given = [None if end is None else table.find(end) for end in (source, target)]
    if given[0] is not None and given[0] == given[1]:
        raise table.error("the source and the target are the same column.", column=given[0])
    named = vocabulary.named_ends(table.header, vocabulary.ENDS + vocabulary.SHORT_ENDS)
    free = [column for column in named or _possible_ends(table, weight) if column not in given]
    if len(free) < given.count(None) or (named and len(free) == 2 and given.count(None) == 1):
        free = [column for column in _possible_ends(table, weight) if column not in given]
    if len(free) < given.count(None):
        raise table.error("found no two columns of ids. Name them with --source and --target.")
    first, second = (free.pop(0) if column is None else column for column in given)
    inside = ("\t" in table.cell(row, first) + table.cell(row, second) for row in (0, -1))
    if len(table) > 1 and table.separator == "," and all(inside):
        raise table.error("tabs or commas could split the rows. For tabs, end the name in .tsv.")
    if check and not named and given == [None, None] and _are_doubtful(table, first, second):
        raise table.error(
            "cannot tell which columns hold the two ends of an edge. Name them with --source "
            "and --target. An adjacency matrix must first be saved as one row for each edge."
        )
    return first, second


def _are_doubtful(table: Table, first: int, second: int) -> bool:
    """Whether the first two of several columns may be something other than the ends."""
    if len(table.columns) == 2 or any(pa.types.is_nested(c.type) for c in table.columns[:4]):
        return False
    samples = [[str(cell) for cell in cells[:1000].to_pylist()] for cells in table.columns[:4]]
    if len(table) > 1 and (table.header or [])[1:1001] == samples[0]:  # an adjacency matrix
        return True
    if max(first, second) >= len(samples):
        return False
    a, b = samples[first], samples[second]
    if len(a) >= 20 and any(a == [str(start + row) for row in range(len(a))] for start in (0, 1)):
        return table.header is None  # row numbers
    if all(map(is_number, a)) and any("." in cell for cell in a) and not any(map(is_number, b)):
        return True
    # In "ann likes bob", the first column shares ids with the third and none with the second.
    others = (cells for column, cells in enumerate(samples) if column not in (first, second))
    words = {cell for cells in others for cell in cells if cell and not is_number(cell)}
    return set(a).isdisjoint(b) and not words.isdisjoint(a + b)


def _possible_ends(table: Table, weight: Column | None) -> list[int]:
    taken = [] if weight is None or table.declines(weight) else [table.find(weight)]
    columns = [column for column in range(len(table.columns)) if column not in taken]
    if table.header is None:
        return columns
    others = vocabulary.WEIGHTS + vocabulary.NOT_ENDS
    columns = [column for column in columns if column not in vocabulary.named(table.header, others)]
    if len(columns) > 2:  # now "id" is the edge's own, and a column with no name numbers the rows
        spare = vocabulary.named(table.header, ["", "id", "edgeid", "index", "unnamed0"])
        columns = [column for column in columns if column not in spare]
    return columns


def choose_weight(
    table: Table, ends: tuple[int, ...], weight: Column | None
) -> tuple[int | None, np.ndarray | None]:
    """The weight column and its values, or None twice."""
    if table.declines(weight):
        return None, None
    numbers = Numbers(table)
    column = _default_weight(numbers, ends) if weight is None else table.find(weight)
    if column is None:
        return None, None
    if column in ends:
        raise table.error("a column of ids cannot also be the weight.", column=column)
    values = numbers.finite(column, "weight", _NO_WEIGHTS)
    if values.min() < 0:
        problem = f"a weight cannot be negative. Correct it, or {_NO_WEIGHTS}."
        raise table.error(problem, int((values < 0).argmax()), column)
    return column, values


def _default_weight(numbers: Numbers, ends: tuple[int, ...]) -> int | None:
    table = numbers.table
    if table.header is not None:
        named = [c for c in vocabulary.named(table.header, vocabulary.WEIGHTS) if c not in ends]
        certain = vocabulary.named(table.header, ["weight"])
        return next((c for c in named if c in certain or numbers.is_numeric(c)), None)
    others = [c for c in range(len(table.columns)) if c not in ends and numbers.is_numeric(c)]
    others = [column for column in others if not looks_like_time(numbers.values(column))]
    if not others:
        return None
    values = numbers.values(others[0])
    low, high = values.min(), values.max()
    is_whole = bool((values == np.floor(values)).all())
    # Signs, classes from 0, years, and numbers that only ever rise are seldom weights.
    rising = len(values) >= 20 and low < high and (np.diff(values) >= 0).all()
    if len(others) > 1 or (is_whole and (low <= 0 or rising or 1800 <= low <= high <= 2100)):
        raise table.error(
            "these numbers have no name, and may be weights, times or classes. "
            f"Pass --weight {others[0] + 1} or --weight none.",
            column=others[0],
        )
    return others[0]
