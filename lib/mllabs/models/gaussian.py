"""The likelihood of numeric columns.

    log p(x_j | k) = -(x_j - μ_kj)² / (2 σ²_kj) - log(2π σ²_kj) / 2

μ and σ² are each class's maximum-likelihood estimates, of shape (K, d).
"""

import numpy as np

from mllabs.features.moments import Moments, overall
from mllabs.support.arrays import Array, Floats
from mllabs.support.parallel import over_blocks

# No σ² goes below this share of its own column's variance, so no column's unit affects another.
VARIANCE_FLOOR = 1e-9


class Gaussians:
    def __init__(self, moments: Moments) -> None:
        together, seen = overall(moments), moments.counts > 0
        within = (moments.counts * moments.variances).sum(axis=0) / np.maximum(together.counts, 1)
        floor = VARIANCE_FLOOR * np.where(within > 0, within, together.variances)
        varies = floor > 1e-300  # a constant column favours no class, and is skipped
        # A class that never had a value in a column borrows that of all classes together.
        self.means = np.where(seen, moments.means, together.means)
        self.variances = np.maximum(np.where(seen, moments.variances, together.variances), floor)
        usable = np.where(varies, self.variances, 1)
        self.curvatures = varies * -0.5 / usable
        self.constants = varies * -0.5 * np.log(2 * np.pi * usable)

    def log_likelihood(self, X: Array, complete: bool) -> Floats:
        """(n, K), summed over the columns that are not missing."""
        sums = np.empty((len(self.means), len(X)))
        all_constants = self.constants.sum(axis=1, keepdims=True)

        def fill(rows: slice) -> None:
            columns = np.ascontiguousarray(X[rows].T)  # (d, b)
            squares = columns - self.means[:, :, None]  # (K, d, b)
            np.square(squares, out=squares)
            if complete:
                constants = all_constants
            else:
                np.fmax(squares, 0, out=squares)  # NaN becomes 0
                constants = self.constants @ (columns == columns)
            with np.errstate(over="ignore"):
                exponents = (self.curvatures[:, None, :] @ squares)[:, 0]
            sums[:, rows] = np.maximum(exponents, -1e300) + constants

        over_blocks(fill, len(X), self.means.size, max(2**18, 64 * self.means.size))
        return sums.T

    def log_densities(self, X: Array, classes: Array) -> Floats:
        """(n, d): each cell's term under its row's given class, and 0 where it is missing."""
        terms = self.curvatures[classes] * (X - self.means[classes]) ** 2 + self.constants[classes]
        return np.asarray(np.nan_to_num(terms))
