"""How much of a training step is matrix products."""

import cProfile
import pstats
from typing import Any
from unittest.mock import patch

from gaelib import training
from gaelib.embedder import Embedder

# The edge decoder's kernel is three products for each layer, and a gather of its inputs.
PRODUCTS = "_products.", "pair_loss.", "torch.mm", "_linear_pointwise"


def share_of_products(model: Embedder, graph: Any) -> float:
    """The share of the steps' time in dense and sparse products, by Python's profiler."""
    profile, step = cProfile.Profile(), training.step
    with patch.object(training, "step", lambda *given: profile.runcall(step, *given)):
        model.fit(graph)
    own = {key: times[2] for key, times in pstats.Stats(profile).stats.items()}  # type: ignore[attr-defined]
    products = (seconds for key, seconds in own.items() if any(p in key[2] for p in PRODUCTS))
    return sum(products) / sum(own.values())
