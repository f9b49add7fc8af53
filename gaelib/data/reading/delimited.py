"""Splitting CSV, TSV and whitespace-separated text into cells, all of them kept as text."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import chardet
import clevercsv
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from gaelib.data.reading import vocabulary
from gaelib.data.reading.numeric import is_number
from gaelib.data.reading.table import Row, Table, from_rows, rows_where
from gaelib.data.reading.titles import HEAD_ROWS, table_start

BULK_BYTES = 100_000  # larger files go to Arrow's parser first
# A mark that text follows directly may start an id, such as a hashtag: see _is_remark.
_COMMENT = re.compile(r"\s*([#%]+(\s|$)|[#%]{2}|#[-=*!]{2}|```|sep=.\s*$)")
_NETWORKX_ATTRIBUTES = re.compile(rb" \{(?:.*'weight': ([^,}]+))?.*\}(?=\r?$)", re.MULTILINE)


def read_delimited(
    origin: str, content: bytes, suffix: str, separator: str | None, encoding: str | None
) -> Table:
    text = _as_utf8(origin, content, encoding)
    if text.startswith(b"%%MatrixMarket"):
        raise ValueError(f"{origin}: open a Matrix Market file with scipy.io.mmread instead.")
    if re.search(rb"(?m)^\S+ \S+ \{('\w+': .*)?\}\r?$", text[:1000]):
        default = b"1" if b"'weight': " in text else b""
        text = _NETWORKX_ATTRIBUTES.sub(lambda found: b" " + (found[1] or default), text)
        separator = " "
    separator = separator or _sniff(text, suffix)
    if separator == " ":
        text = _single_spaces(text)
    head = list(islice(_rows(origin, text, separator), HEAD_ROWS))
    if not head:
        raise ValueError(f"{origin}: the file is empty.")
    head = [row for row in head if not _is_remark(row, head)]
    first_line, first = head[table_start(head)]
    table = _parse_in_bulk(origin, text, separator, first_line, len(first))
    if table is None:
        rows = (row for row in _rows(origin, text, separator) if row[0] >= first_line)
        rows = (row for row in rows if not _is_remark(row, head))
        table = from_rows(origin, _of_one_width(origin, list(rows)))
    header = _commented_header(text, separator, first_line, len(table.columns))
    is_data = any(map(is_number, first)) or bool(vocabulary.named_ends(header))
    if not is_data or vocabulary.is_known_header(first):  # the comment only resembles a header
        header = None
    return replace(table, header=header, separator=separator)


def _as_utf8(origin: str, content: bytes, encoding: str | None) -> bytes:
    encoding = encoding or chardet.detect(content, max_bytes=len(content) + 1)["encoding"]
    if encoding is None:
        raise ValueError(f"{origin}: this is not a text, Parquet, xlsx or GraphML file.")
    try:
        return content if encoding == "ascii" else content.decode(encoding).encode()
    except (UnicodeError, LookupError) as error:
        raise ValueError(f"{origin}: {error}. Save it as UTF-8, or give its encoding.") from error


def _lines(text: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(text), "utf-8-sig", errors="replace")


def _sniff(text: bytes, suffix: str) -> str:
    data = (line for line in _lines(text) if line.strip() and not _COMMENT.match(line))
    lines = list(islice(data, HEAD_ROWS))
    lines = lines[len(lines) // 3 :][-max(2, 20_000 // len(lines[-1])) :] if lines else []
    for candidates in {".tsv": ["\t", ",;"], ".csv": [",;\t", "|"]}.get(suffix, [",;\t"]):
        dialect = clevercsv.Detector().detect(
            "".join(lines), list(candidates), method="consistency"
        )
        if dialect and dialect.delimiter:
            mixed = dialect.delimiter == "\t" and len({line.count("\t") for line in lines}) > 1
            aligned = mixed and len({len(line.split()) for line in lines}) == 1
            return " " if aligned and suffix != ".tsv" else dialect.delimiter
    return " "


def _single_spaces(text: bytes) -> bytes:
    """Any run of blanks separates two fields. Neither parser knows that, so runs are squeezed."""
    if b'"' in text:
        text = re.sub(rb'("[^"\n]*")|(?:[ \t]|\xc2\xa0)+', lambda found: found[1] or b" ", text)
    else:
        text = text.replace(b"\t", b" ").replace("\u00a0".encode(), b" ")
        while b"  " in text:
            text = text.replace(b"  ", b" ")
    text = text.replace(b" \r", b"\r").replace(b" \n", b"\n").replace(b"\n ", b"\n")
    return text.replace(b"\r ", b"\r").strip(b" ")


def _rows(origin: str, text: bytes, separator: str) -> Iterator[Row]:
    """The rows that are neither blank nor comments, each with the number of its first line."""
    finished = 0  # the last line of the row before

    def uncommented() -> Iterator[str]:
        for number, line in enumerate(_lines(text)):
            yield "" if number == finished and _COMMENT.match(line) else line.rstrip(" \n") + "\n"

    reader = csv.reader(uncommented(), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield finished + 1, cells
            finished = reader.line_num
    except csv.Error as error:
        raise ValueError(f"{origin}, line {finished + 1}: check the quotes ({error}).") from error


def _is_remark(row: Row, head: list[Row]) -> bool:
    """Whether a line such as `#remark` is a comment: it would not fit among the rows."""
    cells = row[1]
    if not cells[0].startswith(("#", "%")):
        return False
    fitting = [other for _, other in head if len(other) == len(head[-1][1])]
    has_marked_ids = any(cell[:1] in ("#", "%") for other in fitting[1:-1] for cell in other)
    unmarked = [other for _, other in head if not other[0].startswith(("#", "%"))]
    return bool(unmarked) and len(cells) != len(unmarked[-1]) and not has_marked_ids


def _of_one_width(origin: str, rows: list[Row]) -> list[Row]:
    first_line, first = rows[0]
    needed = max(column for column, cell in enumerate(first, 1) if cell.strip())
    for line, cells in rows:
        if len(cells) < needed or (len(cells) > len(first) and any(cells[len(first) :])):
            raise ValueError(
                f"{origin}, line {line}: {len(cells)} field{'s' * (len(cells) > 1)}, but line "
                f"{first_line} has {len(first)}. Complete or remove the row, and put any value "
                "that holds the separator in quotes."
            )
    return rows


def _parse_in_bulk(
    origin: str, text: bytes, separator: str, first_line: int, width: int
) -> Table | None:
    """None unless the rest of the text is regular enough for each line to be one row."""
    if len(text) < BULK_BYTES:
        return None
    line_ends = islice(re.finditer(rb"\r\n?|\n", text), first_line - 1)
    start = max((end.end() for end in line_ends), default=0)
    names = [str(column) for column in range(width)]
    try:
        columns = pyarrow.csv.read_csv(
            pa.py_buffer(text)[start:],
            pyarrow.csv.ReadOptions(column_names=names, block_size=max(2**20, width * 2**13)),
            pyarrow.csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        ).columns
    except pa.ArrowInvalid:
        return None
    rows = len(columns[0])
    if b'"' in text:
        spaced = separator != " " and f'{separator} "'.encode() in text
        lines = text.count(b"\n", start) + (not text.endswith(b"\n"))
        if spaced or rows != lines or text.count(b'"', start) % 2:
            return None
    table = Table(origin, columns, range(first_line, first_line + rows))
    low = pc.less(columns[0], "&")  # empty, or starting with a blank, # or %
    if not pc.any(low).as_py():
        return table
    if pc.any(pc.match_substring_regex(columns[0].filter(low), f"^{_COMMENT.pattern}")).as_py():
        return None
    unnamed = rows_where(pc.equal(pc.utf8_trim_whitespace(columns[0]), ""))
    return table.without([row for row in unnamed if not any(table.row(row))])


def _commented_header(text: bytes, separator: str, first_line: int, width: int) -> list[str] | None:
    """Column names in a comment above the data, as SNAP and numpy.savetxt write them."""
    for line in reversed(list(islice(_lines(text), first_line - 1))):
        names = line.lstrip("#% \t").split(separator if separator in line[2:] else None)
        if line[0] in "#%" and len(names) == width and _are_column_names(names):
            return [name.strip() for name in names]
    return None


def _are_column_names(words: list[str]) -> bool:
    third_is_known = vocabulary.named(words[2:3], vocabulary.WEIGHTS + vocabulary.NOT_ENDS)
    return bool(third_is_known) or vocabulary.is_known_header(words)
