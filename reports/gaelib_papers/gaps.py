"""The cells that are well below their quoted figures, sorted by cause."""

from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
import yaml

from gaelib.display import Table, frame_table
from gaelib.display.scores import KEYS
from gaelib.display.titles import method_title, metric_title
from gaelib_papers.verdicts import ROW_ALIASES

WIDE_GAP = 2.0
SHARE_CLOSED = 1 / 3
RUN = [*KEYS, "preset", "variant"]


class Cause(NamedTuple):
    title: str
    text: str
    table: Table
    is_checked: bool


def diagnoses() -> list[dict[str, Any]]:
    return yaml.safe_load(Path(__file__).with_name("diagnoses.yaml").read_text(encoding="utf-8"))


def causes(cells: pd.DataFrame, runs: pd.DataFrame) -> list[Cause]:
    """Each wide gap goes to the first entry of diagnoses.yaml that fits it."""
    wide = cells["published"] - cells["value"] > WIDE_GAP
    left = cells[wide & cells["verdict"].isin(["below", "protocol"])].assign(tried="")
    found = []
    for entry in diagnoses():
        fitting = left[left[list(entry["cells"])].isin(entry["cells"]).all(axis=1)]
        fitting = fitting[~fitting["method"].isin(entry.get("but_for", []))]
        columns = {"value": "ours", "published": "quoted"}
        if check := entry.get("check"):
            name = check if isinstance(check, str) else ", ".join(check.values())
            gains = _gains(fitting, runs, check).dropna()
            for row, gain in gains.items():
                left.loc[row, "tried"] += f"{name} ({gain:+.1f}); "
            fitting = fitting.assign(check=fitting["value"] + gains)
            bar = fitting["value"] + SHARE_CLOSED * (fitting["published"] - fitting["value"])
            fitting, columns["check"] = fitting[fitting["check"] >= bar], f"with {name}"
        elif entry.get("list_checks"):
            tried = fitting["tried"].str.removesuffix("; ")
            fitting = fitting.assign(tried=tried.replace("", "nothing yet"))
            columns["tried"] = "tried, with the gain"
        if len(fitting):
            found.append(
                Cause(entry["title"], entry["text"], _table(fitting, columns), bool(check))
            )
        left = left.drop(fitting.index)
    return found


def _gains(cells: pd.DataFrame, runs: pd.DataFrame, check: str | dict[str, str]) -> pd.Series:
    """What the check adds to each cell, over the seeds that both have."""
    if isinstance(check, str):
        return cells[check] - cells["value"]
    own = cells[RUN].replace({"method": ROW_ALIASES}).reset_index()
    before, after = (
        each.merge(runs[[*RUN, "seed", "value"]]).set_index(["index", "seed"])["value"]
        for each in (own, own.assign(**check))
    )
    return (after - before).groupby("index").mean()


def _table(cells: pd.DataFrame, columns: dict[str, str]) -> Table:
    shown = cells[["table", "method", "dataset", "metric", "preset"]].assign(
        method=cells["method"].map(method_title),
        metric=cells["metric"].map(metric_title),
        seeds=cells["n"].astype(int),
    )
    return frame_table(shown.join(cells[list(columns)].rename(columns=columns)))
