"""Where the shipped files are, and the one way in which gaelib writes a file."""

import os
import shutil
import tempfile
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pydantic import ValidationError

_PACKAGE = Path(__file__).parent
# A wheel carries these folders inside the package; a checkout has them beside it.
_HOME = _PACKAGE if (_PACKAGE / "notebooks").is_dir() else _PACKAGE.parent
NOTEBOOKS = _HOME / "notebooks"
REPORTS = _HOME / "reports"

AnyPath = str | os.PathLike


def check_destination(path: AnyPath, inputs: Iterable[AnyPath | None] = ()) -> Path:
    """The file that writing to `path` would replace. Refuses one that is an input or unwritable.

    This creates nothing, so call it before any long work.
    """
    try:
        real = Path(os.path.realpath(Path(path).expanduser()))
        with suppress(FileNotFoundError):
            real.stat()  # unlike `exists`, this says why a name cannot be used
        if real.exists():
            sources = (Path(os.path.realpath(Path(file).expanduser())) for file in inputs if file)
            if any(source.exists() and real.samefile(source) for source in sources):
                raise ValueError(f"Cannot write {path}: it is an input file.")
            if not real.is_file():
                raise OSError("it is a folder" if real.is_dir() else "it is not an ordinary file")
            if not os.access(real, os.W_OK):
                raise PermissionError("it is read-only")
        tempfile.TemporaryFile(dir=next(filter(Path.exists, real.parents))).close()
    except OSError as error:
        raise type(error)(f"Cannot write {path}: {error.strerror or error}.") from None
    return real


@contextmanager
def replacing(path: AnyPath, inputs: Iterable[AnyPath | None] = ()) -> Iterator[Path]:
    """Yields a scratch file that takes the place, and the mode, of `path` if the block succeeds."""
    real = check_destination(path, inputs)
    real.parent.mkdir(parents=True, exist_ok=True)
    scratch = real.with_name(f".{uuid.uuid4().hex}{real.suffix}")
    try:
        scratch.touch()
        if real.exists():
            shutil.copymode(real, scratch)
        yield scratch
        with scratch.open("rb+") as file:
            os.fsync(file.fileno())
        scratch.replace(real)
    finally:
        scratch.unlink(missing_ok=True)


def write_text(path: AnyPath, text: str, inputs: Iterable[AnyPath | None] = ()) -> None:
    with replacing(path, inputs) as scratch:
        scratch.write_text(text, encoding="utf-8")


def damaged(path: Path, error: ValidationError) -> ValueError:
    first = error.errors()[0]
    reason = ": ".join([*map(str, first["loc"][:1]), first["msg"]])
    return ValueError(f"{path} is damaged, or from a newer gaelib ({reason}).")
