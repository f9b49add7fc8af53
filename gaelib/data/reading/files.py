"""Opening a user's file, whatever its format. The content decides, where it can."""

import io
import re
import zipfile
from pathlib import Path
from typing import Any

import chardet
import networkx as nx
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import scipy.io
from python_calamine import CalamineWorkbook, SheetVisibleEnum

from gaelib.data.node_ids import id_text
from gaelib.data.reading.header import HEAD_ROWS, table_start
from gaelib.data.reading.table import TEXT, Table, abridge
from gaelib.data.reading.text import read_text

MAX_BYTES = 2**31
MAX_MARKUP_BYTES = 2**29  # workbooks and networkx's formats take many times their size in memory
MAX_CELLS = 500_000_000
# How each format starts, or its suffix. Those that `_read` does not know are refused by name.
_FORMATS = {
    "Parquet": rb"PAR1\x15|\.parquet",
    "xlsx": rb"PK\x03\x04(?!.{26}[^/]+?\.(npy|csv|tsv|txt))|\xd0\xcf\x11\xe0",
    "GraphML": rb"\s*(<.*)?<graphml[\s>]|\.graphml",
    "GEXF": rb"\s*(<.*)?<gexf[\s>]",
    "GML": rb"((Creator|Version|#)[^\n]*\n|\s)*graph\s*\[",
    "Pajek list or two-mode": rb"\s*[*%](?i:(.*\*)?(vertices +\d+ +\d|(arcs|edges)(list| :)))",
    "Pajek": rb"(%[^\n]*\n|\s)*\*(?i:network|vertices)\s",
    "Matrix Market": rb"%%?MatrixMarket",
    "adjacency list": rb"\.(adjlist|sif)",
    "JSON": rb'\s*(\{\s*"|\[\s*[\[{])|\.jsonl?',
    "Neo4j export": rb'"?_id"?,"?_labels\b',
    "Graphviz": rb"(//[^\n]*\n|\s)*(strict )?(di)?graph\b[^\n,]*\s\{",
    "DIMACS": rb"(c\b[^\n]*\n)*p [a-z]+ \d+ \d+",
    "DL, GDF, LEDA, TGF or ARFF": rb"(?i:dl\s+n\s*=|nodedef>|LEDA\.GRAPH|\.tgf|\.arff)",
    "XML, HTML or RDF": rb"\s*(?i:<\?xml|<!doctype|<html|@prefix)|\.nt",
    "zip, NumPy, MATLAB or HDF5": rb"PK\x03\x04|\x93NUMPY|MATLAB \d|\x89HDF",
    "pickle, SQLite or Feather": rb"\x80[\x02-\x05]|SQLite format|ARROW1",
}
# What Windows, macOS and spreadsheets save. Rarer ones would win on a few bytes by chance.
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "gb18030", "big5"]
_ENCODINGS += ["mac-roman", *(f"cp{page}" for page in (850, 874, 932, 949, *range(1250, 1258)))]


def read_file(path: Path, role: str, separator: str | None, encoding: str | None) -> Any:
    """A `Table`, DataFrame, networkx graph or SciPy matrix. `role` picks a workbook's sheet."""
    content = _read_bytes(path)
    suffix = Path(re.sub(r"\.(gz|bz2)$", "", path.name.lower())).suffix.encode()
    start = content[:4000].removeprefix(b"\xef\xbb\xbf")
    fits = (k for k, p in _FORMATS.items() if re.match(p, start, re.S) or re.fullmatch(p, suffix))
    if (kind := next(fits, "text")) in ("text", "GML", "Pajek", "adjacency list"):
        content = _as_utf8(path, content, encoding)
    if kind == "text":
        return read_text(str(path), content, separator)
    _check_size(path, len(content), MAX_BYTES if kind == "Parquet" else MAX_MARKUP_BYTES)
    try:
        found = _read(kind, io.BytesIO(content), path, role)
    except Exception as error:  # each library has its own kinds, and networkx lets any through
        problem = abridge(str(error).removeprefix(f"{path}: ") or "it ends too early", 200)
        raise ValueError(f"{path}: cannot read this {kind} file: {problem}") from error
    if found is None:
        raise ValueError(f"{path}: {kind} files are not read. Save the {role} as a CSV table.")
    return found


