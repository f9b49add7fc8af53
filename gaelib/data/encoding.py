"""From a node table's columns to features, by rules that are plain data and serve later tables."""

import re
from collections import Counter
from contextlib import suppress
from copy import copy
from functools import partial
from typing import Literal, NotRequired, TypedDict
from unicodedata import normalize

import numpy as np
import pandas as pd
import torch
from sklearn.feature_extraction.text import CountVectorizer
from torch_geometric.data import Data

from gaelib.data.clean import fingerprint
from gaelib.data.reading import vocabulary as known
from gaelib.data.reading.table import DATE, Column

MAX_VALUES = 1000  # categories or words, for each column
MAX_CELLS = 150_000_000  # for all categories and words together, so that huge tables get fewer
_WORD = r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+"  # Chinese and Japanese have no spaces
_PARTS = re.compile(r"[-+\d.e]+").findall


class Rule(TypedDict):
    """How one column becomes features."""

    column: str
    kind: Literal["number", "date", "category", "text"]
    values: NotRequired[list[str]]  # the categories or words, each of which gets a 0/1 feature
    fill: NotRequired[float]  # stands in for a gap
    marks_gaps: NotRequired[bool]
    offset: NotRequired[float]  # subtracted where float32 would merge large, close values
    day_first: NotRequired[bool]


Encoding = list[Rule]


class NodeTable:
    """The columns that a graph's `x` was made from."""

    def __init__(self, columns: list[Column], graph: Data) -> None:
        self.columns, self.made = columns, (graph.num_nodes, fingerprint(graph.x))


def spread(column: Column) -> list[Column]:
    """The columns `v_0`, `v_1`, ... of a column of equally long vectors; otherwise none."""
    is_packed = not column.is_numeric and column.mostly(r"(array)?[-+\d.e,;|\s\[\]()]+", 1)
    if is_packed and column.parts is None:
        cells, column.parts = column.cells.reset_index(drop=True).dropna().items(), []
        split = ((row, _PARTS(cell) if isinstance(cell, str) else cell) for row, cell in cells)
        with suppress(ValueError, TypeError):  # of many lengths, or no numbers after all
            vectors = {row: np.asarray(vector, float) for row, vector in split if len(vector)}
            frame = pd.DataFrame(np.stack(list(vectors.values())), list(vectors))
            frame = frame.reindex(range(len(column.cells))).set_axis(column.cells.index)
            column.parts = [Column(column.table, 0, f"{column}_{n}", frame[n]) for n in frame]
    return column.parts or []


def encoded_as(column: Column) -> str | None:
    """How a column's values can serve. None for names and keys, of which each node has its own."""
    if column.is_numeric:
        return "category" if column.mentions(["zip", "zipcode", "postcode", "postal"]) else "number"
    if column.mostly(DATE):
        return None if column.day_first is None else "date"
    distinct, filled = len(column.distinct), min(int(np.sum(~column.gaps)), 50_000)
    is_prose = column.mostly(r"(\S+\s+){2}.+|\S+ [a-z].*|.*[\u3040-\u9fff]{6}.*", 0.5)
    is_prose |= column.mentions(["title", *known.PROSE]) and column.mostly(r".+\s.+", 0.3)
    is_list = column.mostly(r"\[.*|.*\w([|;] ?|,)\w.*", 0.2)
    if is_list or (is_prose and distinct > min(20, 0.5 * filled)):
        return "text"
    return "category" if distinct + column.gaps.any() > 1 and distinct <= 0.8 * filled else None


