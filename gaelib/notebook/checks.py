"""Checks that make a notebook fail when its scores move."""

import pandas as pd
import xxhash

from gaelib.experiments.records import CELL


def _mean(runs: pd.DataFrame, metric: str, method: str) -> float:
    return runs.loc[(runs["metric"] == metric) & (runs["method"] == method), "value"].mean()


def expect(runs: pd.DataFrame, metric: str, tolerance: float, **means: float) -> None:
    """Asserts each named method's mean `value`, within a tolerance that covers another CPU."""
    for method, expected in means.items():
        if not abs((mean := _mean(runs, metric, method)) - expected) <= tolerance:
            raise AssertionError(
                f"{method} scored {mean:.1f} {metric}, not {expected} ± {tolerance}."
            )


def expect_above(runs: pd.DataFrame, metric: str, **bars: float) -> None:
    """Asserts that each named method's mean `value` clears a bar that needs training."""
    for method, bar in bars.items():
        if not (mean := _mean(runs, metric, method)) > bar:
            raise AssertionError(f"{method} scored {mean:.1f} {metric}, not above {bar}.")


def digest(runs: pd.DataFrame) -> str:
    """A line that changes when any score in `runs` does, however slightly."""
    figures = runs[["seed", "value", "optimistic"]].to_numpy(dtype="<f8")
    count = len(runs.drop_duplicates([*CELL, "seed"]))
    return f"{count} run records, checksum {xxhash.xxh32_hexdigest(figures.tobytes())}"
