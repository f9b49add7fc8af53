"""Numbering the nodes that a table names, without changing how their ids are written."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from gaelib.data.reading import vocabulary as known
from gaelib.data.reading.table import TEXT, Column


@dataclass
class Edges:
    """A graph as it was given, before repeats and mirrors are merged."""

    pairs: np.ndarray  # 2 × count positions in `ids`
    ids: np.ndarray  # Python objects
    side: np.ndarray | None = None
    side_names: tuple[str, ...] = ("source", "target")
    weights: np.ndarray | None = None
    times: np.ndarray | None = None


def keys_of(ids: np.ndarray | pd.Series) -> pd.Series:
    """What tells ids apart. Kinds of blank, stored forms of accents, and 2.0 for 2 do not."""
    keys = Column(None, 0, "", pd.Series(ids, dtype=ids.dtype)).text  # type: ignore[arg-type]
    if pc.all(pc.string_is_ascii(pa.array(keys))).as_py() is False:
        keys = keys.str.normalize("NFC").str.replace(r"\p{Zs}", " ", regex=True)
        keys = keys.str.replace("[\u200b\u200e\u200f\ufeff]", "", regex=True).str.strip()
    are_floats = all(part.str.fullmatch(r"\d+\.0").all() for part in (keys[:9], keys))
    return keys.str[:-2] if are_floats else keys


def distinct_ids(column: Column) -> tuple[np.ndarray, pd.Series]:
    """Each row's place among the column's distinct ids, and those."""
    cells = column.cells
    if cells.dtype.kind == "f" and (cells % 1 == 0).all():  # integers, in a column that had a gap
        cells = cells.astype(np.int64)
    codes, distinct = pd.factorize(column.text if column.mostly(r"[\[{].*") else cells)  # lists
    ids, flaws = pd.Series(distinct, dtype=distinct.dtype), codes < 0
    if pd.api.types.is_string_dtype(ids) and not flaws.any():
        ids = ids.astype(TEXT).str.strip()
        flaws = ids.str.fullmatch(r"(\d[.,]\d{1,5}E\+\d\d)?").to_numpy(bool)[codes]
    if flaws.any():
        is_rounded = column.text.iloc[row := int(flaws.argmax())]
        problem = "a spreadsheet has rounded this id" if is_rounded else "the id is missing"
        raise column.error(f"{problem}. Complete or remove the row.", row)
    return codes, ids


def number_nodes(ends: list[Column], bipartite: bool | None) -> Edges:
    """The ids are numbered in order of first appearance, and side by side if there are two."""
    with ThreadPoolExecutor(2) as pool:  # Arrow releases the interpreter lock
        first, second = pool.map(_small_integers, ends)
        if first is not None and second is not None:
            shared = np.arange(max(first.max(), second.max()) + 1)
            both = pd.Series(pd.array(pa.array(shared), TEXT))
        else:
            (first, a), (second, b) = pool.map(distinct_ids, ends)
            both = pd.concat([ids if a.dtype == b.dtype else ids.astype(object) for ids in (a, b)])
            # Python objects are told apart as Python does. Beside integers, though, "7" is 7.
            are_typed = a.dtype == b.dtype != TEXT
            shared = pd.factorize(both if are_typed else pd.concat(map(keys_of, (a, b))))[0]
            first, second = shared[: len(a)].take(first), shared[len(a) :].take(second)
        size = shared.max() + 1
        rows = list(pool.map(_first_rows, (first, second), (size, size)))
    seen = np.where(np.less(rows, len(first)), 2 * np.array(rows, np.int64) + [[0], [1]], 2**62)
    two_sided = _has_sides(ends, seen < 2**62) if bipartite is None else bipartite
    seen = seen.ravel() if two_sided else seen.min(0)
    order = seen.argsort()[: np.count_nonzero(seen < 2**62)]
    number, pairs = np.empty(len(seen), np.int64), np.empty((2, len(first)), np.int64)
    number[order] = np.arange(len(order))
    number.take(first, out=pairs[0], mode="clip")
    number[-size:].take(second, out=pairs[1], mode="clip")
    # Each side spells its ids as its own column does.
    spellings = [_first_rows(shared, size), len(shared) - 1 - _first_rows(shared[::-1], size)]
    ids = both.array.take(np.concatenate(spellings)[order]).to_numpy(object)
    names = tuple(dict.fromkeys(end.name for end in ends if end.name))
    side = order >= size if two_sided else None
    return Edges(pairs, ids, side, names if len(names) == 2 else Edges.side_names)


def _has_sides(ends: list[Column], is_in: np.ndarray) -> bool:
    """`is_in` says which ids each of the two columns holds."""
    (a, b), table = ends, ends[0].table
    kinds = known.two_kinds(a.name, b.name)
    if kinds or any(re.match(r"%\s*bip\b", comment) for comment in table.comments):
        return True
    if not is_in.all(0).any():  # a star, or pairs that never meet, share no id by chance
        return 1 < is_in.sum(1).min() < len(table.frame)
    if kinds is None and a.mostly(r"\d+(\.0)?", 1) and b.mostly(r"\d+(\.0)?", 1):
        fix = "Pass --bipartite if those are two kinds of node, or else --no-bipartite."
        raise table.error(f"some numbers occur under both {a} and {b}. {fix}")
    return False


def _small_integers(column: Column) -> np.ndarray | None:
    """Ids that are plain whole numbers can index an array, which is much faster than hashing."""
    with suppress(pa.ArrowInvalid):
        if column.cells.dtype == TEXT and column.mostly(r"\d+", 1) and not column.cells.hasnans:
            cells = pa.array(column.cells)
            numbers, low = cells.cast(pa.uint32()).to_numpy(), cells.filter(pc.less(cells, "1"))
            if numbers.max() < 4 * len(cells) and set(low.to_pylist()) <= {"0"}:  # not 007 or +7
                return numbers
    return None


def _first_rows(codes: np.ndarray, size: int) -> np.ndarray:
    first = np.full(size, len(codes), np.int32)
    np.minimum.at(first, codes, np.arange(len(codes), dtype=np.int32))
    return first
