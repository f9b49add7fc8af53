"""Tables, figures and sentences, computed from the frames that `benchmark` and `results` return."""

from gaelib.display.comparisons import answers, comparison_table, finding
from gaelib.display.figures import (
    curves_figure,
    embedding_figure,
    scores_figure,
    style,
    sweep_figure,
)
from gaelib.display.methods import settings_table, source
from gaelib.display.scores import scores_table, summarise
from gaelib.display.table import Table, frame_table

__all__ = [
    "Table",
    "answers",
    "comparison_table",
    "curves_figure",
    "embedding_figure",
    "finding",
    "frame_table",
    "scores_figure",
    "scores_table",
    "settings_table",
    "source",
    "style",
    "summarise",
    "sweep_figure",
]
