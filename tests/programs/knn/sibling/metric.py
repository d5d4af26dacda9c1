"""My own table of squared distances."""

import numpy as np


def all_pairs(left, right):
    """Entry (i, j) belongs to row i of left and row j of right."""
    left = np.array(left, dtype="float64")
    right = np.array(right, dtype="float64")
    left_part = np.linalg.norm(left, axis=1, keepdims=True) ** 2
    right_part = np.linalg.norm(right, axis=1, keepdims=True) ** 2
    return left_part + right_part.T - 2.0 * np.inner(left, right)
