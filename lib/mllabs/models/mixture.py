"""A Gaussian mixture, p(x) = Σ_k π_k N(x | μ_k, Σ_k), fitted by expectation maximisation.

X is (n, d), in units near its own spread. Further columns may hold one-hot categories or word
counts, which have no Gaussian: a component draws category v with probability θ_kv instead.

By hand: groups this far apart get their own means and variances.

>>> X = np.array([[0.0], [2], [100], [104]])
>>> start = Mixture(np.full(2, 0.5), X[[0, 3]], np.ones((2, 1, 1)), np.ones((2, 0)))
>>> mixture = m_step(X, e_step(X, start)[0])
>>> mixture.means.ravel(), mixture.covariances.ravel()
(array([  1., 102.]), array([1., 4.]))
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from mllabs.kernels.moments import scatter_matrices
from mllabs.kernels.rowwise import products, squared_lengths
from mllabs.kernels.spectra import spectra
from mllabs.models.softmax import normalize
from mllabs.support.arrays import Floats, Matrix, Weights, split_columns

# A component on a point or a plane would have an infinite density. With every variance at or above
# this floor, each step still finds the best of the mixtures allowed, so the likelihood never falls.
VARIANCE_FLOOR = 1e-12
TINY = 1e-300  # stands in for 0 under a logarithm or a division


class Mixture(NamedTuple):
    weights: Floats  # π, (K,)
    means: Floats  # μ, (K, d)
    covariances: Floats  # Σ, (K, d, d)
    shares: Floats  # θ, (K, categories): each category's probability


def log_gaussian(X: Floats, means: Floats, covariances: Floats) -> Floats:
    """(n, K): log N(x | μ, Σ) = -((x - μ)ᵀ Σ⁻¹ (x - μ) + log |2π Σ|) / 2."""
    variances, axes = spectra(covariances, VARIANCE_FLOOR)  # Σ = axes · diag(variances) · axesᵀ
    variances = variances.clip(min=VARIANCE_FLOOR)
    root_of_inverse = np.divide(axes.swapaxes(1, 2), np.sqrt(variances)[:, :, None], order="C")
    exponents = squared_lengths(X, means, root_of_inverse)  # (x - μ)ᵀ Σ⁻¹ (x - μ)
    exponents += np.log(2 * np.pi * variances).sum(axis=1)  # log |2π Σ|
    exponents /= -2
    return exponents


def e_step(X: Matrix, mixture: Mixture) -> tuple[Floats, Floats]:
    """The responsibilities γ, of shape (n, K), and each row's log p(x)."""
    numbers, categories = split_columns(X, mixture.means.shape[1])
    gamma = log_gaussian(numbers, mixture.means, mixture.covariances)
    gamma += np.log(mixture.weights + TINY)  # log π_k N(x_n | μ_k, Σ_k)
    if categories.shape[1]:
        gamma += products(categories, np.log(mixture.shares + TINY))  # + Σ_v x_nv log θ_kv
    # A softmax, in place: γ_nk = π_k N(x_n | μ_k, Σ_k) / Σ_j π_j N(x_n | μ_j, Σ_j)
    highest, total = normalize(gamma.T)
    return gamma, highest + np.log(total)  # log p(x_n): the log of that denominator


def m_step(X: Matrix, gamma: Floats, sizes: Sequence[int] = ()) -> Mixture:
    """The maximum of the expected log-likelihood, Σ_n Σ_k γ_nk log π_k N(x_n | μ_k, Σ_k).
    `sizes` says how many of the last columns belong to each categorical feature."""
    numbers, categories = split_columns(X, X.shape[1] - sum(sizes))
    N_k = gamma.sum(axis=0) + TINY  # N_k = Σ_n γ_nk
    pi = N_k / N_k.sum()  # π_k = N_k / n
    means = gamma.T @ numbers / N_k[:, None]  # μ_k = Σ_n γ_nk x_n / N_k
    # Σ_k = Σ_n γ_nk (x_n - μ_k)(x_n - μ_k)ᵀ / N_k
    covariances = scatter_matrices(numbers, means, gamma) / N_k[:, None, None]
    # N_kv = Σ_n γ_nk x_nv
    counts = np.hsplit(gamma.T @ categories, np.cumsum(sizes, dtype=int))[:-1]
    shares = [N_kv / (N_kv.sum(axis=1, keepdims=True) + TINY) for N_kv in counts]  # θ_kv
    return Mixture(pi, means, covariances, np.hstack([means[:, :0], *shares]))


def em(
    X: Matrix, mixture: Mixture, sizes: Sequence[int] = (), row_weights: Weights = None
) -> Iterator[tuple[Mixture, Floats, float]]:
    """The start, then each iteration's mixture, with its γ and its mean log-likelihood."""
    while True:
        gamma, log_likelihoods = e_step(X, mixture)
        yield mixture, gamma, float(np.average(log_likelihoods, weights=row_weights))
        mixture = m_step(X, gamma if row_weights is None else gamma * row_weights[:, None], sizes)
