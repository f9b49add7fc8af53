"""The speed baseline for collections of graphs and heterogeneous graphs: MaskGAE in plain PyG."""

from itertools import pairwise
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.svm import SVC
from torch import Tensor, nn
from torch_geometric.data import Data, HeteroData
from torch_geometric.loader import DataLoader
from torch_geometric.nn import GINConv, HeteroConv, SAGEConv, global_max_pool
from torch_geometric.utils import degree

from gaelib_benchmarks.plain_pyg import Encoder, MaskGAE, gcn, head, take_step


class TypedMaskGAE(nn.Module):
    def __init__(self, data: HeteroData) -> None:
        super().__init__()
        for kind in data.node_types:
            if "x" not in data[kind]:
                nodes = data[kind].num_nodes
                data[kind].x = torch.zeros(nodes, 1) if data.name == "ACM" else torch.eye(nodes)
        widths = [data.num_node_features, *[dict.fromkeys(data.node_types, 256)] * 2]
        self.convs = nn.ModuleList(
            HeteroConv({r: SAGEConv((inputs[r[0]], inputs[r[2]]), 256) for r in data.edge_types})
            for inputs, _ in pairwise(widths)
        )
        self.norms: Any = nn.ModuleList(
            nn.ModuleDict({kind: nn.BatchNorm1d(256) for kind in data.node_types}) for _ in range(2)
        )
        self.decoders = nn.ModuleList(head(256) for _ in data.edge_types)

    def forward(self, data: HeteroData) -> Tensor:
        edges, z = data.edge_index_dict, data.x_dict
        hidden = {r: torch.rand(e.shape[1], device=e.device) < 0.5 for r, e in edges.items()}
        visible = {r: e[:, ~hidden[r]] for r, e in edges.items()}
        for conv, norms in zip(self.convs, self.norms):
            z = {
                kind: F.dropout(norms[kind](h).relu(), 0.5) for kind, h in conv(z, visible).items()
            }
        losses = []
        for decoder, relation in zip(self.decoders, edges):
            left, right, (u, v) = (
                z[relation[0]],
                z[relation[2]],
                edges[relation][:, hidden[relation]],
            )
            i, j = torch.randint_like(u, len(left)), torch.randint_like(v, len(right))
            positive, negative = decoder(left[u] * right[v]), decoder(left[i] * right[j])
            losses.append(F.softplus(-positive).mean() + F.softplus(negative).mean())
        return torch.stack(losses).sum()


def gin(inputs: int) -> nn.Module:
    mlp = nn.Sequential(nn.Linear(inputs, 256), nn.LayerNorm(256), nn.PReLU(), nn.Linear(256, 256))
    return GINConv(mlp, train_eps=True)


class BatchMaskGAE(MaskGAE):
    def __init__(self, features: int, name: str) -> None:
        super().__init__(features)
        convs = [gin(features), gin(256)]
        self.encoder = (
            Encoder(convs, nn.ELU, 0) if name == "NCI1" else gcn(features, 256, nn.ELU, 0)
        )

    def mask(self, data: Data) -> tuple[Tensor, Tensor]:
        hidden = torch.rand(data.num_edges, device=data.x.device) < 0.5
        return data.edge_index[:, ~hidden], data.edge_index[:, hidden]


def classify_graphs(dataset: Any, epochs: int, device: torch.device) -> float:
    """A whole run at the released settings, scored every five epochs. Returns the last accuracy."""
    graphs = list(dataset)
    degrees = [degree(g.edge_index[0], g.num_nodes, torch.long).clamp(max=400) for g in graphs]
    bins = int(torch.cat(degrees).max()) + 1
    for graph, counts in zip(graphs, degrees):
        graph.x = torch.cat([graph.x, F.one_hot(counts, bins)], 1)
    model = BatchMaskGAE(graphs[0].num_features, dataset.name).to(device)
    optimizer, y = torch.optim.Adam(model.parameters(), lr=1e-3), dataset.y.numpy()
    for epoch in range(1, epochs + 1):
        for batch in DataLoader(graphs, 32, shuffle=True):
            take_step(model, optimizer, batch.to(device))
        if epoch % 5:
            continue
        with torch.no_grad():
            batches = (batch.to(device) for batch in DataLoader(graphs, 32))
            pooled = (
                global_max_pool(torch.cat(model.encoder(b.x, b.edge_index), 1), b.batch)
                for b in batches
            )
            z = torch.cat(list(pooled)).cpu().numpy()
        search = GridSearchCV(SVC(), {"C": [1e-3, 1e-2, 0.1, 1, 10]})
        folds = StratifiedKFold(10, shuffle=True).split(z, y)
        scores = [search.fit(z[train], y[train]).score(z[test], y[test]) for train, test in folds]
    return float(np.mean(scores))
