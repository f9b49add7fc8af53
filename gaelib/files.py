"""Where the shipped files are, and writing files whole or not at all."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import ValidationError

_PACKAGE = Path(__file__).parent
# A wheel carries these folders inside the package; a checkout has them beside it.
_HOME = _PACKAGE if (_PACKAGE / "notebooks").is_dir() else _PACKAGE.parent
NOTEBOOKS = _HOME / "notebooks"
REPORTS = _HOME / "reports"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a scratch path that takes the place of `path` once the block has succeeded."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid.uuid4().hex}.{path.name}")
    try:
        yield scratch
        with scratch.open("rb+") as file:
            os.fsync(file.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def damaged(path: Path, error: ValidationError) -> ValueError:
    first = error.errors()[0]
    reason = ": ".join([*map(str, first["loc"][:1]), first["msg"]])
    return ValueError(f"{path} is damaged, or from a newer gaelib ({reason}).")
