"""Numbering the nodes that a file names, without changing how their ids are written."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gaelib.data.reading.table import Table

_AS_FLOAT = re.compile(r"\d+\.0+|\d(\.\d+)?[eE]\+\d+")
_SEVERAL_NUMBERS = re.compile(r"\d+([ \t]+[\d.]+)+")


def id_text(table: Table, column: int) -> pa.ChunkedArray:
    try:
        cells = table.columns[column].cast(pa.string())
    except pa.ArrowException as error:
        raise table.error("these values cannot be ids.", column=column) from error
    return cells.fill_null("") if cells.null_count else cells


def comparable(ids: pa.Array) -> pa.Array:
    """Blanks around an id, and how Unicode stores its accents, do not make it another node."""
    ids = pc.utf8_trim_whitespace(ids)
    if pc.all(pc.string_is_ascii(ids)).as_py() is not False:
        return ids
    return pc.utf8_normalize(ids, "NFD")


def number_nodes(table: Table, ends: tuple[int, ...]) -> tuple[np.ndarray, pa.Array]:
    """The edges as a 2 × E array of node numbers, and the ids in order of first appearance."""
    _check_same_notation(table, ends)
    with ThreadPoolExecutor(2) as pool:  # Arrow and NumPy release the interpreter lock
        texts = [id_text(table, column) for column in ends]
        sources, targets = pool.map(_small_integers, texts)
        if sources is not None and targets is not None:
            codes, ids = [sources, targets], None
        else:
            codes, ids = _encode(table, ends, list(pool.map(_dictionary, texts)))
        size = int(max(code.max() for code in codes)) + 1
        firsts = list(pool.map(lambda code: _first_rows(code, size), codes))
        first = np.minimum(2 * firsts[0], 2 * firsts[1] + 1)
        used = np.flatnonzero(first < 2 * len(table))
        order = used[first[used].argsort()]
        number = np.empty(size, np.int64)
        number[order] = np.arange(len(order))
        edges = np.empty((2, len(table)), np.int64)
        list(pool.map(lambda end: number.take(codes[end], out=edges[end], mode="clip"), (0, 1)))
    return edges, pa.array(order).cast(pa.string()) if ids is None else ids.take(order)


def _small_integers(cells: pa.ChunkedArray) -> np.ndarray | None:
    """Ids that are plain whole numbers can index an array, which is much faster than hashing."""
    with suppress(pa.ArrowInvalid):
        cells[:100].cast(pa.uint32())
        numbers = cells.cast(pa.uint32()).to_numpy()
        low = cells.filter(pc.less(cells, "1"))  # 0, but also 007, +7 and 0x7
        if numbers.max() < 4 * len(cells) and not pc.any(pc.not_equal(low, "0")).as_py():
            return numbers
    return None


def _dictionary(cells: pa.ChunkedArray) -> tuple[np.ndarray, pa.Array]:
    chunks = cells.dictionary_encode().chunks
    return np.concatenate([chunk.indices for chunk in chunks]), chunks[-1].dictionary


def _encode(
    table: Table, ends: tuple[int, ...], columns: list[tuple[np.ndarray, pa.Array]]
) -> tuple[list[np.ndarray], pa.Array]:
    """Joins the two columns' own numberings into one."""
    spellings = pc.utf8_trim_whitespace(pa.concat_arrays([ids for _, ids in columns]))
    joined = comparable(spellings).dictionary_encode()
    shared = joined.indices.to_numpy()
    parts = np.split(shared, [len(columns[0][1])])
    codes = [part[own] for part, (own, _) in zip(parts, columns)]
    if (empty := joined.dictionary.index("").as_py()) >= 0:
        row, end = np.argwhere(np.stack(codes, 1) == empty)[0]
        raise table.error("the id is missing. Complete or remove the row.", row, ends[end])
    return codes, spellings.take(_first_rows(shared, len(joined.dictionary)))


def _first_rows(codes: np.ndarray, size: int) -> np.ndarray:
    first = np.full(size, len(codes), np.int32)
    np.minimum.at(first, codes, np.arange(len(codes), dtype=np.int32))
    return first


def _check_same_notation(table: Table, ends: tuple[int, ...]) -> None:
    """A data frame saves a column that once had a gap as 2.0, which would split every node."""
    samples = [id_text(table, column)[:100].to_pylist() for column in ends]
    if samples[0][0] == samples[1][0] == "-":  # as in a row of units
        raise table.error("the id is missing. Complete or remove the row.", 0, ends[0])
    for column, own, other in zip(ends, samples, reversed(samples)):
        if all(map(_AS_FLOAT.fullmatch, own)) and all(map(str.isdigit, other)):
            problem = f"ids are written like {own[0]!r} here but like {other[0]!r} beside it."
            raise table.error(f"{problem} Save both columns the same way.", 0, column)
        if all(map(_SEVERAL_NUMBERS.fullmatch, own)) and all(map(str.isdigit, other)):
            problem = f"{own[0]!r} looks like several fields."
            raise table.error(f"{problem} Put one separator between all fields.", 0, column)
