"""colaGAE and the other rows of its tables, each against its dense formula on a small graph."""

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from graphs import assert_same, communities, view
from torch_geometric.utils import softmax, to_dense_adj

import gaelib
from gaelib.methods import bandana, gca
from gaelib.methods.mvgrl import Diffusion
from gaelib.methods.recipe import method_class
from gaelib.nn.all_pairs import balanced_bce, cosine_losses
from gaelib.nn.features import dense
from gaelib.nn.schema import Schema
from gaelib.nn.views import dropped, shuffled
from gaelib_benchmarks.plain_colagae import dense_losses
from gaelib_papers import published

N = 90
SEEN = view(communities())
A = to_dense_adj(SEEN.edge_index, max_num_nodes=N)[0]
X, EYE = dense(SEEN.x), torch.eye(N)
A_HAT = (A + EYE) / ((A.sum(0) + 1) * (A.sum(1, keepdim=True) + 1)).sqrt()
bce = F.binary_cross_entropy_with_logits


def build(name, **overrides):
    small = {"width": 16, "hidden_width": 0, "dropout": 0, "input_dropout": 0}
    settings = gaelib.recipe(name, **small | overrides).settings
    method = method_class(name)(settings, Schema(features=24, classes=3))
    method.prepare(SEEN)
    return method


def check(method, plain, loss=None, parameters=None):
    """Both sides get the same random draws."""
    torch.manual_seed(1)
    ours = (loss or method.loss)(SEEN)
    torch.manual_seed(1)
    assert_same(ours, plain(), parameters or [p for p in method.parameters() if p.requires_grad])


def encode(method, graph=SEEN):
    return method.encoder(graph)[-1]


def weighted_bce(z, positives):
    weight = torch.tensor((N * N - positives) / positives)
    return bce(z @ z.T, A + EYE, pos_weight=weight) * N * N / (N * N - positives)


def infomax(method, real, fake, summarised):
    scores = torch.cat([real, fake]) @ method.form @ summarised.mean(0).sigmoid() + method.offset
    return bce(scores, torch.cat([torch.ones(N), torch.zeros(N)]))


def two_view_loss(method):
    u, v = (F.normalize(method.projector(encode(method, g))) for g in method.views(SEEN))

    def one_way(u, v):
        between, within = ((u @ other.T / method.settings.temperature).exp() for other in (v, u))
        return -(between.diag() / (between.sum(1) + within.sum(1) - within.diag())).log().mean()

    return (one_way(u, v) + one_way(v, u)) / 2


def chain_loss(method):
    s, spaces = method.settings, [encode(method)]
    for linear, _, norm in method.scaffold["chain"]:
        spaces.append(norm((spaces[-1] @ linear.weight + linear.bias).sigmoid()))
    terms = (dense_losses(z, A) for z in spaces)
    return sum(s.alpha * error + s.beta * distance for error, distance in terms)


def test_every_published_method_is_listed():
    assert set(published()["method"]) <= set(gaelib.list_methods())


@pytest.mark.parametrize(
    "change", [{"blocks": 0}, {"blocks": 3, "alpha": 2, "beta": 0.5}, {"alpha": 0}, {"beta": 0}]
)
def test_colagae(change):
    method = build("colagae", pair_sample=0, **change)
    check(method, lambda: chain_loss(method))


def test_colagae_on_grace_adds_its_loss():
    method = build("colagae[grace]", pair_sample=0)
    assert method.encoder.widths == [24, 32, 16]
    check(method, lambda: chain_loss(method) + two_view_loss(method))


@pytest.mark.parametrize("first", ["mlp", "gcn", "gat", "sage"])
def test_table_4_swaps_only_the_first_encoder(first):
    swapped = gaelib.recipe("colagae", "Cora", encoder=first).settings
    assert gaelib.recipe(f"colagae[{first}]", "Cora").settings == swapped


