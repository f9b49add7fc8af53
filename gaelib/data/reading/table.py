"""A table from any source, which can say where each of its cells came from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gaelib.names import unknown

Column = str | int  # a name, or a position counted from 1
Features = Sequence[Column] | Column  # one text may hold several, with commas between
Row = tuple[int, list[str]]  # a line number and its cells


@dataclass(frozen=True)
class Table:
    origin: str
    columns: list[pa.ChunkedArray]
    row_labels: Sequence[Any] | np.ndarray  # line numbers, or whatever else names a row to the user
    row_word: str = "line"
    header: list[str] | None = None
    separator: str | None = None

    def __len__(self) -> int:
        return len(self.row_labels)

    def row(self, row: int) -> list[str]:
        return [self.cell(row, column) for column in range(len(self.columns))]

    def cell(self, row: int, column: int) -> str:
        value = self.columns[column][int(row)].as_py()
        return "" if value is None else str(value).strip()

    def name(self, column: int) -> str:
        return (self.header and self.header[column]) or f"column {column + 1}"

    def error(self, problem: str, row: int | None = None, column: int | None = None) -> ValueError:
        place = [self.origin]
        if row is not None:
            place.append(f"{self.row_word} {self.row_labels[row]}")
        if column is not None:
            named = self.header and self.header[column]
            place.append(f"column {named!r}" if named else self.name(column))
        return ValueError(f"{', '.join(place)}: {problem}")

    def without(self, rows: Sequence[int]) -> "Table":
        if not rows:
            return self
        kept = np.ones(len(self), bool)
        kept[rows] = False
        mask = pa.array(kept)
        columns = [column.filter(mask) for column in self.columns]
        return replace(self, columns=columns, row_labels=np.asarray(self.row_labels)[kept])

    def declines(self, wanted: object) -> bool:
        """Whether the user turned down the default choice of a column."""
        is_none = isinstance(wanted, str) and wanted.lower() == "none"
        return wanted is False or (is_none and wanted not in (self.header or []))

    def find(self, wanted: Column) -> int:
        """The index of a column that the user named, in any letter case, or gave by position."""
        text, names = str(wanted).strip(), self.header or []
        if isinstance(wanted, str):
            if text in names:
                return names.index(text)
            if text.lower() in (lowered := [name.lower() for name in names]):
                return lowered.index(text.lower())
        if text.isdecimal() and 1 <= int(text) <= len(self.columns):
            return int(text) - 1
        if text.isdecimal() or not names:
            raise self.error(f"no column {wanted!r}. Positions run from 1 to {len(self.columns)}.")
        raise self.error(abridge(str(unknown("column", text, names)), 300))


def from_rows(origin: str, rows: list[Row], row_word: str = "line") -> Table:
    cells = zip_longest(*(cells for _, cells in rows), fillvalue="")
    columns = [pa.chunked_array([column], pa.string()) for column in cells]
    return Table(origin, columns, [number for number, _ in rows], row_word)


def from_values(
    origin: str,
    named: Sequence[tuple[str, Any]],
    row_labels: Any,
    row_word: str = "row",
    spread_vectors: bool = True,
) -> Table:
    """A table of typed columns. A column of vectors `v` becomes the columns `v_0`, `v_1`, ..."""
    header, columns = [], []
    for name, values in named:
        column = _to_arrow(values)
        is_list = spread_vectors and hasattr(column.type, "value_field") and not column.null_count
        if is_list and len(sizes := pc.list_value_length(column).unique()) == 1:
            for index in range(sizes[0].as_py()):
                header.append(f"{name}_{index}")
                columns.append(pc.list_element(column, index))
        else:
            header.append(name.strip())
            columns.append(column)
    return Table(origin, columns, row_labels, row_word, header)


def _to_arrow(values: Any) -> pa.ChunkedArray:
    if not isinstance(values, pa.ChunkedArray):
        try:
            values = pa.table([pa.array(values, from_pandas=True)], names=[""])[0]
        except (pa.ArrowException, OverflowError):  # mixed or arbitrary Python objects
            values = pa.chunked_array([[None if v is None else str(v) for v in values]])
    return values.cast(values.type.value_type) if pa.types.is_dictionary(values.type) else values


def is_text(column: pa.ChunkedArray) -> bool:
    return column.type in (pa.string(), pa.large_string())


def rows_where(mask: pa.ChunkedArray) -> list[int]:
    return pc.indices_nonzero(mask).to_pylist() if pc.any(mask).as_py() else []


def abridge(text: str, length: int = 60) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else f"{text[:length]}..."
