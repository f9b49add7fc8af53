"""How methods, metrics, rows and columns are named for a reader."""

from collections.abc import Iterable

import pandas as pd

from gaelib.experiments.compare import COLUMN, short_name

_PUBLISHED = (
    "MLP GCN GAT RGCN HAN HGT SHGN DGI GMI GRACE GCA MVGRL BGRL SUGRL VGAE ARGA ARVGA MGAE GAE_f "
    "GraphMAE GraphMAE2 GiGaMAE GAE S2GAE MaskGAE colaGAE Bandana"
)
_METHODS = {name.lower(): name for name in _PUBLISHED.split()} | {
    "raw": "Raw features",
    "propagation": "Propagation",
    "untrained": "Untrained",
    "popularity": "Popularity",
    "common_neighbours": "Common neighbours",
    "resource_allocation": "Resource allocation",
    "cca_ssg": "CCA-SSG",
    "gae_dot": "GAE (dot product)",
    "sage": "GraphSAGE",
    "augmae": "AUG-MAE",
    "refined_gae": "Refined-GAE",
    "lrgae7[paths]": "lrGAE 7 (paths)",
    "lrgae7[hops]": "lrGAE 7 (hops)",
    "hopgae": "HopGAE",
    "pathgae": "PathGAE",
    **{f"lrgae{case}": f"lrGAE {case}" for case in range(2, 9)},
    **{f"colagae[{e.lower()}]": f"colaGAE ({e})" for e in ("MLP", "GCN", "GAT", "SAGE", "GRACE")},
}
_METRICS = {name.lower(): name for name in ("AUC", "AP", "NMI", "ARI", "MRR")} | {
    "micro_f1": "micro-F1",
    "map_silhouette": "map silhouette",
}


def method_title(name: str) -> str:
    """The published name, or the name of a user's class without its module."""
    return _METHODS.get(name) or short_name(name)


def method_titles(names: pd.Series) -> pd.Series:
    """A user's class keeps its module where another method has the same title."""
    titles = names.map(method_title)
    shared = names.groupby(titles).transform("nunique") > 1
    return titles.mask(shared & ~names.isin(_METHODS), names)


def metric_title(name: str) -> str:
    return _METRICS.get(name, name.replace("hits@", "Hits@"))


def column_titles(cells: pd.DataFrame) -> pd.Series:
    """The data set, with the metric and the task where they are needed to tell columns apart."""
    titles = cells["dataset"]
    if cells["metric"].nunique() > 1:
        titles = titles + " " + cells["metric"].map(metric_title)
    if (cells["task"].groupby(titles).nunique() > 1).any():
        titles = titles + ", " + cells["task"].str.replace("_", " ")
    return titles


def row_titles(cells: pd.DataFrame) -> pd.Series:
    """The method, with its preset or variant where that is needed to tell rows apart."""
    titles = method_titles(cells["method"])
    changes = cells["variant"].groupby(titles).transform(_differing) if len(cells) else ""
    cells = cells.assign(variant=changes)
    for key in "preset", "variant":
        counts = (
            cells[key].groupby([titles, *(cells[name] for name in COLUMN)]).transform("nunique")
        )
        titles = titles.mask(titles.isin(titles[counts > 1]), titles + " " + cells[key]).str.strip()
    return titles


def _differing(variants: pd.Series) -> pd.Series:
    """Leaves out the overrides that all of them have."""
    shared = set.intersection(*(set(variant.split(",")) for variant in variants))
    return variants.map(lambda v: ",".join(part for part in v.split(",") if part not in shared))


def listing(words: Iterable[str]) -> str:
    """a, b and c"""
    *others, last = [*words] or [""]
    return f"{', '.join(others)} and {last}" if others else last


def counted(number: float, noun: str) -> str:
    return f"{number:,.0f} {noun}{'' if number == 1 else 's'}"
