"""The named data sets: which PyG loader reads each, and where its files are kept."""

import os
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

SINGLE, COLLECTION, TYPED = "a single graph", "a collection of graphs", "a heterogeneous graph"
OGB_URL = "https://snap.stanford.edu/ogb/data/nodeproppred"


def data_root() -> Path:
    return Path(os.environ.get("GAELIB_DATA") or user_cache_path("gaelib")).expanduser()


@dataclass(frozen=True)
class Source:
    name: str
    loader: str
    files: tuple[str, ...]
    credit: str
    # Where a person can get the files, if the loader's own `url` does not say.
    home: str = ""

    @property
    def root(self) -> str:
        """The loader's root, within the data folder."""
        roots = {"TUDataset": "TU", "HGBDataset": "HGB", "Heterophilous": "heterophilous"}
        return roots.get(self.loader, "")

    @property
    def folder(self) -> Path:
        names = {"HGBDataset": self.name.lower(), "OGB": self.name.replace("-", "_")}
        return data_root() / self.root / names.get(self.loader, self.name)

    @property
    def raw(self) -> Path:
        """The folder of `files`. OGB keeps its splits beside its raw files."""
        return self.folder if self.loader == "OGB" else self.folder / "raw"

    def missing_files(self) -> list[str]:
        return [file for file in self.files if not (self.raw / file).is_file()]

    def is_processed(self) -> bool:
        return (self.folder / "processed" / "data.pt").is_file()


def _planetoid(name: str) -> Source:
    parts = "x", "tx", "allx", "y", "ty", "ally", "graph", "test.index"
    files = tuple(f"ind.{name.lower()}.{part}" for part in parts)
    return Source(name, "Planetoid", files, "Sen et al. 2008; Yang et al. 2016")


def _tu(name: str, credit: str, *extras: str) -> Source:
    parts = "A", "graph_indicator", "graph_labels", *extras
    files = tuple(f"{name}_{part}.txt" for part in parts)
    return Source(name, "TUDataset", files, f"{credit}; Morris et al. 2020")


def _hgb(name: str) -> Source:
    parts = "info.dat", "node.dat", "link.dat", "label.dat", "label.dat.test"
    files = tuple(f"{name}/{part}" for part in parts)
    return Source(name, "HGBDataset", files, "Lv et al. 2021", "https://github.com/THUDM/HGB")


def _ogb(name: str, kind: str = "") -> Source:
    """The features, the labels, the edges, and the three parts of the split."""
    files = (
        f"raw/node-feat/{kind}/node-feat" if kind else "raw/node-feat",
        f"raw/node-label/{kind}/node-label" if kind else "raw/node-label",
        f"raw/relations/{kind}___cites___{kind}/edge" if kind else "raw/edge",
        *(Path("split/time", kind, part).as_posix() for part in ("train", "valid", "test")),
    )
    credit, home = "Hu et al. 2020; Wang et al. 2020", f"{OGB_URL}/{name.removeprefix('ogbn-')}.zip"
    return Source(name, "OGB", tuple(f"{file}.csv.gz" for file in files), credit, home)


def _heterophilous(name: str, credit: str = "") -> Source:
    credits = filter(None, [credit, "Platonov et al. 2023"])
    return Source(name, "Heterophilous", (f"{name}.npz",), "; ".join(credits))


_SOCIAL = "Yanardag and Vishwanathan 2015"
_AMAZON, _COAUTHOR = "McAuley et al. 2015; Shchur et al. 2018", "Shchur et al. 2018"
_WEB_AND_FILMS = "texas", "cornell", "wisconsin", "actor"
_WIKIPEDIA = "chameleon_filtered", "squirrel_filtered"
SOURCES = {
    source.name: source
    for source in [
        *map(_planetoid, ["Cora", "CiteSeer", "PubMed"]),
        Source("Photo", "Amazon", ("amazon_electronics_photo.npz",), _AMAZON),
        Source("Computers", "Amazon", ("amazon_electronics_computers.npz",), _AMAZON),
        Source("CS", "Coauthor", ("ms_academic_cs.npz",), _COAUTHOR),
        Source("Physics", "Coauthor", ("ms_academic_phy.npz",), _COAUTHOR),
        _tu("IMDB-BINARY", _SOCIAL),
        _tu("IMDB-MULTI", _SOCIAL),
        _tu("PROTEINS", "Borgwardt et al. 2005", "node_labels", "node_attributes"),
        _tu("COLLAB", _SOCIAL),
        _tu("MUTAG", "Debnath et al. 1991", "node_labels"),
        _tu("REDDIT-BINARY", _SOCIAL),
        _tu("NCI1", "Wale and Karypis 2006", "node_labels"),
        *map(_hgb, ["DBLP", "ACM", "IMDB"]),
        *(_heterophilous(name, "Pei et al. 2020") for name in _WEB_AND_FILMS),
        *(_heterophilous(name, "Rozemberczki et al. 2021") for name in _WIKIPEDIA),
        *map(_heterophilous, ["minesweeper", "tolokers", "questions"]),
        *map(_heterophilous, ["roman_empire", "amazon_ratings"]),
        _ogb("ogbn-arxiv"),
        _ogb("ogbn-mag", "paper"),
    ]
}
# The large OGB sets, and those that neither paper uses, are fetched only when they are named.
USUAL_SOURCES = [name for name, s in SOURCES.items() if s.loader not in ("OGB", "Heterophilous")]
BUILT_IN_CREDITS = {
    "Karate": "Zachary 1977",
} | dict.fromkeys(["Digits", "DigitGraphs", "DigitPixels"], "Alpaydin and Kaynak 1998")
NAMES = [*BUILT_IN_CREDITS, *SOURCES]


def kind_of_name(name: str) -> str:
    loader = SOURCES[name].loader if name in SOURCES else name
    collections, typed = ("TUDataset", "DigitGraphs"), ("HGBDataset", "DigitPixels")
    return COLLECTION if loader in collections else TYPED if loader in typed else SINGLE


class LoadedName(str):
    """The name that `load` gives a graph. An equal text that a user typed picks no recipe."""


def recipe_name(graph: object) -> str | None:
    """The data set that `load` named this graph after, if it did."""
    name = getattr(graph, "name", None)
    return name if isinstance(name, LoadedName) else None
