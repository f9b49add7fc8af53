"""Reading text as numbers or times, as different countries write them."""

import re
from contextlib import suppress
from typing import TYPE_CHECKING
from unicodedata import normalize

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

if TYPE_CHECKING:
    from gaelib.data.reading.table import Column

GAPS = {"", "na", "n/a", "#n/a", "nan", "null", "none", "\\n", "-", "?", "unknown", "missing"}
_MONTH = "(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DATE = (
    r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/]\d\d?[-/]\d{2,4}|\d\d?\.\d\d?\.\d{4}|(19|20)\d\d-[01]\d"
    rf"|(\w+,? )?(\d\d?[ -]{_MONTH}|{_MONTH}( \d\d?)?),?[ -]\d{{2,4}})([ T,:]+\d\d?[:\d].{{0,25}})?"
)
_NUMBER = r"[-+]?((\d+|[1-9]\d{0,2}([T '’]\d{3})+)([D]\d*)?|[D]\d+)([eE][-+]?\d+)?"
NOTATIONS = {m[0]: re.compile(_NUMBER.translate(str.maketrans("DT", m))) for m in (",.", ".,")}
NUMBER = "|".join(notation.pattern for notation in NOTATIONS.values())
is_value = re.compile(f"{NUMBER}|{DATE}").fullmatch


def to_number(cell: str, decimal: str) -> float:
    cell = normalize("NFKC", cell).replace("\u2212", "-").strip("$€£¥% ").lower()
    if NOTATIONS[decimal].fullmatch(cell):
        return float(re.sub(rf"[^-+\de{decimal}]", "", cell).replace(",", "."))
    return {"true": 1.0, "false": 0.0}.get(cell, np.nan)


def parse_numbers(column: "Column") -> np.ndarray:
    """NaN stands where a cell is no number."""
    text, table = column.text, column.table
    cells, is_fraction = pa.array(text), r"-?(0\M\d+|\d*\M(\d\d?|\d{4,}))"
    # Arrow's cast is quick, and right wherever a mark is plainly not for thousands.
    has_points = column.mostly(is_fraction.replace("M", "."), 0)
    if has_points or not pc.any(pc.match_substring(cells, ".")).as_py():
        if not has_points and column.mostly(is_fraction.replace("M", ","), 0):
            cells = pc.replace_substring(cells, ",", ".")
        with suppress(pa.ArrowInvalid):
            return pc.if_else(pc.equal(cells, ""), None, cells).cast("float64").to_numpy(False)
    codes, cells = pd.factorize(text)
    point, comma = (np.array([to_number(cell, mark) for cell in cells.tolist()]) for mark in ".,")
    lead = np.isnan(comma).sum() - np.isnan(point).sum()
    if lead or not len(unclear := cells[np.abs(point - comma) > 0]):
        return (point if lead >= 0 else comma)[codes]
    # Every telling cell is like 1,250 or 1.250, so the rest of the table has to decide.
    mark, sign = table.decimal_mark, "," if "," in unclear[0] else "."
    is_padded = table.separator != "," or unclear.str.endswith("0").any()
    # 1.250 beside 980 is not how a program prints fractions.
    may_group = sign == "," or (is_padded and (point == comma).any())
    if mark is None and (sign == "." if table.separator == ";" else may_group):
        problem = f"the mark in {unclear[0]!r} may be for decimals or thousands."
        row = int((text == unclear[0]).argmax())
        raise column.error(f"{problem} Pass --decimal . or --decimal ,", row)
    return (point if (mark or sign) == "." else comma)[codes]


def day_first(column: "Column") -> bool | None:
    """Whether dates start with the day. None if, as with 01/02/2024, nothing shows it."""
    found = [re.match(r"(\d\d?)([-/.])(\d\d?)[-/.]", cell) for cell in column.distinct]
    dates = [(int(date[1]), date[2], int(date[3])) for date in found if date]
    if any(first > 12 or mark == "." for first, mark, _ in dates):
        return True
    return False if any(b > 12 for _, _, b in dates) or not dates else None


def parse_times(column: "Column", is_day_first: bool, fix: str) -> np.ndarray:
    """Unix seconds, and NaN for a gap. A time with no zone is taken as UTC."""
    cells = column.cells if column.cells.dtype.kind == "M" else column.text.mask(column.gaps)
    form = "ISO8601" if column.mostly(r"\d{4}-\d\d-\d\d([ T][-+:.\dZ]+)?", 1) else "mixed"
    codes, distinct = pd.factorize(cells, use_na_sentinel=False)
    dates = pd.to_datetime(distinct.to_numpy(), "coerce", is_day_first, utc=True, format=form)
    seconds = (dates - pd.Timestamp(0, tz="UTC")).total_seconds().to_numpy()[codes]
    return column.checked(seconds, "date", fix)