@pytest.mark.parametrize(
    "loss",
    [
        lambda z, sample: cosine_losses(z, SEEN.edges, sample)[0],
        lambda z, sample: balanced_bce(z, SEEN.edges, len(SEEN.edges), sample),
    ],
)
def test_a_sampled_loss_is_right_in_expectation(loss, monkeypatch):
    z, order = torch.randn(N, 3, requires_grad=True), torch.randperm(N)
    # Every row is in a sample equally often, as it is over all permutations.
    rotations = (order.roll(shift) for shift in range(0, N, 10))
    monkeypatch.setattr(torch, "randperm", lambda *_, **__: next(rotations))
    samples = torch.stack([loss(z, 10) for _ in range(9)])
    assert len(samples.unique()) > 1
    assert_same(samples.mean(), loss(z, 0), [z], tolerance=1e-5)


def test_colagae_in_bfloat16_is_close():
    z = torch.randn(N, 32, requires_grad=True)
    with torch.autocast("cpu", torch.bfloat16):
        mixed = sum(cosine_losses(z.bfloat16(), SEEN.edges, 0))
    exact = sum(dense_losses(z, A))
    assert abs(mixed - exact) < 0.01
    ours, theirs = (torch.autograd.grad(loss, z)[0].flatten() for loss in (mixed, exact))
    assert F.cosine_similarity(ours, theirs, dim=0) > 0.999


def test_views():
    wide = view(communities(300, features=400))
    seen = dropped(wide, 0.3, 0.6)
    kept = dense(seen.x).any(0)
    assert torch.equal(dense(seen.x)[:, kept], dense(wide.x)[:, kept])
    assert kept.float().mean() == pytest.approx(0.4, abs=0.08)
    assert len(seen.edges) / len(wide.edges) == pytest.approx(0.7, abs=0.05)
    mixed = dense(shuffled(SEEN).x)
    assert sorted(mixed.tolist()) == sorted(X.tolist()) and not torch.equal(mixed, X)


def test_dgi():
    method = build("dgi")
    real = encode(method)
    check(method, lambda: infomax(method, real, encode(method, shuffled(SEEN)), real))


def test_mvgrl():
    method = build("mvgrl", diffusion_steps=25)
    diffusion = 0.2 * torch.linalg.inv(EYE - 0.8 * A_HAT)

    def both(x):
        far = method.activation(diffusion @ x @ method.weight + method.bias)
        return encode(method, SEEN.with_x(x)), far

    def plain():
        (near, far), fakes = both(X), both(X[torch.randperm(N)])
        return (infomax(method, near, fakes[0], far) + infomax(method, far, fakes[1], near)) / 2

    check(method, plain)
    torch.testing.assert_close(method.embed(SEEN), sum(both(X)))
    steps = gaelib.recipe("mvgrl").settings.diffusion_steps
    error = Diffusion.apply(EYE, SEEN.edges.normalized, 0.2, steps) - diffusion
    assert torch.linalg.matrix_norm(error, 2) < 0.01


def test_gmi():
    method = build("gmi", pair_sample=0)

    def plain():
        h = encode(method)
        mean = A / A.sum(1, keepdim=True).clamp(min=1)
        around = method.activation(mean @ X @ method.encoder.convs[0].weight)
        others = (torch.arange(N)[:, None] + torch.randint(1, N, (N, 6))[:, 1:]) % N

        def j(which, first, second):
            scores = (second @ (first @ method.forms[which]).T + method.offsets[which]).sigmoid()
            return F.softplus(-scores.diag()).mean() + F.softplus(scores.gather(1, others)).mean()

        return 0.8 * j(0, X, h) + j(1, h, around) + weighted_bce(h, float((A + EYE).sum()) / 2)

    check(method, plain)


@pytest.mark.parametrize("name", ["grace", "gca"])
def test_grace_and_gca(name):
    method = build(name)
    check(method, lambda: two_view_loss(method))


def test_gca_spares_what_is_central():
    method, degree = build("gca", edge_drop_a=0.4, feature_drop_a=0.3), A.sum(0)

    def rates(s, p):
        return (p * (s.max() - s) / (s.max() - s.mean())).clamp(max=0.7)

    views = [method.views(SEEN)[0] for _ in range(400)]
    kept = sum(to_dense_adj(g.edge_index, max_num_nodes=N)[0] for g in views) / len(views)
    u, v = SEEN.edge_index
    assert (1 - kept[u, v] - rates(degree[v].log(), 0.4)).abs().mean() < 0.03
    zeroed = sum(~dense(g.x).any(0) for g in views) / len(views)
    assert (zeroed - rates((degree @ (X != 0).float()).log(), 0.3)).abs().mean() < 0.03
    assert gca.relative_rates(torch.tensor([2.0, 2.0, 0.0])).tolist() == [1, 1, 1]


