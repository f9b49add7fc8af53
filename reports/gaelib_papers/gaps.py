"""The cells that are well below their quoted figures, sorted by cause."""

from pathlib import Path
from typing import NamedTuple

import pandas as pd
import yaml

from gaelib.display import Table, frame_table, summarise
from gaelib.display.scores import KEYS
from gaelib.display.titles import method_title, metric_title
from gaelib_papers.verdicts import ROW_ALIASES

WIDE_GAP = 2.0
SHARE_CLOSED = 1 / 3


class Cause(NamedTuple):
    title: str
    text: str
    table: Table
    is_checked: bool


def causes(cells: pd.DataFrame, runs: pd.DataFrame) -> list[Cause]:
    """Each wide gap goes to the first entry of diagnoses.yaml that fits it."""
    text = Path(__file__).with_name("diagnoses.yaml").read_text(encoding="utf-8")
    left = cells[(cells["published"] - cells["value"] > WIDE_GAP) & (cells["verdict"] == "below")]
    keys = [*KEYS, "preset", "variant"]
    means, found = summarise(runs).set_index(keys)["value"], []
    for entry in yaml.safe_load(text):
        fitting = left[left[list(entry["cells"])].isin(entry["cells"]).all(axis=1)]
        columns = {"value": "ours", "optimistic": "optimistic", "published": "quoted"}
        if change := entry.get("check"):
            changed = fitting[keys].replace({"method": ROW_ALIASES}).assign(**change)
            fitting = fitting.assign(check=means.reindex(changed.set_index(keys).index).to_numpy())
            closed = (fitting["check"] - fitting["value"]) / (
                fitting["published"] - fitting["value"]
            )
            fitting = fitting[closed >= SHARE_CLOSED]
            columns["check"] = f"with {', '.join(change.values())}"
        if len(fitting):
            table = _table(fitting, columns)
            found.append(Cause(entry["title"], entry["text"], table, "check" in entry))
        left = left.drop(fitting.index)
    return found


def _table(cells: pd.DataFrame, columns: dict[str, str]) -> Table:
    shown = cells[["table", "method", "dataset", "metric", "preset"]].assign(
        method=cells["method"].map(method_title),
        metric=cells["metric"].map(metric_title),
        seeds=cells["n"].astype(int),
    )
    return frame_table(shown.join(cells[list(columns)].rename(columns=columns)))
