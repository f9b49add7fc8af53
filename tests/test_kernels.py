"""The compiled loops against plain torch in float64, for odd shapes and on several threads."""

import os
import subprocess
import sys
from contextlib import contextmanager
from unittest.mock import patch

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from hypothesis import example, given, settings
from hypothesis import strategies as st

from gaelib.nn import edge_kernel
from gaelib.nn.activations import ELU, PReLU
from gaelib.nn.attention import attend
from gaelib.nn.buffers import empty, reusing_buffers
from gaelib.nn.decoders import CrossDecoder
from gaelib.nn.dropped import dropout_before_product
from gaelib.nn.features import dropout, index_rows
from gaelib.nn.graph import Edges
from gaelib.nn.inputs import compress
from gaelib.nn.kernels import launch
from gaelib.nn.linear import MLP, matmul
from gaelib.nn.pattern import Pattern
from gaelib.nn.random import bernoulli
from gaelib.nn.sparse import Sparse, entry_dots

CPU = torch.device("cpu")
quick = settings(max_examples=25, deadline=None, derandomize=True, database=None)
sizes = st.integers(1, 150)
widths = st.sampled_from([1, 7, 32, 33, 64, 128, 230, 300])
dtypes = st.sampled_from([torch.float32, torch.bfloat16])
densities = st.sampled_from([0, 0.05, 0.5])
threads = st.sampled_from([1, 2])


@contextmanager
def on(count):
    torch.manual_seed(0)
    with patch.object(launch, "_WORK_PER_THREAD", 1), patch("torch.get_num_threads", lambda: count):
        yield


def check(fast, plain, *inputs):
    """`fast` of the inputs agrees with `plain` of them in float64, in value and gradients."""
    narrow = any(each.dtype == torch.bfloat16 for each in inputs)
    found = []
    for function, given_inputs in (fast, inputs), (plain, [each.double() for each in inputs]):
        leaves = [each.detach().requires_grad_() for each in given_inputs]
        out = function(*leaves)
        slopes = torch.arange(out.numel()).cos().bfloat16().view(out.shape).to(out.dtype)
        found.append([out, *torch.autograd.grad(out, leaves, slopes)])
    for ours, right in zip(*found):
        bound = (2e-2 if narrow else 1e-4) * max(right.abs().flatten().tolist() + [1e-2])
        torch.testing.assert_close(ours.double(), right, rtol=0, atol=bound)


def random_pattern(rows, cols, density):
    return Pattern.from_sorted(*(torch.rand(rows, cols) < density).nonzero().T, (rows, cols))


@quick
@given(sizes, sizes, widths, densities, dtypes, threads)
@example(150, 40, 170, 0.05, torch.float32, 2)
@example(150, 40, 170, 0.5, torch.float32, 2)
def test_sparse_product(rows, cols, width, density, dtype, count):
    with on(count):
        pattern = random_pattern(rows, cols, density)
        check(
            lambda value, x, bias: Sparse(pattern, value).times(x, bias),
            lambda value, x, bias: Sparse(pattern, value).to_dense() @ x + bias,
            torch.randn(len(pattern.col)),
            torch.randn(cols, width, dtype=dtype),
            torch.randn(width),
        )


@quick
@given(sizes, sizes, widths, threads)
def test_entry_dots(rows, cols, width, count):
    with on(count):
        pattern = random_pattern(rows, cols, 0.1)
        check(
            lambda left, right: entry_dots(pattern, left, right),
            lambda left, right: (left @ right.T)[pattern.row, pattern.col],
            torch.randn(rows, width),
            torch.randn(cols, width),
        )


@quick
@given(sizes, widths, widths, st.booleans(), threads)
@example(40, 700, 600, False, 2)
def test_dense_product(rows, inner, width, turned, count):
    with on(count):
        weight = torch.randn(width, inner).T if turned else torch.randn(inner, width)
        check(matmul, torch.matmul, torch.randn(rows, inner), weight)


@quick
@given(sizes, widths, dtypes, threads)
def test_activations(rows, width, dtype, count):
    with on(count):
        x = (torch.randn(rows, width) * 10 ** torch.randint(-3, 3, (rows, 1)).float()).to(dtype)
        check(lambda x: ELU()(x.clone()), F.elu, x)
        ours = lambda x, slope: torch.func.functional_call(PReLU(), {"weight": slope}, x)  # noqa: E731
        check(ours, F.prelu, x, torch.tensor([-0.3]))


def test_elu_is_exact_to_rounding_and_keeps_what_is_not_finite():
    x = torch.cat([-torch.logspace(-20, 3, 9999), torch.tensor([torch.nan, torch.inf, -torch.inf])])
    expected = F.elu(x.double()).float()
    torch.testing.assert_close(ELU()(x), expected, rtol=1e-6, atol=0, equal_nan=True)


@quick
@given(sizes, widths, dtypes, threads)
def test_dropout_and_choosing_rows(rows, width, dtype, count):
    def dropped(x):
        torch.manual_seed(1)
        return dropout(x, 0.3)

    with on(count):
        x, chosen = torch.randn(rows, width, dtype=dtype), torch.randint(rows, (50,))
        check(dropped, dropped, x)
        check(lambda x: index_rows(x, chosen), lambda x: x[chosen], x)


@quick
@given(sizes, widths, widths, threads)
@example(40, 700, 600, 2)
def test_dropout_inside_a_product(rows, inner, width, count):
    def dropped_and_mapped(x, weight):
        torch.manual_seed(1)
        return matmul(dropout_before_product(x, 0.8, True), weight)

    with on(count):
        check(
            dropped_and_mapped,
            dropped_and_mapped,
            torch.randn(rows, inner),
            torch.randn(inner, width),
        )


