"""What an `Embedder` trains when it is not told."""

import logging
from typing import Any

from gaelib.data.catalogue import SINGLE
from gaelib.methods import METHODS
from gaelib.methods.recipe import method_class
from gaelib.names import match
from gaelib.tasks import TASKS, check_kind, usual_task

FOR_VECTORS, FOR_LINKS, GENERAL = "hopgae", "pathgae", "maskgae"
# The first two sample their own batches.
_SUBGRAPH_SETTINGS = {"minibatch", "minibatch_above", "batch_nodes", "walk_steps"}


def choose(
    method: Any, task: str, preset: str, overrides: dict[str, Any], kind: str = SINGLE
) -> tuple[str, str]:
    """The names of the method and the task."""
    task = match("task", task, TASKS)
    name = None if method is None else METHODS.adopt(method)
    if task == "node_classification":  # the default stands for whichever suits graph and method
        suited = (t for t, split in TASKS.items() if name and split.suits(method_class(name)))
        task = next((t for t in suited if TASKS[t].kind == kind), usual_task(kind))
    check_kind(task, kind)
    if name or kind != SINGLE:
        return name or GENERAL, task
    name = FOR_LINKS if TASKS[task].trains_as == "link_prediction" else FOR_VECTORS
    own = method_class(name).Settings.model_fields.keys() - _SUBGRAPH_SETTINGS
    asked = sorted(overrides.keys() & method_class(GENERAL).Settings.model_fields.keys() - own)
    if asked or preset != "tuned":
        reason = f"setting {asked[0]}" if asked else f"preset {preset}"
        logging.getLogger("gaelib").warning("Using %s, as %s has no %s.", GENERAL, name, reason)
        return GENERAL, task
    return name, task
