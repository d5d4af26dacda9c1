"""Sums over each row's columns, for K sets of parameters at once.

Each result is (n, K), laid out by columns: numpy then finds a row's sum or maximum quickly.
"""

import numpy as np

from mllabs.kernels.parallel import BLOCK_CELLS, over_blocks
from mllabs.support.arrays import Floats, Matrix, csr_view, dense, is_sparse, with_values

HUGE_TERM = 1e4


def products(X: Matrix, table: Floats) -> Floats:
    """X @ table.T. For a sparse X, a table that is laid out by columns is not copied."""
    return np.asfortranarray(X @ table.T) if is_sparse(X) else np.asarray(table @ X.T).T


class Lookup:
    """`sums(X)[i, k]` is Σ_j tables[j][k, X[i, j]], to which the code -1 adds nothing."""

    def __init__(self, tables: list[Floats]) -> None:
        starts = np.cumsum([0, *(table.shape[1] for table in tables)])[:-1]
        self.slots = np.ascontiguousarray(
            np.insert(np.concatenate(tables, axis=1).T, starts, 0, axis=0)
        )
        self.offsets = (starts + np.arange(1, len(tables) + 1))[:, None]

    def sums(self, X: Matrix) -> Floats:
        if is_sparse(X):
            return self._sparse_sums(X)
        places = np.add(X.T, self.offsets, order="C")
        return np.asfortranarray(self.slots.take(places, axis=0, mode="clip").sum(axis=0))

    def _sparse_sums(self, X: Matrix) -> Floats:
        """Every row starts as if all its codes were 0. A huge term would swamp the others before
        it is taken off again, so such columns are looked up in full."""
        firsts = self.offsets[:, 0]
        zeros, is_huge = self.slots[firsts], (abs(self.slots[firsts]) > HUGE_TERM).any(axis=1)
        cells = (~is_huge[X.indices]).astype(float)
        chosen = csr_view(cells, firsts[X.indices] + X.data, X.indptr, len(self.slots))
        sums = zeros[~is_huge].sum(axis=0) - with_values(X, cells) @ zeros + chosen @ self.slots
        in_full = self.slots[dense(X[:, is_huge]) + firsts[is_huge]].sum(axis=1)
        return np.asfortranarray(sums + in_full)


def quadratic_sums(X: Matrix, centers: Floats, factors: Floats, constants: Floats) -> Floats:
    """nansum over j of factors[k, j] (X[i, j] - centers[k, j])² + constants[k, j], to ±1e300."""
    if is_sparse(X):
        return _sparse_quadratic_sums(X, centers, factors, constants)
    columns = np.ascontiguousarray(X.T)
    squares = columns - centers[:, :, None]  # (K, d, n)
    np.square(squares, out=squares)
    with np.errstate(over="ignore"):
        sums = (factors[:, None, :] @ squares)[:, 0]
        if not np.isfinite(sums).all():
            sums = (factors[:, None, :] @ np.fmax(squares, 0))[:, 0].clip(-1e300, 1e300)
            return np.asarray(sums + constants @ (columns == columns)).T
    sums += constants.sum(axis=1, keepdims=True)
    return np.asarray(sums).T


def _sparse_quadratic_sums(
    X: Matrix, centers: Floats, factors: Floats, constants: Floats
) -> Floats:
    """a (x - μ)² = a x² - 2 a μ x + a μ², but for columns in which those terms would cancel."""
    with np.errstate(over="ignore", invalid="ignore"):
        at_zero = factors * centers**2
        is_huge = ~(abs(at_zero) < HUGE_TERM).all(axis=0) | (abs(factors) > 1e50).any(axis=0)
    sums = quadratic_sums(
        dense(X[:, is_huge]), *(part[:, is_huge] for part in (centers, factors, constants))
    )
    factors, at_zero = np.where(is_huge, 0, factors), np.where(is_huge, 0, at_zero + constants)
    cells, missing = np.nan_to_num(X.data), 1.0 * np.isnan(X.data)
    for values, table in (cells**2, factors), (cells, -2 * factors * centers), (missing, -at_zero):
        sums += products(with_values(X, values), table)
    return np.asarray(sums + at_zero.sum(axis=1))


def squared_lengths(X: Floats, centers: Floats, transforms: Floats) -> Floats:
    """‖transforms[k] @ (X[i] - centers[k])‖², for rows that lie around the origin."""
    (k, d), lengths = centers.shape, np.empty((len(centers), len(X)))
    stacked, offsets = transforms.reshape(k * d, d), transforms @ centers[:, :, None]

    def fill(rows: slice) -> None:
        moved = (stacked @ X[rows].T).reshape(k, d, rows.stop - rows.start)
        moved -= offsets
        np.einsum("kdb,kdb->kb", moved, moved, out=lengths[:, rows])

    over_blocks(fill, len(X), k * d, max(2 * BLOCK_CELLS, 64 * k * d))
    return lengths.T


def softplus(z: Floats) -> Floats:
    """log(1 + exp(z)), in a form that cannot overflow."""
    return np.asarray(np.log1p(np.exp(-abs(z))) + np.maximum(z, 0))
