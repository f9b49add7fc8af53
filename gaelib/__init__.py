"""Graph autoencoders, reproduced in notebooks."""

import warnings
from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.7.0"

# Importing PyG scripts two classes of its own, and a user can do nothing about that.
warnings.filterwarnings("ignore", "`torch.jit.script` is not supported", FutureWarning)

# Imported on first use, so that the command line answers without waiting for torch.
_HOMES = {
    "Embedder": "gaelib.embedder",
    "Method": "gaelib.methods",
    "Reading": "gaelib.tasks.base",
    "Split": "gaelib.tasks.base",
    "benchmark": "gaelib.experiments.benchmark",
    "compare": "gaelib.experiments.compare",
    "curves": "gaelib.experiments.records",
    "evaluate": "gaelib.tasks",
    "leaderboard": "gaelib.display.leaderboard",
    "list_methods": "gaelib.methods",
    "load": "gaelib.data.datasets",
    "read_graph": "gaelib.data.reading.read",
    "read_recipe": "gaelib.recipes.files",
    "recipe": "gaelib.recipes",
    "register": "gaelib.extending",
    "results": "gaelib.experiments.records",
    "split": "gaelib.tasks",
    "sweep": "gaelib.experiments.sweep",
    "tune": "gaelib.experiments.tuning",
}
__all__ = list(_HOMES)

if TYPE_CHECKING:
    from gaelib.data.datasets import load as load
    from gaelib.data.reading.read import read_graph as read_graph
    from gaelib.display.leaderboard import leaderboard as leaderboard
    from gaelib.embedder import Embedder as Embedder
    from gaelib.experiments.benchmark import benchmark as benchmark
    from gaelib.experiments.compare import compare as compare
    from gaelib.experiments.records import curves as curves
    from gaelib.experiments.records import results as results
    from gaelib.experiments.sweep import sweep as sweep
    from gaelib.experiments.tuning import tune as tune
    from gaelib.extending import register as register
    from gaelib.methods import Method as Method
    from gaelib.methods import list_methods as list_methods
    from gaelib.recipes import recipe as recipe
    from gaelib.recipes.files import read_recipe as read_recipe
    from gaelib.tasks import evaluate as evaluate
    from gaelib.tasks import split as split
    from gaelib.tasks.base import Reading as Reading
    from gaelib.tasks.base import Split as Split


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'gaelib' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
