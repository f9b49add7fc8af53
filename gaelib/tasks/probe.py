"""The linear probe: logistic regression on frozen embeddings, as the lrGAE code trains it."""

from collections.abc import Iterable

import torch
import torch.nn.functional as F
from torch import Tensor
from torch.optim.adam import adam

from gaelib.nn.linear import matmul

EPOCHS, LEARNING_RATE, BATCH = 100, 0.01, 2048


@torch.no_grad()
def train_probe(z: Tensor, y: Tensor, classes: int, decay: float, seed: int) -> Tensor:
    """The weights after each epoch, as epochs × (width + 1) × classes; the last row is the bias.

    The gradient is written out, because on a few hundred rows autograd would be most of the time.
    """
    generator = torch.Generator().manual_seed(seed)
    bound = (6 / (z.shape[1] + classes)) ** 0.5
    weight = torch.empty(z.shape[1], classes).uniform_(-bound, bound, generator=generator)
    weight = F.pad(weight, (0, 0, 0, 1)).to(z.device)
    inputs, targets = (
        F.pad(z, (0, 1), value=1),
        (y if y.dim() == 2 else F.one_hot(y, classes)).to(z),
    )
    mean, square, step = torch.zeros_like(weight), torch.zeros_like(weight), weight.new_zeros(())
    snapshots = []
    for _ in range(EPOCHS):
        batches = [(inputs, targets)]
        if len(z) > BATCH:
            order = torch.randperm(len(z), generator=generator).to(z.device)
            batches = [(inputs[rows], targets[rows]) for rows in order.split(BATCH)]
        for x, target in batches:
            if y.dim() == 2:  # several labels for a node: BCE
                gradient = x.T @ ((x @ weight).sigmoid() - target) / target.numel()
            else:
                gradient = x.T @ ((x @ weight).softmax(1) - target) / len(x)
            adam(
                [weight], [gradient], [mean], [square], [], [step], fused=True, amsgrad=False,
                maximize=False, beta1=0.9, beta2=0.999, lr=LEARNING_RATE, weight_decay=decay,
                eps=1e-8,
            )  # fmt: skip
        snapshots.append(weight.clone())
    return torch.stack(snapshots)


def probe_quality(probes: Tensor, z: Tensor, y: Tensor) -> Tensor:
    weights, biases = probes[:, :-1].transpose(0, 1).flatten(1), probes[:, -1]
    logits = (matmul(rows, weights).view(-1, *biases.shape) + biases for rows in z.split(BATCH))
    return quality(zip(logits, y.split(BATCH)))


def quality(blocks: Iterable[tuple[Tensor, Tensor]]) -> Tensor:
    """Each classifier's accuracy or micro-F1, from nodes × classifiers × classes logits."""
    hits, total = [], []
    for logits, y in blocks:
        if y.dim() == 1:
            hits.append((logits.argmax(2) == y.unsqueeze(1)).sum(0))
            total.append(torch.full_like(hits[-1], len(y)))
        else:
            hits.append(2 * ((logits > 0) & (y > 0).unsqueeze(1)).sum((0, 2)))
            total.append((logits > 0).sum((0, 2)) + (y > 0).sum())
    return (
        100 * torch.stack(hits).sum(0).cpu().double() / torch.stack(total).sum(0).cpu().clamp(min=1)
    )


def metric_name(labels: Tensor) -> str:
    return "micro_f1" if labels.dim() == 2 else "accuracy"
