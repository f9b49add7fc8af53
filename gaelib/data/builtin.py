"""Small real data sets that installed packages ship, so that they need no download."""

import numpy as np
import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits
from torch_geometric.data import Data, HeteroData, InMemoryDataset
from torch_geometric.datasets import KarateClub
from torch_geometric.utils import to_undirected

NEIGHBOURS = 5
LIT = 8  # of 16 grey levels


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


class Graphs(InMemoryDataset):
    def __init__(self, graphs: list[Data]) -> None:
        super().__init__()
        self.data, self.slices = self.collate(graphs)


def digit_graphs() -> Graphs:
    """Each image as a graph of its lit pixels, which know their row and column and touch."""
    pixels, labels = load_digits(return_X_y=True)
    places = torch.cartesian_prod(torch.arange(8), torch.arange(8))
    touching = (places[:, None] - places).abs().amax(2) == 1
    features = F.one_hot(places).flatten(1).float()
    graphs = [
        Data(x=features[lit], edge_index=touching[lit][:, lit].nonzero().T, y=label.view(1))
        for lit, label in zip(torch.from_numpy(pixels >= LIT), torch.from_numpy(labels).long())
    ]
    return Graphs(graphs)


def digit_pixels() -> HeteroData:
    """Images and pixels as two types of node. An image is linked to its lit pixels."""
    pixels, labels = load_digits(return_X_y=True)
    graph = HeteroData()
    graph["image"].x = torch.from_numpy(pixels / 16).float()
    graph["image"].y = torch.from_numpy(labels).long()
    graph["pixel"].num_nodes = 64
    graph["image", "lights", "pixel"].edge_index = torch.from_numpy(pixels >= LIT).nonzero().T
    return graph


BUILT_IN = {
    "Karate": karate,
    "Digits": digits,
    "DigitGraphs": digit_graphs,
    "DigitPixels": digit_pixels,
}
