"""An RBF support vector machine with C chosen by inner cross-validation.

It gives the predictions of `GridSearchCV(SVC(), {"C": ...})`, from one matrix of distances that all
folds share. That matrix is graphs × graphs, which the stated limit keeps in bounds.
"""

import numpy as np
import torch
from sklearn.model_selection import StratifiedKFold

from gaelib.nn.buffers import empty
from gaelib.nn.kernels import smo
from gaelib.nn.kernels.launch import launch, threads_for

COSTS = (1e-3, 1e-2, 0.1, 1, 10)
INNER_FOLDS = 5
MOST_GRAPHS = 20_000


class SharedKernelSVM:
    def __init__(self, z: np.ndarray, y: np.ndarray) -> None:
        z = z - z.mean(dtype=np.float64)
        self.y, self.width, self.moments = y, z.shape[1], np.stack([z.mean(1), (z * z).mean(1)])
        rows = torch.from_numpy(z).double()  # NumPy's threads would fight torch's for the cores
        self.distances = torch.cdist(rows, rows).square_().fill_diagonal_(0).float()

    def _predict(self, train: np.ndarray, test: np.ndarray, costs: tuple) -> np.ndarray:
        """A row for each cost. A machine is trained for each two classes, and they vote."""
        mean, square = self.moments[:, train].mean(1)
        gamma = 1 / (self.width * (square - mean**2)) if square > mean**2 else 1
        kernel = torch.mul(self.distances, -gamma, out=empty(*self.distances.shape)).exp_()
        labels = np.full(len(self.y), -1)
        labels[train] = self.y[train]
        first, second = (ends[:, None] for ends in np.triu_indices(self.y.max() + 1, 1))
        signs = 1.0 * (labels == first) - (labels == second)
        bounds = np.concatenate([cost * signs for cost in costs])
        weights, biases = np.zeros_like(bounds), np.empty(len(bounds))
        parts = min(len(bounds), threads_for(kernel.numel()))
        launch(smo.solve, parts, kernel, bounds, weights, biases)
        margins = torch.from_numpy(weights) @ kernel[test].double().T
        margins = (margins.numpy() + biases[:, None]).reshape(len(costs), len(signs), len(test))
        winners = np.where(margins > 0, first, second)
        return (winners[..., None] == np.arange(self.y.max() + 1)).sum(1).argmax(2)

    def fit_predict(self, train: np.ndarray, test: np.ndarray) -> tuple[np.ndarray, float]:
        """The predictions for `test`, and the inner folds' accuracy at the chosen C."""
        inner = [
            np.mean(self._predict(train[fit], train[held], COSTS) == self.y[train[held]], axis=1)
            for fit, held in StratifiedKFold(INNER_FOLDS).split(train, self.y[train])
        ]
        scores = np.mean(inner, axis=0)
        return self._predict(train, test, (COSTS[scores.argmax()],))[0], float(scores.max())
