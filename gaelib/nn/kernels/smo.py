"""Support vector machines by sequential minimal optimisation, as libsvm has it (Fan et al., 2005).

Its loops here are ones that the compiler can vectorise.
"""

from typing import Any

import numpy as np
from numpy import ndarray

from gaelib.nn.kernels.launch import jitted

TOLERANCE, MOST_STEPS = 1e-3, 10_000_000
_NONE = -(1 << 63)


@jitted
def solve(
    part: int, parts: int, kernel: ndarray, bounds: ndarray, weights: ndarray, biases: ndarray
) -> None:
    """One machine for each row of `bounds`, which holds C times the label ±1, or 0 to leave out.

    The kernel's diagonal is 1. `weights` starts at zero, and ends as α times the label.
    """
    for machine in range(part, len(bounds), parts):
        biases[machine] = _solve(kernel, bounds[machine], weights[machine])


@jitted
def _key(value: float, place: int) -> Any:
    """Orders by value and then by place, so that a plain maximum finds both."""
    bits = np.int64(np.float32(value).view(np.int32))
    return (bits ^ bits >> 31 & 0x7FFFFFFF) << 32 | place


@jitted
def _solve(kernel: ndarray, bounds: ndarray, weight: ndarray) -> float:
    low, high, error = np.minimum(bounds, 0), np.maximum(bounds, 0), np.sign(bounds)
    i = j = 0
    step = top = bottom = 0.0
    for _ in range(MOST_STEPS):
        row, other, best, worst = kernel[i], kernel[j], _NONE, _NONE
        for t in range(len(error)):
            error[t] = e = error[t] - step * (np.float64(row[t]) - other[t])
            best = max(best, _key(e, t) if weight[t] < high[t] else _NONE)
            worst = max(worst, _key(-e, t) if weight[t] > low[t] else _NONE)
        i = best & 0xFFFFFFFF
        top, bottom = error[i], error[worst & 0xFFFFFFFF]
        if not top - bottom >= TOLERANCE:
            break
        row, best = kernel[i], _NONE
        for t in range(len(error)):
            gap = np.float32(top - error[t])
            gain = gap * gap / max(np.float32(1) - row[t], np.float32(5e-13))
            best = max(best, _key(gain, t) if (weight[t] > low[t]) & (gap > 0) else _NONE)
        j = best & 0xFFFFFFFF
        rise, fall = high[i] - weight[i], weight[j] - low[j]
        step = min((top - error[j]) / max(2 - 2.0 * row[j], 1e-12), rise, fall)
        weight[i] = high[i] if step == rise else weight[i] + step
        weight[j] = low[j] if step == fall else weight[j] - step
    total = free = 0.0
    for t in range(len(error)):
        if low[t] < weight[t] < high[t]:
            total, free = total + error[t], free + 1
    return total / free if free else (top + bottom) / 2
