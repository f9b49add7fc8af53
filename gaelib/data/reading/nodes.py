"""Which rows of a node table describe which nodes, and which columns are label and features."""

import re
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

from gaelib.data.encoding import encoded_as, spread
from gaelib.data.reading import vocabulary as known
from gaelib.data.reading.ids import Edges, distinct_ids, keys_of
from gaelib.data.reading.table import DATE, Column, Table, counts_up, is_value

_UNLABELLED = {"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "?", "-1"}
_SPLITS = r"(?i)train(ing)?|val(id|idation)?|dev|test(ing)?"


def choose_id(table: Table, edges: Edges) -> Column:
    """The best-named column among those that hold the ids of the edges, or of one side."""
    sides = [edges.ids] if edges.side is None else [edges.ids[edges.side == s] for s in (0, 1)]
    names = [*map(known.plain, edges.side_names * (len(sides) - 1)), *known.NODE_IDS]
    columns = [column for name in names for column in table.columns if column.is_called([name])]
    columns += sorted(table.columns[: 20 if table.header else 1], key=lambda c: not c.name)
    columns += [Column(table, -1, "", table.frame.index.to_series())] * (not table.is_raw)
    mostly = []
    for column in columns:
        keys = keys_of(column.cells)
        share = max(keys_of(ids[:1000]).isin(keys).mean() for ids in sides)
        if share > 0.5 and (column.is_called(names) or keys.is_unique):
            mostly.append(column)
            if share == 1:  # row numbers may hold all ids by chance
                return column if column.name else mostly[0]
    return (mostly or columns)[0]


def join(edges: Edges, column: Column, node_side: str | None) -> None:
    """Renumbers `edges` so that the table's nodes come first, in its order."""
    codes, distinct = distinct_ids(column)
    ids, keys = distinct.to_numpy(object)[codes], pd.Index(keys_of(distinct)).take(codes)
    if not keys.is_unique:
        row = int(keys.duplicated().argmax())
        before = f"{column.table.row_word} {column.cells.index[(keys == keys[row]).argmax()]}"
        raise column.error(f"node {ids[row]!r} is already listed in {before}.", row)
    rows = keys.get_indexer(edge_keys := keys_of(edges.ids))
    described = _described(edges, edge_keys.is_unique, rows >= 0, column, node_side)
    lacking = np.flatnonzero(described & (rows < 0))
    measures = (c for c in column.table.columns if c is not column and not _names_label(c))
    if len(lacking) == described.sum() or (len(lacking) and any(c.is_numeric for c in measures)):
        problem = f"{len(lacking):,} node(s) of the edges, such as {edges.ids[lacking[0]]!r}, are"
        fix = "List them, or pass --node-id; or, if their accents were misread, --encoding."
        raise column.error(f"{problem} not listed. {fix}")
    added = np.flatnonzero(~described | (rows < 0))
    rows[added] = len(ids) + np.arange(len(added))
    edges.pairs = rows[edges.pairs]
    if (side := edges.side) is not None:
        edges.side = np.full(len(ids) + len(added), side[described].all())
        edges.side[rows] = side
    is_mixed = {type(ids[0]), type(edges.ids[0])} == {int, str}  # only one file has types
    edges.ids = np.concatenate([ids, edges.ids[added]])
    if is_mixed:
        are_whole = (texts := keys_of(edges.ids)).str.fullmatch(r"(0|-?[1-9]\d*)").all()
        edges.ids = np.array([(int if are_whole else str)(text) for text in texts.tolist()], object)


def _described(edges: Edges, apart: bool, listed: Any, column: Column, wanted: Any) -> np.ndarray:
    """The nodes of the side or sides that the table is about. `apart`: they share no id."""
    sides = [np.ones(len(listed), bool)] if edges.side is None else [~edges.side, edges.side]
    if apart or edges.side is None:
        return np.any([side for side in sides if listed[side].any()] or sides, 0)
    words = set(known.words(str(wanted or column.name))) - {*known.NODE_IDS}
    named = [side for side, name in zip(sides, edges.side_names) if words & {*known.words(name)}]
    # Films 1 to 9 hold users 1 to 5 too, so a table must fit its side exactly.
    exact = [side for side in sides if listed[side].all() and side.sum() == len(column.cells)]
    if len(found := named or exact * (wanted is None)) != 1:
        a, b = edges.side_names
        raise column.error(f"these ids may be of either side. Pass --node-side {a} or {b}.")
    return found[0]


def find_features(table: Table, features: Any) -> list[Column]:
    parts = {str(part): part for column in table.columns for part in (*spread(column), column)}
    if not isinstance(features, list | tuple | range | pd.Index):
        features = [features] if features in parts or not features else str(features).split(",")
    columns: list = []
    for wanted in features:
        span = wanted not in parts and re.fullmatch(r"\s*(\d+)-(\d+)\s*", str(wanted))
        places = range(int(span[1]), int(span[2]) + 1) if span else []
        columns += map(table.find, places) if places else [parts.get(wanted) or table.find(wanted)]
    return list(dict.fromkeys(filter(None, columns)))


def choose_label(table: Table, free: list[Column], asks: bool) -> Column | None:
    if table.header:
        named = [column for column in free if _names_label(column) and not _is_caption(column)]
        named = [c for name in known.LABELS for c in named if c.is_called([name])] + named
        return next((c for c in named if not (c.is_numeric and (c.numbers % 1 > 0).any())), None)
    numeric = [column for column in free if column.is_numeric]
    text = [c for c in free if c.sample and not (c.is_numeric or c.mostly(DATE) or spread(c))]
    if text or not numeric or not asks:
        return text[0] if len(text) == 1 and not _is_caption(text[0]) else None
    # A class comes first or last, and stands out from real-valued or 0/1 neighbours.
    tops = [np.inf if (c.numbers % 1 > 0).any() else np.nanmax(c.numbers) for c in numeric]
    kinds = np.searchsorted([1, 1000], tops).tolist()
    for end in (end for end in (-1, 0) if kinds[end] < 2 and kinds.count(kinds[end]) == 1):
        fix = f"Pass --label {numeric[end].place + 1} or --label none."
        raise numeric[end].error(f"these numbers may be classes or a feature. {fix}")
    return None


def _names_label(column: Column) -> bool:
    if column.is_called(["y"]):  # beside x, y is a coordinate
        return not any(c.is_called(["x"]) and c.is_numeric for c in column.table.columns)
    is_last = column.mentions(known.LABEL_WORDS, last_only=True)
    return is_last or column.is_called(known.LABELS) or column.mentions(["label"])


def _is_caption(column: Column) -> bool:
    """Whether nearly every node has a value of its own, as in a drawing program's `Label`."""
    filled = min(int(np.sum(~column.gaps)), 50_000)
    return len(column.distinct) >= max(4, filled * (0.6 if filled > 20 else 1))


def choose_features(free: list[Column], y: np.ndarray | None) -> list[Column]:
    names = {known.plain(column.name) for column in free}
    is_drawn = {"x", "y"} <= names and names & {*known.LOOKS}
    drawn = [*known.LOOKS, *"xyzgb", "size", "width", "height"] if is_drawn else []

    def is_feature(column: Column) -> bool:
        if spread(column):
            return not column.mentions(["mask"])
        is_key = column.mentions(known.KEYS, last_only=True) or column.is_called(drawn)
        if is_key or (column.table.header and column.is_called(known.ROW_NUMBERS)):
            return False
        if column.is_numeric:
            is_spare = _names_label(column) or (column.sample[19:] and counts_up(column.sample))
        else:
            is_spare = column.is_called([*known.CAPTIONS, "class"]) or column.mostly(_SPLITS)
            is_spare |= column.mentions(known.CAPTIONS, last_only=True) and _is_caption(column)
        return not is_spare and bool(encoded_as(column)) and (y is None or not _recodes(column, y))

    return list(filter(is_feature, free))


def _recodes(column: Column, y: np.ndarray) -> bool:
    """Whether the class alone fixes the column's value, and that is unlikely to be chance."""
    cells = column.numbers if column.is_numeric else column.text
    values, classes = pd.factorize(cells[y >= 0], use_na_sentinel=False)[0], y[y >= 0]
    count, seen = y.max() + 1, np.zeros(y.max() + 1, int)
    seen[classes] = values
    is_telling = 2 * count <= len(values) and (values.max() + 1 == count or len(values) >= 20)
    return is_telling and values.max() > 0 and (seen[classes] == values).all()


def read_classes(column: Column, is_chosen: bool) -> tuple[np.ndarray, list[str]]:
    codes, spellings = pd.factorize(column.text)
    cells = [re.sub(r"^(-?\d+)\.0$", r"\1", normalize("NFC", cell)) for cell in spellings.tolist()]
    # Beside 1 and no 0, -1 is a class; elsewhere it marks a node that has none.
    names = sorted(set(cells) - ({""} if {"-1", "1", ""} >= set(cells) else _UNLABELLED))
    if all(map(is_value, names)):
        names.sort(key=lambda name: (len(name.partition(".")[0]), name))
    seen: dict[str, str] = {}
    for name in names * (not is_chosen):
        if (other := seen.setdefault(normalize("NFKC", name).lower().rstrip("."), name)) != name:
            fix = "Spell them alike, or name the column with --label to keep both."
            raise column.error(f"the classes {other!r} and {name!r} may be one. {fix}")
    return pd.Index(names).get_indexer(cells)[codes], names