def test_bgrl():
    method = build("bgrl", epochs=100)
    predictor, teacher = method.scaffold["predictor"], method.scaffold["teacher"]

    def plain():
        a, b = dropped(SEEN, 0.4, 0.1), dropped(SEEN, 0.1, 0.2)
        there = F.cosine_similarity(predictor(encode(method, a)), teacher(b)[-1])
        back = F.cosine_similarity(predictor(encode(method, b)), teacher(a)[-1])
        return 2 - there.mean() - back.mean()

    check(method, plain)
    old, student = teacher.convs[0].weight.clone(), method.encoder.convs[0].weight
    method.start_epoch(0.5)
    method.after_step()
    torch.testing.assert_close(teacher.convs[0].weight, 0.995 * old + 0.005 * student)
    for method.progress, share in (0.04, 0.5), (0.1, 1), (0.55, 0.5):
        assert method.lr_factor() == pytest.approx(share)


def test_cca_ssg():
    method = build("cca_ssg", decorrelation=0.1)

    def plain():
        a, b = ((z - z.mean(0)) / z.std(0) for z in map(views, range(2)))
        spread = sum((z.T @ z / N - torch.eye(16)).square().sum() for z in (a, b))
        return -(a.T @ b).trace() / N + 0.1 * spread

    def views(_):
        return encode(method, dropped(SEEN, 0.4, 0.1))

    check(method, plain)


def test_sugrl():
    method = build("sugrl", margin=0.05, bound=0.02).eval()

    def plain():
        a, mean = encode(method), method.neighbour_mean(SEEN).to_dense()
        assert torch.allclose(mean.sum(1), torch.ones(N)) and not mean[(A + EYE) == 0].any()
        near, around = (F.pairwise_distance(a, mix @ a) for mix in (A_HAT, mean))
        total = 0
        for _ in range(4):
            far = F.pairwise_distance(a, a[torch.randperm(N)])
            total += sum(10 * (d - far + 0.05).relu().mean() for d in (near, around))
            total += (far - near.detach() - 0.07).relu().sum() / 4
        return total

    check(method, plain)
    torch.testing.assert_close(method.embed(SEEN), F.normalize(A_HAT @ encode(method)))


def plain_codes(method, name):
    """The rows that are decoded, and the KL term."""
    first, second = method.encoder.convs
    hidden = (A_HAT @ X @ first.weight + first.bias).relu()
    if name == "arga":
        hidden = hidden + 0.1 * torch.randn_like(hidden)
    mean = A_HAT @ hidden @ second.weight + second.bias
    if name in ("gae_dot", "arga"):
        return mean, 0
    std = (A_HAT @ hidden @ method.log_std.weight + method.log_std.bias).exp()
    normal = torch.distributions.Normal
    kl = torch.distributions.kl_divergence(normal(mean, std), normal(0, 1)).sum(1).mean()
    return mean + std * torch.randn_like(std), kl / N


@pytest.mark.parametrize("name", ["gae_dot", "vgae", "arga", "arvga"])
def test_dot_product_autoencoders(name):
    method = build(name, pair_sample=0)

    def plain():
        z, kl = plain_codes(method, name)
        return weighted_bce(z, float(A.sum())) / 2 + kl

    own = [p for key, p in method.named_parameters() if "critic" not in key]
    check(method, plain, parameters=own)


@pytest.mark.parametrize("name", ["arga", "arvga"])
def test_the_adversarial_steps(name):
    method = build(name, pair_sample=0)
    critic, objectives = method.scaffold["critic"], method.objectives()
    ones = torch.ones(N, 1)

    def telling():
        z = plain_codes(method, name)[0]
        return bce(critic(torch.randn_like(z)), ones) + bce(critic(z), 0 * ones)

    def passing():
        z = plain_codes(method, name)[0]
        return bce(critic(z), ones) + (name == "arga") * weighted_bce(z, float(A.sum())) / 2

    for (loss, optimizer), plain in zip(objectives, (telling, passing)):
        check(method, plain, loss, optimizer.param_groups[0]["params"])
    assert [o.optimizer.defaults["lr"] for o in objectives] == [1e-3] * 2 + [5e-4] * 5


