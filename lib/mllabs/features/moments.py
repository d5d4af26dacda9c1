"""Sums, means and variances of each column within each class."""

from typing import NamedTuple

import numpy as np

from mllabs.support.arrays import Array, Floats, Ints, Matrix, csr, is_sparse, row_range, row_width
from mllabs.support.limits import check_dense
from mllabs.support.parallel import BLOCK_CELLS, over_blocks


class Moments(NamedTuple):
    """Each is (K, d). Where a count is 0, so are the mean's offset and the variance."""

    counts: Floats
    means: Floats
    variances: Floats


def one_hot(y: Ints, classes: int) -> Floats:
    """(n, K), with a 1 in column y_i of row i."""
    indicator: Floats = (y == np.arange(classes)[:, None]).astype(float).T
    return indicator


def class_sums(X: Matrix, y: Ints, classes: int) -> Floats:
    """(K, d): row k is the sum of the rows of class k."""
    check_dense(classes, X.shape[1], "the table of classes by features")
    cells = max(4 * classes * X.shape[1], BLOCK_CELLS * (4 if is_sparse(X) else 1))

    def block_sums(rows: slice) -> Floats:
        return _sums(row_range(X, rows), y[rows], classes)

    return np.asarray(sum(over_blocks(block_sums, len(y), row_width(X), cells)), float)


def _sums(X: Matrix, y: Ints, classes: int) -> Floats:
    n, d = X.shape
    if is_sparse(X):
        # Cell (i, j) goes to place y_i·d + j of one long row, where toarray adds up repeats.
        places = np.repeat(y.astype(np.int32) * d, np.diff(X.indptr)) + X.indices
        spans = np.array([0, len(places)], places.dtype)
        long_row = csr((X.data.astype(float, copy=False), places, spans), shape=(1, classes * d))
        return np.asarray(long_row.toarray().reshape(classes, d))
    if classes > 64:
        return np.asarray(csr((np.ones(n), y, np.arange(n + 1)), shape=(n, classes)).T @ X)
    return np.asarray(one_hot(y, classes).T @ X)


def class_moments(X: Array, y: Ints, classes: int, complete: bool) -> Moments:
    """Two passes that skip NaN cells, unless X is known to be `complete`.

    The first pass measures from a value of the column itself, so that a constant column has
    a variance of exactly 0 and a large offset costs no digits.
    """
    check_dense(classes, X.shape[1], "the table of classes by features")
    origin = X[0].astype(float) if complete else np.nan_to_num(np.fmin.reduce(X).astype(float))
    cells = max(BLOCK_CELLS, 4 * classes * X.shape[1])

    def first_pass(rows: slice) -> Floats:
        block = X[rows] - origin
        if complete:
            return _sums(block, y[rows], classes)[None]
        present = ~np.isnan(block)
        parts = np.where(present, block, 0), present.astype(float)
        return np.stack([_sums(part, y[rows], classes) for part in parts])

    totals = np.asarray(sum(over_blocks(first_pass, len(X), X.shape[1], cells)))
    sizes = np.bincount(y, minlength=classes)[:, None]
    counts = np.broadcast_to(sizes, totals[0].shape).astype(float) if complete else totals[1]
    means = origin + totals[0] / np.maximum(counts, 1)

    def second_pass(rows: slice) -> Floats:
        block = X[rows]
        by_columns = block.strides[0] < block.strides[1]  # keep to the block's memory order
        centres = means.T.take(y[rows], axis=1).T if by_columns else means.take(y[rows], axis=0)
        squares = np.square(np.subtract(block, centres, out=centres), out=centres)
        return _sums(squares if complete else np.fmax(squares, 0), y[rows], classes)

    squares = sum(over_blocks(second_pass, len(X), X.shape[1], cells))
    return Moments(counts, means, squares / np.maximum(counts, 1))


def overall(moments: Moments) -> Moments:
    """The moments of all classes together, each (d,): within-class plus between-class variance."""
    counts = moments.counts.sum(axis=0)
    shares = moments.counts / np.maximum(counts, 1)
    origin = moments.means[shares.argmax(axis=0), np.arange(len(counts))]
    means = origin + (shares * (moments.means - origin)).sum(axis=0)
    spread = moments.variances + (moments.means - means) ** 2
    return Moments(counts, means, (shares * spread).sum(axis=0))
