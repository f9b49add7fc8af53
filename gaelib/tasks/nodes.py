"""Node classification: the accuracy of a linear probe."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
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
from gaelib.tasks.probe import fit_probe, quality
from gaelib.tasks.released_probe import best_probe, train_probe
from gaelib.tasks.separation import map_sample, silhouettes

# The names under which PyG and OGB graphs carry each part of a split.
PARTS = ("train",), ("val", "valid"), ("test",)
SHARES = 0.1, 0.1  # training and validation
VALIDATION_SHARE = 0.2  # of the training labels, where a given split has no validation set


@dataclass
class NodeSplit(Split):
    """`graph.y` has the training labels, and -1 for every other node."""

    train: Tensor
    validation: Tensor
    test: Tensor
    labels: Tensor
    metric: str

    revision = 2

    @classmethod
    def draw(cls, graph: Data, seed: int) -> NodeSplit:
        """The graph's own split if it has one, else a random 10/10/80 of the labelled nodes."""
        several = torch.is_tensor(graph.y) and graph.y.dim() == 2 and graph.y.shape[1] > 1
        labels = (graph.y > 0).long() if several else class_labels(graph, "Node classification")
        labelled = labels.any(1) if several else labels >= 0
        parts = _given_parts(graph, labelled, seed) or shuffled_parts(
            labelled.nonzero().view(-1), SHARES, seed
        )
        if not all(map(len, parts)):
            raise ValueError("Too few labelled nodes for a training, a validation and a test set.")
        train, validation, test = parts
        visible = unlabelled(graph)
        visible.y = torch.full_like(labels, -1).index_put((train,), labels[train])
        by_auc = "metric" in graph and graph.metric == "auc" and labels.max() == 1
        metric = "micro_f1" if several else "auc" if by_auc else "accuracy"
        return cls(visible, seed, train, validation, test, labels, metric)

    @property
    def rows(self) -> int:
        return len(self.labels)

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.train, self.validation, self.test)

    def _scores(self, logits: Tensor, nodes: Tensor) -> Scores:
        return {self.metric: quality(logits, self.labels[nodes], self.metric)}

    def score(self, z: Tensor) -> Reading:
        validation, classify = fit_probe(z, self.labels, self.train, self.validation, self.metric)
        logits = torch.cat([classify(z[nodes]) for nodes in self.test.split(4096)])
        return Reading(validation, self._scores(logits, self.test))

    def released_scores(self, z: Tensor, probe: ProbeSettings) -> Scores:
        """The test scores of the authors' probe."""
        z, labels = probe.prepare(z), self.labels.to(z.device)
        classes = labels.shape[1] if labels.dim() == 2 else int(labels.max()) + 1
        train, validation = ((z[nodes], labels[nodes]) for nodes in (self.train, self.validation))
        weight = best_probe(train_probe(*train, classes, probe.probe_decay, self.seed), *validation)
        return self._scores((z @ weight[:-1] + weight[-1])[self.test], self.test)

    def score_logits(self, logits: Tensor) -> Reading:
        validation, test = (
            self._scores(logits[nodes], nodes) for nodes in (self.validation, self.test)
        )
        return Reading(validation[self.metric], test, test)

    def read(self, model: Model, graph: Graph) -> Reading:
        settings, logits = model.recipe.settings, model.classify(graph)
        if logits is None:
            z = model.embed(graph)
            reading = replace(self.score(z), optimistic=self.released_scores(z, settings))
        else:
            reading = self.score_logits(logits)
        if settings.silhouette:
            reading.rows = model.embed(graph).cpu()[self.mapped]
        return reading

    @cached_property
    def mapped(self) -> Tensor:
        """The test nodes that a t-SNE map shows."""
        return self.test[map_sample(len(self.test))]

    def finish(self, chosen: Reading) -> Reading:
        if chosen.rows is None:
            return chosen
        more = silhouettes(chosen.rows.numpy(), self.labels[self.mapped].numpy())
        return replace(chosen, test=chosen.test | more)


def shuffled_parts(nodes: Tensor, shares: Sequence[float], seed: int) -> list[Tensor]:
    """A part for each share, and the rest."""
    sizes = [round(share * len(nodes)) for share in shares]
    nodes = nodes[np.random.default_rng(seed).permutation(len(nodes))]
    return list(nodes.split([*sizes, len(nodes) - sum(sizes)]))


def _given_parts(graph: Data, labelled: Tensor, seed: int) -> list[Tensor] | None:
    train, validation, test = (_given_mask(graph, names, seed) for names in PARTS)
    if train is None and validation is None and test is None:
        return None
    if train is None or test is None:
        raise ValueError(
            "A given split needs train_mask and test_mask, or train_idx and test_idx. "
            "For a random split, remove them all."
        )
    if validation is None:
        held, _ = shuffled_parts(train.nonzero().view(-1), [VALIDATION_SHARE], seed)
        validation = torch.zeros_like(train).index_fill(0, held, True)
        train = train & ~validation
    if (torch.stack([train, validation, test]).sum(0) > 1).any():
        raise ValueError("The given training, validation and test nodes overlap.")
    return [(mask & labelled).nonzero().view(-1) for mask in (train, validation, test)]


def _given_mask(graph: Data, names: tuple[str, ...], seed: int) -> Tensor | None:
    """One part of a split, from a mask or node numbers. An N × k mask is k splits."""
    nodes, found = graph.num_nodes, {}
    for key in (f"{name}_{form}" for name in names for form in ("mask", "idx", "index")):
        if key not in graph:
            continue
        given = torch.as_tensor(graph[key])
        if key.endswith("mask") or given.dtype == torch.bool:
            if given.dim() not in (1, 2) or len(given) != nodes or (given.bool() != given).any():
                raise ValueError(f"{key} must hold true or false for each of the {nodes} nodes.")
            columns = given.bool().view(nodes, -1)
            found[key] = columns[:, seed % columns.shape[1]]
        else:
            if given.dim() != 1 or ((given < 0) | (given >= nodes) | (given % 1 != 0)).any():
                raise ValueError(f"{key} must list node numbers from 0 to {nodes - 1}.")
            found[key] = torch.zeros(nodes, dtype=torch.bool).index_fill(0, given.long(), True)
    first = next(iter(found.values()), None)
    if first is not None and not all(map(first.equal, found.values())):
        raise ValueError(f"{' and '.join(found)} name different nodes. Remove one.")
    return first
