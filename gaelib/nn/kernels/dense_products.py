"""Products of many rows and a matrix that fits the cache.

A library's general product first copies its operands into its own layout. Here that would take
as long as the arithmetic.
"""

import numpy as np
from numpy import ndarray

from gaelib.nn.kernels.lanes import NARROW, RUNS, load, store, zeros
from gaelib.nn.kernels.launch import jitted, share

TILE = 64


@jitted
def tiles(rows: int, part: int, parts: int) -> range:
    """Where each of this part's tiles of rows starts."""
    mine = share(-(-rows // TILE), part, parts)
    return range(mine.start * TILE, mine.stop * TILE, TILE)


@jitted
def multiply(out: ndarray, a: ndarray, b: ndarray, add: bool) -> None:
    """out = a @ b, or out += a @ b. Up to eight rows at a time share each load from `b`."""
    like, last = zeros(NARROW), len(a) - 1
    for j in range(0, b.shape[1], NARROW):
        for i in range(0, len(a), RUNS):
            c0 = c1 = c2 = c3 = c4 = c5 = c6 = c7 = like
            for k in range(len(b)):
                row = load(b, k, j, like)
                c0 += a[i, k] * row
                c1 += a[min(i + 1, last), k] * row
                c2 += a[min(i + 2, last), k] * row
                c3 += a[min(i + 3, last), k] * row
                c4 += a[min(i + 4, last), k] * row
                c5 += a[min(i + 5, last), k] * row
                c6 += a[min(i + 6, last), k] * row
                c7 += a[min(i + 7, last), k] * row
            for at, lanes in enumerate((c0, c1, c2, c3, c4, c5, c6, c7)[:RUNS], i):
                if at <= last:
                    store(out, at, j, load(out, at, j, like) + lanes if add else lanes)


@jitted
def times(part: int, parts: int, x: ndarray, weight: ndarray, out: ndarray) -> None:
    """out = x @ weight."""
    for i in tiles(len(x), part, parts):
        multiply(out[i : i + TILE], x[i : i + TILE], weight, False)


@jitted
def transposed_times(part: int, parts: int, x: ndarray, y: ndarray, out: ndarray) -> None:
    """out[part] += x.T @ y, over this part's rows."""
    for i in tiles(len(x), part, parts):
        multiply(out[part], x[i : i + TILE].T, y[i : i + TILE], True)


@jitted
def csr_transposed_times(
    part: int, parts: int, ptr: ndarray, col: ndarray, value: ndarray, y: ndarray, out: ndarray
) -> None:
    """`transposed_times` for an x in CSR form, with too many entries to take one by one."""
    tile = np.empty((TILE, out.shape[1]), np.float32)
    for start in tiles(len(y), part, parts):
        rows = y[start : start + TILE]
        tile[:] = 0
        for i in range(len(rows)):
            for entry in range(ptr[start + i], ptr[start + i + 1]):
                tile[i, col[entry]] += value[entry]
        multiply(out[part], tile[: len(rows)].T, rows, True)


@jitted
def _mask(out: ndarray, x: ndarray, mask: ndarray) -> None:
    like = zeros(NARROW)
    for i in range(len(x)):
        for k in range(0, x.shape[1], NARROW):
            store(out, i, k, load(x, i, k, like) * load(mask, i, k, like))


@jitted
def masked_times(
    part: int, parts: int, x: ndarray, mask: ndarray, weight: ndarray, out: ndarray, tile: ndarray
) -> None:
    """out = (x · mask) @ weight. `tile` has room for a tile of each part."""
    for i in tiles(len(x), part, parts):
        rows = slice(i, i + TILE)
        _mask(tile[part], x[rows], mask[rows])
        multiply(out[rows], tile[part, : len(x[rows])], weight, False)


@jitted
def masked_times_backward(
    part: int,
    parts: int,
    x: ndarray,
    mask: ndarray,
    weight_t: ndarray,
    grad: ndarray,
    x_grad: ndarray,
    weight_grads: ndarray,
    tile: ndarray,
) -> None:
    for i in tiles(len(x), part, parts):
        rows = slice(i, i + TILE)
        own = tile[part, : len(x[rows])]
        _mask(own, x[rows], mask[rows])
        multiply(weight_grads[part], own.T, grad[rows], True)
        multiply(own, grad[rows], weight_t, False)
        _mask(x_grad[rows], own, mask[rows])
