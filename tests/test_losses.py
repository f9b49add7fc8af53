"""Each loss against its dense formula, in value and gradient."""

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from graphs import assert_same, communities, view
from sklearn.decomposition import PCA

from gaelib.nn import blocks, losses
from gaelib.nn.decoders import DECODERS, CrossDecoder
from gaelib.nn.edge_loss import edge_loss
from gaelib.nn.feature_loss import Decoded, feature_loss
from gaelib.nn.features import dense
from gaelib.nn.negatives import NEGATIVES
from gaelib.nn.targets import node2vec, whitened_pca


def leaf(*shape, device="cpu"):
    return torch.randn(*shape, device=device, requires_grad=True)


def plain_bce(positive, negative):
    return -positive.sigmoid().log().mean() - (1 - negative.sigmoid()).log().mean()


SCORE_FORMULAS = {
    "bce": plain_bce,
    "mse": lambda p, n: F.mse_loss(p, torch.ones_like(p)) + F.mse_loss(n, torch.zeros_like(n)),
    "infonce": lambda p, n: -(p.exp() / (p.exp() + n.exp().sum())).log().mean(),
}


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(blocks, "block_rows", lambda width, device: 16)


@pytest.mark.parametrize("loss", SCORE_FORMULAS)
@pytest.mark.parametrize("decoder", DECODERS)
@pytest.mark.parametrize("sides", ["same", "different"])
def test_edge_loss(loss, decoder, sides, device, small_blocks):
    graph = view(communities(), device)
    negatives = torch.randint(90, graph.edge_index.shape, device=device)
    NEGATIVES.add("fixed", lambda graph, count: negatives)
    module = DECODERS[decoder](6, [5], 0.0).to(device)
    left = leaf(90, 6, device=device) / 2
    right = left if sides == "same" else leaf(90, 6, device=device) / 2
    fast = edge_loss(graph, left, right, graph.edge_index, module, loss, "fixed")
    scores = (module(left[u], right[v]) for u, v in (graph.edge_index, negatives))
    assert_same(3 * fast, 3 * SCORE_FORMULAS[loss](*scores), [left, right, *module.parameters()])


def test_cross_decoder_multiplies_every_pair_of_layers():
    left, right = torch.tensor([[1.0, 2, 3, 4]]), torch.tensor([[5.0, 6, 7, 8]])
    combined = CrossDecoder(2, [3], 0, layers=2).combine(left, right)
    assert combined.tolist() == [[5, 12, 7, 16, 15, 24, 21, 32]]


def cosines(a, b):
    return F.normalize(a) @ F.normalize(b).T


def plain_node_info_nce(a, b):
    between, within = (cosines(a, b) / 0.7).exp(), (cosines(a, a) / 0.7).exp()
    return -(between.diag() / (between.sum(1) + within.sum(1) - within.diag())).log().mean()


ROW_FORMULAS = {
    "sce": (losses.sce, lambda a, b: (1 - cosines(a, b).diag()).square().mean()),
    "simcse": (losses.simcse, lambda a, b: -(cosines(a, b) / 0.02).log_softmax(1).diag().mean()),
    "node_info_nce": (lambda a, b: losses.node_info_nce(a, b, 0.7), plain_node_info_nce),
    "uniformity": (
        lambda a, b: losses.uniformity(a + b, 2),
        lambda a, b: (-2 * torch.pdist(F.normalize(a + b)).square()).exp().mean().log(),
    ),
}


@pytest.mark.parametrize("name", ROW_FORMULAS)
def test_row_loss(name, device, small_blocks):
    fast, plain = ROW_FORMULAS[name]
    a, b = leaf(70, 9, device=device), leaf(70, 9, device=device)
    assert_same(fast(a, b), plain(a, b), [a, b])


def test_sampled_rows_are_unbiased(monkeypatch):
    a, b = leaf(40, 5), leaf(40, 5)
    monkeypatch.setattr(blocks, "EXACT_ROWS", 10)
    monkeypatch.setattr(blocks, "SAMPLED_ROWS", 20)
    draws = torch.stack([losses.node_info_nce(a, b, 0.7) for _ in range(600)])
    assert draws.std() > 0
    assert_same(draws.mean(), plain_node_info_nce(a, b), [a, b], tolerance=0.03)


FEATURE_FORMULAS = {
    "sce": lambda y, x: (1 - F.cosine_similarity(y, x)).pow(3).mean(),
    "mse": F.mse_loss,
}


@pytest.mark.parametrize("loss", FEATURE_FORMULAS)
@pytest.mark.parametrize("target", ["sparse", "dense", "decoded"])
@pytest.mark.parametrize("width", [4, 40])
def test_feature_loss(loss, target, width, device):
    data = communities()
    data.x[5] = 0
    graph = view(data, device, sparse=target == "sparse")
    mixing = graph.edges.normalized
    codes, weight, bias = (leaf(*s, device=device) for s in [(90, width), (width, 24), (24,)])
    decoded = Decoded(mixing, codes, weight, bias)
    assert decoded.cheaper_written_out == (width == 40)
    right, plain_right = graph.x, dense(graph.x)
    if target == "decoded":
        right, plain_right = Decoded(None, codes.sin(), weight, bias), codes.sin() @ weight + bias
    plain = FEATURE_FORMULAS[loss](mixing.to_dense() @ codes @ weight + bias, plain_right)
    assert_same(feature_loss(decoded, right, loss, 3), plain, [codes, weight, bias])


@pytest.mark.parametrize("sparse", [False, True])
def test_pca_equals_scikit_learn(graph, sparse, device):
    pca = PCA(whiten=True)
    theirs = pca.fit_transform(graph.x.numpy())
    count = 1 + (pca.singular_values_.cumsum() <= pca.singular_values_.sum() / 2).sum()
    ours = whitened_pca(view(graph, device, sparse).x, 0.5).cpu().numpy()
    np.testing.assert_allclose(abs(ours), abs(theirs[:, :count]), atol=5e-3)


def test_node2vec_puts_neighbours_together(graph, device):
    z = node2vec(view(graph, device), width=8, epochs=120, lr=0.05).cpu()
    similar, same = cosines(z, z), graph.y[:, None] == graph.y
    assert similar[same].mean() > similar[~same].mean() + 0.2
