"""GAT's attention over the entries of a CSR matrix, and its gradients."""

import math

import numpy as np
from numpy import ndarray

from gaelib.nn.kernels.launch import jitted
from gaelib.nn.kernels.sparse_products import rows_of

LEAK = 0.2


@jitted
def shares(
    part: int,
    parts: int,
    ptr: ndarray,
    col: ndarray,
    source: ndarray,
    target: ndarray,
    weight: ndarray,
    out: ndarray,
) -> None:
    """Each row's softmax of LeakyReLU(source[j] + target[i]), with weights for the entries."""
    for i in rows_of(ptr, part, parts):
        entries, peak, total = range(ptr[i], ptr[i + 1]), np.float32(-np.inf), np.float32(0)
        for entry in entries:
            logit = source[col[entry]] + target[i]
            out[entry] = max(logit, np.float32(LEAK) * logit)
            peak = max(peak, out[entry])
        for entry in entries:
            out[entry] = weight[entry] * math.exp(out[entry] - peak)
            total += out[entry]
        for entry in entries:
            out[entry] /= total


@jitted
def shares_backward(
    part: int,
    parts: int,
    ptr: ndarray,
    col: ndarray,
    source: ndarray,
    target: ndarray,
    share: ndarray,
    grad: ndarray,
    source_grads: ndarray,
    target_grad: ndarray,
) -> None:
    for i in rows_of(ptr, part, parts):
        entries, mean, total = range(ptr[i], ptr[i + 1]), np.float32(0), np.float32(0)
        for entry in entries:
            mean += share[entry] * grad[entry]
        for entry in entries:
            rising = source[col[entry]] + target[i] > 0
            slope = share[entry] * (grad[entry] - mean) * np.float32(LEAK + (1 - LEAK) * rising)
            source_grads[part, col[entry]] += slope
            total += slope
        target_grad[i] = total
