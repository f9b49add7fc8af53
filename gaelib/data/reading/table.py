"""A table from any source, whose columns know what their values look like."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from unicodedata import normalize

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from torch import Tensor

from gaelib.data.node_ids import id_text
from gaelib.data.reading.vocabulary import plain, words
from gaelib.names import unknown

Choice = str | int  # a column's name, or its position from 1
TEXT = pd.ArrowDtype(pa.string())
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


@dataclass(eq=False)
class Table:
    origin: str
    frame: pd.DataFrame  # its index holds line numbers, or whatever else names a row to the user
    header: list[str] | None = None
    row_word: str = "line"
    is_raw: bool = False  # whether the first row may yet be the header
    separator: str | None = None
    decimal: str | None = None
    comments: tuple[str, ...] = ()

    @cached_property
    def columns(self) -> list[Column]:
        named = zip(self.header or [""] * self.frame.shape[1], self.frame.items())
        return [Column(self, place, name, cells) for place, (name, (_, cells)) in enumerate(named)]

    @cached_property
    def decimal_mark(self) -> str | None:
        """The mark that was given, or that cells such as 1,5 show."""
        cells = {cell for column in self.columns[:100] for cell in column.sample}
        fitting = [[mark for mark in ",." if NOTATIONS[mark].fullmatch(cell)] for cell in cells]
        return self.decimal or next((mark for mark in ",." if [mark] in fitting), None)

    def row(self, row: int) -> list[str]:
        return [_text(cells.iloc[row]) for _, cells in self.frame.items()]

    def error(self, problem: str, row: int | None = None, where: str = "") -> ValueError:
        line = "" if row is None else f", {self.row_word} {self.frame.index[row]}"
        return ValueError(f"{self.origin}{line}{where}: {problem}")

    def find(self, wanted: Choice | None) -> Column | None:
        """The column that the user named, in any letter case, or gave by position."""
        text, names, count = str(wanted).strip(), self.header or [], len(self.columns)
        if wanted is None or wanted is False or (text.lower() == "none" and text not in names):
            return None
        for spell in (str, str.lower) if isinstance(wanted, str) else ():
            if spell(text) in (spelled := list(map(spell, names))):
                return self.columns[spelled.index(spell(text))]
        if text.isdecimal() and 1 <= int(text) <= count:
            return self.columns[int(text) - 1]
        if text.isdecimal() or not names:
            raise self.error(f"no column {wanted!r}. Positions run from 1 to {count}.")
        raise self.error(abridge(str(unknown("column", text, names)), 300))


@dataclass(eq=False)
class Column:
    table: Table
    place: int
    name: str
    cells: pd.Series
    parts: list[Column] | None = None  # of vectors

    def __str__(self) -> str:
        return self.name or f"column {self.place + 1}"

    def error(self, problem: str, row: int | None = None) -> ValueError:
        where = f", column {self.name!r}" if self.name else f", {self}"
        return self.table.error(problem, row, where)

    def is_called(self, names: list[str]) -> bool:
        return plain(self.name) in names

    def mentions(self, known: list[str], last_only: bool = False) -> bool:
        return any(word in known for word in words(self.name)[-last_only:])

    @cached_property
    def text(self) -> pd.Series:
        """The cells without blanks around them, and "" for a gap."""
        if (kind := self.cells.dtype) == TEXT or kind.kind == "i" or kind.name in ("str", "string"):
            return self.cells.astype(TEXT).fillna("").str.strip()
        return pd.Series(list(map(_text, self.cells.tolist())), self.cells.index, TEXT)

    @cached_property
    def gaps(self) -> np.ndarray:
        is_typed = self.cells.dtype.kind in "biufM"
        return (self.cells.isna() if is_typed else self.text.str.lower().isin(GAPS)).to_numpy(bool)

    @cached_property
    def sample(self) -> list[str]:
        """The first cells that are no gaps."""
        head = [c for c in map(_text, self.cells.array[:100].to_numpy()) if c.lower() not in GAPS]
        return head or self.text[~self.gaps][:100].tolist()

    @cached_property
    def distinct(self) -> set[str]:
        """The values of up to 100,000 rows, which is enough to see how a column behaves."""
        spaced = self.cells.iloc[:: len(self.cells) // 100_001 + 1]
        return set(Column(self.table, 0, "", spaced).text.unique().tolist()) - {""}

    def mostly(self, pattern: str, share: float = 0.9) -> bool:
        found = len(list(filter(re.compile(pattern, re.S).fullmatch, self.sample)))
        return found >= max(share * len(self.sample), 1)

    @cached_property
    def is_numeric(self) -> bool:
        """True also with a few bad cells, so that a typo is reported and loses no column."""
        cells = (cell for cell in self.sample if not cell.replace(".", "", 1).isdecimal())
        bad = sum(np.isnan(to_number(c, ".")) and np.isnan(to_number(c, ",")) for c in cells)
        return bool(self.sample) and bad <= max(len(self.sample) / 10, len(self.sample) > 2)

    @property
    def numbers(self) -> np.ndarray:
        """NaN stands where a cell is no number."""
        if self.cells.dtype.kind in "biuf":
            return self.cells.to_numpy(float, na_value=np.nan)
        return self._parsed

    @cached_property
    def _parsed(self) -> np.ndarray:
        # Arrow's cast is quick, and right where the mark is plainly not for thousands.
        mark = next((m for m in ".," if self.mostly(_FRACTION.replace("M", m), 0)), None)
        for is_tidied in False, True:
            with suppress(pa.ArrowException):
                cells = pa.array(self.text.mask(self.gaps) if is_tidied else self.cells)
                if mark == ",":
                    cells = pc.replace_substring(pc.replace_substring(cells, ".", "?"), ",", ".")
                return cells.cast("float64" if mark else "int64").to_numpy(False).astype(float)
        (codes, cells), table = pd.factorize(self.text), self.table
        point, comma = (np.array([to_number(c, mark) for c in cells.tolist()]) for mark in ".,")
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
            row = int((self.text == unclear[0]).argmax())
            raise self.error(f"{problem} Pass --decimal . or --decimal ,", row)
        return (point if (mark or sign) == "." else comma)[codes]

    @cached_property
    def day_first(self) -> bool | None:
        """Whether dates start with the day. None if, as with 01/02/2024, nothing shows it."""
        dates = re.findall(r"(?m)^(\d\d?)([-/.])(\d\d?)[-/.]", "\n".join(self.distinct))
        if any(int(first) > 12 or mark == "." for first, mark, _ in dates):
            return True
        return False if not dates or any(int(second) > 12 for *_, second in dates) else None

    def seconds(self, day_first: bool | None) -> np.ndarray:
        """Dates as Unix times, and NaN for other cells. A time with no zone is taken as UTC."""
        if day_first is None:
            raise self.error("day and month cannot be told apart. Write dates like 2024-01-31.")
        cells = self.cells if self.cells.dtype.kind == "M" else self.text.mask(self.gaps)
        form = "ISO8601" if self.mostly(r"\d{4}-\d\d-\d\d([ T][-+:.\dZ]+)?", 1) else "mixed"
        codes, distinct = pd.factorize(cells, use_na_sentinel=False)
        dates = pd.to_datetime(distinct.to_numpy(), "coerce", day_first, utc=True, format=form)
        return (dates - pd.Timestamp(0, tz="UTC")).total_seconds().to_numpy()[codes]

    def checked(self, values: np.ndarray, what: str, fix: str, gaps: bool = True) -> np.ndarray:
        """`values`, or an error for the first cell that did not give a finite one."""
        bad = ~(np.abs(values) <= np.finfo(np.float32).max)
        if bad.any() and (bad := bad & ~self.gaps if gaps else bad).any():
            cell = abridge(_text(self.cells.iloc[row := int(bad.argmax())]))
            problem = f"{cell!r} is no usable {what}" if cell else f"the {what} is missing"
            raise self.error(f"{problem}. Correct it, or {fix}.", row)
        return values


def _text(value: object) -> str:
    if isinstance(value, str):
        return value.strip()
    value = value.tolist() if isinstance(value, np.ndarray | Tensor) else value
    return "" if pd.isna(value) is True else id_text(value).strip()


def counts_up(cells: list[str], starts: tuple[int, ...] = (0, 1)) -> bool:
    """Whether the cells are 0, 1, 2 and so on, as a data frame numbers its rows and columns."""
    return any(all(cell == str(n) for n, cell in enumerate(cells, start)) for start in starts)


def abridge(text: str, length: int = 60) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else f"{text[:length]}..."
