"""Which columns of an edge table hold the two ends, the time and the weight."""

import re
from itertools import combinations, permutations
from typing import Any

import numpy as np

from gaelib.data.reading import vocabulary as known
from gaelib.data.reading.ids import Edges
from gaelib.data.reading.table import DATE, Column, Table, counts_up

# 20240131, or a Unix time from 1995 to 2039 in seconds or thousandths of them.
_STAMP = r"(19|20)\d\d(0[1-9]|1[012])[0-3]\d|([89]\d|1\d\d|2[01]\d)\d{7}(\d{3})*(\.\d+)?"
_FRACTION = r"-?\d{0,3}[.,]\d*[1-9]\d*(e-.*)?"  # 2301.00123 may be a paper, 9606.117 a protein


def choose_ends(table: Table, given: list, taken: list) -> list[Column]:
    """`given` holds the source and the target, where the user chose them."""
    ids = [column for column in table.columns[:50] if column not in taken]
    if len(ids) < 2 or (given[0] and given[0] is given[1]):
        raise table.error("an edge list needs two columns. If it has them, pass --separator.")
    for unlike_ids in _is_time, _is_attribute, lambda column: _is_key(column, ids):
        for column in ids[::-1]:
            if len(ids) > 2 and column not in given and unlike_ids(column):
                ids.remove(column)
    found = given if all(given) else _named_ends(ids, given) or _ends_by_values(ids, any(given))
    if not found or (not all(given) and len(table.columns) > 2 and _are_values(*found[:2])):
        fix = f"Pass --source and --target, from among {', '.join(map(str, ids[:12]))}."
        raise table.error(f"cannot tell which columns hold the two ends of an edge. {fix}")
    rest = iter([end for end in found if end not in given])
    ends = [end or next(rest) for end in given]
    if sum(end.mostly(r"\d+([ \t]+[\d.]+)+", 1) for end in ends) == 1:
        raise table.error("one of the ids looks like several fields. Pass --separator.", 0)
    if {table.row(0)[end.place] for end in ends} == {"-"}:  # as in a row of units
        raise ends[0].error("the id is missing. Complete or remove the row.", 0)
    return ends


def _named_ends(ids: list[Column], given: list) -> list[Column]:
    named = [(known.twins(a.name, b.name), a, b) for a, b in permutations(ids, 2)]
    ranked = [(bool(t[1]), known.PAIRS.index(t[0]), a, b) for t, a, b in named if t]
    for is_vague, rank, a, b in sorted(ranked, key=lambda entry: entry[:2]):
        before = [column for column in ids if column.place < min(a.place, b.place)]
        # Later columns may describe the ends, as age1 and age2, or start and end, do. And a
        # `source` may be who reported a drug's `target`.
        is_span = a.is_called(known.SPANS) and a.is_numeric
        is_weak = is_vague or is_span or rank >= len(known.PLAIN_PAIRS)
        is_credit = before and b.place < a.place and a.distinct.isdisjoint(b.distinct)
        if {*given} <= {None, a, b} and not (is_weak and len(before) > 1) and not is_credit:
            return [a, b]
    return []


def _ends_by_values(ids: list[Column], one_is_given: bool) -> list[Column]:
    """Ends share many ids with each other, or else have many. None are found where in doubt."""
    a, b, *rest = ids
    if one_is_given or not rest:
        return ids
    shared = {pair: len(pair[0].distinct & pair[1].distinct) for pair in combinations(ids[:6], 2)}
    best, sizes = max(shared, key=shared.__getitem__), [len(a.distinct), len(b.distinct)]
    nouns = [c for c in ids if c.mentions(known.NUMBERS + known.NOUNS, last_only=True)]
    if shared[best] > 2 * shared[a, b] and 5 * shared[best] >= max(sizes):
        if not best[0].is_numeric or (best[0] is a and not b.is_numeric and sizes[1] <= sizes[0]):
            return list(best)
        if len(a.cells) >= 20 and len(nouns) != 2:
            return []
    is_choice = known.two_kinds(a.name, b.name) and not a.mentions(known.THINGS)  # user, film
    if is_choice or (shared[a, b] and (not a.is_numeric or b.mentions(known.PEERS))):
        return [a, b]
    if len(nouns) >= 2 or ((a.name or len(a.cells) >= 20) and counts_up(a.sample)):
        return nouns if len(nouns) == 2 else []
    words = [len(column.distinct) for column in rest if not column.is_numeric]
    is_odd = max(words, default=0) > min(sizes) or b.is_numeric > a.is_numeric or len({*sizes}) == 1
    is_grid = b.is_numeric > a.is_numeric and a.cells.is_unique and len(a.cells) > 2
    return [] if (is_grid or (words and is_odd)) and not shared[a, b] else [a, b]


def _is_time(column: Column) -> bool:
    if column.mentions(["id", "source", "target", "src", "dst"]) and column.is_numeric:
        return False
    if column.mostly(DATE) or column.mostly(r"\d\d?:\d\d.{0,6}") or column.is_called(known.TIMES):
        return True
    if column.mentions(known.SPANS):
        return column.mostly(rf"{_STAMP}|(1[89]|20)\d\d", 0.5)
    is_first_two = all(other.mostly(_STAMP, 1) for other in column.table.columns[:2])
    return column.mostly(_STAMP, 1) and not (column.name or is_first_two)  # may be phone numbers


