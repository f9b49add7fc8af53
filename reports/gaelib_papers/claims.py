"""Verdicts on the claims of a paper's ablations, from paired seeds."""

from dataclasses import dataclass
from itertools import product

import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from gaelib.display.comparisons import differences, interval, seeds_used
from gaelib.display.figures import one_legend, panels, style
from gaelib.display.table import GREEN, RED, Entry, Mark, Table
from gaelib.display.titles import counted, listing, method_title
from gaelib.experiments.compare import FEWEST_SEEDS
from gaelib.notebook import Page

MARKS = {
    "supported": (Mark("✓", "the intervals are above zero", GREEN),),
    "contradicted": (Mark("▼", "an interval is below zero", RED),),
}


@dataclass
class Claim:
    """In each pair of options the first is said to beat the second, for `needed` of the methods."""

    text: str
    pairs: list[tuple[str, str]]
    needed: int = 3
    of_spread: bool = False  # compares the runs' distances from their mean, in place of scores


def _test(runs: pd.DataFrame, claim: Claim) -> tuple[str, pd.DataFrame]:
    """The outcome for one method on one data set, and the differences that it rests on."""
    if claim.of_spread:
        means = runs.groupby("option")["value"].transform("mean")
        runs = runs.assign(value=(runs["value"] - means).abs())
    found = differences(runs, claim.pairs, by="option")
    verdicts = set(found["verdict"])
    if "worse" in verdicts:
        return "contradicted", found
    if len(found) < len(claim.pairs) or found["n"].min() < FEWEST_SEEDS:
        return "too few seeds", found
    return "supported" if verdicts == {"better"} else "inconclusive", found


def claims_table(runs: pd.DataFrame, claims: list[Claim]) -> Table:
    """A verdict on each claim and data set, and the evidence for each method in `runs`."""
    methods, rows, verdicts = list(runs["method"].unique()), [], []
    for (dataset, own), claim in product(runs.groupby("dataset", sort=False), claims):
        tests = [_test(own[own["method"] == method], claim) for method in methods]
        outcomes, needed = [outcome for outcome, _ in tests], min(claim.needed, len(methods))
        verdict = "too few seeds" if "too few seeds" in outcomes else "inconclusive"
        if outcomes.count("supported") >= needed:
            verdict = "supported"
        elif outcomes.count("contradicted") > len(methods) - needed:
            verdict = "contradicted"
        pairs = ", ".join(f"{first} minus {second}" for first, second in claim.pairs)
        reach = max(_reach(found) for _, found in tests) if verdict == "inconclusive" else 0
        note = f"{dataset}; within ±{reach:.1f}" if reach else str(dataset)
        judged = Entry(verdict, note, marks=MARKS.get(verdict, ()))
        rows.append([Entry(claim.text, pairs), judged, *(_evidence(*test) for test in tests)])
        verdicts.append(
            {"claim": claim.text, "dataset": dataset, "verdict": verdict, "reach": reach}
        )
    caption = (
        "Differences in points over paired seeds; point at one for its 95% interval. No claim is "
        "judged on fewer than three seeds. An inconclusive one has a bound on all its intervals."
    )
    data = pd.DataFrame(verdicts, columns=["claim", "dataset", "verdict", "reach"])
    return Table(caption, ["claim", "verdict", *map(method_title, methods)], rows, data)


def _reach(found: pd.DataFrame) -> float:
    """The largest difference, either way, that the intervals allow."""
    return found[["low", "high"]].abs().max(axis=None)


def _evidence(outcome: str, found: pd.DataFrame) -> Entry:
    rows = list(found.itertuples())
    return Entry(
        ", ".join(f"{row.difference:+.1f}" for row in rows) or "not run",
        " / ".join(dict.fromkeys(map(seeds_used, rows))),
        "\n".join(f"{r.first} minus {r.second}: {interval(r)}" for r in rows),
        marks=MARKS.get(outcome, ()),
    )


def claims_summary(table: Table) -> str:
    """A sentence or three on the verdicts of `claims_table`."""
    judged = table.data[table.data["verdict"] != "too few seeds"]
    if judged.empty:
        return "No claim can be judged yet, for lack of seeds."
    sentences = []
    for verdict in MARKS:
        places = judged[judged["verdict"] == verdict].groupby("claim", sort=False)["dataset"]
        if named := [f"“{claim}” ({', '.join(datasets)})" for claim, datasets in places]:
            sentences.append(f"{verdict.capitalize()}: {listing(named)}.")
    open_ones, waiting = (judged["verdict"] == "inconclusive").sum(), len(table.data) - len(judged)
    rest = f"Inconclusive: {open_ones} of {counted(len(table.data), 'test')}."
    if open_ones:
        reach = judged["reach"][judged["reach"] > 0]
        rest += (
            f" Their 95% intervals allow differences of up to {reach.median():.1f} points in the "
            f"median test, and {reach.max():.1f} in the widest."
        )
    return " ".join([*sentences, rest]) + f" Too few seeds to judge: {waiting}." * bool(waiting)


def ablation_figure(runs: pd.DataFrame) -> Figure:
    """A panel for each data set and `choice`, with each `option`'s mean and standard deviation."""
    runs = runs.assign(method=runs["method"].map(method_title)).reset_index(drop=True)
    titles = [f"{d}: {c}" for d in runs["dataset"].unique() for c in runs["choice"].unique()]
    with style():
        figure, grid = panels(titles, 2.6, across=runs["choice"].nunique())
        for (dataset, choice), part in runs.groupby(["dataset", "choice"]):
            # Options are drawn on the seeds that they all have, so that they can be compared.
            counts = part.groupby("seed")["value"].transform("size")
            part, axes = part[counts == counts.max()], grid[f"{dataset}: {choice}"]
            points = {"x": "option", "y": "value", "errorbar": "sd", "linestyle": "none", "ms": 4}
            if part["method"].nunique() > 1:
                points |= {"hue": "method", "palette": "colorblind", "dodge": 0.3}
            sns.pointplot(part, ax=axes, **points)
            axes.set(xlabel="", ylabel="")
        figure.axes[0].set_ylabel("accuracy")
        one_legend(figure)
    return figure


def show_claims(page: Page, runs: pd.DataFrame, claims: list[Claim], label: str) -> Table:
    """The figure of an ablation's options, and the table of its claims."""
    table = claims_table(runs, claims)
    if len(runs):
        caption = "Each option's mean and standard deviation, over the seeds that all options have."
        page.show(ablation_figure(runs), label, caption)
        page.show(table, label)
    return table
