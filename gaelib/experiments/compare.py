"""The difference between two methods, over paired seeds."""

import numpy as np
import pandas as pd
from scipy import stats

from gaelib.names import unknown

COLUMN = ["task", "dataset", "metric"]


def compare(
    runs: pd.DataFrame, first: str, second: str, by: str = "method", confidence: float = 0.95
) -> pd.DataFrame:
    """`first` minus `second` in `value`, for each task, data set and metric.

    Runs are paired by seed, so both sides had the same split. `low` and `high` bound Student's
    interval, and `verdict` is "better" or "worse" only where that leaves out 0. `by` is the column
    that the two names come from, such as "variant" or "preset".
    """
    sides = []
    for name in first, second:
        side = runs[runs[by] == name]
        if side.empty:
            raise unknown(by, name, runs[by].unique())
        sides.append(side)
    # Where either side has several presets or variants, like is compared with like.
    mixed = [
        key
        for key in ("method", "preset", "variant")
        if key != by and any((side.groupby(COLUMN)[key].nunique() > 1).any() for side in sides)
    ]
    keys = [*COLUMN, *mixed]
    if any(side.duplicated([*keys, "seed"]).any() for side in sides):
        raise ValueError("Some runs are listed twice, so they cannot be paired.")
    pairs = sides[0].merge(sides[1], on=[*keys, "seed"], suffixes=("_first", "_second"))
    if pairs.empty:
        raise ValueError(f"{first!r} and {second!r} have no data set and seed in common.")
    if "split" in runs and (pairs["split_first"] != pairs["split_second"]).any():
        raise ValueError(f"{first!r} and {second!r} were scored on different splits.")
    pairs["difference"] = pairs["value_first"] - pairs["value_second"]
    table = pairs.groupby(keys)["difference"].agg(n="size", difference="mean", error="sem")
    margin = stats.t.ppf((1 + confidence) / 2, table["n"] - 1) * table.pop("error")
    table["low"], table["high"] = table["difference"] - margin, table["difference"] + margin
    table["verdict"] = np.select(
        [table["low"] > 0, table["high"] < 0], ["better", "worse"], "unclear"
    )
    return table.reset_index()