def fit(columns: list[Column], nodes: int) -> Encoding:
    columns = [part for column in columns for part in spread(column) or [column]]
    for name, count in (pair for pair in Counter(map(str, columns)).items() if pair[1] > 1):
        raise columns[0].table.error(f"{count} feature columns are called {name!r}. Rename them.")
    rules: list = [{"column": str(c), "kind": encoded_as(c) or "category"} for c in columns]
    wordy = sum(rule["kind"] in ("category", "text") for rule in rules)
    for column, rule in zip(columns, rules):
        if rule["kind"] in ("category", "text"):
            cells = column.text.iloc[:: len(column.cells) // 50_000 + 1].tolist()
            counts = Counter(token for cell in cells for token in _tokens(rule["kind"], cell))
            common = counts.most_common(min(MAX_VALUES, MAX_CELLS // nodes // wordy + 1))
            rule["values"] = sorted(value for value, count in common if count > (len(cells) > 50))
            continue
        rule |= {"day_first": column.day_first} if rule["kind"] == "date" else {}
        values = (values := _numbers(column, rule))[~np.isnan(values)]
        rule |= {"fill": float(values.mean()), "marks_gaps": len(values) < nodes}
        is_close = np.ptp(values) < abs(values[0]) / 1000
        if is_close and len(np.unique(values.astype(np.float32))) < len(np.unique(values)):
            rule["offset"] = float(values.min())
    return [rule for rule in rules if rule.get("values", True)]


def _tokens(kind: str, cell: str) -> list[str]:
    cell = normalize("NFKC", cell).lower().removesuffix(".0").rstrip(".")
    return list(dict.fromkeys(re.findall(_WORD if kind == "text" else r"(?s).+", cell)))


def _numbers(column: Column, rule: Rule) -> np.ndarray:
    is_date = rule["kind"] == "date"
    order = column.day_first if is_date and column.day_first is not None else rule.get("day_first")
    values = 1970 + column.seconds(order) / 31_556_952 if is_date else column.numbers  # in years
    return column.checked(values, rule["kind"], "choose other columns with --features")


def _names(rule: Rule) -> list[str]:
    name, mark = rule["column"], "=" if rule["kind"] == "category" else ":"
    own = [name, f"{name} is missing"][: 1 + rule.get("marks_gaps", False)]
    return [f"{name}{mark}{value}" for value in rule["values"]] if "values" in rule else own


def encode(graph: Data, columns: list[Column], rules: Encoding) -> None:
    """Gives `graph` its `x`. Nodes past the table's last row have gaps everywhere."""
    parts = [part for column in columns for part in (column, *spread(column))]
    found = {known.plain(str(part)): part for part in parts} | {str(part): part for part in parts}
    names, start = [name for rule in rules for name in _names(rule)], 0
    x = np.zeros((graph.num_nodes, len(names)), np.float32)
    for rule in rules:
        column = found.get(rule["column"]) or found.get(known.plain(rule["column"]))
        if column is None:
            raise ValueError(f"The graph lacks the fitted feature {rule['column']!r}.")
        out = x[:, start : (start := start + len(_names(rule)))]
        if "values" in rule:
            codes, cells = pd.factorize(column.text)
            tokens = partial(_tokens, rule["kind"])
            counter = CountVectorizer(analyzer=tokens, vocabulary=rule["values"])
            out[counter.transform(cells.tolist())[codes].nonzero()] = 1
            continue
        values = np.append(_numbers(column, rule), np.full(len(x) - len(column.cells), np.nan))
        if (gaps := np.isnan(values)).any() and "fill" not in rule:
            raise column.error("this model needs a value for every node. Fill in, or fit again.")
        out[:, 0] = np.where(gaps, rule.get("fill", 0), values) - rule.get("offset", 0)
        out[:, 1:] = gaps[:, None]
    graph.x, graph.feature_names = (torch.from_numpy(x), names) if names else (None, None)
    graph.encoding, graph.node_table = rules or None, NodeTable(columns, graph)


def _has_table(graph: Data) -> bool:
    """Whether the graph has a node table, and neither `x` nor the nodes have been changed since."""
    table = getattr(graph, "node_table", None)
    return isinstance(table, NodeTable) and table.made == (graph.num_nodes, fingerprint(graph.x))


def encoding_of(graph: Data) -> Encoding | None:
    return getattr(graph, "encoding", None) if _has_table(graph) else None


def with_encoding(graph: Data, rules: Encoding | None, names: list[str] | None = None) -> Data:
    """`graph` with the features that a model was fitted on: by its `rules`, or else the numeric
    columns of these `names`. A graph with no node table stays as it is."""
    rules = rules or [Rule(column=name, kind="number") for name in names or []]
    if rules and _has_table(graph) and rules != getattr(graph, "encoding", None):
        encode(graph := copy(graph), graph.node_table.columns, rules)
    return graph
