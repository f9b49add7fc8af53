"""Reading text as numbers and dates, as different countries write them."""

import re
from contextlib import suppress
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

GAPS = {"", "na", "n/a", "#n/a", "nan", "null", "none", "\\n", "-", "?", "unknown", "missing"}
_MONTH = "(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DATE = (
    r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/]\d\d?[-/]\d{2,4}|\d\d?\.\d\d?\.\d{4}|(19|20)\d\d-[01]\d"
    rf"|(\w+,? )?(\d\d?[ -]{_MONTH}|{_MONTH}( \d\d?)?),?[ -]\d{{2,4}})([ T,:]+\d\d?[:\d].{{0,25}})?"
)
_NUMBER = r"[-+]?((\d+|[1-9]\d{0,2}([T '’]\d{3})+)([D]\d*)?|[D]\d+)([eE][-+]?\d+)?"
NOTATIONS = {m[0]: re.compile(_NUMBER.translate(str.maketrans("DT", m))) for m in (",.", ".,")}
NUMBER = "|".join(notation.pattern for notation in NOTATIONS.values())
_FRACTION = r"-?(0\M\d+|\d*\M(\d\d?|\d{4,}))"
is_value = re.compile(f"{NUMBER}|{DATE}").fullmatch


def to_number(cell: str, decimal: str) -> float:
    cell = normalize("NFKC", cell).replace("\u2212", "-").strip("$€£¥% ").lower()
    if NOTATIONS[decimal].fullmatch(cell):
        return float(re.sub(rf"[^-+\de{decimal}]", "", cell).replace(",", "."))
    return {"true": 1.0, "false": 0.0}.get(cell, np.nan)


def parse_numbers(column: Any) -> np.ndarray:
    """NaN stands where a cell is no number."""
    # Arrow's cast is quick, and right where the mark is plainly not for thousands.
    mark = next((m for m in ".," if column.mostly(_FRACTION.replace("M", m), 0)), None)
    for is_tidied in False, True:
        with suppress(pa.ArrowException):
            cells = pa.array(column.text.mask(column.gaps) if is_tidied else column.cells)
            if mark == ",":
                cells = pc.replace_substring(pc.replace_substring(cells, ".", "?"), ",", ".")
            return cells.cast("float64" if mark else "int64").to_numpy(False).astype(float)
    text, table = column.text, column.table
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
