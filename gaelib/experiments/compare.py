"""The difference between two methods, over paired seeds."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from gaelib.methods import METHODS
from gaelib.names import unknown

COLUMN = ["task", "dataset", "metric"]
FEWEST_SEEDS = 3  # for a verdict


def current(runs: pd.DataFrame) -> pd.DataFrame:
    """Leaves out the runs of an older protocol, whose scores are not comparable with today's."""
    return runs[runs["current"].ne(False)] if "current" in runs else runs


def short_name(method: str) -> str:
    """A class is recorded as `module:Class`, and known to its author as `Class`."""
    return method.rpartition(":")[2].rpartition("<locals>.")[2]


def recorded_name(name: Any, known: Iterable[str]) -> str:
    """The one of `known` that is `name`, or the class that it is or names."""
    known, name = set(known), name if isinstance(name, str) else METHODS.adopt(name)
    fitting = [each for each in known if short_name(each) == name]
    return fitting[0] if len(fitting) == 1 and name not in known else name


def seed_list(seeds: Sequence[int]) -> str:
    in_a_row = len(seeds) > 2 and list(seeds) == list(range(seeds[0], seeds[0] + len(seeds)))
    return f"{seeds[0]} to {seeds[-1]}" if in_a_row else ",".join(map(str, seeds))


def compare(
    runs: pd.DataFrame, first: Any, second: Any, by: str = "method", confidence: float = 0.95
) -> pd.DataFrame:
    """`first` minus `second` in `value`, for each task, data set and metric.

    Runs are paired by seed, so both sides had the same split, and `seeds` lists those that they
    share. `low` and `high` bound Student's interval. `verdict` is "better" or "worse" only where
    that leaves out 0 and there are three seeds or more; otherwise it is "unclear". `by` is the
    column that the two names come from, such as "variant" or "preset". A method of your own may be
    given as its class, or by the class's name.
    """
    if by == "method":
        first, second = (recorded_name(name, runs[by]) for name in (first, second))
    sides = []
    for name in first, second:
        if name not in set(runs[by]):
            raise unknown(by, name, runs[by].unique())
        side = current(runs[runs[by] == name])
        if side.empty:
            raise ValueError(f"The runs of {name!r} are of an older protocol. Run them again.")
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
        [table["n"] < FEWEST_SEEDS, table["low"] > 0, table["high"] < 0],
        ["unclear", "better", "worse"],
        "unclear",
    )
    table["seeds"] = pairs.groupby(keys)["seed"].agg(lambda seeds: tuple(sorted(seeds)))
    return table.reset_index()
