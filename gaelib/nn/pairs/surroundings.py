"""PathGAE's encoder: a row of numbers for a pair of nodes, from the graph around them."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import torch
import torch.nn.functional as F
from scipy.sparse import csr_array
from torch import Tensor

from gaelib.nn.pairs.alike import Alike
from gaelib.nn.pairs.candidates import Known, Popular
from gaelib.nn.pairs.codes import Rows, spectrum
from gaelib.nn.pairs.ease import Ease
from gaelib.nn.pairs.paths import (
    Count,
    Paths,
    Table,
    in_blocks,
    largest,
    look_up,
    row_numbers,
    with_values,
)
from gaelib.nn.pattern import Pattern
from gaelib.nn.sparse import Sparse

# Saved models depend on the columns, in their order. One that a graph cannot give holds zeros.
PAIR_COLUMNS = (
    *("allocation", "three", "shared", "walk", "overlap", "share", "walk_per_edge"),
    *("strong_two", "strong_three", "ease_forth", "ease_back"),
    *("near", "nearer", "like", "liker", "low_rank"),
    *("cosine", "distance", "own_own", "own_mean", "mean_own", "mean_mean"),
)
NODE_COLUMNS = (
    *("degree", "neighbours_degree", "returns", "centrality", "in_core", "strength", "typical"),
    *("hot", "warm", "active", "last", "first"),
)
WIDTH = len(PAIR_COLUMNS) + 2 * len(NODE_COLUMNS)
# Times count by rank, so an age is the share of the edges that came later.
MEMORIES, PATH_MEMORY = {"hot": 0.01, "warm": 0.05, "active": 0.25}, 0.15
# The width of the spectrum. On a graph of many nodes, it and the features' code are narrower.
RANK, LARGE_RANK, LARGE = 64, 32, 250_000

Tables = dict[str, Table]


class Surroundings:
    """`unit` is the nodes' features at length 1, and `code` their short form."""

    def __init__(self, known: Known, unit: Rows | None, code: Tensor | None) -> None:
        self.known, self.unit, self.code = known, unit, code
        self.paths = paths = Paths(adjacency := known.adjacency)
        degree, matrix = paths.degree.clip(min=1), Sparse.from_scipy(adjacency)
        rank = LARGE_RANK if len(known) > LARGE else max(2, min(RANK, len(known) // 4))
        values, vectors = spectrum(matrix, rank)
        self.centrality = vectors.norm(dim=1).numpy()
        self.place = F.normalize(vectors, out=vectors)
        values, broad = values / (values[0].abs() + 1e-9), torch.arange(rank) < rank / 4
        self.filters = {"near": values * broad, "nearer": values * ~broad}
        self.filters |= {"like": values.abs() * broad, "liker": values.abs() * ~broad}
        self.ease = Ease(known)
        nodes = {
            "in_core": self.ease.column >= 0,
            "degree": np.log1p(paths.degree),
            "neighbours_degree": adjacency @ np.log1p(degree) / degree,
            "returns": np.log1p(adjacency @ (1 / degree)),
            "centrality": np.log(self.centrality * len(known) ** 0.5 + 0.01),
        }
        strength = None
        if known.time is not None:
            age = 1 - np.searchsorted(np.sort(known.time), known.time, "right") / len(known.time)
            nodes |= _activity(adjacency, age)
            strength = with_values(adjacency, np.exp(-age / PATH_MEMORY))
        elif known.weight is not None and adjacency.nnz:
            weight = np.log1p(known.weight / np.median(known.weight))
            strength = with_values(adjacency, weight / weight.mean())
            nodes["strength"] = np.log1p(strength.sum(1))
        if code is not None:
            self.mean = F.normalize(matrix @ code)
            nodes["typical"] = (code * self.mean).sum(1).numpy()
        self.nodes = {name: values.astype(np.float32) for name, values in nodes.items()}
        self.popular = Popular(known, nodes.get("warm", nodes["degree"]))
        self.counts = [
            (Count(paths, 0), {2: "shared"}),
            (Count(paths, 1), {2: "allocation", 3: "walk"}),
            (Count(paths, 0.5), {3: "three"}),
        ]
        if strength is not None:
            self.counts.append((Count(paths, 0.5, strength), {2: "strong_two", 3: "strong_three"}))

    def blocks(self, nodes: np.ndarray, pairs: int) -> Iterator[np.ndarray]:
        by_pool = nodes[self._alike.pool_of[nodes].argsort(kind="stable")]
        return in_blocks(by_pool, self.paths.cells, pairs)

    def tables(self, rows: np.ndarray) -> Tables:
        tables: Tables = {}
        for count, names in self.counts:
            # No path of two edges joins the two sides.
            if lengths := tuple(n for n in names if n == 3 or self.known.side is None):
                tables |= zip((names[n] for n in lengths), count.tables(rows, lengths))
        return tables

    def candidates(self, rows: np.ndarray, tables: Tables, count: int, least: int) -> csr_array:
        """About `count` missing links for each row: by paths, by likeness and by popularity."""
        if count >= len(self.known):
            return self.known.missing(rows, np.arange(len(rows) * len(self.known)))
        edges = self.known.adjacency[rows]
        names = [name for name in ("allocation", "three", "strong_three") if name in tables]
        keys = [largest(tables[name], edges, count * 4 // 5 // len(names)) for name in names]
        keys += [*self._alike.keys(rows, count // 3), *self.ease.keys(rows, count // 4)]
        return self.known.missing(rows, self.popular.keys(rows, max(least, count // 10)), *keys)

    def describe(self, rows: np.ndarray, tables: Tables, pairs: csr_array) -> Tensor:
        """A row for each entry of `pairs`. It is the same from either end."""
        u, v = rows[row_numbers(pairs)], pairs.indices
        degree, side = self.paths.degree, self.known.side
        swap = side[u] if side is not None else self._standing[u] > self._standing[v]
        u, v = np.where(swap, v, u), np.where(swap, u, v)
        du, dv = (degree[end].clip(min=1).astype(np.float32) for end in (u, v))
        counts = {name: look_up(table, pairs) for name, table in tables.items()}
        columns = {
            name: np.log(values + (0.1 if name == "shared" else 1e-3))
            for name, values in counts.items()
        }
        columns["walk_per_edge"] = np.sqrt(counts["walk"] / np.sqrt(du * dv))
        columns["ease_forth"] = np.arcsinh(30 * self.ease(u, v))
        columns["ease_back"] = np.arcsinh(30 * self.ease(v, u))
        if (shared := counts.get("shared")) is not None:
            columns |= {"overlap": shared / (du + dv - shared), "share": shared / du}

        ptr, col = (torch.from_numpy(part).long() for part in (pairs.indptr, pairs.indices))
        pattern = Pattern(ptr, col, len(self.known))
        place = self.place[rows]
        for name, gains in self.filters.items():
            columns[name] = pattern.dots(place * gains, self.place).numpy()
        size = self.centrality[u] * self.centrality[v] * np.sqrt(du * dv)
        columns["low_rank"] = np.arcsinh(30 * size * (columns["near"] + columns["nearer"]))
        if self.code is not None and self.unit is not None:
            cosine = _cosines(self.unit, rows, pattern)
            columns |= {"cosine": cosine, "distance": np.log(1e-3 + (1 - cosine).clip(min=0))}
            own, forth, back, mean = (
                pattern.dots(left[rows], right).numpy()
                for left in (self.code, self.mean)
                for right in (self.code, self.mean)
            )
            forth, back = np.where(swap, back, forth), np.where(swap, forth, back)
            columns |= {"own_own": own, "own_mean": forth, "mean_own": back, "mean_mean": mean}

        described = np.zeros((WIDTH, pairs.nnz), np.float32)
        for name, values in columns.items():
            described[PAIR_COLUMNS.index(name)] = values
        for name, values in self.nodes.items():
            at = len(PAIR_COLUMNS) + 2 * NODE_COLUMNS.index(name)
            described[at], described[at + 1] = values[u], values[v]
        return torch.from_numpy(described).T

    @cached_property
    def _standing(self) -> np.ndarray:
        """Decides which end of a pair is described first: the one of lower degree."""
        return np.lexsort((self.nodes["neighbours_degree"], self.paths.degree)).argsort()

    @cached_property
    def _alike(self) -> Alike:
        code = self.place * (self.filters["near"] + self.filters["nearer"]).clamp(min=0).sqrt()
        if self.code is not None:
            code = torch.cat([code.mul_(0.5), F.normalize(self.code + self.mean)], 1)
        return Alike(self.known, code, self.unit)


def _cosines(unit: Rows, rows: np.ndarray, pattern: Pattern) -> np.ndarray:
    if isinstance(unit, np.ndarray):
        return pattern.dots(torch.from_numpy(unit[rows]), torch.from_numpy(unit)).numpy()
    u, v = rows[pattern.row.numpy()], pattern.col.numpy()
    parts = (slice(start, start + 2048) for start in range(0, len(u) + 1, 2048))
    return np.concatenate([(unit[u[part]] * unit[v[part]]).sum(1) for part in parts])


def _activity(adjacency: csr_array, age: np.ndarray) -> dict[str, np.ndarray]:
    """How many edges each node gained lately, and the ages of its last and its first."""
    columns = {
        name: np.log1p(10 * with_values(adjacency, np.exp(-age / memory)).sum(1))
        for name, memory in MEMORIES.items()
    }
    newest, oldest = (with_values(adjacency, v).max(1).toarray().ravel() for v in (1 - age, age))
    return columns | {"last": np.log(1.002 - newest), "first": np.log(0.002 + oldest)}
