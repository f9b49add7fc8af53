"""Opening a user's file, whatever its format. The content decides, and not the extension."""

import gzip
import io
import re
import zipfile
import zlib
from pathlib import Path
from typing import Any

import pyarrow as pa

from gaelib.data.reading.delimited import read_delimited
from gaelib.data.reading.table import Row, Table, abridge, from_rows, from_values
from gaelib.data.reading.titles import HEAD_ROWS, table_start

MAX_BYTES = 2**31
MAX_XML_BYTES = 2**29  # xlsx and GraphML take many times their size in memory
MAX_PARQUET_CELLS = 500_000_000


def read_bytes(path: Path) -> bytes:
    if path.is_dir() or not path.exists():
        raise FileNotFoundError(f"{path}: no such file.")
    _check_size(path, path.stat().st_size, MAX_BYTES)
    with path.open("rb") as file:
        try:
            is_packed = file.peek(2).startswith(b"\x1f\x8b")
            content = (gzip.GzipFile(fileobj=file) if is_packed else file).read(MAX_BYTES + 1)
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise _damaged(path, "gzip", error) from error
    _check_size(path, len(content), MAX_BYTES)
    if not content:
        raise ValueError(f"{path}: the file is empty.")
    return content


def is_graphml(path: Path, content: bytes) -> bool:
    return ".graphml" in path.name.lower() or bool(re.search(rb"<graphml[\s>]", content[:2000]))


def read_graphml(path: Path, content: bytes) -> Any:
    import networkx

    _check_size(path, len(content), MAX_XML_BYTES)
    try:
        return networkx.read_graphml(io.BytesIO(content))
    except (networkx.NetworkXError, SyntaxError, ValueError, LookupError) as error:
        raise _damaged(path, "GraphML", error) from error


def read_table(
    path: Path, content: bytes, role: str, separator: str | None, encoding: str | None
) -> Table:
    """`role` is "edges" or "nodes", which picks the sheet in a workbook of several."""
    if content.startswith(b"PAR1\x15") or path.suffix.lower() == ".parquet":
        return _read_parquet(path, content)
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _read_workbook(path, content, role)
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    return read_delimited(str(path), content, suffix, separator, encoding)


def _read_parquet(path: Path, content: bytes) -> Table:
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(content))
        if file.metadata.num_rows * file.metadata.num_columns > MAX_PARQUET_CELLS:
            raise ValueError(f"{path}: over the limit of {MAX_PARQUET_CELLS:,} cells.")
        stored = file.read()
    except (pa.ArrowException, OSError) as error:
        raise _damaged(path, "Parquet", error) from error
    names = ["" if name.startswith("__index_level") else name for name in stored.column_names]
    return from_values(str(path), list(zip(names, stored.columns)), range(1, len(stored) + 1))


def _read_workbook(path: Path, content: bytes, role: str) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if content.startswith(b"PK"):
            parts = zipfile.ZipFile(io.BytesIO(content)).infolist()
            _check_size(path, sum(part.file_size for part in parts), MAX_XML_BYTES)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        names = [name for name in names if name.strip().lower() in (role, role[:-1])] or names
        sheets = {
            name: _sheet_rows(book.get_sheet_by_name(name, load_merged_cells=False))
            for name in names
        }
    except (CalamineError, zipfile.BadZipFile) as error:
        raise _damaged(path, "xlsx", error) from error
    sheets = {name: rows for name, rows in sheets.items() if rows}
    tables = [name for name, rows in sheets.items() if len(rows) > 1 and len(rows[0][1]) > 1]
    if not sheets:
        raise ValueError(f"{path}: the file is empty.")
    if len(tables := tables or list(sheets)) > 1:
        raise ValueError(
            f"{path}: the sheets {', '.join(map(repr, tables))} all hold tables. "
            f"Name the one to read {role!r}."
        )
    rows = sheets[tables[0]]
    return from_rows(str(path), rows[table_start(rows[:HEAD_ROWS]) :], "row")


def _sheet_rows(sheet: Any) -> list[Row]:
    if sheet.start is None:
        return []
    rows = ([_cell_text(cell) for cell in row] for row in sheet.to_python())
    return [row for row in enumerate(rows, sheet.start[0] + 1) if "".join(row[1]).strip()]


def _cell_text(cell: object) -> str:
    # A spreadsheet stores the id 7 as 7.0.
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def _check_size(path: Path, size: int, limit: int) -> None:
    if size > limit:
        raise ValueError(f"{path}: over the limit of {limit / 2**20:,.0f} MiB, unpacked.")


def _damaged(path: Path, kind: str, error: Exception) -> ValueError:
    return ValueError(f"{path}: not a readable {kind} file ({abridge(str(error), 150)}).")
