"""Euclidean distance, for nearest neighbours and k-means: ‖a - b‖² = Σ_j (a_j - b_j)².

Differences come first, in float64. The quicker ‖a‖² - 2 a·b + ‖b‖² loses every digit when the
points are close together and far from the origin, so speed/ uses it only to rule points out.
"""

import numpy as np

from mllabs.support.arrays import Floats, Ints, Matrix, is_sparse, row_width, squared_norms
from mllabs.support.parallel import row_blocks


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


def nearest_directly(queries: Floats, X: Floats, k: int) -> tuple[Ints, Floats]:
    """Each query's k nearest rows of X and their distances. Of equals, the lower row is nearer."""
    distances = all_distances(queries, X)
    rows = np.argsort(distances, axis=1, kind="stable")[:, :k]
    return rows, np.take_along_axis(distances, rows, axis=1)
