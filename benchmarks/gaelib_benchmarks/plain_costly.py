"""Plain PyG steps of S2GAE, GiGaMAE and BGRL, at their released settings for nodes."""

import copy

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch_geometric.data import Data
from torch_geometric.nn import GATConv, GCNConv
from torch_geometric.utils import degree, dropout_edge, mask_feature

from gaelib_benchmarks.plain_pyg import Encoder, gcn, random_nodes


class S2GAE(nn.Module):
    def __init__(self, features: int) -> None:
        super().__init__()
        self.encoder = gcn(features, 256, nn.ELU, 0.5)
        hidden = nn.Linear(4 * 256, 128), nn.ReLU(), nn.Linear(128, 128), nn.ReLU()
        self.decoder = nn.Sequential(*hidden, nn.Linear(128, 1))

    def score(self, layers: list[Tensor], pairs: Tensor) -> Tensor:
        lefts, rights = ([z[ends] for z in layers] for ends in pairs)
        return self.decoder(torch.cat([left * right for left in lefts for right in rights], 1))

    def forward(self, data: Data) -> Tensor:
        visible, kept = dropout_edge(data.edge_index, 0.7)
        layers, hidden = self.encoder(data.x, visible), data.edge_index[:, ~kept]
        others = self.score(layers, torch.randint_like(hidden, data.num_nodes))
        return F.softplus(-self.score(layers, hidden)).mean() + F.softplus(others).mean()


class GiGaMAE(nn.Module):
    """A step's time does not depend on the targets' values, so they are random here."""

    WEIGHTS = {(True, False): (4, 2, 6), (False, True): (2, 5, 6), (True, True): (2, 3, 3)}

    def __init__(self, features: int, nodes: int, components: int) -> None:
        super().__init__()
        self.encoder = Encoder([GATConv(features, 64, 8), GATConv(512, 512)], nn.PReLU, 0.5)
        widths = 64, components, 64 + components
        self.heads = nn.ModuleList(nn.Linear(512, width) for width in widths)
        self.targets = [torch.randn(nodes, width) for width in widths]

    def contrast(self, target: Tensor, guess: Tensor) -> Tensor:
        target, guess = F.normalize(target), F.normalize(guess)
        between, within = (target @ guess.T / 0.7).exp(), (target @ target.T / 0.7).exp()
        return -(between.diag() / (between.sum(1) + within.sum(1) - within.diag())).log().mean()

    def forward(self, data: Data) -> Tensor:
        edges, kept = dropout_edge(data.edge_index, 0.7)
        cut = degree(data.edge_index[1, ~kept], data.num_nodes) > 0
        masked = torch.zeros_like(cut).index_fill(0, random_nodes(data, 0.7), True)
        z, terms = self.encoder(data.x * ~masked[:, None], edges)[-1], []
        for (lost_edge, lost_features), weights in self.WEIGHTS.items():
            rows = (cut == lost_edge) & (masked == lost_features)
            for head, target, weight in zip(self.heads, self.targets, weights):
                terms.append(weight * self.contrast(target.to(z)[rows], head(z[rows])))
        return torch.stack(terms).nansum()


class BGRL(nn.Module):
    def __init__(self, features: int) -> None:
        super().__init__()
        self.encoder = Encoder(
            [GCNConv(features, 256, normalize=False), GCNConv(256, 128, normalize=False)],
            nn.PReLU,
            0,
        )
        self.encoder.activations = nn.ModuleList(
            nn.Sequential(nn.BatchNorm1d(width), nn.PReLU()) for width in (256, 128)
        )
        self.predictor = nn.Sequential(nn.Linear(128, 512), nn.PReLU(), nn.Linear(512, 128))
        self.teacher = copy.deepcopy(self.encoder).requires_grad_(False)

    def forward(self, data: Data) -> Tensor:
        for teacher, student in zip(self.teacher.parameters(), self.encoder.parameters()):
            teacher.lerp_(student.detach(), 0.01)
        views = [
            (mask_feature(data.x, columns)[0], dropout_edge(data.edge_index, edges)[0])
            for edges, columns in [(0.4, 0.1), (0.1, 0.2)]
        ]
        guesses = [self.predictor(self.encoder(*view)[-1]) for view in views]
        targets = [self.teacher(*view)[-1] for view in reversed(views)]
        first, second = (F.cosine_similarity(*pair).mean() for pair in zip(guesses, targets))
        return 2 - first - second
