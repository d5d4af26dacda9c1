"""Naive Bayes on categories. Training only counts, and prediction adds up logs.

X is (n, p), where X[i, j] is the position of row i's value among the |V_j| values of feature j,
or -1 if it is missing. y is (n,), with classes from 0 to K - 1. The handout's smoothing is 1.

By hand: after sun, sun and rain, a sunny day is 3/5 · 3/4 for class 0 and 2/5 · 1/3 for class 1.

>>> N_k, tables = count(np.array([[0], [0], [1]]), np.array([0, 0, 1]), sizes=[2], classes=2)
>>> score = scorer(log_prior(N_k, 1), [log_conditionals(N, 1) for N in tables])
>>> (60 * np.exp(score(np.array([[0]])))).round(9)
array([[27.,  8.]])
"""

from collections.abc import Callable

import numpy as np

from mllabs.kernels.rowwise import Lookup
from mllabs.kernels.sums import count_values
from mllabs.models.multinomial import LOG_ZERO
from mllabs.support.arrays import Array, Floats, Ints, Weights


def count(
    X: Ints, y: Ints, sizes: list[int], classes: int, weights: Weights = None
) -> tuple[Array, list[Array]]:
    N_k = np.bincount(y, weights, classes)  # the rows of class k
    tables = count_values(X, sizes, y, classes, weights)  # tables[j][k, v] = N_kjv: x_j = v too
    return N_k, tables


def log_prior(N_k: Array, smoothing: float) -> Floats:
    """log p(y = k), of shape (K,)."""
    n, K = N_k.sum(), len(N_k)
    with np.errstate(divide="ignore"):  # p(y = k) = (N_k + 1) / (n + K)
        return np.asarray(np.log(N_k + smoothing) - np.log(n + smoothing * K))


def log_conditionals(N_kjv: Array, smoothing: float) -> Floats:
    """log p(x_j = v | y = k) for one feature j, of shape (K, |V_j|), or for a stack of them."""
    N_kj, V_j = N_kjv.sum(axis=-1, keepdims=True), N_kjv.shape[-1]  # N_kj leaves out missing cells
    with np.errstate(divide="ignore", invalid="ignore"):
        # p(x_j = v | y = k) = (N_kjv + 1) / (N_kj + |V_j|)
        logs = np.log(N_kjv + smoothing) - np.log(N_kj + smoothing * V_j)
        # Only without smoothing: 0 / 0 is taken as 1 / |V_j|, and log 0 as -1e50.
        return np.asarray(np.nan_to_num(logs, nan=-np.log(V_j), neginf=LOG_ZERO))


def scorer(log_priors: Floats, log_tables: list[Floats]) -> Callable[[Ints], Floats]:
    """From rows to their (n, K) scores."""
    lookup = Lookup(log_tables)  # lookup.sums(X)[i, k] = Σ_j log_tables[j][k, X[i, j]]
    return lambda X: log_priors + lookup.sums(X)  # log p(y = k) + Σ_j log p(x_j | y = k)


def best_class(scores: Floats) -> Ints:
    """The prediction, ŷ = argmax_k score(k). Every classifier ends with this step."""
    highest = scores.max(axis=1, keepdims=True)
    tied = scores >= highest - 1e-14 * (abs(highest) + 100)  # equal on paper, but for rounding
    return np.asarray(tied.argmax(axis=1))  # the first of them