def _are_values(a: Column, b: Column) -> bool:
    """Whether the columns are more like those of a matrix, or of an edge_index on its side."""
    is_flat = len(a.cells) == 2 and len(a.table.columns) > 5 and a.is_numeric
    are_bits = a.mostly("[01]", 1) and len(a.cells) > 3 and a.distinct == b.distinct == {"0", "1"}
    has_fractions = a.mostly(_FRACTION, 0.1) or b.mostly(_FRACTION, 0.1)
    return (is_flat and not a.name) or are_bits or (has_fractions and not a.distinct & b.distinct)


def _is_attribute(column: Column) -> bool:
    is_named = column.mentions(known.MEASURES[2:] + known.PROSE, last_only=True)  # not p or q
    is_unfit = column.mostly(r"(\S+\s+){8}.*|\[.*", 0.3) or column.mostly(_FRACTION, 0.1)
    return is_named or is_unfit or not column.sample or _is_amount(column)


def _is_key(column: Column, ids: list[Column]) -> bool:
    """Whether the column gives each row an id of its own."""
    others = [other for other in ids if other is not column]
    # An employee's id is an end if it recurs as a manager's, but an order's among users is chance.
    plain = [other.distinct for other in others if not other.mentions(known.NOUNS)]
    recurs = any(10 * len(ids - column.distinct) < len(ids) for ids in plain)
    if column.mentions(known.NOUNS) or (column.name and recurs):
        return False
    rivals = [other for other in others if not other.is_numeric or other.mentions(["id"])]
    is_named = column.mentions(known.NUMBERS, last_only=True) or counts_up(column.sample)
    is_alone = column is ids[0] or not any(rival.cells.is_unique for rival in rivals)
    is_own = is_named and len(rivals) > 1 and is_alone and column.cells.is_unique
    return is_own or (bool(column.table.header) and column.is_called(known.ROW_NUMBERS))


def _is_amount(column: Column) -> bool:
    is_named = column.mentions(known.AMOUNTS, last_only=True) or column.mentions(["num", "weight"])
    return is_named and column.is_numeric and not column.mentions(known.MEASURES)


def read_values(table: Table, free: list[Column], weight: Any, time: Any, edges: Edges) -> tuple:
    """Gives `edges` weights and times, and returns those columns. A gap is the earliest time."""
    weights, times = table.find(weight), table.find(time)
    if {weights, times} - {None, *free}:
        raise table.error("a column of ids cannot also be the weight or the time.")
    if time is None:
        times = next((c for c in free[:50] if c is not weights and _holds_times(c)), None)
    if weight is None:
        weights = _weight(table, [c for c in free if c is not times], free != table.columns)
    edges.weights = edges.weights if weight is None else None
    if weights:
        values = np.where(weights.numbers < 0, np.nan, weights.numbers)
        edges.weights = weights.checked(values, "weight of 0 or more", "pass --weight none", False)
    if times:
        values = times.numbers if times.is_numeric else times.seconds(times.day_first)
        values = times.checked(values, "time", "pass --time none", gaps=bool(times.sample))
        edges.times = np.fmax(values, np.nanmin(values))
    return weights, times


def _holds_times(column: Column) -> bool:
    """Dates whose day cannot be told from their month do not."""
    is_stamp = column.mostly(_STAMP, 1) and not column.mentions(known.AMOUNTS + known.KEYS)
    is_date = column.mostly(DATE) and column.day_first is not None
    return is_date or (column.is_numeric and (is_stamp or _is_time(column)))


def _weight(table: Table, free: list[Column], asks: bool) -> Column | None:
    """`asks` is False where the edges are known to be edges, as in a networkx graph."""
    numeric = [c for c in free[:50] if c.is_numeric or c.is_called(["weight"])]
    for column in (column for column in numeric if asks and column.is_called(known.VERDICTS)):
        if set(np.unique(column.numbers)) in ({0, 1}, {-1, 1}):
            fix = f"pass --weight {column} to drop those marked 0, or --weight none to keep all."
            raise column.error(f"some rows may be pairs that are not linked. Remove them, or {fix}")
    if named := [c for name in known.WEIGHTS for c in numeric if c.is_called([name])]:
        return named[0]
    numeric = [column for column in numeric if not _is_time(column)]
    found = [column for column in numeric if not table.header or _is_amount(column)]
    if not found and len(numeric) == 1 and not numeric[0].mentions(known.MEASURES + known.KEYS):
        found = [c for c in numeric if re.search(r"[^s]s$", c.name) and c.mostly(r"\d+")]  # calls
    if not found:
        return None
    values = found[0].numbers
    low, high = values.min(), values.max()
    if table.header:  # a count of 0 is no edge, but a rating of 0 is one
        is_doubtful = not (low > 0 or (low == 0 and not found[0].mentions(["rating"])))
    else:  # signs, classes from 0, years, and numbers that only ever rise are seldom weights
        rising = len(values) >= 20 and low < high and (np.diff(values) >= 0).all()
        is_doubtful = (low <= 0 or rising or 1800 <= low <= high <= 2100) and not (values % 1).any()
    if asks and (is_doubtful or len(found) > 1):
        name = found[0].name or found[0].place + 1
        problem = "these numbers may be weights, or else signs, classes or times."
        raise found[0].error(f"{problem} Pass --weight {name} or --weight none, or --time {name}.")
    return None if is_doubtful or len(found) > 1 else found[0]
