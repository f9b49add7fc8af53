"""The fair probe."""

import pytest
import torch
import torch.nn.functional as F
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier

import gaelib
from gaelib.tasks.probe import COSTS, logistic_path, quality

TASK = "node_classification"


@pytest.mark.parametrize("rows, width", [(60, 5), (20, 50)])
@pytest.mark.parametrize("several", [False, True])
def test_it_equals_converged_logistic_regression(rows, width, several, device):
    y = torch.arange(rows) % 3
    x = F.normalize(torch.randn(rows, width) + F.one_hot(y, width) + 1)
    targets = F.one_hot(y).float()
    for cost, (weight, bias) in zip(
        COSTS, logistic_path(x.to(device), targets.to(device), several)
    ):
        logits, plain = (
            x @ weight.cpu() + bias.cpu(),
            LogisticRegression(alpha=1 / cost, tol=1e-8, max_iter=9999),
        )
        plain = (
            OneVsRestClassifier(plain).fit(x.double(), targets)
            if several
            else plain.fit(x.double(), y)
        )
        ours = logits.sigmoid() if several else logits.softmax(1)
        assert ours.numpy() == pytest.approx(plain.predict_proba(x.double()), abs=0.02)


@pytest.mark.parametrize("name, task", [("Digits", TASK), ("DigitGraphs", "graph_classification")])
def test_scale_and_offset_do_not_matter(name, task):
    data = gaelib.load(name)
    split = gaelib.split(task, data if task == TASK else data[:150])
    z = F.one_hot(split.labels) + 0.5 * torch.randn(split.rows, 10)
    forms = z, 1000 * z, z / 1000, z + 10 * z.std(), z + 10 * torch.arange(10)
    scores = [gaelib.evaluate(split, form)["accuracy"] for form in forms]
    assert min(scores) > 50 and max(scores) - min(scores) < 0.5


def test_a_small_column_beside_a_large_one_is_heard(graph):
    z = torch.stack([graph.y / 100, 1e6 * torch.randn(90), torch.ones(90)], 1)
    graph.train_mask, graph.val_mask, graph.test_mask = F.one_hot(torch.arange(90) // 30).bool().T
    assert gaelib.evaluate(gaelib.split(TASK, graph), z)["accuracy"] > 95


def test_equal_rows_score_chance(graph):
    assert gaelib.evaluate(gaelib.split(TASK, graph), torch.ones(90, 4))["accuracy"] < 40


def test_a_recipes_probe_touches_the_optimistic_reading_alone():
    plain, decayed = (
        gaelib.benchmark(TASK, "propagation", "Digits", 1, probe_decay=decay).iloc[0]
        for decay in (0, 1000)
    )
    assert plain["value"] == decayed["value"] and plain["optimistic"] > decayed["optimistic"] + 5


def test_auc_of_two_classes():
    logits = torch.tensor([[0.0, -1], [0, 1], [0, 2], [0, 3]])
    assert quality(logits, torch.tensor([0, 1, 0, 1]), "auc") == 75


@pytest.mark.parametrize("name, converged", [("Cora", 82.4), ("CiteSeer", 72.2), ("PubMed", 79.1)])
def test_the_floor_reaches_that_of_scikit_learns_probe(name, converged, real):
    real(name)
    assert gaelib.benchmark(TASK, "propagation", name, 1)["value"].item() > converged - 1
