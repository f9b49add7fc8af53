"""Loading named data sets through PyG."""

import io
import shutil
import ssl
import sys
from contextlib import AbstractContextManager, redirect_stderr, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import numpy as np
import torch
import torch_geometric.datasets
from filelock import FileLock

from gaelib.data.builtin import BUILT_IN
from gaelib.data.catalogue import NAMES, SOURCES, LoadedName, Source, data_root
from gaelib.data.heterophilous import Heterophilous
from gaelib.data.ogb import OGB
from gaelib.names import match

CONNECT_SECONDS = 5
GOOGLE_DRIVE = "https://drive.usercontent.google.com"  # where PyG gets the HGB sets


def load(name: str) -> Any:
    """The data set called `name`, in any letter case. Missing files are downloaded.

    It is a PyG `Data`, `HeteroData` or, for a collection of graphs, `Dataset`. It carries its
    name, which is how a method finds its recipe for that data set.
    """
    name = match("data set", name, NAMES)
    graph = BUILT_IN[name]() if name in BUILT_IN else _load(SOURCES[name])
    graph.name = LoadedName(name)
    return graph


def _load(source: Source) -> Any:
    own = {"OGB": OGB, "Heterophilous": Heterophilous}
    loader: Any = own.get(source.loader) or getattr(torch_geometric.datasets, source.loader)
    if source.missing_files() or not source.is_processed():
        data_root().mkdir(parents=True, exist_ok=True)
        with FileLock(data_root() / f".{source.name}.lock"):
            if source.missing_files() or not source.is_processed():
                _prepare(source, loader)
    root = str(data_root() / source.root)
    if source.loader == "TUDataset":
        return loader(root, source.name, use_node_attr=True)
    return loader(root, source.name)[0]


def _prepare(source: Source, loader: Any) -> None:
    """Lets PyG download and process in a scratch folder, and moves in only finished files."""
    missing = source.missing_files()
    with TemporaryDirectory(dir=data_root(), prefix=".partial-") as scratch:
        staged = Path(scratch) / source.folder.relative_to(data_root())
        staged_raw = Path(scratch) / source.raw.relative_to(data_root())
        try:
            if missing:
                _check_reachable(getattr(loader, "url", GOOGLE_DRIVE))
            else:
                shutil.copytree(source.raw, staged_raw, ignore=shutil.ignore_patterns("processed"))
            with redirect_stderr(io.StringIO()), _reading_utf8(loader), _reading_quickly():
                loader(str(Path(scratch) / source.root), source.name)
        except Exception as error:  # PyG lets through whatever its HTTP and file libraries raise
            raise _explain(source, loader, missing, error) from error
        # data.pt goes last: once it is there, other processes read without the lock.
        processed = sorted((staged / "processed").iterdir(), key=lambda f: f.name == "data.pt")
        for file in [*(staged_raw / name for name in missing), *processed]:
            home = data_root() / file.relative_to(scratch)
            home.parent.mkdir(parents=True, exist_ok=True)
            file.replace(home)


def _reading_utf8(loader: Any) -> AbstractContextManager:
    """PyG opens text files in the locale's encoding, in which HGB's IMDB may not decode."""

    def open_utf8(file: Any, mode: str = "r") -> Any:
        return Path(file).open(mode, encoding=None if "b" in mode else "utf-8")

    return patch.object(sys.modules[loader.__module__], "open", open_utf8, create=True)


def _reading_quickly() -> AbstractContextManager:
    """PyG parses a collection's files into Python lists, which for COLLAB take 7 GB."""

    def read(path: str, sep: str, dtype: torch.dtype | None) -> torch.Tensor:
        numbers = np.loadtxt(path, np.int64 if dtype == torch.long else np.float32, delimiter=sep)
        return torch.from_numpy(numbers)

    return patch("torch_geometric.io.tu.read_txt_array", read)


def _check_reachable(url: str) -> None:
    """PyG's downloads have no time limit, so a dead network would hang them for minutes."""
    with suppress(HTTPError):  # any answer shows that the server is there
        urlopen(Request(url, method="HEAD"), timeout=CONNECT_SECONDS).close()


def _explain(source: Source, loader: Any, missing: list[str], error: Exception) -> OSError:
    raw = source.raw
    if not missing:
        return OSError(f"Cannot read {source.name} from the files in {raw}: {error}")
    certificate = isinstance(getattr(error, "reason", None), ssl.SSLCertVerificationError)
    hint = "If your network has its own certificates, name them in SSL_CERT_FILE. " * certificate
    return FileNotFoundError(
        f"Cannot download {source.name} ({error}). {hint}Get {', '.join(missing)} "
        f"from {source.home or loader.url} and put them in {raw}."
    )
