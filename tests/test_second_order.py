"""Gradients of gradients, as a gradient penalty takes them: right, or refused."""

import pytest
import torch
from graphs import view
from torch.autograd import gradgradcheck

from gaelib.nn.decoders import ProductDecoder
from gaelib.nn.edge_loss import edge_loss
from gaelib.nn.features import dropout
from gaelib.nn.linear import matmul
from gaelib.nn.pattern import Pattern
from gaelib.nn.sparse import Sparse, entry_dots

PATTERN = Pattern(torch.tensor([0, 2, 3, 5]), torch.tensor([0, 3, 1, 0, 2]), 4)


def leaves(*shapes, dtype=torch.double):
    return [torch.randn(shape, dtype=dtype, requires_grad=True) for shape in shapes]


def test_sparse_products():
    assert gradgradcheck(lambda value, x: Sparse(PATTERN, value) @ x, leaves(5, (4, 2)))
    assert gradgradcheck(lambda a, b: entry_dots(PATTERN, a, b), leaves((3, 2), (4, 2)))


def test_dropout():
    def seeded(x):
        with torch.random.fork_rng([]):
            torch.manual_seed(1)
            return dropout(x, 0.5).square()

    assert gradgradcheck(seeded, leaves((4, 3)))


def test_large_dense_products():
    x, weight = leaves((300, 256), (256, 256), dtype=torch.float)

    def penalty(times):
        (slope,) = torch.autograd.grad(times(x, weight / 16).tanh().sum(), x, create_graph=True)
        return torch.autograd.grad(slope.square().mean(), [x, weight])

    torch.testing.assert_close(penalty(matmul), penalty(torch.matmul))


def test_a_loss_in_blocks_refuses(graph):
    seen, (z,) = view(graph), leaves((90, 8), dtype=torch.float)
    loss = edge_loss(seen, z, z, seen.edge_index, ProductDecoder(8, [4], 0))
    with pytest.raises(RuntimeError, match="no second-order gradient"):
        torch.autograd.grad(loss, z, create_graph=True)
