"""The named data sets: which PyG loader reads each, and where its files are kept."""

import os
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path


def data_root() -> Path:
    return Path(os.environ.get("GAELIB_DATA") or user_cache_path("gaelib")).expanduser()


@dataclass(frozen=True)
class Source:
    name: str
    loader: str
    files: tuple[str, ...]
    credit: str

    @property
    def folder(self) -> Path:
        return data_root() / self.name

    def missing_files(self) -> list[str]:
        return [file for file in self.files if not (self.folder / "raw" / file).is_file()]

    def is_processed(self) -> bool:
        return (self.folder / "processed" / "data.pt").is_file()


def _planetoid(name: str) -> Source:
    parts = "x", "tx", "allx", "y", "ty", "ally", "graph", "test.index"
    files = tuple(f"ind.{name.lower()}.{part}" for part in parts)
    return Source(name, "Planetoid", files, "Sen et al. 2008; Yang et al. 2016")


_AMAZON, _COAUTHOR = "McAuley et al. 2015; Shchur et al. 2018", "Shchur et al. 2018"
SOURCES = {
    source.name: source
    for source in [
        *map(_planetoid, ["Cora", "CiteSeer", "PubMed"]),
        Source("Photo", "Amazon", ("amazon_electronics_photo.npz",), _AMAZON),
        Source("Computers", "Amazon", ("amazon_electronics_computers.npz",), _AMAZON),
        Source("CS", "Coauthor", ("ms_academic_cs.npz",), _COAUTHOR),
        Source("Physics", "Coauthor", ("ms_academic_phy.npz",), _COAUTHOR),
    ]
}
BUILT_IN_CREDITS = {"Karate": "Zachary 1977", "Digits": "Alpaydin and Kaynak 1998"}
NAMES = [*BUILT_IN_CREDITS, *SOURCES]


def recipe_name(graph: object) -> str | None:
    """The data set that `load` named this graph after, if it did."""
    name = getattr(graph, "name", None)
    return name if isinstance(name, str) and name in NAMES else None
