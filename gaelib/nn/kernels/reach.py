"""Sparse rows that are made, read and dropped: row i is `col[start[i]:stop[i]]`, in any order.

`scratch` has a row for each part, as long as there are columns. It is zero before and after.
"""

import numpy as np
from numpy import ndarray

from gaelib.nn.kernels.launch import jitted
from gaelib.nn.kernels.sparse_products import rows_of


@jitted
def count_onward(
    part: int, parts: int, start: ndarray, stop: ndarray, col: ndarray, ptr: ndarray, out: ndarray
) -> None:
    """How many entries each row reaches in the matrix that has `ptr`."""
    for i in rows_of(start, part, parts):
        for j in col[start[i] : stop[i]]:
            out[i] += ptr[j + 1] - ptr[j]


@jitted
def times(
    part: int,
    parts: int,
    start: ndarray,
    stop: ndarray,
    col: ndarray,
    value: ndarray,
    next_ptr: ndarray,
    next_col: ndarray,
    next_value: ndarray,
    new_start: ndarray,
    new_stop: ndarray,
    new_col: ndarray,
    new_value: ndarray,
    scratch: ndarray,
) -> None:
    """The product with a CSR matrix, of positive values. Each new row has one place to spare."""
    sums, least = scratch[part], np.float32(1e-37)
    for i in rows_of(new_start, part, parts):
        found, count = new_col[new_start[i] :], np.uint64(0)
        for entry in range(start[i], stop[i]):
            weight, onward = value[entry], slice(next_ptr[col[entry]], next_ptr[col[entry] + 1])
            for j, step in zip(next_col[onward].view(np.uint32), next_value[onward]):
                found[count] = j
                count += np.uint64(sums[j] == 0)
                sums[j] += max(weight * step, least)
        new_stop[i], values = new_start[i] + np.int64(count), new_value[new_start[i] :]
        for place, j in enumerate(found[:count].view(np.uint32)):
            values[place], sums[j] = sums[j], 0


@jitted
def look_up(
    part: int,
    parts: int,
    start: ndarray,
    stop: ndarray,
    col: ndarray,
    value: ndarray,
    wanted_ptr: ndarray,
    wanted_col: ndarray,
    out: ndarray,
    scratch: ndarray,
) -> None:
    """Writes the values at the entries of a CSR matrix, and leaves `out` as it is elsewhere."""
    places = scratch[part].view(np.int32)
    for i in rows_of(start, part, parts):
        wanted = wanted_col[wanted_ptr[i] : wanted_ptr[i + 1]]
        for place, j in enumerate(wanted):
            places[j] = place + 1
        for entry, j in enumerate(col[start[i] : stop[i]].view(np.uint32)):
            if places[j]:
                out[wanted_ptr[i] + places[j] - 1] = value[start[i] + entry]
        for j in wanted:
            places[j] = 0


@jitted
def largest(
    part: int,
    parts: int,
    start: ndarray,
    stop: ndarray,
    col: ndarray,
    bits: ndarray,
    ptr: ndarray,
    out: ndarray,
) -> None:
    """Fills `out[ptr[i]:ptr[i + 1]]` with the columns of row i's largest values.

    Only a value's leading 20 `bits` count, so that rounding does not; the lower column wins a tie.
    """
    for i in rows_of(start, part, parts):
        heap = out[ptr[i] : ptr[i + 1]]
        heap[:] = -1
        for entry in range(start[i], stop[i]):
            key = np.int64(bits[entry]) >> 11 << 32 | 0x7FFFFFFF - col[entry]
            if key > heap[0]:
                _replace_least(heap, key)
        for place, key in enumerate(heap):
            heap[place] = 0x7FFFFFFF - (key & 0x7FFFFFFF)


@jitted
def _replace_least(heap: ndarray, key: int) -> None:
    place = 0
    while 2 * place + 1 < len(heap):
        left, right = 2 * place + 1, min(2 * place + 2, len(heap) - 1)
        child = right if heap[right] < heap[left] else left
        if heap[child] >= key:
            break
        heap[place], place = heap[child], child
    heap[place] = key
