"""The likelihood of categorical columns.

    p(x_j = v | k) = (N_kjv + s) / (N_kj + s |V_j|)

N_kjv counts the rows of class k whose column j has value v, N_kj those where it is not missing.
All columns share one table of shape (K, slots): each has a slot for "missing", then one a value.
"""

import numpy as np

from mllabs.models.bayes import LOG_ZERO, smoothed_shares
from mllabs.support.arrays import Floats, Ints
from mllabs.support.limits import check_dense
from mllabs.support.parallel import BLOCK_CELLS, over_blocks


def first_slots(sizes: list[int]) -> Ints:
    """The slot of each column's first value. The code -1 then lands on its missing slot."""
    return np.cumsum([1, *(size + 1 for size in sizes)])[:-1]


def value_slots(sizes: list[int]) -> list[slice]:
    return [
        slice(at, at + size) for at, size in zip(first_slots(sizes).tolist(), sizes, strict=True)
    ]


def count_categories(codes: Ints, sizes: list[int], y: Ints, classes: int) -> Ints:
    """(K, slots) of N_kjv."""
    offsets, slots = first_slots(sizes), sum(sizes) + len(sizes)
    check_dense(classes, slots, "the table of classes by categories")

    def count(rows: slice) -> Ints:
        places = codes[rows] + offsets
        places += (y[rows] * slots)[:, None]
        return np.bincount(places.ravel("K"), minlength=classes * slots)

    blocks = over_blocks(count, len(codes), len(sizes), max(BLOCK_CELLS, 4 * classes * slots))
    return np.asarray(sum(blocks)).reshape(classes, slots)


def log_probabilities(counts: Ints, sizes: list[int], smoothing: float, listed: bool) -> Floats:
    """(K, slots). A missing cell adds 0 to every class, and so does a value that none can have."""
    table = np.zeros(counts.shape)
    for span in value_slots(sizes):
        slots = np.arange(span.start, span.stop)
        if not (listed and smoothing):
            slots = slots[counts[:, span].any(axis=0)]
        # A class that never had this column gets 1 / |V_j|, as it does under any smoothing.
        never_had = counts[:, slots].sum(axis=1, keepdims=True) == 0
        shares = smoothed_shares(counts[:, slots] + never_had, smoothing)
        table[:, slots] = np.log(shares, out=np.full(shares.shape, LOG_ZERO), where=shares > 0)
    return table


def log_likelihood(codes: Ints, offsets: Ints, table: Floats) -> Floats:
    """(n, K): the sum over columns of table[k, slot of x_j]. `table` is in column order."""
    sums = np.empty((len(table), len(codes))).T

    def fill(rows: slice) -> None:
        places = np.add(codes[rows].T, offsets[:, None], order="C")
        sums[rows] = table.T.take(places, axis=0, mode="clip").sum(axis=0)

    over_blocks(fill, len(codes), codes.shape[1] * len(table), 2 * BLOCK_CELLS)
    return sums
