"""Reading a column as numbers, whether it has decimal points or decimal commas."""

import re
from contextlib import suppress
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gaelib.data.reading.table import Table, abridge, is_text

_SPACES = " '\u00a0\u202f"  # all used between thousands
_MISSING = pa.array(["", "na", "n/a", "#n/a", "nan", "null", "none", "-", "?", "#div/0!"])


def _pattern(decimal: str, thousands: str) -> str:
    whole = rf"(\d+|[1-9]\d{{0,2}}([{thousands}{_SPACES}]\d{{3}})+)"
    return rf"^[-+]?({whole}([{decimal}]\d*)?|[{decimal}]\d+)([eE][-+]?\d+)?$"


_WITH_POINT, _WITH_COMMA = _pattern(".", ","), _pattern(",", ".")


def is_number(cell: str) -> bool:
    return bool(re.match(_WITH_POINT, cell) or re.match(_WITH_COMMA, cell))


def looks_like_time(values: np.ndarray) -> bool:
    """Whether all values are dates like 20240131, or Unix times from 1995 to 2039."""
    low, high = values.min(), values.max()
    if low >= 19000101 and high <= 21001231:
        month, day = np.divmod(values % 10_000, 100)
        return bool(((month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)).all())
    return any(7.9e8 * unit <= low and high <= 2.2e9 * unit for unit in (1, 1e3, 1e6, 1e9))


class Numbers:
    """The columns of a table as float64, each converted when it is first asked for."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self._parsed: dict[int, np.ndarray] = {}

    def values(self, column: int) -> np.ndarray:
        """NaN stands where a cell is not a number."""
        if column not in self._parsed:
            self._parsed[column] = self._parse(column)
        return self._parsed[column]

    def is_numeric(self, column: int) -> bool:
        """True also with a few bad cells, so that a typo is reported and loses no column."""
        found = np.count_nonzero(~np.isnan(self.values(column)))
        if found and 2 * found < len(self.table) and is_text(self.table.columns[column]):
            missing = pc.is_in(self._text(column), _MISSING)
            return 2 * found >= len(self.table) - pc.sum(missing).as_py()
        return bool(found)

    def finite(self, column: int, what: str, fix: str) -> np.ndarray:
        values = self.values(column)
        usable = np.abs(values) <= np.finfo(np.float32).max
        if not usable.all():
            row = int(usable.argmin())
            cell = abridge(self.table.cell(row, column))
            problem = f"{cell!r} is not a usable number" if cell else "is missing"
            raise self.table.error(f"the {what} {problem}. Correct it, or {fix}.", row, column)
        return values

    def _text(self, column: int) -> pa.ChunkedArray:
        text = pc.utf8_normalize(self.table.columns[column].fill_null(""), "NFKC")
        return pc.replace_substring(pc.utf8_lower(pc.utf8_trim_whitespace(text)), "\u2212", "-")

    def _parse(self, column: int) -> np.ndarray:
        cells = self.table.columns[column]
        if pa.types.is_temporal(cells.type):
            return np.full(len(cells), np.nan)
        if not (is_text(cells) and self.table.separator == ";"):
            with suppress(pa.ArrowException):
                return cells.cast(pa.float64(), safe=False).to_numpy()
        if not is_text(cells):
            return np.full(len(cells), np.nan)
        with suppress(pa.ArrowException):
            if not pc.any(pc.match_substring(cells, ".")).as_py():
                return cells.cast(pa.float64()).to_numpy()
        text = self._text(column)
        point, comma = _read(text, _WITH_POINT, ","), _read(text, _WITH_COMMA, ".")
        lead = np.isnan(comma).sum() - np.isnan(point).sum()
        differing = np.flatnonzero(np.abs(point - comma) > 0)
        if lead or not len(differing):
            return point if lead >= 0 else comma
        # Every telling cell is like 1,250 or 1.250, so the rest of the table has to decide.
        cell = self.table.cell(differing[0], column)
        if self._has_decimal_commas or ("," in cell and self.table.separator == ";"):
            return comma
        if "," not in cell:
            return point
        problem = f"the comma in {cell!r} may mark decimals or thousands."
        fix = "Save the column with decimal points and no thousands separators."
        raise self.table.error(f"{problem} {fix}", differing[0], column)

    @cached_property
    def _has_decimal_commas(self) -> bool:
        samples = (cells[:1000].to_pylist() for cells in self.table.columns if is_text(cells))
        cells = {cell.strip() for sample in samples for cell in sample if cell and "," in cell}
        return any(re.match(_WITH_COMMA, c) and not re.match(_WITH_POINT, c) for c in cells)


def _read(text: pa.ChunkedArray, pattern: str, thousands: str) -> np.ndarray:
    digits = pc.if_else(pc.match_substring_regex(text, pattern), text, None)
    digits = pc.replace_substring_regex(digits, f"[{thousands}{_SPACES}]", "")
    values = pc.replace_substring(digits, ",", ".").cast(pa.float64())
    values = pc.if_else(pc.equal(text, "true"), 1.0, values)
    return pc.if_else(pc.equal(text, "false"), 0.0, values).to_numpy()
