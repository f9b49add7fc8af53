"""Leading eigenvectors and principal axes, at a cost linear in the number of rows."""

from collections.abc import Callable
from functools import partial

import torch
import torch.nn.functional as F
from torch import Tensor

from gaelib.nn.linear import product

SPARE_COLUMNS = 16
ROWS, COLUMNS = 0, 1


def in_place(function: Callable[[Tensor], Tensor], matrix: Tensor, parts: int) -> Tensor:
    """Applies `function` to blocks of `ROWS` or `COLUMNS`, so that no second matrix is needed."""
    for block in matrix.split(1 << 14 if parts == ROWS else 64, parts):
        block.copy_(function(block))
    return matrix


def leading(
    times: Callable[[Tensor], Tensor], size: int, count: int, device: torch.device, steps: int = 1
) -> tuple[Tensor, Tensor]:
    """About the `count` largest eigenvalues of a symmetric matrix, and their vectors.

    The matrix is known by its product, `times`. This is subspace iteration (Halko et al., 2011),
    in five rounds of `steps` products. Beyond `size`, values and vectors are zero.
    """

    def power(block: Tensor) -> Tensor:
        for _ in range(steps):
            block = times(block)
        return block

    basis = torch.randn(size, min(count + SPARE_COLUMNS, size), device=device)
    for multiply in [True] * 5 + [False]:
        basis = in_place(power, basis, COLUMNS) if multiply else basis
        # Several times as fast as QR. The last round, with no product, repairs its rounding.
        lengths, axes = _largest(product(basis.T, basis), basis.shape[1])
        axes *= lengths.clamp(min=1e-10 * float(lengths[0]) + 1e-30).rsqrt()
        in_place(partial(product, b=axes), basis, ROWS)
    small = torch.cat([product(basis.T, times(part)) for part in basis.split(64, 1)], 1)
    values, axes = _largest(small, count)
    return values, product(basis, axes)


def principal_axes(rows: Tensor, count: int, power: float = 1.0) -> Tensor:
    """Maps centred `rows` to `count` components, with their spreads raised to `power`."""
    if len(rows) < rows.shape[1]:  # the smaller of the two Gram matrices
        variances, axes = _largest(rows @ rows.T, count)
        axes = F.normalize(rows.T @ axes, dim=0)
    else:
        variances, axes = _largest(rows.T @ rows, count)
    shares = variances / variances[0].clamp(min=1e-30)
    return axes * (shares > 1e-6) * shares.clamp(min=1e-4) ** ((power - 1) / 2)


def _largest(symmetric: Tensor, count: int) -> tuple[Tensor, Tensor]:
    values, vectors = torch.linalg.eigh(symmetric.double())  # float32 can fail to converge
    # A negative padding cuts.
    values, vectors = (F.pad(t.flip(-1), (0, count - len(values))) for t in (values, vectors))
    return values.float(), vectors.float()
