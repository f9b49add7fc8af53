"""Tables and figures, computed from run records."""

from gaelib.reporting.figures import published_figure, scores_figure
from gaelib.reporting.scores import frame_table, paper_table, scores_table
from gaelib.reporting.verdicts import against_published, published, summarise

__all__ = [
    "against_published",
    "frame_table",
    "paper_table",
    "published",
    "published_figure",
    "scores_figure",
    "scores_table",
    "summarise",
]
