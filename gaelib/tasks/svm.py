"""An RBF support vector machine with C chosen by inner cross-validation.

It gives the predictions of `GridSearchCV(SVC(), {"C": ...})`, from one matrix of distances that all
folds share. That matrix is graphs × graphs, which the stated limit keeps in bounds.
"""

import numpy as np
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.model_selection import StratifiedKFold
from sklearn.svm import SVC

COSTS = (1e-3, 1e-2, 0.1, 1, 10)
INNER_FOLDS = 5
MOST_GRAPHS = 20_000


class SharedKernelSVM:
    def __init__(self, z: np.ndarray, y: np.ndarray) -> None:
        self.z, self.y = z.astype(np.float64), y
        self.distances = euclidean_distances(self.z, squared=True)

    def _predict(self, train: np.ndarray, test: np.ndarray, costs: tuple) -> list[np.ndarray]:
        spread = self.z.shape[1] * self.z[train].var()
        kernel = self.distances.take(np.concatenate([train, test]), 0).take(train, 1)
        np.exp(np.multiply(kernel, -1 / spread if spread else -1, out=kernel), out=kernel)
        known, unknown = kernel[: len(train)], kernel[len(train) :]
        machines = (SVC(C=cost, kernel="precomputed") for cost in costs)
        return [machine.fit(known, self.y[train]).predict(unknown) for machine in machines]

    def fit_predict(self, train: np.ndarray, test: np.ndarray) -> tuple[np.ndarray, float]:
        """The predictions for `test`, and the inner folds' accuracy at the chosen C."""
        inner = [
            np.mean(self._predict(train[fit], train[held], COSTS) == self.y[train[held]], axis=1)
            for fit, held in StratifiedKFold(INNER_FOLDS).split(train, self.y[train])
        ]
        scores = np.mean(inner, axis=0)
        return self._predict(train, test, (COSTS[scores.argmax()],))[0], float(scores.max())
