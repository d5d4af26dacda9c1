"""Squared Euclidean distances: ‖a - b‖² = Σ_j (a_j - b_j)².

Differences come first, in float64. The quicker ‖a‖² - 2 a·b + ‖b‖² loses every digit when the
points are close together and far from the origin, so it serves only to rule points out.
"""

import numpy as np

from mllabs.kernels.parallel import over_blocks, row_blocks
from mllabs.support.arrays import (
    Floats,
    Ints,
    Matrix,
    dense,
    filled_columns,
    is_sparse,
    row_width,
    stored_rows,
    with_values,
)

SUMMED_AT_ONCE = 4096  # einsum cuts a row above 8192 columns at places that depend on the others


def squared_norms(X: Matrix) -> Floats:
    """(X * X).sum(axis=1) of a float matrix. A row rounds alike alone and among others."""
    if is_sparse(X):
        if X.format == "csr" and X.has_canonical_format:
            return np.asarray(with_values(X, np.square(X.data, dtype=float)) @ np.ones(X.shape[1]))
        return np.asarray(X.multiply(X).sum(axis=1)).ravel()
    if X.shape[1] <= SUMMED_AT_ONCE:
        return np.asarray(np.einsum("ij,ij->i", X, X))
    starts = range(0, X.shape[1], SUMMED_AT_ONCE)
    return np.asarray(sum(squared_norms(X[:, j : j + SUMMED_AT_ONCE]) for j in starts))


def pair_distances(A: Matrix, a_rows: Ints, B: Matrix, b_rows: Ints) -> Floats:
    """‖A[a_rows[i]] - B[b_rows[i]]‖² for each i, a block at a time."""
    distances = np.empty(len(a_rows))
    for pairs in row_blocks(len(a_rows), row_width(A), 2**20 if is_sparse(A) else 2**16):
        if is_sparse(A):
            differences = A[a_rows[pairs]] - B[b_rows[pairs]]
        else:
            differences = A.take(a_rows[pairs], axis=0).astype(float, copy=False)
            differences -= B.take(b_rows[pairs], axis=0)
        distances[pairs] = squared_norms(differences)
    return distances


def all_distances(A: Floats, B: Floats) -> Floats:
    """(len(A), len(B)) squared distances between dense rows.

    >>> all_distances(np.array([[0.0, 0.0]]), np.array([[3.0, 4.0], [1.0, 0.0]]))
    array([[25.,  1.]])
    """
    distances = np.empty((len(A), len(B)))
    for rows in row_blocks(len(A), B.size):
        differences = np.subtract(A[rows, None], B, dtype=float, order="C")
        flat = differences.reshape(distances[rows].size, B.shape[1])
        distances[rows] = squared_norms(flat).reshape(-1, len(B))
    return distances


def own_distances(X: Matrix, centers: Floats, labels: Ints) -> Floats:
    """‖X[i] - centers[labels[i]]‖² for each row."""
    if is_sparse(X):  # ‖μ‖² + Σ x (x - 2μ), but for the columns that may lie far from 0
        filled, rows, others = filled_columns(X), stored_rows(X), np.ones(X.shape[1])
        others[filled] = 0
        terms = others[X.indices] * X.data * (X.data - 2 * centers[labels[rows], X.indices])
        rest = squared_norms(centers * others)[labels] + np.bincount(rows, terms, len(labels))
        return np.asarray(
            rest.clip(min=0) + own_distances(dense(X[:, filled]), centers[:, filled], labels)
        )

    def block(rows: slice) -> Floats:
        return squared_norms(X[rows] - centers.take(labels[rows], axis=0))

    return np.concatenate(over_blocks(block, *X.shape))
