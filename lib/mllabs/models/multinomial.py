"""Multinomial Naive Bayes: a document is a bag of words, drawn with its class's probabilities.

X is (n, V) counts, dense or sparse.

By hand: with a smoothing of 1, θ is (4/6, 2/6) for class 0 and (1/4, 3/4) for class 1.

>>> counts = count(np.array([[3, 1], [0, 2]]), np.array([0, 1]), classes=2)
>>> (12 * word_probabilities(counts.word_counts, 1)).round(9)
array([[8., 4.],
       [3., 9.]])
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mllabs.kernels.rowwise import products
from mllabs.kernels.sums import sums_by_group
from mllabs.support.arrays import Array, Floats, Ints, Matrix, Weights

# The handout's log 0. Being finite, it lets the class with the fewest impossible words win.
LOG_ZERO = -1e50


class WordCounts(NamedTuple):
    class_counts: Array  # N_k: the documents of class k
    word_counts: Floats  # N_kw: how often word w occurs in them


def count(X: Matrix, y: Ints, classes: int, weights: Weights = None) -> WordCounts:
    return WordCounts(np.bincount(y, weights, classes), sums_by_group(X, y, classes, weights))


def class_probabilities(N_k: Array) -> Floats:
    return np.asarray(N_k / N_k.sum())  # π_k = N_k / n


def word_probabilities(N_kw: Floats, smoothing: float) -> Floats:
    """θ_kw = (N_kw + α) / Σ_v (N_kv + α), of shape (K, V), and 0 where that is 0 / 0."""
    smoothed = N_kw + smoothing
    return np.asarray(smoothed / smoothed.sum(axis=1, keepdims=True).clip(min=1e-300))


def split_logs(theta: Floats) -> tuple[Floats, Array]:
    """log θ with 0 for log 0, and where θ is 0. A word that no class can have is ignored."""
    if not (zero := theta == 0).any():
        return np.log(theta), zero
    return np.log(np.where(zero, 1, theta)), zero & ~zero.all(axis=0)


def log_probabilities(theta: Floats) -> Floats:
    """log θ as it is scored."""
    logs, impossible = split_logs(theta)
    return np.asarray(logs + LOG_ZERO * impossible)


def scorer(
    log_prior: Floats | float, logs: Floats, impossible: Array | bool = False
) -> Callable[[Matrix], Floats]:
    """From documents to their (n, K) scores. `categorical.best_class` takes the argmax."""
    logs = np.asfortranarray(logs)
    hits = np.asfortranarray(impossible, float) if np.any(impossible) else None

    def scores(X: Matrix) -> Floats:
        total = log_prior + products(X, logs)  # log π_k + Σ_w x_w log θ_kw
        # The log 0 terms are counted and multiplied once, so that rounding cannot break a tie.
        return total if hits is None else total + LOG_ZERO * products(X, hits)

    return scores
