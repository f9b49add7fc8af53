"""scikit-learn's `KMeans` on a GPU: the same draws and stopping rule, with all starts at once."""

import math

import numpy as np
import torch
from torch import Tensor

TOLERANCE, MOST_STEPS = 1e-4, 300
_MOST_DISTANCES = 1 << 27


def kmeans(z: Tensor, clusters: int, starts: int, seed: int) -> Tensor:
    """Each row's cluster, from the start that ends with the least inertia."""
    z, trials = z - z.mean(0), 2 + int(math.log(clusters))
    draws = np.random.RandomState(seed).uniform(size=(starts, 1 + (clusters - 1) * trials))
    groups = torch.from_numpy(draws).split(max(1, _MOST_DISTANCES // (clusters * len(z))))
    ends = [_lloyd(z, _first_centres(z, group.to(z.device), trials)) for group in groups]
    inertia, labels = map(torch.cat, zip(*ends))
    return labels[inertia.argmin()]


def _excess(centres: Tensor, z: Tensor) -> Tensor:
    """|c − z|² − |z|², as starts × centres × rows."""
    return (-2 * centres @ z.T).add_(centres.square().sum(2, keepdim=True))


def _first_centres(z: Tensor, draws: Tensor, trials: int) -> Tensor:
    """Greedy k-means++: each new centre is the best of a few rows, drawn by squared distance."""
    squares, each = z.square().sum(1), torch.arange(len(draws), device=z.device)
    chosen = [(draws[:, 0] * len(z)).long()]
    nearest = (_excess(z[chosen[0], None], z) + squares).clamp(min=0)[:, 0]
    for shares in draws[:, 1:].split(trials, 1):
        sums = nearest.cumsum(1, dtype=torch.float64)
        tried = torch.searchsorted(sums, shares * sums[:, -1:]).clamp(max=len(z) - 1)
        after = (_excess(z[tried], z) + squares).clamp(min=0).minimum(nearest[:, None])
        best = after.sum(2).argmin(1)
        chosen.append(tried[each, best])
        nearest = after[each, best]
    return z[torch.stack(chosen, 1)]


def _lloyd(z: Tensor, centres: Tensor) -> tuple[Tensor, Tensor]:
    """Each start's inertia, less a constant, and its labels. An empty cluster keeps its centre."""
    tolerance = TOLERANCE * z.square().mean()
    moving = torch.arange(len(centres), device=z.device)
    for _ in range(MOST_STEPS):
        excess = _excess(old := centres[moving], z)
        labels = excess.argmin(1, keepdim=True)
        members = excess.zero_().scatter_(1, labels, 1)
        sizes = members.sum(2, keepdim=True)
        centres[moving] = new = torch.where(sizes > 0, members @ z / sizes, old)
        moving = moving[(new - old).square().sum((1, 2)) > tolerance]
        if not len(moving):
            break
    least, labels = _excess(centres, z).min(1)
    return least.sum(1, dtype=torch.float64), labels
