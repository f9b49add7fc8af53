"""Node classification: the accuracy of a linear probe."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor
from torch_geometric.data import Data

from gaelib.data.clean import fingerprint
from gaelib.evaluation.base import Reading, Split, class_labels, unlabelled
from gaelib.evaluation.probe import accuracies, train_probe
from gaelib.methods.settings import ProbeSettings

MASKS = "train_mask", "val_mask", "test_mask"
TRAIN_SHARE = VALIDATION_SHARE = 0.1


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
        labels = class_labels(graph, "Node classification")
        if any(mask in graph for mask in MASKS):
            parts = _given_parts(graph, labels >= 0)
        else:
            nodes = (labels >= 0).nonzero().view(-1)
            nodes = nodes[np.random.default_rng(seed).permutation(len(nodes))]
            sizes = [round(share * len(nodes)) for share in (TRAIN_SHARE, VALIDATION_SHARE)]
            parts = list(nodes.split([*sizes, len(nodes) - sum(sizes)]))
        if not all(map(len, parts)):
            raise ValueError("Too few labelled nodes for a training, a validation and a test set.")
        train, validation, test = parts
        visible = unlabelled(graph)
        visible.y = torch.full_like(labels, -1).index_put((train,), labels[train])
        return cls(visible, seed, train, validation, test, labels)

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.train, self.validation, self.test)

    def score(self, z: Tensor, probe: ProbeSettings) -> Reading:
        z = F.normalize(z) if probe.probe_normalize else z
        train, validation, test = (
            (z.index_select(0, nodes.to(z.device)), self.labels[nodes].to(z.device))
            for nodes in (self.train, self.validation, self.test)
        )
        probes = train_probe(*train, int(self.labels.max()) + 1, probe.probe_decay, self.seed)
        best, epoch = accuracies(probes, *validation).max(0)
        scores = {"accuracy": float(accuracies(probes[int(epoch)].unsqueeze(0), *test))}
        return Reading(float(best), scores, scores)


def _given_parts(graph: Data, labelled: Tensor) -> list[Tensor]:
    for name in MASKS:
        if name not in graph or tuple(graph[name].shape) != (graph.num_nodes,):
            raise ValueError(f"A graph with masks needs all three, one entry per node: see {name}.")
    masks = torch.stack([torch.as_tensor(graph[name]).bool() for name in MASKS])
    if (masks.sum(0) > 1).any():
        raise ValueError("train_mask, val_mask and test_mask overlap.")
    return [(mask & labelled).nonzero().view(-1) for mask in masks]