def _read_bytes(path: Path) -> bytes:
    if path.is_dir() or not path.exists():
        raise FileNotFoundError(f"{path}: no such file.")
    _check_size(path, path.stat().st_size, MAX_BYTES)
    with path.open("rb") as file:
        packing = "gzip" if file.peek()[:2] == b"\x1f\x8b" else "bz2" * (path.suffix == ".bz2")
        try:
            content = (pa.input_stream(file, packing) if packing else file).read(MAX_BYTES + 1)
        except OSError as error:
            raise ValueError(f"{path}: a damaged {packing} file ({error}).") from error
    _check_size(path, len(content), MAX_BYTES)
    return content


def _as_utf8(path: Path, content: bytes, name: str | None) -> bytes:
    size = 10_000 if content.isascii() else len(content) + 1
    name = name or chardet.detect(content, max_bytes=size, include_encodings=_ENCODINGS)["encoding"]
    if name is None:
        raise ValueError(f"{path}: binary data, or control characters. If text, pass --encoding.")
    try:
        text = content if name == "ascii" else content.decode(name).lstrip("\ufeff").encode()
    except (UnicodeError, LookupError) as error:
        raise ValueError(f"{path}: {error}. Save it as UTF-8, or pass --encoding.") from error
    return text.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in text else text


def _read(kind: str, file: io.BytesIO, path: Path, role: str) -> Any:
    content = file.getvalue()
    match kind:
        case "Parquet":
            stored = pyarrow.parquet.ParquetFile(file)
            _check_size(path, stored.metadata.num_rows * stored.metadata.num_columns, MAX_CELLS)
            return stored.read().to_pandas()
        case "xlsx":
            return _read_workbook(path, file, role)
        case "GraphML" | "GEXF":
            return (nx.read_gexf if kind == "GEXF" else nx.read_graphml)(file)
        case "GML":  # published files repeat edges without saying so, and labels need not differ
            text = re.sub(r"graph\s*\[", "graph [ multigraph 1 ", content.decode(), count=1)
            graph = nx.parse_gml(text, label="id")
            are_ids = len(set(nx.get_node_attributes(graph, "label").values())) == len(graph)
            ids = {n: str(own.pop("label") if are_ids else n) for n, own in graph.nodes.items()}
            return nx.relabel_nodes(graph, ids)
        case "Pajek":
            graph = nx.read_pajek(file)
            if len(graph) != int(re.findall(rb"(?i)\*vertices\s+(\d+)", content)[0]):
                raise ValueError("each vertex needs a line and a label of its own.")
            return graph
        case "adjacency list" if ".sif" in path.name.lower():  # with a relation after the first id
            text = content.decode() if b"\t" in content else re.sub(" +", "\t", content.decode())
            rows = re.findall(r"(?m)^(\S[^\t\n]*)(?:\t[^\t\n]*)?(.*)", text)
            return nx.parse_adjlist(("".join(row).strip() for row in rows), "\n", "\t")
        case "adjacency list":
            return nx.parse_adjlist(re.findall(r"(?m)^ *[^#\s].*", content.decode()))
        case "Matrix Market":
            content = b"%%" + content.lstrip(b"%")
            _check_size(path, max(scipy.io.mminfo(io.BytesIO(content))[:3]), MAX_CELLS // 10)
            return scipy.sparse.coo_array(scipy.io.mmread(io.BytesIO(content), spmatrix=False))


def _read_workbook(path: Path, file: io.BytesIO, role: str) -> Table:
    parts = zipfile.ZipFile(file).infolist() if file.getvalue().startswith(b"PK") else []
    _check_size(path, sum(part.file_size for part in parts), MAX_MARKUP_BYTES)
    book, sheets = CalamineWorkbook.from_filelike(io.BytesIO(file.getvalue())), []
    names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    for name in [name for name in names if name.strip().lower() in (role, role[:-1])] or names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        texts = ([id_text(cell).strip() for cell in row] for row in sheet.to_python())
        sheets.append([r for r in enumerate(texts, (sheet.start or [0])[0] + 1) if any(r[1])])
    tables = [rows for rows in sheets if len(rows) > 1 and len(rows[0][1]) > 1]
    if len(tables := tables or list(filter(None, sheets))) != 1:
        raise ValueError(f"{len(tables)} sheets hold a table. Name the one to read {role!r}.")
    lines, cells = zip(*tables[0][table_start(tables[0][:HEAD_ROWS]) :])
    frame = pd.DataFrame(list(cells), list(lines), dtype=TEXT)
    return Table(str(path), frame.loc[:, (frame != "").any()], None, "row", True, decimal=".")


def _check_size(path: Path, size: int, limit: int) -> None:
    if size > limit:
        raise ValueError(f"{path}: over the limit of {limit:,} bytes or cells, unpacked.")
