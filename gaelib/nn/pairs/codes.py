"""Short vectors whose dot products say how alike two nodes are, in place or in content."""

import numpy as np
import torch
import torch.nn.functional as F
from scipy.sparse import csr_array, hstack
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd
from torch import Tensor, nn

from gaelib.nn.features import Features, dense, index_rows
from gaelib.nn.linear import product
from gaelib.nn.sparse import Sparse

type Rows = csr_array | np.ndarray

FITTED_ROWS = 20_000


def spectrum(adjacency: Sparse, rank: int) -> tuple[Tensor, Tensor]:
    """The eigenvalues of largest size of the normalised adjacency, and their vectors, roughly.

    Half the mean degree is added to each degree, or small components would take all the rank.
    """
    degree = adjacency.pattern.counts.float()
    scale = (degree + degree.mean() / 2 + 1e-9).rsqrt()
    pattern = adjacency.pattern
    step = Sparse(pattern, scale.repeat_interleave(pattern.counts).mul_(scale.take(pattern.col)))
    basis = torch.randn(len(degree), rank, generator=torch.Generator().manual_seed(0))
    for _ in range(4):
        basis = step @ basis
        basis = step @ basis
        squares, axes = torch.linalg.eigh((basis.T @ basis).double())
        # Directions that are lost in rounding are dropped.
        lengths = squares.where(squares > 1e-6 * squares[-1], torch.inf).rsqrt()
        basis = product(basis, (axes * lengths).float())
    values, axes = torch.linalg.eigh(basis.T @ (step @ basis))
    order = values.abs().argsort(descending=True, stable=True)
    return values[order], product(basis, axes[:, order])


class Content(nn.Module):
    """How features are compared: a weight for each column, and their main directions."""

    rarity: Tensor
    basis: Tensor

    def __init__(self, features: int, width: int) -> None:
        super().__init__()
        self.register_buffer("rarity", torch.ones(features))
        self.register_buffer("basis", torch.zeros(features + 1, min(width, features + 1)))

    def fit(self, x: Features) -> None:
        x = index_rows(x, torch.randperm(x.shape[0])[:FITTED_ROWS].to(x.device))
        rows = _on_cpu(x)
        filled = torch.from_numpy((rows != 0).sum(0))
        self.rarity.copy_(1 + (x.shape[0] / filled.clamp(min=1)).log())
        rank = min(self.basis.shape[1], x.shape[0])
        axes = randomized_svd(self.unit(x), rank, n_iter=2, random_state=0)[2]
        self.basis[:, :rank] = torch.from_numpy(axes.T.copy())

    def unit(self, x: Features) -> Rows:
        """Rows of length 1, with rare columns weighted up as in tf-idf.

        A column of ones comes first, so that cosines see distance where there are few columns.
        """
        rows, ones = _on_cpu(x), np.ones((x.shape[0], 1), np.float32)
        if isinstance(rows, np.ndarray):
            rows = np.hstack([ones, rows])
            rows[:, 1:] *= self.rarity.cpu().numpy()
            return normalize(rows, copy=False)
        rows = hstack([csr_array(ones), rows * self.rarity.cpu().numpy()], format="csr")
        return csr_array(normalize(rows, copy=False))

    def code(self, unit: Rows, width: int | None = None) -> Tensor:
        return F.normalize(torch.from_numpy(unit @ self.basis[:, :width].cpu().numpy()))


def _on_cpu(x: Features) -> Rows:
    if isinstance(x, Sparse):
        return x.to(torch.device("cpu")).to_scipy()
    return dense(x).detach().cpu().numpy()
