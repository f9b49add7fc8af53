"""What people call the columns of edge lists and node tables. Earlier words are preferred."""

import re
from collections.abc import Sequence
from functools import lru_cache
from unicodedata import normalize

_list = str.split
PAIRS = _list("""source/target from/to src/dst source/destination source/dest src/dest src/tgt
    src/trg origin/destination origin/dest start/end sender/receiver sender/recipient head/tail
    citing/cited parent/child user/item follower/followee subject/object caller/callee home/away
    winner/loser exporter/importer ego/alter left/right u/v i/j 1/2 a/b""")
PLAIN_PAIRS = PAIRS[: PAIRS.index("u/v")]  # the others could as well be ids
NODE_IDS = _list("id nodeid node vertex nodename name key")
THINGS = _list("""item product movie film book isbn song track artist album course article paper
    business restaurant venue game app tag genre event sku asin recipe anime drug disease skill""")
NOUNS = THINGS + _list("""user customer client member student author actor person buyer patient
    employee""")
PEERS = _list("""friend follower followee follows followed following neighbor neighbour partner
    manager boss supervisor parent child cites cited citing reference coauthor other""")
WEIGHTS = _list("weight weights edgeweight w strength count frequency value score")
AMOUNTS = WEIGHTS + _list("wt freq cnt n rating amount quantity qty volume flow similarity")
MEASURES = _list("""p q distance length cost rank age status miles meters metres seconds ms minutes
    hours days weeks months years type relation interaction predicate label class kind sign""")
TIMES = _list("time timestamp ts t date datetime year when created day unixtime")
SPANS = TIMES + _list("from to start end since until")
VERDICTS = _list("label y sign exists link edge isedge connected linked class")
LABEL_WORDS = _list("label labels class category target community cluster")
LABELS = LABEL_WORDS + _list("group club subject type")
KEYS = _list("id ids key uuid idx mask split fold url email phone address bipartite viz graphics")
NUMBERS = _list("id no number code key")
ROW_NUMBERS = ["", *_list("id edgeid index unnamed0 row rowid no key")]
CAPTIONS = _list("name firstname lastname fullname surname username nickname caption label")
PROSE = _list("text description about bio summary abstract tags keywords notes comment")
LOOKS = _list("r color colour shape shapetype")
_STEMS = "|".join([*PLAIN_PAIRS, *NOUNS, "node"]).replace("/", "|")


@lru_cache(2**16)
def words(name: str) -> tuple[str, ...]:
    """`From Node ID`, `fromNodeId (text)` and `# fromnodeid` all give from, node, id."""
    name = re.sub(r"\(.*\)|(?<=[a-z])(?=[A-Z])", " ", normalize("NFKC", name)).lower()
    name = re.sub(rf"\b({_STEMS})(node)?(id|name|[ab])?\b", r"\1 \2 \3", name)
    return tuple(re.findall(r"[^\W\d_]+|\d+", name))


def plain(name: str) -> str:
    return "".join(words(name))


def twins(first: str, second: str) -> tuple[str, set[str]] | None:
    """For `from_city` and `to_city_id`: "from/to", and the telling words that they share."""
    a, b = (set(words(name)) - {*NODE_IDS} for name in (first, second))
    pair = f"{''.join(a - b)}/{''.join(b - a)}"
    return (pair, a & b) if pair in PAIRS else None


def names_ends(row: Sequence[str]) -> bool:
    """Whether two cells leave no doubt that they name the ends of an edge."""
    found = (twins(first, second) for first in row[:30] for second in row[:30])
    return any(pair and pair[0] in PLAIN_PAIRS for pair in found)


def is_known_header(row: Sequence[str]) -> bool:
    return names_ends(row) or any(plain(c) in NODE_IDS or "id" in words(c)[1:] for c in row[:30])


def two_kinds(first: str, second: str) -> bool | None:
    """Whether the names are those of two kinds of node. None if they do not say."""
    a, b = (set(words(name)) - {*NUMBERS} for name in (first, second))
    if any(x[:4] == y[:4] for x in a for y in b) or (a | b) & {*PEERS}:
        return False
    if a & {*NOUNS} and b & {*NOUNS} and (a | b) & {*THINGS}:
        return True
    return False if twins(first, second) or all(len(word) < 2 for word in a | b) else None
