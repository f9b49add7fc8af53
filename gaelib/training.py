"""The one training loop."""

import logging
import math
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field

import torch
from torch import Tensor
from torch.nn.utils import clip_grad_norm_
from torch_geometric.data import HeteroData

from gaelib.audit import Audit
from gaelib.data.catalogue import SINGLE
from gaelib.data.kinds import AnyGraph, kind_of
from gaelib.methods.base import Method, Objective
from gaelib.methods.recipe import Recipe, method_class
from gaelib.methods.settings import Settings
from gaelib.model import Model
from gaelib.nn.batching import graph_batches
from gaelib.nn.buffers import reusing_buffers
from gaelib.nn.graph import Graph
from gaelib.nn.inputs import plain_schema
from gaelib.nn.precision import mixed_precision
from gaelib.nn.subgraphs import walk_subgraphs
from gaelib.nn.typed_inputs import typed_schema
from gaelib.progress import progress
from gaelib.runtime import seeded, uses_bfloat16

# Called with the model, the training graph and the epoch; returns True to stop training.
Checkpoint = Callable[[Model, Graph, int], bool]


@dataclass
class History:
    """The mean loss and the duration of each epoch."""

    loss: list[float] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)

    def stalled(self, patience: int) -> bool:
        """Whether the last `patience` epochs brought no lower loss. 0 is endless patience."""
        return patience > 0 and self.loss.index(min(self.loss)) < len(self.loss) - patience


def train(
    recipe: Recipe,
    data: AnyGraph,
    seed: int,
    device: torch.device,
    checkpoint: Checkpoint | None = None,
) -> tuple[Model, History]:
    """Trains on a cleaned graph, calling `checkpoint` every `eval_every` epochs and at the end."""
    settings, history = recipe.settings, History()
    if data.num_edges == 0:
        raise ValueError("The graph has no edge between two different nodes to learn from.")
    if settings.minibatch and kind_of(data) != SINGLE:
        raise ValueError(f"minibatch=True needs {SINGLE}, but this is {kind_of(data)}.")
    with seeded(seed, device), ExitStack() as stack:
        audit = Audit(recipe)
        model, graph = _set_up(audit, data, device)
        objectives = model.method.objectives()
        epochs = settings.epochs if objectives else 0
        if epochs:
            audit.begin(model, graph)
            stack.enter_context(reusing_buffers())
        if settings.minibatch and epochs:
            logging.getLogger("gaelib").warning(
                "Training in mini-batches (epochs=%d), on subgraphs around %s of the %s nodes.",
                epochs, f"{min(settings.batch_nodes, graph.num_nodes):,}", f"{graph.num_nodes:,}",
            )  # fmt: skip
        for epoch in progress(range(1, epochs + 1), recipe.method):
            start = time.perf_counter()
            model.train().method.start_epoch((epoch - 1) / epochs)
            _set_rates(objectives, model.method.lr_factor())
            batches = _batches(graph, settings)
            steps = (batch for batch in batches for _ in range(model.method.steps(batch)))
            losses = [step(model.method, objectives, batch) for batch in steps]
            loss = torch.stack(losses).double().mean().item()
            if not math.isfinite(loss):
                raise FloatingPointError(
                    f"The loss of {recipe.method} is not finite ({loss}) at epoch {epoch}. "
                    f"Try a lower lr than {settings.lr}, or scale_features=True."
                )
            history.loss.append(loss)
            history.seconds.append(time.perf_counter() - start)
            last = epoch == epochs or history.stalled(settings.loss_patience)
            due = last or epoch % settings.eval_every == 0
            if due:
                audit.check_trained(model, graph)
            if (checkpoint and due and checkpoint(model, graph, epoch)) or last:
                break
        if checkpoint and epochs == 0:
            checkpoint(model, graph, 0)
        audit.finish(model, trained=epochs > 0)
    if not all(parameter.isfinite().all() for parameter in model.parameters()):
        raise FloatingPointError(f"The weights of {recipe.method} are not finite after training.")
    model.method.scaffold.clear()
    model.zero_grad()
    return model.eval(), history


def _set_up(audit: Audit, data: AnyGraph, device: torch.device) -> tuple[Model, Graph]:
    recipe = audit.recipe
    s, labelled = recipe.settings, data
    if isinstance(data, HeteroData):
        target = next((name for name, store in data.node_items() if "y" in store), None)
        schema = typed_schema(data, target, s.typed_inputs, s.missing_features == "zeros")
        labelled = target and data[target]
    else:
        schema = plain_schema(data, s.degree_cap)
    labels = labelled.y.to(device) if method_class(recipe.method).supervised else None
    if labels is not None:
        schema.classes = labels.shape[1] if labels.dim() == 2 else int(labels.max()) + 1
    model = audit.build(schema)
    graph = model.to(device).fit_view(data)
    graph.y = labels
    model.method.prepare(graph)
    return model, graph


def _batches(graph: Graph, settings: Settings) -> Iterable[Graph]:
    """One epoch: the graph itself, its sampled subgraphs, or a collection's graphs in batches."""
    if graph.graph_ptr is not None:
        parts = graph_batches(graph, graph.graph_ptr, settings.batch_size)
    elif settings.minibatch:
        parts = walk_subgraphs(graph, settings.batch_nodes, settings.walk_steps)
        parts = progress(parts, "batches", math.ceil(graph.num_nodes / settings.batch_nodes))
    else:
        return [graph]
    return (part for part in parts if len(part.edges))


def _set_rates(objectives: list[Objective], factor: float | None) -> None:
    for objective in objectives if factor is not None else ():
        for group in objective.optimizer.param_groups:
            group["lr"] = group.setdefault("initial_lr", group["lr"]) * factor


@contextmanager
def _only(parameters: list[Tensor], objectives: list[Objective]) -> Iterator[None]:
    """Freezes the other objectives' weights, whose gradients would be computed for nothing."""
    others = {p for each in objectives for p in each.parameters if p.requires_grad} - {*parameters}
    try:
        for parameter in others:
            parameter.requires_grad_(False)
        yield
    finally:
        for parameter in others:
            parameter.requires_grad_(True)


def step(method: Method, objectives: list[Objective], graph: Graph) -> Tensor:
    """One optimiser step for each objective. Returns the last one's loss, on the device."""
    settings = method.settings
    mixed = uses_bfloat16(settings.precision, graph.device)
    for objective in objectives:
        parameters = objective.parameters
        objective.optimizer.zero_grad()
        with _only(parameters, objectives), mixed_precision(graph.device, mixed):
            loss = objective.loss(graph)
        loss.backward(inputs=parameters)
        if settings.clip:
            clip_grad_norm_(parameters, settings.clip, foreach=graph.device.type != "meta")
        objective.optimizer.step()
    method.after_step()
    return loss.detach().view(())
