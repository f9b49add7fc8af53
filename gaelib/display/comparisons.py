"""Differences between pairs of methods, as a table or a sentence. Both take any subset of runs."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from gaelib.data.catalogue import NAMES
from gaelib.display.table import GREEN, RED, Entry, Mark, Table, as_markdown, pivot
from gaelib.display.titles import column_titles, listing, method_title, method_titles
from gaelib.experiments.compare import (
    COLUMN,
    FEWEST_SEEDS,
    compare,
    current,
    recorded_name,
    seed_list,
)

_MARKS = {
    "better": (Mark("▲", "the first is ahead", GREEN),),
    "worse": (Mark("▼", "the first is behind", RED),),
}


def differences(
    runs: pd.DataFrame, pairs: Iterable[tuple[str, str]], by: str = "method"
) -> pd.DataFrame:
    """`compare` for each pair whose two sides share a seed, with its `first` and `second`."""
    runs, keys = current(runs), [*COLUMN, "seed"]
    if by == "method":
        pairs = [(recorded_name(a, runs[by]), recorded_name(b, runs[by])) for a, b in pairs]
    parts = [
        compare(runs, first, second, by).assign(first=first, second=second)
        for first, second in pairs
        if len(runs.loc[runs[by] == first, keys].merge(runs.loc[runs[by] == second, keys]))
    ]
    columns = [*COLUMN, "n", "difference", "verdict", "first", "second"]
    found = pd.concat(parts) if parts else pd.DataFrame(columns=columns, dtype=object)
    place = {name: index for index, name in enumerate(NAMES)}
    found = found.sort_values("dataset", key=lambda names: names.map(place), kind="stable")
    return found.reset_index(drop=True)


def interval(row: Any) -> str:
    """What a row of `compare` rests on."""
    bounds = f"{row.low:+.1f} to {row.high:+.1f}; " if row.n >= FEWEST_SEEDS else ""
    return bounds + seeds_used(row)


def seeds_used(row: Any) -> str:
    return f"seed{'s' * (row.n > 1)} {seed_list(row.seeds)}"


def comparison_table(
    runs: pd.DataFrame, pairs: Iterable[tuple[str, str]], by: str = "method"
) -> Table:
    """A row for each pair, with its difference, interval and seeds on each data set."""
    found = differences(runs, pairs, by)
    entries = [
        Entry(
            f"{row.difference:+.1f}"
            + f" ± {row.high - row.difference:.1f}" * (row.n >= FEWEST_SEEDS),
            seeds_used(row),
            marks=_MARKS.get(row.verdict, ()),
        )
        for row in found.itertuples()
    ]
    titles = method_titles(pd.concat([found["first"], found["second"]], ignore_index=True))
    rows = titles[: len(found)] + " minus " + titles[len(found) :].reset_index(drop=True)
    caption = (
        "Differences in points over paired seeds, ± their 95% margins. A mark needs three "
        "seeds, and a difference beyond its margin."
    )
    caption = caption if entries else "No pair has been run on the same seeds yet."
    return pivot(rows, column_titles(found), entries, caption, found)


def finding(runs: pd.DataFrame, first: str, second: str, by: str = "method") -> str:
    """A sentence in Markdown on where `first` is ahead of `second`, behind it, or neither."""
    found = differences(runs, [(first, second)], by)
    found = found[found["n"] >= FEWEST_SEEDS]
    caveat = _mixed_presets(runs[runs[by].isin([first, second])], by, set(found["dataset"]))
    first, second = method_title(first), method_title(second)
    if found.empty:
        return as_markdown(f"There are not yet three seeds of both {first} and {second}.")
    places = column_titles(found) + found["difference"].map(" ({:+.1f})".format)
    outcomes = {"better": "ahead", "worse": "behind", "unclear": "not clearly different"}
    clauses = [
        f"{outcome} on {listing(places[found['verdict'] == verdict])}"
        for verdict, outcome in outcomes.items()
        if verdict in set(found["verdict"])
    ]
    return as_markdown(f"Against {second}, {first} is {'; '.join(clauses)}.{caveat}")


def _mixed_presets(runs: pd.DataFrame, by: str, datasets: set[str]) -> str:
    """Says where one side has a cheap recipe of ours and the other has not."""
    mixed = runs.groupby("dataset")["preset"].transform("nunique") > 1
    cheap = runs[mixed & (runs["preset"] == "tuned") & runs["dataset"].isin(datasets)]
    return "".join(
        f" On {listing(part['dataset'].unique())}, {method_title(str(name))} has our tuned preset."
        for name, part in cheap.groupby(by)
        if by == "method"
    )


def answers(runs: pd.DataFrame, questions: dict[str, tuple[str, str]]) -> list[str]:
    """Each question in bold, with the `finding` on its pair of methods."""
    return [f"**{question}** {finding(runs, *pair)}" for question, pair in questions.items()]
