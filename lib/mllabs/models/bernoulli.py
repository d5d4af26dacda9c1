"""Bernoulli Naive Bayes: each word is a coin, present or absent.

X is (n, d) of 0 and 1, dense or sparse. `multinomial.count` gives N_k, the documents of class k,
and N_kj, those of them that have word j. The prior is π_k = N_k / n.

By hand: a word in 0 of 1 documents of class 0, and in 2 of 2 of class 1.

>>> (12 * presence_probabilities(np.array([[0], [2]]), np.array([1, 2]), 1)).round(9).ravel()
array([4., 9.])
"""

from collections.abc import Callable

import numpy as np

from mllabs.models import multinomial
from mllabs.models.multinomial import LOG_ZERO, split_logs
from mllabs.support.arrays import Array, Floats, Matrix


def presence_probabilities(N_kj: Array, N_k: Array, smoothing: float) -> Floats:
    """μ_kj = (1 + N_kj) / (2 + N_k) at the handout's smoothing of 1, and 0 for 0 / 0."""
    return np.asarray((smoothing + N_kj) / (2 * smoothing + N_k[:, None]).clip(min=1e-300))


def scorer(log_prior: Floats, present: Floats, absent: Floats) -> Callable[[Matrix], Floats]:
    """From documents to their (n, K) scores, given μ and 1 - μ:

        log π_k + Σ_j x_j log μ_kj + (1 - x_j) log(1 - μ_kj)
        = log π_k + Σ_j log(1 - μ_kj) + Σ_j x_j log(μ_kj / (1 - μ_kj))

    In the second form only the words that are present cost any work.
    """
    (log_present, never), (log_absent, always) = split_logs(present), split_logs(absent)
    affine = multinomial.scorer(log_prior + log_absent.sum(axis=1), log_present - log_absent)
    if not (never.any() or always.any()):
        return affine
    # The log 0 terms: the document's words that are never there, and absent ones that always are.
    hits = multinomial.scorer(always.sum(axis=1), never.astype(float) - always)
    return lambda X: affine(X) + LOG_ZERO * hits(X)


def affine_weights(log_prior: Floats, present: Floats, absent: Floats) -> tuple[float, Floats]:
    """α_0 and α for two classes: the second is predicted where α_0 + α·x > 0."""
    log_present, log_absent = split_logs(present)[0], split_logs(absent)[0]
    constants, log_odds = log_prior + log_absent.sum(axis=1), log_present - log_absent
    return float(constants[1] - constants[0]), log_odds[1] - log_odds[0]
