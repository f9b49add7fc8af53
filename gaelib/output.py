"""Writing embeddings and links as CSV, TSV or Parquet."""

import logging
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gaelib.files import AnyPath, check_destination, replacing

if TYPE_CHECKING:
    import pandas as pd
    from torch_geometric.data import Data

SUFFIXES = (".csv", ".tsv", ".parquet")
PART_ROWS = 1 << 16
# A spreadsheet runs a cell that starts with "=", and reads one that starts with "+", "-" or "@" as
# a formula too. Those can do more than show a wrong name only with a call, a link or an operator.
FORMULA = r"\s*(?:=|[+\-@](?s:.*)[(|!*/^&=<>]|[+\-][^+\-]+[+]|-[\d.]+-)"
PHONE = r"\+[\d ()./-]+$"


def check_output(path: Path, inputs: Iterable[AnyPath | None] = ()) -> None:
    """Finds out before training that the result could not, or should not, be written."""
    check_destination(path, inputs)
    if path.suffix.lower() not in SUFFIXES:
        raise ValueError(f"Cannot write {path}: name a file that ends in {', '.join(SUFFIXES)}.")


def write_table(frame: pd.DataFrame, path: AnyPath, inputs: Iterable[AnyPath | None] = ()) -> None:
    """Writes the columns of `frame`, whole or not at all, and never over one of `inputs`."""
    import pyarrow as pa
    import pyarrow.csv
    import pyarrow.parquet

    check_output(path := Path(path), inputs)
    exact = path.suffix.lower() == ".parquet"
    columns = {str(name): _column(values) for name, values in frame.items()}
    columns = columns if exact else _without_formulas(columns, path)
    # Arrow copies what it writes, so a large table goes in parts.
    parts = (
        pa.table({name: values[start : start + PART_ROWS] for name, values in columns.items()})
        for start in range(0, max(len(frame), 1), PART_ROWS)
    )
    first = next(parts)
    with replacing(path) as scratch:
        if exact:
            writer = pyarrow.parquet.ParquetWriter(scratch, first.schema, use_dictionary=False)
        else:
            delimiter = "\t" if path.suffix.lower() == ".tsv" else ","
            options = pyarrow.csv.WriteOptions(delimiter=delimiter, quoting_header="none")
            writer = pyarrow.csv.CSVWriter(scratch, first.schema, write_options=options)
        with writer:
            for part in chain([first], parts):
                writer.write_table(part)


def write_vectors(
    vectors: pd.DataFrame, graph: Data, path: AnyPath, inputs: Iterable[AnyPath | None] = ()
) -> None:
    """Writes each node's id, its side if the graph has two, and its row of `transform_frame`."""
    from gaelib.data.node_ids import node_ids, side_labels

    table = vectors.reset_index(drop=True)
    if "side" in graph:
        table.insert(0, "side", side_labels(graph))
    table.insert(0, "id", node_ids(graph))
    write_table(table, path, inputs)


def _column(values: pd.Series) -> Any:
    """Numbers stay numbers. Ids of any other or of mixed types become text."""
    from pandas.api.types import is_numeric_dtype

    values = values.infer_objects()
    return (
        values.to_numpy() if is_numeric_dtype(values) else values.astype(str).reset_index(drop=True)
    )


def _without_formulas(columns: dict[str, Any], path: Path) -> dict[str, Any]:
    guarded, examples = dict(columns), []
    for name, texts in columns.items():
        if hasattr(texts, "str"):
            live = texts.str.match(FORMULA) & ~texts.str.match(PHONE)
            guarded[name] = texts.where(~live, "'" + texts)
            examples += texts[live].head(1).tolist()
    if examples:
        logging.getLogger("gaelib").warning(
            "A spreadsheet would run ids such as %r, so in %s they start with an apostrophe. "
            "A .parquet file keeps them exact.", examples[0], path,
        )  # fmt: skip
    return guarded
