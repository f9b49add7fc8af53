"""Products of a CSR matrix (`ptr`, `col`, `value`) and dense rows."""

from typing import Any

from numpy import ndarray

from gaelib.nn.kernels.lanes import LINE, NARROW, WIDE, load, prefetch, store, total, zeros
from gaelib.nn.kernels.launch import jitted

# The rows of a matrix with more values than this are asked for some entries ahead.
_BEYOND_CACHE, _AHEAD = 1 << 22, 24
_HALF = WIDE // 2


@jitted
def rows_of(ptr: ndarray, part: int, parts: int) -> range:
    """This part's rows. Each part gets about as many rows and entries as the others."""
    return range(_first_row(ptr, part, parts), _first_row(ptr, part + 1, parts))


@jitted
def _first_row(ptr: ndarray, part: int, parts: int) -> int:
    low, high = 0, len(ptr) - 1
    work = (ptr[high] + high) * part // parts
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if ptr[middle] + middle < work else (low, middle)
    return low


@jitted
def times(
    part: int,
    parts: int,
    ptr: ndarray,
    col: ndarray,
    value: ndarray,
    dense: ndarray,
    bias: ndarray,
    out: ndarray,
) -> None:
    """out = matrix @ dense + bias."""
    width = dense.shape[1]
    for i in rows_of(ptr, part, parts):
        if dense.size > _BEYOND_CACHE and ptr[i + 1] - ptr[i] < 4 * _AHEAD:
            for j in col[ptr[i] + _AHEAD : ptr[i + 1] + _AHEAD]:
                for k in range(0, min(width, WIDE), LINE):
                    prefetch(dense, j, k)
        cols, values = col[ptr[i] : ptr[i + 1]], value[ptr[i] : ptr[i + 1]]
        for k in range(0, width - WIDE + 1, WIDE):
            store(out, i, k, _mixed(cols, values, dense, k, load(bias, 0, k, zeros(WIDE))))
        for k in range(width - width % WIDE, width - _HALF + 1, _HALF):
            store(out, i, k, _mixed(cols, values, dense, k, load(bias, 0, k, zeros(_HALF))))
        for k in range(width - width % _HALF, width, NARROW):
            store(out, i, k, _mixed(cols, values, dense, k, load(bias, 0, k, zeros(NARROW))))


@jitted
def _mixed(cols: ndarray, values: ndarray, dense: ndarray, k: int, lanes: Any) -> Any:
    for entry in range(len(cols)):
        lanes += values[entry] * load(dense, cols[entry], k, lanes)
    return lanes


@jitted
def transposed_times(
    part: int, parts: int, ptr: ndarray, col: ndarray, value: ndarray, dense: ndarray, out: ndarray
) -> None:
    """out[part] += matrix.T @ dense, over this part's rows."""
    mine, width = out[part], dense.shape[1]
    for i in rows_of(ptr, part, parts):
        for k in range(0, width - WIDE + 1, WIDE):
            _spread(ptr[i], ptr[i + 1], col, value, mine, k, load(dense, i, k, zeros(WIDE)))
        for k in range(width - width % WIDE, width, NARROW):
            _spread(ptr[i], ptr[i + 1], col, value, mine, k, load(dense, i, k, zeros(NARROW)))


@jitted
def _spread(
    start: int, stop: int, col: ndarray, value: ndarray, out: ndarray, k: int, row: Any
) -> None:
    for entry in range(start, stop):
        store(out, col[entry], k, load(out, col[entry], k, row) + value[entry] * row)


@jitted
def dots(
    part: int, parts: int, ptr: ndarray, col: ndarray, left: ndarray, right: ndarray, out: ndarray
) -> None:
    """out[entry] = left[i] · right[j], for each entry (i, j)."""
    for i in rows_of(ptr, part, parts):
        for entry in range(ptr[i], ptr[i + 1]):
            j, lanes = col[entry], zeros(NARROW)
            for k in range(0, left.shape[1], NARROW):
                lanes += load(left, i, k, lanes) * load(right, j, k, lanes)
            out[entry] = total(lanes)
