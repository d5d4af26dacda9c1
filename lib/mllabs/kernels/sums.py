"""Counts and sums of rows by group. A row of weight w counts as w rows."""

from collections.abc import Callable, Iterator
from functools import wraps
from itertools import pairwise
from typing import Any, cast

import numpy as np

from mllabs.kernels.parallel import BLOCK_CELLS, over_blocks, row_blocks
from mllabs.support import arrays
from mllabs.support.arrays import Array, Floats, Ints, Matrix, Weights, is_sparse, row_range
from mllabs.support.limits import check_dense


def one_hot(codes: Ints, size: int, sparse: bool = False) -> Matrix:
    """codes[:, None] == arange(size), as 0 and 1."""
    if not sparse:
        return (codes == np.arange(size)[:, None]).astype(float).T
    starts = np.append(0, np.cumsum(known := codes >= 0)).astype(np.int32)
    return arrays.csr_view(np.ones(starts[-1]), codes[known].astype(np.int32), starts, size)


def count_values(
    X: Matrix, sizes: list[int], y: Ints, groups: int, weights: Weights
) -> list[Array]:
    """For each column j, one_hot(y).T @ one_hot(X[:, j], sizes[j]). The code -1 is not counted."""
    starts = np.append(0, np.cumsum(np.array(sizes, int) + 1))  # a slot for -1, then one a value
    check_dense(groups, slots := int(starts[-1]), "the table of classes by categories")

    def count(rows: slice) -> Array:
        places = X[rows] + (starts[:-1] + 1)
        places += (y[rows] * slots)[:, None]
        if weights is None:
            return np.bincount(places.ravel("K"), minlength=groups * slots)
        return np.bincount(places.ravel(), weights[rows].repeat(len(sizes)), groups * slots)

    if is_sparse(X):
        rows = arrays.stored_rows(X)
        places = y[rows] * slots + starts[X.indices] + X.data + 1
        each = None if weights is None else weights[rows]
        table: Array = np.bincount(places, each, groups * slots).reshape(groups, slots)
        table[:, starts[:-1] + 1] += unstored(X, y, groups, weights)
    else:
        blocks = over_blocks(count, len(X), len(sizes), max(BLOCK_CELLS, 4 * groups * slots))
        table = np.reshape(sum(blocks), (groups, slots))
    return [table[:, start + 1 : stop] for start, stop in pairwise(starts.tolist())]


def unstored(X: Matrix, y: Ints, groups: int, weights: Weights) -> Array:
    """(groups, d): the weight of the rows in which a sparse column stores nothing."""
    ones = arrays.with_values(X, np.ones(X.nnz))
    rows = np.bincount(y, minlength=groups)[:, None] - sums_by_group(ones, y, groups).astype(int)
    if weights is None:
        return np.asarray(rows)
    weighed = np.bincount(y, weights, groups)[:, None] - sums_by_group(ones, y, groups, weights)
    return np.where(rows > 0, weighed, 0)


def sums_by_group(X: Matrix, y: Ints, groups: int, weights: Weights = None) -> Floats:
    """one_hot(y).T @ X, of shape (groups, d)."""
    check_dense(groups, X.shape[1], "the table of classes by features")
    cells = max(4 * groups * X.shape[1], BLOCK_CELLS * (4 if is_sparse(X) else 1))

    def block(rows: slice) -> Floats:
        part = row_range(X, rows)
        if not is_sparse(X):
            return np.asarray(members_of(y, groups, weights, rows) @ part)
        # Cell (i, j) goes to place y_i·d + j of one long row, where toarray adds up repeats.
        d, lengths = X.shape[1], np.diff(part.indptr)
        places = np.repeat(y[rows].astype(np.int32) * d, lengths) + part.indices
        values = part.data if weights is None else part.data * weights[rows].repeat(lengths)
        spans = np.array([0, len(places)], places.dtype)
        long_row = arrays.csr_view(values.astype(float, copy=False), places, spans, groups * d)
        return np.asarray(long_row.toarray().reshape(groups, d))

    return np.asarray(sum(over_blocks(block, len(y), arrays.row_width(X), cells)), float)


