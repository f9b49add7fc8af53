"""What people call the columns of edge lists and node tables. Earlier names are preferred."""

import re
from collections.abc import Sequence

_END_SUFFIXES = "", "id", "node", "nodeid", "name"
_ENDS = [("source", "target"), ("from", "to"), ("src", "dst"), ("source", "destination")]
_ENDS += [("src", "dest"), ("src", "tgt"), ("src", "trg"), ("origin", "destination")]
_ENDS += [("start", "end"), ("sender", "receiver"), ("sender", "recipient"), ("head", "tail")]
_ENDS += [("citing", "cited"), ("parent", "child"), ("user", "item"), ("follower", "followee")]
ENDS = [(start + suffix, end + suffix) for start, end in _ENDS for suffix in _END_SUFFIXES]
# These are just as good as ids, so on their own they do not prove that a row is a header.
SHORT_ENDS = [(f"{word}1", f"{word}2") for word in ("node", "id", "vertex", "protein", "gene")]
SHORT_ENDS += [("nodea", "nodeb"), ("u", "v")]

NOT_ENDS = "time", "timestamp", "ts", "date", "year", "type", "relation", "interaction", "label"

NODE_IDS = "id", "nodeid", "node", "vertex", "nodename", "name", "key"
WEIGHTS = "weight", "weights", "edgeweight", "w", "strength", "count", "frequency", "value", "score"
LABELS = (
    "label",
    "labels",
    "class",
    "category",
    "target",
    "community",
    "cluster",
    "group",
    "club",
    "subject",
    "type",
)
_LABEL_WORDS = {"label", "class", "category", "community", "cluster"}
_BOOKKEEPING_WORDS = {"id", "index", "idx", "timestamp", "date", "datetime", "mask", "split"}
_BOOKKEEPING = "", "time", "ts", "created", "createdat", "updatedat", "unnamed0", "fold", "row"


def plain(name: str) -> str:
    """`Node ID`, `node_id` and `# NodeId (text)` are one name."""
    return re.sub(r"\(.*\)|[\W_]", "", name.lower())


def _last_word(name: str) -> str:
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\d+", name)
    return words[-1].lower() if words else ""


def named(header: Sequence[str] | None, names: Sequence[str]) -> list[int]:
    """The columns that have one of the names, best first."""
    found = [(plain(name), column) for column, name in enumerate(header or [])]
    ranked = sorted((names.index(name), column) for name, column in found if name in names)
    return [column for _, column in ranked]


def named_ends(
    header: Sequence[str] | None, pairs: Sequence[tuple[str, str]] = ENDS
) -> tuple[int, int] | None:
    names = [plain(name) for name in header or []]
    found = ((names.index(a), names.index(b)) for a, b in pairs if a in names and b in names)
    return next(found, None)


def label_columns(header: Sequence[str] | None) -> list[int]:
    header = header or []
    columns = named(header, LABELS)
    columns += [column for column, name in enumerate(header) if _last_word(name) in _LABEL_WORDS]
    if not named(header, ["x"]):  # beside x, y is a coordinate
        columns += named(header, ["y"])
    return list(dict.fromkeys(columns))


def is_bookkeeping(name: str) -> bool:
    """Whether the name is that of a row number, a key, a time or a split, and not a measurement."""
    return plain(name) in _BOOKKEEPING or _last_word(name) in _BOOKKEEPING_WORDS


def is_known_header(cells: Sequence[str]) -> bool:
    return bool(named_ends(cells) or named(cells, NODE_IDS))
