"""The fair probe: logistic regression, run to convergence, the same for every method and graph.

It minimises Σ cross-entropy + |W|² / 2C on centred columns. Validation chooses C and the scaling,
so neither the embeddings' scale nor their offset matters.
"""

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np
import torch
import torch.nn.functional as F
from scipy.optimize import minimize
from sklearn.metrics import roc_auc_score
from threadpoolctl import ThreadpoolController
from torch import Tensor

COSTS = (0.1, 1, 10, 100, 1000)
# Converged: a step lowers the objective by less than this share.
TOLERANCE, MOST_STEPS = 1e-5, 1000

Rows = Callable[[Tensor], Tensor]
_thread_pools = cache(ThreadpoolController)


def scalings(z: Tensor) -> tuple[Rows, Rows]:
    """Two maps that centre rows of `z`: to length 1, or to columns of one variance."""
    spread, mean = torch.std_mean(z, 0, correction=0)
    # A column that differs only by rounding is constant, and must not be blown up.
    varies = spread > 1e-6 * mean.abs() + 1e-30
    plain = torch.where(varies, 1 / spread.max(), 0)
    equal = torch.where(varies, 1 / (spread * varies.sum().sqrt()), 0)
    return lambda rows: F.normalize((rows - mean).mul_(plain)), lambda rows: (rows - mean) * equal


def fit_probe(
    z: Tensor, labels: Tensor, train: Tensor, validation: Tensor, metric: str
) -> tuple[float, Rows]:
    """The best validation score, and the map from rows to logits that reached it."""
    labels, train, validation = (each.to(z.device) for each in (labels, train, validation))
    several = labels.dim() == 2
    targets = labels[train] if several else F.one_hot(labels[train], int(labels.max()) + 1)
    y, found = labels[validation], []
    for scale in scalings(z):
        held = scale(z[validation])
        for weight, bias in logistic_path(scale(z[train]), targets.to(z), several):
            logits = held @ weight + bias
            # On a small validation set many scores tie, and the likelihood then decides.
            rank = quality(logits, y, metric), -float(_loss(logits, y))
            found.append((rank, scale, weight, bias))
    (best, _), scale, weight, bias = max(found, key=lambda entry: entry[0])
    return best, lambda rows: scale(rows) @ weight + bias


def _loss(logits: Tensor, y: Tensor) -> Tensor:
    if y.dim() == 2:
        return F.binary_cross_entropy_with_logits(logits, y.to(logits))
    return F.cross_entropy(logits, y)


def logistic_path(x: Tensor, targets: Tensor, several: bool) -> Iterator[tuple[Tensor, Tensor]]:
    """The weights and the bias for each of `COSTS`, each started from the one before.

    On the rows' principal axes the curvature is nearly diagonal. Dividing by it lets L-BFGS
    converge in tens of steps, and few rows make the problem as narrow as their number.
    """
    mean = x.mean(0)
    x = x - mean
    wide = len(x) < x.shape[1]
    squares, axes = torch.linalg.eigh((x @ x.T if wide else x.T @ x).double())
    kept = squares > 1e-7 * squares.max()
    squares, axes = squares[kept].to(x), axes[:, kept].to(x)
    axes = x.T @ (axes / squares.sqrt()) if wide else axes
    inputs = F.pad(x @ axes, (0, 1), value=1)
    squares = F.pad(squares, (0, 1), value=len(x)).unsqueeze(1)
    weight = x.new_zeros(len(squares), targets.shape[1])
    for cost in COSTS:
        penalty = F.pad(torch.full_like(squares[1:], 1 / cost), (0, 0, 0, 1))
        weight = _descend(weight, inputs, targets, several, squares, penalty)
        yield axes @ weight[:-1], weight[-1] - mean @ axes @ weight[:-1]


def _descend(
    start: Tensor, x: Tensor, targets: Tensor, several: bool, squares: Tensor, penalty: Tensor
) -> Tensor:
    shares = (x @ start).sigmoid() if several else (x @ start).softmax(1)
    unit = ((shares * (1 - shares)).mean().clamp(min=1e-4) * squares + penalty).rsqrt()
    # Classes × nodes, since products and softmax are several times as fast along the long side.
    x, targets, unit, penalty = (each.T.contiguous() for each in (x, targets, unit, penalty))

    def objective(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weight = torch.from_numpy(flat).to(x).view(len(targets), -1) * unit
        logits, shrink = weight @ x, weight * penalty
        if several:
            losses, errors = F.softplus(logits) - logits * targets, logits.sigmoid() - targets
        else:
            logs = logits.log_softmax(0)
            losses, errors = -logs * targets, logs.exp() - targets
        total = losses.sum() + (weight * shrink).sum() / 2
        return float(total), (shrink.addmm_(errors, x.T) * unit).cpu().double().numpy().ravel()

    options = {"ftol": TOLERANCE, "maxiter": MOST_STEPS, "maxcor": 5}
    flat = (start.T / unit).cpu().double().numpy().ravel()
    # SciPy's BLAS threads would fight torch's for the cores.
    with _thread_pools().limit(limits=1, user_api="blas"):
        flat = minimize(objective, flat, jac=True, method="L-BFGS-B", options=options).x
    return (torch.from_numpy(flat).to(x).view(len(targets), -1) * unit).T


def quality(logits: Tensor, y: Tensor, metric: str) -> float:
    """The accuracy, the micro-F1 of several labels, or the AUC of two classes, in percent."""
    logits, y = logits.cpu(), y.cpu()
    if metric == "auc":
        return 100 * float(roc_auc_score(y, logits[:, 1] - logits[:, 0]))
    if metric == "accuracy":
        return 100 * int((logits.argmax(1) == y).sum()) / len(y)
    guessed, true = logits > 0, y > 0
    return 200 * int((guessed & true).sum()) / max(1, int(guessed.sum() + true.sum()))
