"""Which columns of a node table hold the id, the label and the features."""

import re
from collections import Counter
from typing import Any
from unicodedata import normalize

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gaelib.data.reading import vocabulary
from gaelib.data.reading.ids import comparable, id_text
from gaelib.data.reading.numeric import Numbers, is_number, looks_like_time
from gaelib.data.reading.report import Roles
from gaelib.data.reading.table import Column, Features, Table

_UNLABELLED = {"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "?", "-1", "-1.0"}


def choose_id(table: Table, edge_ids: pa.Array) -> int:
    """The best-named column that holds the edges' ids; if none does, just the best-named one."""
    named = vocabulary.named(table.header, vocabulary.NODE_IDS)
    leading = range(min(len(table.columns), 1 if table.header is None else 20))
    unnamed_last = sorted(leading, key=lambda c: not (table.header and table.header[c]))
    candidates = [c for c in named + unnamed_last if not pa.types.is_nested(table.columns[c].type)]
    wanted = comparable(edge_ids[:1000])
    for column in candidates:
        ids = comparable(id_text(table, column))
        if pc.all(pc.is_in(wanted, ids)).as_py() and (
            column in named or len(ids.unique()) == len(ids)
        ):
            return column
    return (named or [0])[0]


def match_ids(table: Table, column: int, edge_ids: pa.Array) -> tuple[pa.Array, np.ndarray]:
    """The table's ids, and the row that lists each id of the edges (-1 if none does)."""
    ids = pc.utf8_trim_whitespace(id_text(table, column)).combine_chunks()
    keys = comparable(ids)
    if (row := keys.index("").as_py()) >= 0:
        raise table.error("the id is missing. Complete or remove the row.", row, column)
    first = pc.index_in(keys, keys).to_numpy()
    if len(repeats := np.flatnonzero(first != np.arange(len(ids)))):
        row = repeats[0]
        before = f"{table.row_word} {table.row_labels[first[row]]}"
        raise table.error(f"node {ids[row].as_py()!r} is already listed in {before}.", row, column)
    rows = pc.index_in(comparable(edge_ids), keys).fill_null(-1).to_numpy()
    last = len(ids) - 1
    if re.fullmatch(r"(?i)((grand )?totals?|sum):?", table.cell(last, column)) and last not in rows:
        raise table.error("this looks like a row of totals and not a node. Remove it.", last)
    return ids, rows


def read_attributes(
    table: Table, id_column: int | None, features: Features | None, label: Column | None
) -> tuple[dict[str, Any], Roles]:
    """The graph's `x`, `feature_names`, `y` and `class_names`, as far as the table has them."""
    numbers = Numbers(table)
    chosen = None if features is None else _find_features(table, features)
    free = [c for c in range(len(table.columns)) if c != id_column]
    if label is None:
        label_column = _default_label(numbers, [c for c in free if c not in (chosen or [])], chosen)
    else:
        label_column = None if table.declines(label) else table.find(label)
    if chosen is None:
        chosen = _default_features(numbers, [c for c in free if c != label_column])
    elif label_column in chosen:
        raise table.error("the label cannot also be a feature.", column=label_column)
    attributes: dict[str, Any] = {}
    if chosen:
        names = [table.name(column) for column in chosen]
        [(name, count)] = Counter(names).most_common(1)
        if count > 1:
            raise table.error(f"{count} feature columns are called {name!r}. Rename them.")
        fix = "choose other columns with --features"
        x = np.array([numbers.finite(column, "feature", fix) for column in chosen], np.float32)
        attributes.update(x=x.T.copy(), feature_names=names)
    if label_column is not None:
        y, names = _classes(table, label_column)
        if label is None:
            _check_spellings(table, label_column, y, names)
        if names:
            attributes.update(y=y, class_names=names)
        else:
            label_column = None
    return attributes, Roles.of(table, [id_column], features=chosen, label=[label_column])


def _find_features(table: Table, features: Features) -> list[int]:
    if table.declines(features):
        return []
    if isinstance(features, str | int):
        features = [features] if features in (table.header or []) else str(features).split(",")
    columns: list[int] = []
    for wanted in features:
        span = re.fullmatch(r"\s*(\d+)-(\d+)\s*", str(wanted))
        if span and wanted not in (table.header or []) and int(span[1]) <= int(span[2]):
            columns += range(table.find(int(span[1])), table.find(int(span[2])) + 1)
        else:
            columns.append(table.find(wanted))
    return list(dict.fromkeys(columns))


def _default_label(numbers: Numbers, free: list[int], features: list[int] | None) -> int | None:
    table = numbers.table
    if table.header is not None:
        named = (column for column in vocabulary.label_columns(table.header) if column in free)
        return next((c for c in named if not (numbers.values(c) % 1 > 0).any()), None)
    numeric = [column for column in free if numbers.is_numeric(column)]
    text = [column for column in free if column not in numeric and table.cell(0, column)]
    if len(text) == 1:
        return text[0]
    if numeric and features is None:
        # A class comes first or last, and stands out from real-valued or 0/1 neighbours.
        kinds = [_kind(numbers.values(column)) for column in numeric]
        for end in -1, 0:
            if kinds[end] != "real" and kinds.count(kinds[end]) == 1:
                raise table.error(
                    "these numbers have no name, and may be classes or a feature. "
                    f"Pass --label {numeric[end] + 1} or --label none.",
                    column=numeric[end],
                )
    return None


def _kind(values: np.ndarray) -> str:
    if (values != np.floor(values)).any() or values.max() > 1000:
        return "real"
    return "binary" if np.isin(values, (0, 1)).all() else "whole"


def _default_features(numbers: Numbers, free: list[int]) -> list[int]:
    header = numbers.table.header
    if header is not None:
        labels = vocabulary.label_columns(header)
        free = [c for c in free if c not in labels and not vocabulary.is_bookkeeping(header[c])]
    numeric = filter(numbers.is_numeric, free)
    return [column for column in numeric if not looks_like_time(numbers.values(column))]


def _classes(table: Table, column: int) -> tuple[np.ndarray, list[str]]:
    cells = [normalize("NFC", cell.strip()) for cell in id_text(table, column).to_pylist()]
    # Beside 1 and no 0, -1 is a class; elsewhere it marks a node that has none.
    unlabelled = _UNLABELLED - {"-1"} if {"-1", "1"} >= set(cells) - {""} else _UNLABELLED
    names = sorted(set(cells) - unlabelled)
    if all(map(is_number, names)):
        names.sort(key=lambda name: (len(name.partition(".")[0]), name))
    number = {name: index for index, name in enumerate(names)}
    return np.array([number.get(cell, -1) for cell in cells], np.int64), names


def _check_spellings(table: Table, column: int, y: np.ndarray, names: list[str]) -> None:
    if 2 * len(names) > len(y) + 2:  # captions, as drawing programs call a label, and not classes
        return
    seen: dict[str, str] = {}
    for index, name in enumerate(names):
        other = seen.setdefault(normalize("NFKC", name).casefold().rstrip("."), name)
        if other != name:
            problem = f"the classes {other!r} and {name!r} may be one. Spell them alike,"
            fix = "or name the column with --label to keep both."
            raise table.error(f"{problem} {fix}", int((y == index).argmax()), column)
