"""Embeddings that serve as fixed targets: whitened PCA and node2vec."""

import torch
from torch import Tensor, nn

from gaelib.nn.features import Features, dense
from gaelib.nn.graph import Graph
from gaelib.nn.losses import bce
from gaelib.nn.pattern import Pattern
from gaelib.nn.sparse import Sparse, entry_dots


def whitened_pca(x: Features, share: float) -> Tensor:
    """The leading components whose singular values exceed `share` of the sum, at unit variance."""
    nodes, written_out = x.shape[0], dense(x)
    mean = written_out.mean(0)
    scatter = ((x if isinstance(x, Sparse) else written_out).T @ written_out).double()
    del written_out
    scatter.addr_(mean.double(), mean.double(), alpha=-nodes)
    squares, axes = torch.linalg.eigh(scatter)
    singular = squares.flip(0).clamp(min=0).sqrt()
    count = min(int((singular.cumsum(0) <= share * singular.sum()).sum()) + 1, len(singular))
    scales = (nodes - 1) ** 0.5 / singular[:count].clamp(min=1e-6)
    projection = (axes[:, -count:].flip(1) * scales).to(mean.dtype)
    return (x @ projection).sub_(mean @ projection)


def node2vec(
    graph: Graph,
    width: int = 64,
    epochs: int = 20,
    walks: int = 5,
    length: int = 5,
    negatives: int = 5,
    batch: int = 512,
    lr: float = 0.01,
) -> Tensor:
    """Skip-gram on uniform walks (Grover and Leskovec, 2016, with p = q = 1).

    A walk of `length` nodes is one context window. An isolated node walks on the spot.
    """
    edges, nodes, device = graph.edges, graph.num_nodes, graph.device
    table = nn.Embedding(nodes, width, sparse=True, device=device)
    optimizer = torch.optim.SparseAdam(table.parameters(), lr=lr)
    context = walks * (length - 1)
    for _ in range(epochs):
        for starts in torch.randperm(nodes, device=device).split(batch):
            visited = [starts.repeat_interleave(walks)]
            for draws in torch.randint(1 << 30, (length - 1, len(visited[0])), device=device):
                here, moving = visited[-1].clone(), edges.degree[visited[-1]] > 0
                here[moving] = edges.source[edges.draw(here[moving], draws[moving])]
                visited.append(here)
            near = torch.stack(visited[1:], 1).view(len(starts), context)
            far = torch.randint(nodes, (len(starts), context * negatives), device=device)
            # Looking each node up once keeps the sparse gradient small.
            used, places = torch.cat([starts.unsqueeze(1), near, far], 1).unique(
                return_inverse=True
            )
            rows = table(used)
            partners = Pattern.of_table(places[:, 1:], len(used))
            scores = entry_dots(partners, rows[places[:, 0]], rows).view(len(starts), -1)
            optimizer.zero_grad()
            bce(scores[:, :context], scores[:, context:]).backward()
            optimizer.step()
    return table.weight.detach()