@pytest.mark.parametrize("name", ["sage", "mgae"])
def test_edge_bce(name):
    method = build(name, decoder_dropout=0)

    def plain():
        visible, _, (u, v) = method.views(SEEN)
        layers, (i, j) = method.encoder(visible), torch.randint(N, (2, len(u)))

        def score(u, v):
            if name == "sage":
                return (layers[-1][u] * layers[-1][v]).sum(1)
            return method.edge_decoder.mlp(
                torch.cat([a[u] * b[v] for a in layers for b in layers], 1)
            )

        return F.softplus(-score(u, v)).mean() + F.softplus(score(i, j)).mean()

    check(method, plain)


@pytest.mark.parametrize("name", ["mlp", "gcn", "gat"])
class TestSupervised:
    def test_the_loss_is_cross_entropy_on_the_training_labels(self, name):
        method, seen, y = build(name).eval(), view(communities()), torch.arange(N) % 3
        seen.y = y.where(torch.arange(N) < 30, -1)
        logits = method.encoder.convs[1](method.embed(seen), seen.edges)
        assert_same(method.loss(seen), F.cross_entropy(logits[:30], y[:30]), [*method.parameters()])

    def test_learns_and_a_seed_fixes_the_result(self, name, device):
        graph = communities(600)
        for preset in "paper", "tuned":
            grid = "node_classification", name, {"g": graph}, 1, preset
            first, second = (gaelib.benchmark(*grid, device=device, epochs=30) for _ in "12")
            assert first["value"].item() > 50
            assert device.type == "cuda" or first["value"].equals(second["value"])

    def test_test_labels_change_no_weight_or_checkpoint(self, name, graph):
        def chosen():
            runs = gaelib.benchmark("node_classification", name, {"g": graph}, 1, "paper", epochs=9)
            return runs[["validation", "epoch"]].to_numpy()

        before, test = chosen(), gaelib.split("node_classification", graph).test
        graph.y[test] = (graph.y[test] + 1) % 3
        assert np.array_equal(before, chosen())


def test_training_stops_when_the_loss_stalls(graph):
    loss = gaelib.Embedder("dgi", width=8, epochs=500, loss_patience=3).fit(graph).history_.loss
    assert np.argmin(loss) == len(loss) - 4


def test_a_silhouette_tells_clear_classes_from_noise(graph):
    def scores():
        runs = gaelib.benchmark("node_classification", "raw", {"g": graph}, 1, silhouette=True)
        return runs.set_index("metric")["value"][["silhouette", "map_silhouette"]]

    graph.x = torch.randn(N, 3)
    assert (scores() < 5).all()
    graph.x = F.one_hot(graph.y) + 0.02 * graph.x
    assert (scores() > 70).all()


def test_bandana_equals_its_formula(monkeypatch):
    method, seen = build("bandana", decoder_dropout=0, temperature=0.5), SEEN
    source, target = edges = seen.edge_index
    others, noise = torch.randint(N, edges.shape), torch.randn(2, len(source))
    draws = iter(noise)
    monkeypatch.setattr(bandana, "random_pairs", lambda *_: others)
    monkeypatch.setattr(torch, "randn_like", lambda _: next(draws))
    z, plain = X, 0
    for conv, finish, drawn in zip(method.encoder.convs, method.encoder.finishes, noise):
        bandwidth = softmax(drawn / 0.5, target)
        a = EYE.index_put((target, source), bandwidth)
        scale = a.sum(1).rsqrt()
        z = finish(scale[:, None] * a * scale @ z @ conv.weight + conv.bias)
        linked, other = (method.decoder(z[u], z[v]).sigmoid() for u, v in (edges, others))
        plain -= ((bandwidth * linked.log()).mean() + (1 - other).log().mean()) / 2
    assert_same(method.loss(seen), plain, list(method.parameters()))
