"""Tables and figures, computed from run records."""

from gaelib.reporting.claims import Claim, claims_table
from gaelib.reporting.figures import (
    ablation_figure,
    embedding_figure,
    maps_figure,
    published_figure,
    scores_figure,
    style,
)
from gaelib.reporting.gaps import plain_runs
from gaelib.reporting.scores import (
    comparison_table,
    frame_table,
    paper_table,
    scores_table,
    verdict_table,
)
from gaelib.reporting.verdicts import (
    against_published,
    missing_commands,
    published,
    summarise,
    table_runs,
)

__all__ = [
    "Claim",
    "ablation_figure",
    "against_published",
    "claims_table",
    "comparison_table",
    "embedding_figure",
    "frame_table",
    "maps_figure",
    "missing_commands",
    "paper_table",
    "plain_runs",
    "published",
    "published_figure",
    "scores_figure",
    "scores_table",
    "style",
    "summarise",
    "table_runs",
    "verdict_table",
]
