"""Loading named data sets through PyG."""

import io
import shutil
from contextlib import redirect_stderr, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import torch_geometric.datasets
from filelock import FileLock
from torch_geometric.data import Data

from gaelib.data.builtin import BUILT_IN
from gaelib.data.catalogue import NAMES, SOURCES, Source, data_root
from gaelib.names import match

CONNECT_SECONDS = 5


def load(name: str) -> Data:
    """The data set called `name`, in any letter case. Missing files are downloaded.

    The graph carries its name, which is how a method finds its recipe for that data set.
    """
    name = match("data set", name, NAMES)
    graph = BUILT_IN[name]() if name in BUILT_IN else _load(SOURCES[name])
    graph.name = name
    return graph


def _load(source: Source) -> Data:
    loader = getattr(torch_geometric.datasets, source.loader)
    if source.missing_files() or not source.is_processed():
        data_root().mkdir(parents=True, exist_ok=True)
        with FileLock(data_root() / f".{source.name}.lock"):
            if source.missing_files() or not source.is_processed():
                _prepare(source, loader)
    return loader(str(data_root()), source.name)[0]


def _prepare(source: Source, loader: type) -> None:
    """Lets PyG download and process in a scratch folder, and moves in only finished files."""
    missing = source.missing_files()
    with TemporaryDirectory(dir=data_root(), prefix=".partial-") as scratch:
        staged = Path(scratch) / source.folder.relative_to(data_root())
        try:
            if missing:
                _check_reachable(loader.url)  # type: ignore[attr-defined]
            else:
                shutil.copytree(source.folder / "raw", staged / "raw")
            with redirect_stderr(io.StringIO()):
                loader(scratch, source.name)
        except Exception as error:  # PyG lets through whatever its HTTP and file libraries raise
            raise _explain(source, loader, missing, error) from error
        (source.folder / "raw").mkdir(parents=True, exist_ok=True)
        for file in missing:
            (staged / "raw" / file).replace(source.folder / "raw" / file)
        shutil.rmtree(source.folder / "processed", ignore_errors=True)
        (staged / "processed").replace(source.folder / "processed")


def _check_reachable(url: str) -> None:
    """PyG's downloads have no time limit, so a dead network would hang them for minutes."""
    with suppress(HTTPError):  # any answer shows that the server is there
        urlopen(Request(url, method="HEAD"), timeout=CONNECT_SECONDS).close()


def _explain(source: Source, loader: type, missing: list[str], error: Exception) -> OSError:
    raw = source.folder / "raw"
    if not missing:
        return OSError(f"Cannot read {source.name} from the files in {raw}: {error}")
    return FileNotFoundError(
        f"Cannot download {source.name} ({error}). Get {', '.join(missing)} "
        f"from {loader.url} and put them in {raw}."  # type: ignore[attr-defined]
    )
