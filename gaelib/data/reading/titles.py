"""Finding where a table starts below its title and export details."""

from collections import Counter

from gaelib.data.reading import vocabulary
from gaelib.data.reading.numeric import is_number
from gaelib.data.reading.table import Row

HEAD_ROWS = 50  # the rows that are looked at to find the layout


def table_start(head: list[Row]) -> int:
    """The index of the table's first row. Blank rows show only as gaps in the line numbers."""
    rows = [[cell.strip() for cell in cells] for _, cells in head]
    usual = Counter(map(_filled, reversed(rows))).most_common(1)[0][0]
    for start in reversed(range(1, min(len(rows) - 1, HEAD_ROWS // 2))):
        after_gap = head[start][0] > head[start - 1][0] + 1
        if _are_titles(rows[:start], rows[start:], usual, after_gap):
            return start
    return 0


def _are_titles(above: list[list[str]], table: list[list[str]], usual: int, gap: bool) -> bool:
    first = table[0]
    ids = {cell for row in table[1:] for cell in row[:2] if cell and not is_number(cell)}
    if _filled(first) < min(usual, 2) or any(is_number(row[0]) for row in above):
        return False
    if any(cell in ids for row in above for cell in row[:2]):
        return False
    alike = [row for row in above if len(row) == len(first) and _filled(row) >= _filled(first)]
    alike = [row for row in alike if not row[0].endswith(":")]
    heads_numbers = not any(map(is_number, first)) and all(map(is_number, table[1][-2:]))
    if vocabulary.is_known_header(first) and ids.isdisjoint(first[:2]):
        is_grouping = len(above) == 1 and len(set(above[0])) < len(first)  # such as Node,Size,Size
        return (gap or is_grouping or not alike) and not any(map(vocabulary.is_known_header, alike))
    # With no known header to vouch for it, a short row could be a damaged edge: it must be prose.
    if (alike and not (gap and heads_numbers)) or _filled(first) < usual:
        return False
    if any(_is_header(row, usual) for row in above):
        return False
    if any(is_number(cell) for row in above for cell in row[1:2] if not row[0].endswith(":")):
        return False
    return gap or heads_numbers or all(_is_prose(row, len(first)) for row in above)


def _is_header(row: list[str], usual: int) -> bool:
    return _filled(row) >= min(usual, 2) and vocabulary.is_known_header(row)


def _is_prose(row: list[str], width: int) -> bool:
    if len(row) > width:  # a sentence, split at its spaces
        return sum(cell.isalpha() for cell in row) > width + 1
    return row[0].endswith(":") or (_filled(row) == 1 and len(row[0].split()) > 2)


def _filled(row: list[str]) -> int:
    return sum(map(bool, row))
