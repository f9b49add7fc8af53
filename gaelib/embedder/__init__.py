"""Vectors and links for a user's own graph."""

from gaelib.embedder.estimator import Embedder

__all__ = ["Embedder"]