@pytest.mark.parametrize("count", [0, 5, 4096, 10_001])
@pytest.mark.parametrize("p", [0, 0.2, 1])
def test_masks_are_numpys_random_bits(count, p):
    """The shipped records were made with this stream."""
    bits = np.random.SFC64(int(torch.randint(1 << 62, ()))).random_raw(count).view(np.uint16)
    torch.manual_seed(0)
    expected = bits[:count].astype(int) < round(p * 65536)
    assert bernoulli((count,), p, CPU).tolist() == expected.tolist()


@quick
@given(sizes, sizes, densities, threads)
def test_keeping_and_transposing_entries(rows, cols, density, count):
    with on(count):
        pattern = random_pattern(rows, cols, density)
        matrix, mask = Sparse(pattern, torch.randn(len(pattern.col))), pattern.col % 3 == 1
        assert matrix.T.to_dense().equal(matrix.to_dense().T)
        assert matrix.keep(mask).to_dense().equal(Sparse(pattern, matrix.value * mask).to_dense())


@quick
@given(sizes, st.sampled_from([torch.float32, torch.float64]), threads)
def test_normalized_adjacency(nodes, dtype, count):
    with on(count):
        a = (torch.rand(nodes, nodes) * (torch.rand(nodes, nodes) < 0.1)).fill_diagonal_(0)
        matrix, looped = compress(a), a + torch.eye(nodes)
        edges = Edges(Sparse(matrix.pattern, matrix.value.to(dtype)), weighted=True)
        scale = looped.sum(1).rsqrt()
        assert edges.looped.to_dense().float().equal(looped)
        assert torch.allclose(edges.normalized.to_dense().float(), scale[:, None] * looped * scale)


@quick
@given(sizes, sizes, threads)
def test_attention(rows, cols, count):
    def plain(source, target):
        powers = F.leaky_relu(source + target[:, None], 0.2).exp() * matrix.to_dense()
        return (powers / powers.sum(1, keepdim=True).clamp(min=1e-99))[pattern.row, pattern.col]

    with on(count):
        pattern = random_pattern(rows, cols, 0.2)
        matrix = Sparse(pattern, torch.rand(len(pattern.col)) + 0.1)
        ends = torch.randn(cols), torch.randn(rows)
        check(lambda *ends: attend(matrix, *ends), plain, *ends)
        check(lambda *ends: attend(matrix, *(end.double() for end in ends)), plain, *ends)


@quick
@given(
    sizes, sizes, widths, st.sampled_from([[1], [32], [70], [5, 5, 5]]), st.integers(1, 3), threads
)
@pytest.mark.parametrize("same", [False, True])
def test_edge_loss_with_dropout(same, positives, negatives, width, hidden, layers, count):
    def fast(left, right, *parameters):
        with patch.object(decoder.mlp, "parameters", lambda: parameters):
            ends = left, left if same else right
            return (
                edge_kernel.product_mlp_bce(decoder.mlp, *ends, *pairs.split(parts, 1))
                + right.sum()
            )

    def plain(left, right, *parameters):
        x = decoder.combine(left[pairs[0]], (left if same else right)[pairs[1]])
        x = x * masks.repeat(3, 1)[: len(x)] / 0.7
        for weight, bias in zip(parameters[::2], parameters[1::2]):
            x = (logits := x @ weight + bias).relu()
        linked, other = logits.split(parts)
        return F.softplus(-linked).mean() + F.softplus(other).mean() + right.sum()

    with on(count), patch.object(edge_kernel, "bernoulli", lambda *_: masks):
        decoder, parts = CrossDecoder(width, hidden, 0.3, layers), [3 * positives, negatives]
        masks = torch.rand(edge_kernel.MASKS_PER_STEP, layers * layers * width) < 0.7
        pairs = torch.randint(20, (2, sum(parts)))
        ends = torch.randn(30, layers * width), torch.randn(20, layers * width) / 9
        check(fast, plain, *ends, *decoder.parameters())


def test_what_does_not_fit_is_refused_before_it_is_read():
    matrix, z, pair = compress(torch.eye(9)), torch.ones(9, 4), torch.tensor([[0], [1]])
    with pytest.raises(ValueError, match="Cannot multiply"):
        matrix @ z[:8]
    with pytest.raises(ValueError, match="do not fit"):
        entry_dots(matrix.pattern, z, z[:8])
    with pytest.raises(ValueError, match="each of 9 entries"):
        matrix.keep(torch.ones(8, dtype=torch.bool))
    with pytest.raises(RuntimeError, match="cannot be multiplied"):
        matmul(z, z)
    for wrong in pair - 1, pair + 8:
        with pytest.raises(IndexError, match="does not have"):
            edge_kernel.product_mlp_bce(MLP([4, 2, 1]), z, z, pair, wrong)


def test_a_buffer_is_reused_only_once_every_view_of_it_is_gone():
    with reusing_buffers():
        first = empty(300, 300)
        address, corner = first.data_ptr(), first[:2, :2].fill_(7)
        del first
        second = empty(300, 300).zero_()
        assert second.data_ptr() != address and corner.eq(7).all()
        del corner
        assert empty(290, 300).data_ptr() == address


def test_the_callers_thread_counts_stay():
    program = """
import numba, torch
from gaelib.nn.activations import ELU
torch.set_num_threads(2)
ELU()(torch.randn(999, 999))
print(torch.get_num_threads(), numba.get_num_threads())
"""
    environment = os.environ | {"NUMBA_NUM_THREADS": "3"}
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, env=environment)
    assert done.stdout.split() == [b"2", b"3"], done.stderr
