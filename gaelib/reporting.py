"""Another name for the part of `gaelib.display` that programs written for 0.4 import."""

from gaelib.display import embedding_figure, frame_table, scores_figure, scores_table

__all__ = ["embedding_figure", "frame_table", "scores_figure", "scores_table"]
