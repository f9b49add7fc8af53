"""Small real data sets that installed packages ship, so that they need no download."""

import numpy as np
import torch
from sklearn.datasets import load_digits
from torch_geometric.data import Data
from torch_geometric.datasets import KarateClub
from torch_geometric.utils import to_undirected

NEIGHBOURS = 5


def karate() -> Data:
    """Zachary's karate club, with four communities as labels."""
    club = KarateClub()[0]
    return Data(x=club.x, edge_index=club.edge_index, y=club.y)


def digits() -> Data:
    """scikit-learn's 8 × 8 digit images, each linked to its five nearest neighbours."""
    pixels, labels = load_digits(return_X_y=True)
    # Exact distances and a stable sort, so that ties fall the same way on every machine.
    squares = (pixels**2).sum(1)
    distances = squares[:, None] + squares - 2 * pixels @ pixels.T
    np.fill_diagonal(distances, np.inf)
    nearest = torch.from_numpy(distances.argsort(kind="stable")[:, :NEIGHBOURS].flatten())
    images = torch.arange(len(pixels)).repeat_interleave(NEIGHBOURS)
    return Data(
        x=torch.from_numpy(pixels / 16).float(),
        edge_index=to_undirected(torch.stack([images, nearest])),
        y=torch.from_numpy(labels).long(),
    )


BUILT_IN = {"Karate": karate, "Digits": digits}
