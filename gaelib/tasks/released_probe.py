"""The probe of the lrGAE scripts, which gives the optimistic reading alone.

It is 100 epochs of Adam, read at the best validation epoch. So few steps underfit embeddings that
are small or share an offset.
"""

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


def best_probe(probes: Tensor, z: Tensor, y: Tensor) -> Tensor:
    """The first of `probes` with the best accuracy or micro-F1 on these rows."""
    weights, biases = probes[:, :-1].transpose(0, 1).flatten(1), probes[:, -1]
    hits, total = z.new_zeros(2, len(probes))
    for rows, labels in zip(z.split(BATCH), y.split(BATCH)):
        logits = matmul(rows, weights).view(-1, *biases.shape) + biases
        if y.dim() == 1:
            hits += (logits.argmax(2) == labels.unsqueeze(1)).sum(0)
        else:
            hits += ((logits > 0) & (labels > 0).unsqueeze(1)).sum((0, 2))
            total += (logits > 0).sum((0, 2)) + (labels > 0).sum()
    return probes[(hits / total.clamp(min=1)).argmax()]
