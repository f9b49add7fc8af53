"""What notebooks share, and running them in batch."""

from gaelib.notebook.checks import digest, expect, expect_above
from gaelib.notebook.experiment import Experiment, Grid
from gaelib.notebook.page import Page

__all__ = ["Experiment", "Grid", "Page", "digest", "expect", "expect_above"]
