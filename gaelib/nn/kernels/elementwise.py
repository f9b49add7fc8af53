"""Masks and activations. Each array is one long row."""

from typing import Any

import numpy as np
from numpy import ndarray

from gaelib.nn.kernels.lanes import NARROW, by_sign, load, store, total, zeros
from gaelib.nn.kernels.launch import jitted, share


@jitted
def _runs(row: ndarray, part: int, parts: int) -> range:
    mine = share(-(-row.size // NARROW), part, parts)
    return range(mine.start * NARROW, mine.stop * NARROW, NARROW)


@jitted
def _at(row: ndarray, k: int) -> Any:
    return load(row, 0, k, zeros(NARROW))


@jitted
def draw_below(part: int, parts: int, state: ndarray, limit: int, out: ndarray) -> None:
    """Whether each 16 bits of NumPy's SFC64 generator, from `state` on, are below `limit`."""
    a, b, c, counter = state
    words = np.empty(1024, np.uint64)
    draws = words.view(np.uint16)
    for start in range(0, len(out), len(draws)):
        chunk = out[start : start + len(draws)]
        for i in range(-(-len(chunk) // 4)):
            words[i] = word = a + b + counter
            rotated = c << np.uint64(24) | c >> np.uint64(40)
            a, b, c = b ^ b >> np.uint64(11), c + (c << np.uint64(3)), rotated + word
            counter += np.uint64(1)
        for i in range(len(chunk)):
            chunk[i] = draws[i] < np.int32(limit)


@jitted
def masked(part: int, parts: int, x: ndarray, mask: ndarray, scale: float, out: ndarray) -> None:
    for k in _runs(x, part, parts):
        store(out, 0, k, _at(x, k) * _at(mask, k) * scale)


@jitted
def elu_(part: int, parts: int, row: ndarray) -> None:
    for k in _runs(row, part, parts):
        x = _at(row, k)
        # e^x − 1 is the series at x / 32, doubled five times. Below −17 it is −1 in float32.
        small, y = by_sign(x + 17, x, -17) * (1 / 32), zeros(NARROW)
        for factorial in 40320, 5040, 720, 120, 24, 6, 2, 1:
            y = (y + 1 / factorial) * small
        for _ in range(5):
            y = y * (y + 2)
        store(row, 0, k, by_sign(x, x, y))


@jitted
def elu_backward(part: int, parts: int, y: ndarray, grad: ndarray, out: ndarray) -> None:
    for k in _runs(y, part, parts):
        store(out, 0, k, _at(grad, k) * by_sign(_at(y, k), 1, _at(y, k) + 1))


@jitted
def prelu(part: int, parts: int, x: ndarray, slope: float, out: ndarray) -> None:
    for k in _runs(x, part, parts):
        store(out, 0, k, _at(x, k) * by_sign(_at(x, k), 1, slope))


@jitted
def prelu_backward(
    part: int, parts: int, x: ndarray, slope: float, grad: ndarray, out: ndarray, sums: ndarray
) -> None:
    slope_grad = zeros(NARROW)
    for k in _runs(x, part, parts):
        store(out, 0, k, _at(grad, k) * by_sign(_at(x, k), 1, slope))
        slope_grad += _at(grad, k) * by_sign(_at(x, k), 0, _at(x, k))
    sums[part] = total(slope_grad)
