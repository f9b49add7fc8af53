"""New CSR matrices (`ptr`, `col`, `value`) from old ones."""

import numpy as np
from numpy import ndarray

from gaelib.nn.kernels.launch import jitted
from gaelib.nn.kernels.sparse_products import rows_of


@jitted
def count_kept(part: int, parts: int, ptr: ndarray, mask: ndarray, counts: ndarray) -> None:
    for i in rows_of(ptr, part, parts):
        counts[i] = mask[ptr[i] : ptr[i + 1]].sum()


@jitted
def keep(
    part: int,
    parts: int,
    ptr: ndarray,
    col: ndarray,
    value: ndarray,
    mask: ndarray,
    new_ptr: ndarray,
    new_col: ndarray,
    new_value: ndarray,
) -> None:
    rows = rows_of(ptr, part, parts)
    old, new = np.uint64(ptr[rows.start]), np.uint64(new_ptr[rows.start])
    stop = np.uint64(new_ptr[rows.stop])
    while new < stop:  # writing every entry is faster than a branch that cannot be foreseen
        new_col[new], new_value[new] = col[old], value[old]
        old, new = old + np.uint64(1), new + np.uint64(mask[old])


@jitted
def count_columns(part: int, parts: int, ptr: ndarray, col: ndarray, counts: ndarray) -> None:
    rows, mine = rows_of(ptr, part, parts), counts[part]
    for j in col[ptr[rows.start] : ptr[rows.stop]]:
        mine[j] += 1


@jitted
def transpose(
    part: int,
    parts: int,
    ptr: ndarray,
    col: ndarray,
    value: ndarray,
    starts: ndarray,
    new_col: ndarray,
    new_value: ndarray,
) -> None:
    """A counting sort by column. `starts[part]` holds where this part's entries of each begin."""
    free = starts[part]
    for i in rows_of(ptr, part, parts):
        for entry in range(ptr[i], ptr[i + 1]):
            place = free[col[entry]]
            new_col[place], new_value[place], free[col[entry]] = i, value[entry], place + 1


@jitted
def looped(
    part: int,
    parts: int,
    ptr: ndarray,
    col: ndarray,
    value: ndarray,
    scale: ndarray,
    new_col: ndarray,
    new_value: ndarray,
) -> None:
    """diag(scale) (A + I) diag(scale). Each row starts with its self-loop."""
    for i in rows_of(ptr, part, parts):
        new_col[ptr[i] + i], new_value[ptr[i] + i] = i, scale[i] * scale[i]
        for entry in range(ptr[i], ptr[i + 1]):
            new_col[entry + i + 1] = j = col[entry]
            new_value[entry + i + 1] = scale[i] * scale[j] * value[entry]
