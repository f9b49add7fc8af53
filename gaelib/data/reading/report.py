"""The two lines that tell a user what became of their columns and edges."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from gaelib.data.reading.table import Table, abridge

_log = logging.getLogger("gaelib")


@dataclass
class Roles:
    """Column names by the use that they were put to."""

    names: dict[str, list[str]] = field(default_factory=dict)

    @classmethod
    def of(cls, table: Table, ids: Sequence[int | None], **uses: Sequence[int | None]) -> "Roles":
        used = {*ids, *(column for columns in uses.values() for column in columns)}
        unused = [column for column in range(len(table.columns)) if column not in used]
        # A separator at the end of each line makes a column that is not worth a mention.
        uses["left out"] = [
            c for c in unused if (table.header and table.header[c]) or table.cell(0, c)
        ]
        return cls({use: [table.name(c) for c in uses[use] if c is not None] for use in uses})


def report_columns(*tables: Roles) -> None:
    parts = []
    for use in "features", "label", "weight", "left out":
        names = [abridge(name, 40) for roles in tables for name in roles.names.get(use, [])]
        if len(names) > 10:
            parts.append(f"{use}: {', '.join(names[:5])}, ..., {names[-1]} ({len(names):,} in all)")
        elif names:
            parts.append(f"{use}: {', '.join(names)}")
    if parts:
        _log.warning("%s.", ". ".join(part[0].upper() + part[1:] for part in parts))


def report_merges(edges: np.ndarray, weights: np.ndarray | None, nodes: int, kept: int) -> None:
    """`edges` are as the user gave them, and `kept` undirected edges came of them."""
    given = edges.shape[1]
    if given == kept:
        return
    real = edges[0] != edges[1]
    loops = given - np.count_nonzero(real)
    if weights is not None:
        real &= weights > 0
    keys = edges[0] * nodes
    keys += edges[1]
    keys[~real] = -1
    keys.sort()
    keys = keys[given - np.count_nonzero(real) :]
    repeats = np.count_nonzero(keys[1:] == keys[:-1])
    summed, averaged = ("", "") if weights is None else (" (weights added)", " (weights averaged)")
    changes = [
        ("merged", repeats, "repeat", summed),
        ("merged", len(keys) - repeats - kept, "mirrored pair", averaged),
        ("dropped", loops, "self-loop", ""),
        ("dropped", given - len(keys) - loops, "edge", " of weight 0"),
    ]
    said = [f"{verb} {_count(count, noun)}{how}" for verb, count, noun, how in changes if count]
    _log.warning(
        "Kept %s of %s: %s.", _count(kept, "undirected edge"), f"{given:,}", ", ".join(said)
    )


def _count(count: int | np.integer, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
