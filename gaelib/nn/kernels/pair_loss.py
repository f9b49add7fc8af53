"""The BCE of an MLP on products of two ends' rows, with its gradients, tile by tile.

The MLP's weights come as `first`, a stack of square `middle` ones, and `vectors`: a row of biases
for each hidden layer, and then the last layer's weights. Its gradients have the same form.
"""

import math
from typing import Any

from numpy import ndarray

from gaelib.nn.kernels.dense_products import TILE, multiply, tiles
from gaelib.nn.kernels.lanes import LINE, NARROW, by_sign, load, prefetch, store, total, zeros
from gaelib.nn.kernels.launch import jitted


@jitted
def loss_and_gradients(
    part: int,
    parts: int,
    pairs: ndarray,
    weights: ndarray,
    left: ndarray,
    right: ndarray,
    masks: ndarray,
    first: ndarray,
    first_t: ndarray,
    middle: ndarray,
    middle_t: ndarray,
    vectors: ndarray,
    last_bias: float,
    inputs: ndarray,
    hidden: ndarray,
    end_grads: ndarray,
    first_t_grad: ndarray,
    middle_t_grad: ndarray,
    vectors_grad: ndarray,
    sums: ndarray,
) -> None:
    """An edge has a negative weight in the sum. A node has a row of each end for each layer.

    The arrays from `inputs` on have a slice for each part. `sums` takes the loss, and the last
    bias's gradient.
    """
    count, depth = pairs.shape[1], len(vectors) - 1
    layers = round(math.sqrt(len(first) / left.shape[1]))
    left_grad, right_grad = end_grads[part, 0], end_grads[part, -1]
    end_grads[part] = 0
    loss = bias_grad = 0.0
    for start in tiles(count, part, parts):
        size = min(TILE, count - start)
        x, h, spare = inputs[part, :size], hidden[part], hidden[part, depth, :size]
        # One row for each pair of layers.
        products = x.reshape(-1, left.shape[1])
        _multiply_ends(pairs, start, layers, left, right, masks, products)
        for d in range(depth):
            multiply(h[d, :size], h[d - 1, :size] if d else x, middle[d - 1] if d else first, False)
            _activate(h[d, :size], vectors, d)
        for t in range(size):
            _ask_for(left_grad, right_grad, pairs, start + t, layers)
            sign, weight = math.copysign(1, weights[start + t]), abs(weights[start + t])
            margin = sign * (_logit(h[depth - 1], t, vectors) + last_bias)
            tail = math.exp(-abs(margin))
            loss += (max(margin, 0) + math.log1p(tail)) * weight
            slope = sign * weight * (1 if margin > 0 else tail) / (1 + tail)
            bias_grad += slope
            _logit_backward(h[depth - 1], t, vectors, slope, spare, vectors_grad[part])
        for d in range(depth - 1, -1, -1):
            delta = h[d, :size]
            _activate_backward(delta, spare, vectors_grad[part], d)
            grad = middle_t_grad[part, d - 1] if d else first_t_grad[part]
            multiply(grad, delta.T, h[d - 1, :size] if d else x, True)
            multiply(spare if d else x, delta, middle_t[d - 1] if d else first_t, False)
        _add_to_ends(pairs, start, layers, left, right, masks, products, left_grad, right_grad)
    sums[part, 0], sums[part, 1] = loss, bias_grad


@jitted
def _ask_for(left: ndarray, right: ndarray, pairs: ndarray, pair: int, layers: int) -> None:
    for k in range(0, layers * left.shape[1], LINE):
        prefetch(left, layers * pairs[0, pair], k)
        prefetch(right, layers * pairs[1, pair], k)


@jitted
def _multiply_ends(
    pairs: ndarray,
    start: int,
    layers: int,
    left: ndarray,
    right: ndarray,
    masks: ndarray,
    out: ndarray,
) -> None:
    like, row, first_mask = zeros(NARROW), 0, start * layers**2 % len(masks)
    for pair in range(start, start + len(out) // layers**2):
        for u in range(layers * pairs[0, pair], layers * (pairs[0, pair] + 1)):
            for v in range(layers * pairs[1, pair], layers * (pairs[1, pair] + 1)):
                for k in range(0, left.shape[1], NARROW):
                    both = load(left, u, k, like) * load(right, v, k, like)
                    store(out, row, k, both * load(masks, first_mask + row, k, like))
                row += 1


@jitted
def _add_to_ends(
    pairs: ndarray,
    start: int,
    layers: int,
    left: ndarray,
    right: ndarray,
    masks: ndarray,
    grads: ndarray,
    to_left: ndarray,
    to_right: ndarray,
) -> None:
    like, row, first_mask = zeros(NARROW), 0, start * layers**2 % len(masks)
    for pair in range(start, start + len(grads) // layers**2):
        _ask_for(left, right, pairs, min(pair + TILE, pairs.shape[1] - 1), layers)
        for u in range(layers * pairs[0, pair], layers * (pairs[0, pair] + 1)):
            for v in range(layers * pairs[1, pair], layers * (pairs[1, pair] + 1)):
                for k in range(0, left.shape[1], NARROW):
                    grad = load(grads, row, k, like) * load(masks, first_mask + row, k, like)
                    _add(to_left, u, k, grad * load(right, v, k, like))
                    _add(to_right, v, k, grad * load(left, u, k, like))
                row += 1


@jitted
def _activate(h: ndarray, vectors: ndarray, layer: int) -> None:
    like = zeros(NARROW)
    for t in range(len(h)):
        for k in range(0, h.shape[1], NARROW):
            shifted = load(h, t, k, like) + load(vectors, layer, k, like)
            store(h, t, k, by_sign(shifted, shifted, 0))


@jitted
def _activate_backward(h: ndarray, grad: ndarray, vectors_grad: ndarray, layer: int) -> None:
    """Overwrites the activations `h` with the gradient before them."""
    for k in range(0, h.shape[1], NARROW):
        lanes = zeros(NARROW)
        for t in range(len(h)):
            delta = by_sign(load(h, t, k, lanes), load(grad, t, k, lanes), 0)
            store(h, t, k, delta)
            lanes += delta
        _add(vectors_grad, layer, k, lanes)


@jitted
def _logit(h: ndarray, t: int, vectors: ndarray) -> float:
    lanes = zeros(NARROW)
    for k in range(0, h.shape[1], NARROW):
        lanes += load(h, t, k, lanes) * load(vectors, len(vectors) - 1, k, lanes)
    return total(lanes)


@jitted
def _logit_backward(
    h: ndarray, t: int, vectors: ndarray, slope: float, grad: ndarray, vectors_grad: ndarray
) -> None:
    like, last = zeros(NARROW), len(vectors) - 1
    for k in range(0, h.shape[1], NARROW):
        store(grad, t, k, slope * load(vectors, last, k, like))
        _add(vectors_grad, last, k, slope * load(h, t, k, like))


@jitted
def _add(array: ndarray, row: int, column: int, lanes: Any) -> None:
    store(array, row, column, load(array, row, column, lanes) + lanes)
