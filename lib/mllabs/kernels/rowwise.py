"""Sums over each row's columns, for K sets of parameters at once.

Each result is (n, K), laid out by columns: numpy then finds a row's sum or maximum quickly.
"""

import numpy as np

from mllabs.kernels.parallel import BLOCK_CELLS, over_blocks
from mllabs.support.arrays import Array, Floats, Ints, Matrix, is_sparse


def products(X: Matrix, table: Floats) -> Floats:
    """X @ table.T. For a sparse X, a table that is laid out by columns is not copied."""
    return np.asfortranarray(X @ table.T) if is_sparse(X) else np.asarray(table @ X.T).T


class Lookup:
    """`sums(X)[i, k]` is Σ_j tables[j][k, X[i, j]], to which the code -1 adds nothing."""

    def __init__(self, tables: list[Floats]) -> None:
        padded = [np.vstack([np.zeros(len(table)), table.T]) for table in tables]
        self.slots = np.vstack(padded)
        self.offsets = np.cumsum([1, *map(len, padded)])[:-1, None]

    def sums(self, X: Ints) -> Floats:
        places = np.add(X.T, self.offsets, order="C")
        return np.asfortranarray(self.slots.take(places, axis=0, mode="clip").sum(axis=0))


def quadratic_sums(X: Array, centers: Floats, factors: Floats, constants: Floats) -> Floats:
    """nansum over j of factors[k, j] (X[i, j] - centers[k, j])² + constants[k, j], to ±1e300."""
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
