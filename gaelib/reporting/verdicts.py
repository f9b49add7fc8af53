"""Our figures beside the published ones, with a verdict for each cell."""

import shlex

import pandas as pd

from gaelib.files import REPORTS
from gaelib.methods import FLOORS, METHODS, list_methods, supervised_methods
from gaelib.recipes import PRESETS

KEYS = ["task", "method", "dataset", "metric"]
AUTHORS = ("released", "described")
VERDICTS = (
    "reproduced", "protocol", "matched with our settings", "below", "new", "not run",
    "not applicable",
)  # fmt: skip
MINIMUM_TOLERANCE = 1.0
UNQUOTED_ROWS = {"lrgae": ("lrgae2", "lrgae3", "lrgae4", "lrgae5")}
ROW_ALIASES = {"colagae[gcn]": "colagae"}  # a published row, and the method that it really is


def published(paper: str | None = None, table: int | None = None) -> pd.DataFrame:
    """The figures quoted from the papers' result tables."""
    figures = pd.read_csv(REPORTS / "gaelib_papers" / "published.csv").fillna({"note": ""})
    if paper is not None:
        figures = figures[figures["paper"] == paper]
    return figures if table is None else figures[figures["table"] == table]


def summarise(runs: pd.DataFrame) -> pd.DataFrame:
    """The mean and spread over seeds. One seed has no spread, so its `std` is missing."""
    groups = runs.groupby([*KEYS, "preset", "variant", "source"], sort=False)
    summary = groups.agg(
        n=("value", "size"),
        value=("value", "mean"),
        std=("value", "std"),
        optimistic=("optimistic", "mean"),
    )
    return summary.reset_index()


def table_runs(runs: pd.DataFrame, paper: str, table: int) -> pd.DataFrame:
    """The runs that fill a published table: no variants, and `paper` where it has been run.

    Where the paper ran out of memory, its recipe on a shorter schedule comes next after that.
    """
    quoted = published(paper, table)
    for row in ROW_ALIASES.keys() & set(quoted["method"]):
        runs = runs.replace({"method": {ROW_ALIASES[row]: row}})
        runs = runs.drop_duplicates([*KEYS, "preset", "variant", "seed"])
    foreign = METHODS.built_in - {*quoted["method"], *FLOORS, *UNQUOTED_ROWS.get(paper, ())}
    runs = runs[~runs["method"].isin(foreign)]
    for key in "task", "dataset", "metric":
        runs = runs[runs[key].isin(quoted[key])]
    cells = pd.MultiIndex.from_frame(runs[KEYS])
    unfilled = cells.isin(quoted[quoted["note"] == "out of memory"].set_index(KEYS).index)
    shorter = runs["variant"].str.fullmatch(r"epochs=\d+(,eval_every=\d+)?") & unfilled
    runs = runs[(runs["variant"] == "") | (shorter & (runs["preset"] == "paper"))]
    ranked = runs.assign(rank=runs["preset"].map(PRESETS.index), short=runs["variant"] != "")
    ranked = ranked.sort_values(["rank", "short", "epochs"], ascending=[True, True, False])
    chosen = ranked.drop_duplicates(KEYS)[[*KEYS, "preset", "variant"]]
    return runs.merge(chosen)


def against_published(runs: pd.DataFrame, paper: str, table: int) -> pd.DataFrame:
    """One row for each cell that the paper or we have, in the order of the table."""
    quoted = published(paper, table)[[*KEYS, "mean", "std", "note"]]
    quoted = quoted.rename(columns={"mean": "published", "std": "published_std"})
    cells = summarise(table_runs(runs, paper, table)).merge(quoted, on=KEYS, how="outer")
    # The supervised rows were published with no choosing on test, so it cannot explain a gap.
    supervised = cells["method"].isin(supervised_methods())
    cells["optimistic"] = cells["optimistic"].mask(supervised, cells["value"])
    cells["verdict"] = [verdict(cell) for _, cell in cells.iterrows()]
    orders = {key: list(quoted[key].unique()) for key in ("dataset", "metric")}
    orders["method"] = list(dict.fromkeys([*list_methods(), *cells["method"]]))
    return cells.sort_values(
        ["method", "dataset", "metric"], key=lambda column: column.map(orders[column.name].index)
    ).reset_index(drop=True)


def missing_commands(cells: pd.DataFrame, paper: str) -> list[str]:
    """For each data set with cells that are not run, the command that makes them."""
    missing = cells[cells["verdict"] == "not run"].groupby(["task", "dataset"], sort=False)
    return [
        f"gaelib reproduce {paper}/{task} --profile full --datasets {dataset} "
        f"--methods {shlex.quote(','.join(part['method'].unique()))}"
        for (task, dataset), part in missing
    ]


def verdict(cell: pd.Series) -> str:
    """docs/protocols.md defines the verdicts."""
    if pd.isna(cell["value"]):
        return "not applicable" if cell["note"] == "not applicable" else "not run"
    if pd.isna(cell["published"]):
        return "new"
    spread = 0 if pd.isna(cell["published_std"]) else cell["published_std"]
    bar = cell["published"] - max(MINIMUM_TOLERANCE, spread)
    if max(cell["value"], cell["optimistic"]) < bar:
        return "below"
    if cell["source"] not in AUTHORS:
        return "matched with our settings"
    return "reproduced" if cell["value"] >= bar else "protocol"
