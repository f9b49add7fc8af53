"""The linear probe: logistic regression on frozen embeddings, as the lrGAE code trains it."""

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
    inputs, targets = F.pad(z, (0, 1), value=1), F.one_hot(y, classes).to(z)
    state = [torch.zeros_like(weight)], [torch.zeros_like(weight)], [], [weight.new_zeros(())]
    snapshots = []
    for _ in range(EPOCHS):
        batches = [(inputs, targets)]
        if len(z) > BATCH:
            order = torch.randperm(len(z), generator=generator).to(z.device)
            batches = [(inputs[rows], targets[rows]) for rows in order.split(BATCH)]
        for x, target in batches:
            gradient = x.T @ ((x @ weight).softmax(1) - target) / len(x)
            adam(
                [weight], [gradient], *state, fused=True, amsgrad=False, maximize=False,
                beta1=0.9, beta2=0.999, lr=LEARNING_RATE, weight_decay=decay, eps=1e-8,
            )  # fmt: skip
        snapshots.append(weight.clone())
    return torch.stack(snapshots)


def accuracies(probes: Tensor, z: Tensor, y: Tensor) -> Tensor:
    """The accuracy of each of the stacked probes, in percent."""
    weights, biases = probes[:, :-1].transpose(0, 1).flatten(1), probes[:, -1]
    correct = torch.zeros(len(probes), dtype=torch.long, device=z.device)
    for rows, labels in zip(z.split(BATCH), y.split(BATCH)):
        logits = matmul(rows, weights).view(len(rows), *biases.shape) + biases
        correct += (logits.argmax(2) == labels.unsqueeze(1)).sum(0)
    return 100 * correct.cpu().double() / len(y)
