"""Naive Bayes on numbers: in class k, feature j is normal with mean μ_kj and variance σ²_kj.

X is (n, d), with NaN for a missing cell, and μ and σ² are (K, d).

By hand: class 1 is constant, so it borrows the pooled variance, (2 · 4 + 2 · 0) / 4.

>>> fit(np.array([[1], [5], [9], [9]]), np.array([0, 0, 1, 1]), classes=2).variances.ravel()
array([4., 2.])
"""

from collections.abc import Callable

import numpy as np

from mllabs.kernels.moments import Moments, median_gaps, moments_by_group
from mllabs.kernels.rowwise import quadratic_sums
from mllabs.support.arrays import Array, Floats, Ints, Matrix, Weights


def fit(X: Matrix, y: Ints, classes: int, weights: Weights = None) -> Moments:
    """The maximum-likelihood estimates, wherever a class's rows can give them."""
    found = counts, means, variances = moments_by_group(X, y, classes, weights)
    mean, pooled, overall = across_classes(found)
    # A class that is constant in a column, or narrower than the steps between its values, would
    # get a spike that outweighs every other column. Rounding to a step adds step² / 12.
    narrow = variances <= pooled / 100
    steps = np.zeros(len(mean))
    doubtful = (narrow & (variances > 0)).any(axis=0)
    steps[doubtful] = median_gaps(X[:, doubtful])
    # Where every class is constant, the column tells them apart, and the spike is deserved.
    borrowed = np.where(pooled > 0, pooled, 1e-9 * overall)
    variances = np.where(narrow & (variances <= steps**2 / 12), borrowed, variances)
    # A class that never had a value in a column is like all classes together.
    seen = counts > 0
    return Moments(counts, np.where(seen, means, mean), np.where(seen, variances, overall))


def across_classes(moments: Moments) -> tuple[Floats, Floats, Floats]:
    """Each column's mean, its variance within the classes (pooled), and its whole variance."""
    counts, means, variances = moments
    shares = counts / counts.sum(axis=0).clip(min=1e-300)
    origin = means[shares.argmax(axis=0), np.arange(means.shape[1])]  # the largest class's mean
    mean = origin + (shares * (means - origin)).sum(axis=0)  # exact where the column is constant
    pooled = (shares * variances).sum(axis=0)
    return mean, pooled, pooled + (shares * (means - mean) ** 2).sum(axis=0)


def log_density_terms(variances: Floats) -> tuple[Floats, Floats]:
    """a and b of log p(x_j | k) = a (x_j - μ_kj)² + b. A constant column favours no class."""
    varies = (variances > 1e-300).all(axis=0)
    variances = np.where(varies, variances, 1)
    return varies * -1 / (2 * variances), varies * -np.log(2 * np.pi * variances) / 2


def scorer(means: Floats, variances: Floats) -> Callable[[Array], Floats]:
    """From rows to Σ_j log p(x_j | k), of shape (n, K)."""
    a, b = log_density_terms(variances)
    return lambda X: quadratic_sums(X, means, a, b)
