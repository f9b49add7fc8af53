"""Node classification: the accuracy of a linear probe."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from torch import Tensor
from torch_geometric.data import Data

from gaelib.data.clean import fingerprint
from gaelib.methods.settings import ProbeSettings
from gaelib.model import Model
from gaelib.nn.graph import Graph
from gaelib.tasks.base import Reading, Scores, Split, class_labels, unlabelled
from gaelib.tasks.probe import metric_name, probe_quality, quality, train_probe
from gaelib.tasks.separation import map_sample, silhouettes

MASKS = "train_mask", "val_mask", "test_mask"
SHARES = 0.1, 0.1  # training and validation


@dataclass
class NodeSplit(Split):
    """`graph.y` has the training labels, and -1 for every other node."""

    train: Tensor
    validation: Tensor
    test: Tensor
    labels: Tensor

    @classmethod
    def draw(cls, graph: Data, seed: int) -> "NodeSplit":
        """The graph's own masks if it has them, else a random 10/10/80 of the labelled nodes."""
        several = torch.is_tensor(graph.y) and graph.y.dim() == 2 and graph.y.shape[1] > 1
        labels = (graph.y > 0).long() if several else class_labels(graph, "Node classification")
        labelled = labels.any(1) if several else labels >= 0
        if any(mask in graph for mask in MASKS):
            parts = _given_parts(graph, labelled)
        else:
            parts = shuffled_parts(labelled.nonzero().view(-1), SHARES, seed)
        if not all(map(len, parts)):
            raise ValueError("Too few labelled nodes for a training, a validation and a test set.")
        train, validation, test = parts
        visible = unlabelled(graph)
        visible.y = torch.full_like(labels, -1).index_put((train,), labels[train])
        return cls(visible, seed, train, validation, test, labels)

    @property
    def rows(self) -> int:
        return len(self.labels)

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.train, self.validation, self.test)

    def score(self, z: Tensor, probe: ProbeSettings) -> Reading:
        z = probe.prepare(z)
        train, validation, test = (
            (z.index_select(0, nodes.to(z.device)), self.labels[nodes].to(z.device))
            for nodes in (self.train, self.validation, self.test)
        )
        classes = self.labels.shape[1] if self.labels.dim() == 2 else int(self.labels.max()) + 1
        probes = train_probe(*train, classes, probe.probe_decay, self.seed)
        best, epoch = probe_quality(probes, *validation).max(0)
        chosen = probes[int(epoch)].unsqueeze(0)
        scores = {metric_name(self.labels): float(probe_quality(chosen, *test))}
        return Reading(float(best), scores, scores)

    def score_logits(self, logits: Tensor) -> Reading:
        validation, test = (
            quality([(logits.cpu()[nodes].unsqueeze(1), self.labels[nodes])]).item()
            for nodes in (self.validation, self.test)
        )
        scores = {metric_name(self.labels): test}
        return Reading(validation, scores, scores)

    def read(self, model: Model, graph: Graph) -> Reading:
        logits = model.classify(graph)
        reading = super().read(model, graph) if logits is None else self.score_logits(logits)
        if model.recipe.settings.silhouette:
            reading.rows = model.embed(graph).cpu()[self.mapped]
        return reading

    @cached_property
    def mapped(self) -> Tensor:
        """The test nodes that a t-SNE map shows."""
        return self.test[map_sample(len(self.test))]

    def extras(self, chosen: Reading) -> Scores:
        if chosen.rows is None:
            return {}
        return silhouettes(chosen.rows.numpy(), self.labels[self.mapped].numpy())


def shuffled_parts(nodes: Tensor, shares: Sequence[float], seed: int) -> list[Tensor]:
    """A part for each share, and the rest."""
    sizes = [round(share * len(nodes)) for share in shares]
    nodes = nodes[np.random.default_rng(seed).permutation(len(nodes))]
    return list(nodes.split([*sizes, len(nodes) - sum(sizes)]))


def _given_parts(graph: Data, labelled: Tensor) -> list[Tensor]:
    for name in MASKS:
        if name not in graph or tuple(graph[name].shape) != (graph.num_nodes,):
            raise ValueError(f"Give {name} one entry per node, or remove all three masks.")
    masks = torch.stack([torch.as_tensor(graph[name]).bool() for name in MASKS])
    if (masks.sum(0) > 1).any():
        raise ValueError("train_mask, val_mask and test_mask overlap.")
    return [(mask & labelled).nonzero().view(-1) for mask in masks]
