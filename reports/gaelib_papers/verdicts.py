"""The quoted figures, which runs stand beside them, and the verdict on each cell."""

from pathlib import Path

import pandas as pd

from gaelib.display.scores import KEYS
from gaelib.display.table import AMBER, BLUE, GREEN, RED, Mark
from gaelib.experiments.compare import current
from gaelib.methods import FLOORS, supervised_methods

PAPERS = {"lrgae": "lrGAE", "colagae": "colaGAE"}
AUTHORS = ("released", "described")
MINIMUM_TOLERANCE = 1.0
MARKS = {
    "reproduced": Mark("✓", "reproduced, at the authors' settings", GREEN),
    "protocol": Mark("≈", "reached only when read as the authors' scripts read it", AMBER),
    "matched with our settings": Mark("○", "matched with our settings", BLUE),
    "below": Mark("▼", "below by more than 1 point and the quoted deviation", RED),
}
PROVISIONAL = Mark("?", "provisional: under three seeds")
VERDICTS = (*MARKS, "new", "not run", "not applicable")
ROW_ALIASES = {"colagae[gcn]": "colagae"}  # a published row, and the method that it really is


def published(paper: str | None = None, table: int | None = None) -> pd.DataFrame:
    """The figures quoted from the papers' result tables."""
    figures = pd.read_csv(Path(__file__).with_name("published.csv"))
    figures = figures.fillna({"note": "", "copied_from": ""})
    if paper is not None:
        figures = figures[figures["paper"] == paper]
    return figures if table is None else figures[figures["table"] == table]


def presets(paper: str) -> list[str]:
    """A cell is drawn from the first of these that has been run; never by its scores."""
    return ["original", "paper", "tuned"] if paper == "colagae" else ["paper", "tuned"]


def table_runs(runs: pd.DataFrame, paper: str, table: int) -> pd.DataFrame:
    """The runs that fill a published table: one preset for each cell, and no variants.

    Where the paper ran out of memory, its recipe on a shorter schedule may fill the cell.
    """
    quoted, runs = published(paper, table), current(runs)
    for row in ROW_ALIASES.keys() & set(quoted["method"]):
        runs = runs.replace({"method": {ROW_ALIASES[row]: row}})
        runs = runs.drop_duplicates([*KEYS, "preset", "variant", "seed"])
    rows = [*quoted["method"], *FLOORS]
    runs = runs[runs["method"].isin(rows) & runs["preset"].isin(presets(paper))]
    runs = runs.merge(quoted[["task", "dataset", "metric"]].drop_duplicates())
    unfilled = quoted[quoted["note"] == "out of memory"].set_index(KEYS).index
    shorter = runs["variant"].astype(str).str.fullmatch(r"epochs=\d+(,eval_every=\d+)?")
    shorter &= runs.set_index(KEYS).index.isin(unfilled) & (runs["preset"] == "paper")
    runs = runs[(runs["variant"] == "") | shorter]
    ranked = runs.assign(rank=runs["preset"].map(presets(paper).index), short=runs["variant"] != "")
    ranked = ranked.sort_values(["rank", "short", "epochs"], ascending=[True, True, False])
    return runs.merge(ranked.drop_duplicates(KEYS)[[*KEYS, "preset", "variant"]])


def verdict(cell: pd.Series, paper: str) -> str:
    """docs/protocols.md defines the verdicts."""
    if pd.isna(cell["value"]):
        return "not applicable" if cell["note"] == "not applicable" else "not run"
    if pd.isna(cell["published"]):
        return "new"
    deviation = 0 if pd.isna(cell["published_std"]) else cell["published_std"]
    bar = cell["published"] - max(MINIMUM_TOLERANCE, deviation)
    if cell["value"] >= bar:
        return "reproduced" if at_authors_settings(cell) else "matched with our settings"
    # Only the lrGAE scripts read a run optimistically, and its supervised rows are not theirs.
    read_so = paper == "lrgae" and cell["method"] not in supervised_methods()
    explained = read_so and at_authors_settings(cell) and cell["optimistic"] >= bar
    return "protocol" if explained else "below"


def at_authors_settings(cell: pd.Series) -> bool:
    return cell["source"] in AUTHORS and not cell["variant"]
