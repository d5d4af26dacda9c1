"""Counts, sums and moments of rows by group. A row of weight w counts as w rows."""

from collections.abc import Callable, Iterator
from functools import wraps
from itertools import pairwise
from typing import Any, NamedTuple, cast

import numpy as np

from mllabs.kernels.parallel import BLOCK_CELLS, in_parallel, over_blocks, row_blocks
from mllabs.support import arrays
from mllabs.support.arrays import Array, Floats, Ints, Matrix, Weights, is_sparse, row_range
from mllabs.support.limits import check_dense

NARROW = 32  # columns
# By group: the counts, the sums, and from the means and a power, the sums of (x - mean)^power.
type Sums = tuple[Floats, Floats, Callable[[Floats, int], Floats]]


class Moments(NamedTuple):
    """Each is (groups, d). Where a count is 0, so are the mean and the variance."""

    counts: Floats
    means: Floats
    variances: Floats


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
        table[:, starts[:-1] + 1] += _unstored(X, y, groups, weights)
    else:
        blocks = over_blocks(count, len(X), len(sizes), max(BLOCK_CELLS, 4 * groups * slots))
        table = np.reshape(sum(blocks), (groups, slots))
    return [table[:, start + 1 : stop] for start, stop in pairwise(starts.tolist())]


def _unstored(X: Matrix, y: Ints, groups: int, weights: Weights) -> Array:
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
            return np.asarray(_members(y, groups, weights, rows) @ part)
        # Cell (i, j) goes to place y_i·d + j of one long row, where toarray adds up repeats.
        d, lengths = X.shape[1], np.diff(part.indptr)
        places = np.repeat(y[rows].astype(np.int32) * d, lengths) + part.indices
        values = part.data if weights is None else part.data * weights[rows].repeat(lengths)
        spans = np.array([0, len(places)], places.dtype)
        long_row = arrays.csr_view(values.astype(float, copy=False), places, spans, groups * d)
        return np.asarray(long_row.toarray().reshape(groups, d))

    return np.asarray(sum(over_blocks(block, len(y), arrays.row_width(X), cells)), float)


def _members(y: Ints, groups: int, weights: Weights, rows: slice) -> Matrix:
    """one_hot(y[rows]).T, with the rows' weights in place of the ones."""
    members = one_hot(y[rows], groups, sparse=groups > 64).T
    return members if weights is None else members * weights[rows]


def moments_by_group(X: Matrix, y: Ints, groups: int, weights: Weights = None) -> Moments:
    """The count, nanmean and nanvar of each group's rows. A constant has variance 0 exactly."""
    check_dense(groups, X.shape[1], "the table of classes by features")
    counts, sums, errors = (_sparse_sums if is_sparse(X) else _dense_sums)(X, y, groups, weights)
    divisors = np.where(counts > 0, counts, 1)
    means = sums / divisors
    variances = errors(means, 2) / divisors
    if (variances < (1e-6 * means) ** 2).any():  # the rounding in a mean matters here
        shifts = errors(means, 1) / divisors
        means, variances = means + shifts, variances - shifts**2
    return Moments(counts, means, np.where(variances > (2e-16 * means) ** 2, variances, 0))


def _sparse_sums(X: Matrix, y: Ints, groups: int, weights: Weights) -> Sums:
    known, zeros = X.data == X.data, _unstored(X, y, groups, weights)
    own_groups = y[arrays.stored_rows(X)]

    def summed(cells: Array) -> Floats:
        return sums_by_group(arrays.with_values(X, np.where(known, cells, 0.0)), y, groups, weights)

    def errors(means: Floats, power: int) -> Floats:
        return summed((X.data - means[own_groups, X.indices]) ** power) + zeros * (-means) ** power

    return summed(known) + zeros, summed(X.data), errors


def _dense_sums(X: Array, y: Ints, groups: int, weights: Weights) -> Sums:
    cells = max(BLOCK_CELLS, 4 * groups * X.shape[1])

    def first_pass(rows: slice) -> Floats:
        block, members = X[rows], _members(y, groups, weights, rows)
        if not np.isnan(sums := members @ block).any():
            return np.stack(np.broadcast_arrays(members.sum(axis=1)[:, None], sums))
        present = ~np.isnan(block)
        return np.stack([members @ part for part in (1.0 * present, np.where(present, block, 0))])

    counts, sums = np.asarray(sum(over_blocks(first_pass, len(X), X.shape[1], cells)))

    def summed_errors(means: Floats, power: int) -> Floats:
        def block_sums(rows: slice) -> Floats:
            block, members = X[rows], _members(y, groups, weights, rows)
            by_columns = block.strides[0] < block.strides[1]  # keep to the block's memory order
            errors = means.T.take(y[rows], axis=1).T if by_columns else means.take(y[rows], axis=0)
            np.subtract(block, errors, out=errors)
            errors **= power
            sums = members @ errors
            return np.asarray(members @ np.nan_to_num(errors) if np.isnan(sums).any() else sums)

        return np.asarray(sum(over_blocks(block_sums, len(X), X.shape[1], cells)))

    return counts, sums, summed_errors


def median_gaps(X: Matrix) -> Floats:
    """For each column, the median of diff(unique(its numbers)), or 0 if it has only one."""
    columns = (cells for _, block in dense_columns(X) for cells in block)
    gaps = (np.diff(np.unique(column[column == column]).astype(float)) for column in columns)
    return np.array([np.median(each) if len(each) else 0.0 for each in gaps])


def dense_columns(X: Matrix) -> Iterator[tuple[slice, Array]]:
    """A few columns at a time, each as a row."""
    columns = X.T.tocsr() if is_sparse(X) else X.T
    for some in row_blocks(X.shape[1], X.shape[0], 4 * BLOCK_CELLS):
        yield some, arrays.dense(row_range(columns, some))


def scatter_matrices(X: Floats, centers: Floats, weights: Floats) -> Floats:
    """(K, d, d): Σ_i weights[i, k] (x_i - centers[k])(x_i - centers[k])ᵀ."""
    if X.shape[1] > NARROW:
        return np.array(
            in_parallel(lambda k: _scatter(X, centers[k], weights[:, k]), range(len(centers)))
        )

    def block(rows: slice) -> Floats:
        differences = np.subtract(X[rows].T, centers[:, :, None], order="C")  # (K, d, b)
        return np.asarray((differences * weights[rows].T[:, None]) @ differences.swapaxes(1, 2))

    cells = max(2 * BLOCK_CELLS, 4 * centers.size * X.shape[1])
    sums = np.asarray(sum(over_blocks(block, len(X), centers.size, cells)))
    return np.asarray((sums + sums.swapaxes(1, 2)) / 2)


def _scatter(X: Floats, center: Floats, weights: Floats) -> Floats:
    """In many dimensions, most rows have no weight at all in a component."""
    rows = np.flatnonzero(weights > 1e-200)
    rooted = X[rows] - center
    rooted *= np.sqrt(weights[rows])[:, None]
    return np.asarray(rooted.T @ rooted)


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