def members_of(y: Ints, groups: int, weights: Weights, rows: slice) -> Matrix:
    """one_hot(y[rows]).T, with the rows' weights in place of the ones."""
    members = one_hot(y[rows], groups, sparse=groups > 64).T
    return members if weights is None else members * weights[rows]


def dense_columns(X: Matrix) -> Iterator[tuple[slice, Array]]:
    """A few columns at a time, each as a row."""
    columns = X.T.tocsr() if is_sparse(X) else X.T
    for some in row_blocks(X.shape[1], X.shape[0], 4 * BLOCK_CELLS):
        yield some, arrays.dense(row_range(columns, some))


def sums_over_rows[Summing: Callable[..., Any]](function: Summing) -> Summing:
    """For function(parameters, X, *others) that returns sums over the rows of X and the others:
    the same, a block at a time, so that X is read from memory only once."""

    @wraps(function)
    def blocked(parameters: Array, X: Matrix, *others: Array) -> Any:
        def block(rows: slice) -> Any:
            return function(parameters, row_range(X, rows), *(other[rows] for other in others))

        width = arrays.row_width(X) + parameters.size // parameters.shape[-1]
        sums = over_blocks(block, X.shape[0], width, 4 * max(BLOCK_CELLS, parameters.size))
        return tuple(map(sum, zip(*sums, strict=True))) if type(sums[0]) is tuple else sum(sums)

    return cast(Summing, blocked)


def constant_columns(X: Matrix) -> Ints:
    """Of a sparse matrix, only those that are stored in every row."""
    if is_sparse(X):
        full = np.flatnonzero(arrays.stored_counts(X) == X.shape[0])
        return full[constant_columns(arrays.dense(X[:, full]))] if len(full) else full
    steady = np.flatnonzero((X[:100] == X[:1]).all(axis=0))
    return np.asarray(steady[(X[:, steady] == X[:1, steady]).all(axis=0)])


class GroupMeans:
    """`of(y)` is X[y == k].mean(axis=0) for each group k, and NaN for an empty one.

    From one call to the next, only the rows that changed their group are added up.
    """

    def __init__(self, X: Matrix, groups: int, weights: Weights = None) -> None:
        self.X, self.groups, self.weights, self.y = X, groups, weights, np.full(X.shape[0], -1)
        self.constant = constant_columns(X)
        self.values = arrays.dense(X[:1])[0, self.constant]
        # An outlier that leaves a group would leave its rounding behind in a running sum.
        cells, sample = arrays.cells_of(X), X[:: X.shape[0] // 100 + 1]
        typical = np.median(arrays.dense(abs(sample).max(axis=1)))
        is_large = cells.size > 10**5 and weights is None
        self.running = is_large and max(cells.max(), -cells.min()) < 1e6 * typical

    def of(self, y: Ints) -> Floats:
        moved, k = np.flatnonzero(y != self.y), self.groups
        if self.running and 4 * len(moved) < len(y):
            rows, joined, left = self.X[moved], y[moved], self.y[moved]
            self.sums += sums_by_group(rows, joined, k) - sums_by_group(rows, left, k)
            self.sizes += np.bincount(joined, minlength=k) - np.bincount(left, minlength=k)
        else:
            self.sums: Floats = sums_by_group(self.X, y, k, self.weights)
            self.sizes: Array = np.bincount(y, self.weights, k)
        self.y, means = y, self.sums.copy()
        means /= np.where(self.sizes > 0, self.sizes, np.nan)[:, None]
        # Rounding in the mean of a large constant could outweigh small columns that do vary.
        means[np.flatnonzero(self.sizes > 0)[:, None], self.constant] = self.values
        return means
