"""Small seeded graphs, and the comparison of a fast path with its plain formula."""

import torch
from torch_geometric.data import Data
from torch_geometric.utils import to_undirected

from gaelib.data.clean import clean
from gaelib.methods import METHODS
from gaelib.nn.graph import Edges, Graph
from gaelib.nn.inputs import compress, sorted_edges


def communities(nodes=90, features=24, seed=0, density=0.25):
    """Three classes that show in both the edges and the sparse features."""
    generator = torch.Generator().manual_seed(seed)
    y = torch.arange(nodes) % 3
    odds = torch.where(y[:, None] == y, 6.0, 0.3) / nodes
    edges = (torch.rand(nodes, nodes, generator=generator) < 2 * odds).triu(1).nonzero().T
    typical = y[:, None] == torch.arange(features) % 3
    present = torch.rand(nodes, features, generator=generator) < density * (0.5 + typical)
    x = present * (0.5 + torch.rand(nodes, features, generator=generator))
    return Data(x=x, edge_index=to_undirected(edges, num_nodes=nodes), y=y)


def ring(nodes, features=4):
    around = torch.arange(nodes)
    edges = to_undirected(torch.stack([around, around.roll(1)]))
    return Data(x=torch.rand(nodes, features), edge_index=edges)


def view(data, device="cpu", sparse=True):
    data = clean(data)
    edges = sorted_edges(data)
    x = compress(data.x) if sparse else data.x
    return Graph(x.to(device), Edges(edges.matrix.to(device), edges.weighted))


def pair_set(pairs):
    return {frozenset(pair) for pair in pairs.T.tolist()}


def assert_same(fast, plain, fast_inputs, plain_inputs=None, tolerance=1e-4):
    """Values agree, and so do the gradients of a random projection of them."""
    close = {"rtol": 10 * tolerance, "atol": tolerance}
    torch.testing.assert_close(fast, plain, **close)
    direction = torch.rand_like(plain) + 0.5
    ours, theirs = (
        torch.autograd.grad((output * direction).sum(), list(inputs), retain_graph=True)
        for output, inputs in [(fast, fast_inputs), (plain, plain_inputs or fast_inputs)]
    )
    assert any(gradient.abs().max() > 0 for gradient in theirs)
    for one, other in zip(ours, theirs, strict=True):
        scale = other.abs().max().clamp(min=0.05)
        torch.testing.assert_close(one / scale, other / scale, **close)


def taken_by(name, settings):
    """Those of `settings` that the method has."""
    return {key: settings[key] for key in settings.keys() & METHODS[name].Settings.model_fields}
