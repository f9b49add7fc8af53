"""The cells that are well below their quoted figures, sorted by cause."""

from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
import yaml
from gaelib.reporting.scores import METRICS, frame_table
from gaelib.reporting.table import Table
from gaelib.reporting.verdicts import KEYS, ROW_ALIASES, summarise

from gaelib.experiments.records import results
from gaelib.files import REPORTS

WIDE_GAP = 2.0
PLAIN = "plain PyG"
UNDIAGNOSED: dict[str, Any] = {
    "title": "Not yet diagnosed",
    "text": "",
    "cells": [{"verdict": ["below"]}],
}


class Cause(NamedTuple):
    title: str
    text: str
    table: Table


def plain_runs() -> pd.DataFrame:
    """The shipped runs of the plain PyG models, under the names of the methods that they copy."""
    runs = results(REPORTS / "checks")
    return runs.assign(method=runs["method"].str.split(":").str[1].str.lower())


def causes(cells: pd.DataFrame, runs: pd.DataFrame) -> list[Cause]:
    """Each wide gap goes to the first entry of diagnoses.yaml that fits it."""
    text = Path(__file__).with_name("diagnoses.yaml").read_text(encoding="utf-8")
    wide = cells["published"] - cells["value"] > WIDE_GAP
    left = cells[wide & (cells["verdict"] == "below")]
    checks = summarise(pd.concat([runs, plain_runs().assign(variant=PLAIN)]))
    found = []
    for entry in [*yaml.safe_load(text), UNDIAGNOSED]:
        fits = pd.Series(False, left.index)
        for choice in entry["cells"]:
            fits |= left[list(choice)].isin(choice).all(axis=1)
        if fits.any():
            table = _table(left[fits], entry.get("checks", []), checks)
            found.append(Cause(entry["title"], entry["text"], table))
        left = left[~fits]
    return found


def _table(cells: pd.DataFrame, changes: list[dict[str, str]], checks: pd.DataFrame) -> Table:
    def describe(cell: pd.Series) -> str | None:
        same = cell[[*KEYS, "preset", "variant"]].replace(ROW_ALIASES).to_dict()
        found = (
            f"{' '.join(change.values())}: {run.value:.1f} (n = {run.n})"
            for change in changes
            for run in pd.DataFrame([same | change]).merge(checks).itertuples()
        )
        return "; ".join(found) or None

    shown = cells[["table", "method", "dataset", "metric", "preset", "n"]].astype({"n": int})
    shown = shown.replace({"metric": METRICS}).assign(
        ours=cells["value"], quoted=cells["published"]
    )
    return frame_table(shown.assign(check=cells.apply(describe, axis=1)) if changes else shown)
