"""Writing embeddings and links as CSV or Parquet."""

from pathlib import Path
from typing import TYPE_CHECKING

from gaelib.files import replacing

if TYPE_CHECKING:
    import pandas as pd

SUFFIXES = (".csv", ".tsv", ".parquet")


def check_output(path: Path, inputs: list[Path | None]) -> None:
    """Finds out before training that the result could not, or should not, be written."""
    if path.suffix.lower() not in SUFFIXES or path.is_dir():
        raise ValueError(f"Cannot write {path}: name a file that ends in {', '.join(SUFFIXES)}.")
    if path.exists() and any(file and file.exists() and path.samefile(file) for file in inputs):
        raise ValueError(f"Cannot write {path}: it is an input file.")
    path.parent.mkdir(parents=True, exist_ok=True)


def write_table(frame: "pd.DataFrame", path: Path) -> None:
    import pyarrow.csv
    import pyarrow.parquet

    table = pyarrow.Table.from_pandas(frame, preserve_index=False)
    with replacing(path) as scratch:
        if path.suffix.lower() == ".parquet":
            pyarrow.parquet.write_table(table, scratch, use_dictionary=False)
        else:
            delimiter = "\t" if path.suffix.lower() == ".tsv" else ","
            options = pyarrow.csv.WriteOptions(delimiter=delimiter, quoting_header="none")
            pyarrow.csv.write_csv(table, scratch, options)
