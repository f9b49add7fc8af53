"""From text to a table of text. The first lines show where it starts, and Arrow splits it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow

from gaelib.data.reading.header import HEAD_ROWS, Row, table_start
from gaelib.data.reading.table import Table, counts_up

# A mark that text follows directly may start an id, such as a hashtag.
_COMMENT = rb"^[ \t]*(?:[#%]+(?=\s|$)|[#%]{2}|#[-=*!]{2}|```|sep=.$).*"
_ATTRIBUTES = rb"(?m)(.)\"?\{(?:'.*?)??(?:'weight': (?:np\.\w+\()?([^,})]+).*)?\}\"?$"


def read_text(origin: str, text: bytes, separator: str | None) -> Table:
    """`text` is UTF-8, and its lines end in a bare newline."""
    comments = re.findall(_COMMENT.decode(), text[:10_000].decode(errors="ignore"), re.M)
    is_late = re.compile(b"\n" + _COMMENT[1:]).search(text, 9000, max(map(text.rfind, b"#%")) + 2)
    if comments or is_late:  # a large file is searched only as far as it has comments
        end = len(text) if is_late else text.find(b"\n", 10_000) % (len(text) + 1)
        text = _outside_quotes(_COMMENT, b"", text[:end]) + memoryview(text)[end:]
    if re.match(rb"\s*.+[ ,;\t]\"?\{('\w+': .*)?\}\"?$", text[:1000], re.M):  # from networkx
        weighted, comments = b"'weight': " in text, ["source target weight", "source target"]
        text = re.sub(_ATTRIBUTES, lambda at: (at[1] + (at[2] or b"1")) * weighted, text)
    if re.match(rb"\d+::\w", text):  # from MovieLens
        text = text.replace(b"::", b"\t")
    if (separator := separator or _separator(text)) == " ":  # any run of blanks
        is_quoted = b'"' in text
        text = _outside_quotes(rb"[ \t]+", b" ", text) if is_quoted else text.replace(b"\t", b" ")
        while not is_quoted and (b"  " in text or (not text.isascii() and b"\xc2\xa0" in text)):
            text = text.replace(b"\xc2\xa0", b" ").replace(b"  ", b" ")
        text = text.replace(b" \n", b"\n").replace(b"\n ", b"\n").strip(b" ")
    elif b'"' in text and f'{separator} "'.encode() in text:
        text = _outside_quotes(rb' +(?=")', b"", text)
    head = list(islice(_rows(origin, text, separator), HEAD_ROWS))
    if not head:
        raise ValueError(f"{origin}: the file is empty.")
    widths = Counter(len(cells) for _, cells in reversed(head))
    width = widths.most_common(1)[0][0]
    head = [row for row in head if len(row[1]) == width or not row[1][0].startswith(("#", "%"))]
    top = head[0][1]  # may count the nodes, or the rows
    is_count = len(top) != width and all(map(str.isdigit, top))
    is_count = is_count and (len(top) == 1 or str(text.strip().count(b"\n")) in top)
    line, first = head[is_count or table_start(head)]
    if len(first) == width - 1 and len(widths) == 2 and not any(map(str.isdigit, first)):
        rows = [cells[0] for _, cells in head[1:]]  # R writes row names, and no name above them
        is_from_r = text.startswith(b'"') or counts_up(rows, (1,)) or rows == first[: len(rows)]
        first = [*first, ""] if not head[-1][1][-1] else [""] * is_from_r + first
    first = first if any(first[width:]) else first[:width]
    body, ragged = _split(text, separator, line, len(first))
    if b'"' in text and (text.count(b"\n") >= line + len(body) + 1 or text.count(b'"') % 2):
        Counter(len(row) for row in _rows(origin, text, separator))  # Arrow lets open quotes pass
    for row in ragged:
        if separator == "\t" and len(row.text.split()) == len(first) > row.actual_columns:
            return read_text(origin, text, " ")
        if row.text.strip(f' \t"{separator}')[:1] not in ("", "#", "%"):
            fix = "Complete or remove the row, and quote any value that holds the separator."
            fix = "If this is an adjacency list, name it *.adjlist." if len(widths) > 2 else fix
            problem = f"line {line} has {len(first)} fields, but this one has {row.actual_columns}."
            raise ValueError(f"{origin}, line {line + row.number}: {problem} {fix}")
    cells = [pa.chunked_array([[top], *rest.chunks]) for top, rest in zip(first, body.columns)]
    frame = pa.table(cells, body.column_names).to_pandas(types_mapper=pd.ArrowDtype)
    lines = pd.RangeIndex(line, line + len(frame) + len(ragged))
    frame.index = lines.delete([row.number for row in ragged]) if ragged else lines
    if (separator != " " and b" " in text) or not pc.min(pc.binary_length(cells[0])).as_py():
        low = frame[frame["0"] < "!"]  # rows of nothing but separators and blanks are among these
        frame = frame.drop(low.index[(low.map(str.strip) == "").all(axis=1)]) if len(low) else frame
    return Table(origin, frame, is_raw=True, separator=separator, comments=tuple(comments))


def _split(text: bytes, separator: str, line: int, width: int, threads: bool = True) -> tuple:
    """The rows below `line` that have `width` fields, and the others."""
    start = next(islice(re.finditer(rb"\n|\Z", text), line - 1, None)).end()
    names, ragged = [str(place) for place in range(width)], list[arrow.InvalidRow]()
    parsing = arrow.ParseOptions(delimiter=separator, ignore_empty_lines=False)
    parsing.newlines_in_values = b'"' in text
    parsing.invalid_row_handler = lambda row: ragged.append(row) or "skip"  # type: ignore
    reading = arrow.ReadOptions(column_names=names, use_threads=threads)
    reading.block_size += width * 2**13
    typing = arrow.ConvertOptions(column_types=dict.fromkeys(names, pa.string()))
    below = pa.py_buffer(text)[start:] if start < len(text) else pa.py_buffer(b"\n")
    body = arrow.read_csv(below, reading, parsing, typing)
    # Threads do not know the numbers of their lines.
    return _split(text, separator, line, width, False) if ragged and threads else (body, ragged)


def _separator(text: bytes) -> str:
    """The one that splits the most of the first lines into equally many fields."""
    lines = b"".join(islice((line for line in io.BytesIO(text) if line.strip()), HEAD_ROWS))
    head = re.sub(rb'"[^"]*"', b"q", lines).decode().splitlines()

    def evenness(separator: str) -> float:
        widths = Counter(len(line.split(separator.strip(" ") or None)) for line in head)
        lead = 1.8 if separator == " " else 1  # names have spaces in them
        return max((count for width, count in widths.items() if width > 1), default=0) / lead

    best, are_even = max("\t;,| ", key=evenness), len({len(line.split()) for line in head}) == 1
    is_in_ids = best == "|" and all(line.count("|") > 1 == line.count(" ") for line in head)
    return " " if is_in_ids or (best == "\t" and are_even and b"\t\t" in lines) else best


def _outside_quotes(pattern: bytes, new: bytes, text: bytes) -> bytes:
    quoted = rb'(?m)((?<![^\s,;|])"[^"]*(?:""[^"]*)*")|'
    return re.sub(quoted + pattern, lambda found: found[1] or new, text)


def _rows(origin: str, text: bytes, separator: str) -> Iterator[Row]:
    lines = (line.decode().rstrip(" \n") + "\n" for line in io.BytesIO(text))
    reader, finished = csv.reader(lines, delimiter=separator, strict=True), 0
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield finished + 1, [cell.strip() for cell in cells]
            finished = reader.line_num
    except csv.Error as error:
        raise ValueError(f"{origin}, line {finished + 1}: check the quotes ({error}).") from error
