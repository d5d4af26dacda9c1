"""Means, variances and scatter of rows by group. A row of weight w counts as w rows."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mllabs.kernels.parallel import BLOCK_CELLS, in_parallel, over_blocks
from mllabs.kernels.sums import dense_columns, members_of, sums_by_group, unstored
from mllabs.support import arrays
from mllabs.support.arrays import Array, Floats, Ints, Matrix, Weights, is_sparse
from mllabs.support.limits import check_dense

NARROW = 32  # columns
# By group: the counts, the sums, and from the means and a power, the sums of (x - mean)^power.
type Sums = tuple[Floats, Floats, Callable[[Floats, int], Floats]]


class Moments(NamedTuple):
    """Each is (groups, d). Where a count is 0, so are the mean and the variance."""

    counts: Floats
    means: Floats
    variances: Floats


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
    known, zeros = X.data == X.data, unstored(X, y, groups, weights)
    own_groups = y[arrays.stored_rows(X)]

    def summed(cells: Array) -> Floats:
        return sums_by_group(arrays.with_values(X, np.where(known, cells, 0.0)), y, groups, weights)

    def errors(means: Floats, power: int) -> Floats:
        return summed((X.data - means[own_groups, X.indices]) ** power) + zeros * (-means) ** power

    return summed(known) + zeros, summed(X.data), errors


def _dense_sums(X: Array, y: Ints, groups: int, weights: Weights) -> Sums:
    cells = max(BLOCK_CELLS, 4 * groups * X.shape[1])

    def first_pass(rows: slice) -> Floats:
        block, members = X[rows], members_of(y, groups, weights, rows)
        if not np.isnan(sums := members @ block).any():
            return np.stack(np.broadcast_arrays(members.sum(axis=1)[:, None], sums))
        present = ~np.isnan(block)
        return np.stack([members @ part for part in (1.0 * present, np.where(present, block, 0))])

    counts, sums = np.asarray(sum(over_blocks(first_pass, len(X), X.shape[1], cells)))

    def summed_errors(means: Floats, power: int) -> Floats:
        def block_sums(rows: slice) -> Floats:
            block, members = X[rows], members_of(y, groups, weights, rows)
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
