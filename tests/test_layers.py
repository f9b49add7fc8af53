"""Each fast layer against PyG's, or against the plain formula."""

import pytest
import torch
from graphs import assert_same, communities, view
from torch import nn
from torch.func import functional_call
from torch_geometric.nn import GATConv, GCNConv, GINConv, GraphConv, SAGEConv

from gaelib.nn import conv
from gaelib.nn.features import dense, dropout
from gaelib.nn.inputs import compress
from gaelib.nn.linear import matmul
from gaelib.nn.scaling import Scaler
from gaelib.nn.sparse import Sparse
from gaelib.nn.tokens import Blended, Tokenized


def gcn():
    ours = conv.GCN(24, 8)
    return ours, GCNConv(24, 8), lambda: {"lin.weight": ours.weight.T, "bias": ours.bias}


def gat(heads):
    ours = conv.GAT(24, 8, heads)
    return (
        ours,
        GATConv(24, 8 // heads, heads),
        lambda: {
            "lin.weight": ours.weight.T,
            "att_src": ours.source[None],
            "att_dst": ours.target[None],
            "bias": ours.bias,
        },
    )


def sage():
    ours = conv.SAGE(24, 8)
    return (
        ours,
        SAGEConv(24, 8),
        lambda: {
            "lin_l.weight": ours.neighbours.weight.T,
            "lin_l.bias": ours.own.bias,
            "lin_r.weight": ours.own.weight.T,
        },
    )


def gin():
    ours = conv.GIN(24, 8)
    mlp = nn.Sequential(nn.Linear(24, 8), nn.LayerNorm(8), nn.PReLU(), nn.Linear(8, 8))
    return (
        ours,
        GINConv(mlp, train_eps=True),
        lambda: {
            "eps": ours.epsilon,
            "nn.0.weight": ours.first.weight.T,
            "nn.0.bias": ours.first.bias,
            "nn.1.weight": ours.rest[0].weight,
            "nn.1.bias": ours.rest[0].bias,
            "nn.2.weight": ours.rest[1].weight,
            "nn.3.weight": ours.rest[2].weight.T,
            "nn.3.bias": ours.rest[2].bias,
        },
    )


PAIRS = {"gcn": gcn, "gat": lambda: gat(1), "gat4": lambda: gat(4), "sage": sage, "gin": gin}


@pytest.mark.parametrize("name", PAIRS)
@pytest.mark.parametrize("form", ["sparse", "dense", "directed", "some rows"])
def test_convolution_equals_pyg(name, form, device):
    ours, theirs, weights = PAIRS[name]()
    for parameter in ours.to(device).parameters():
        nn.init.normal_(parameter, std=0.3)
    graph = view(communities(), device, sparse=form == "sparse")
    assert isinstance(graph.x, Sparse) == (form == "sparse")
    inputs = [*ours.parameters(), *([] if form == "sparse" else [graph.x.requires_grad_()])]
    if form == "directed":  # this also leaves some nodes with no incoming edge
        graph = graph.with_edges(torch.rand(len(graph.edges), device=device) < 0.3)
    rows = torch.tensor([3, 4, 20, 89], device=device) if form == "some rows" else None
    plain = functional_call(theirs.to(device), weights(), (dense(graph.x), graph.edge_index))
    assert_same(ours(graph.x, graph.edges, rows), plain if rows is None else plain[rows], inputs)


def test_weighted_gcn_equals_pyg(graph):
    graph.edge_weight = graph.edge_index.sum(0) + 1.0
    ours, theirs, weights = gcn()
    seen = view(graph)
    arguments = graph.x, graph.edge_index, graph.edge_weight / graph.edge_weight.mean()
    plain = functional_call(theirs, weights(), arguments)
    assert_same(ours(seen.x, seen.edges), plain, list(ours.parameters()))


def test_a_pyg_convolution_gets_edges_and_weights(graph):
    graph.edge_weight = graph.edge_index.sum(0) + 1.0
    seen = view(graph)
    wrapped = conv.make_conv(conv.CONVS.adopt(GraphConv), 24, 8)
    plain = wrapped.conv(graph.x, graph.edge_index, graph.edge_weight / graph.edge_weight.mean())
    torch.testing.assert_close(wrapped(seen.x, seen.edges), plain)
    with pytest.raises(ValueError, match="edge weights"):
        conv.make_conv(conv.CONVS.adopt(SAGEConv), 24, 8)(seen.x, seen.edges)


@pytest.mark.parametrize("outputs", [64, 512])
def test_large_products(outputs, device):
    x = torch.randn(1100, 256, device=device, requires_grad=True)
    weight = torch.randn(256, outputs, device=device, requires_grad=True)
    assert_same(matmul(x, weight), x @ weight, [x, weight], tolerance=1e-3)


@pytest.mark.parametrize("sparse", [False, True])
def test_dropout_keeps_its_share_and_the_mean(sparse, device):
    x = (torch.rand(400, 500) < 0.3).float()
    out = dense(dropout((compress(x) if sparse else x).to(device), 0.8)).cpu()
    assert out[x == 0].abs().sum() == 0
    assert out[out > 0].unique().tolist() == pytest.approx([5])
    assert (out > 0).sum() / x.sum() == pytest.approx(0.2, abs=0.006)


def test_dropout_gradient_uses_the_same_mask(device):
    x = (torch.rand(30, 7, device=device) + 1).requires_grad_()
    out = dropout(x, 0.4)
    assert_same(out, x * (out.detach() > 0) / 0.6, [x])


def test_tokens_equal_filled_in_rows(graph, device):
    x, masked = graph.x.to(device), torch.rand(90, device=device) < 0.5
    token = torch.randn(24, device=device, requires_grad=True)
    weight = torch.randn(24, 5, device=device, requires_grad=True)
    rows = compress(x[~masked].cpu()).to(device)
    plain = torch.where(masked[:, None], token, x) @ weight
    assert_same(Tokenized.at(masked, rows, token) @ weight, plain, [token, weight])
    share = masked.float().requires_grad_()
    plain = (x * (1 - share[:, None]) + share[:, None] * token) @ weight
    blended = Blended(compress(graph.x).to(device), share, token)
    assert_same(blended @ weight, plain, [token, weight, share])


def test_scaling_standardises_numbers_and_leaves_word_counts_sparse(graph):
    words = (graph.x > 0).float()
    inputs = Scaler(24)
    inputs.fit(compress(words))
    assert torch.equal(inputs(compress(words)).to_dense(), words)
    numbers = torch.randn(90, 3) * torch.tensor([1e-4, 1, 1e6]) + torch.tensor([5e-3, 0, 1e7])
    inputs = Scaler(3)
    inputs.fit(numbers)
    scaled = inputs(numbers)
    torch.testing.assert_close(scaled.mean(0), torch.zeros(3), atol=1e-4, rtol=0)
    torch.testing.assert_close(scaled.std(0, correction=0), torch.ones(3), atol=1e-4, rtol=0)
