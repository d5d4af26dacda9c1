"""The two steps of expectation maximisation for a Gaussian mixture.

    E:  γ_ik ∝ π_k N(x_i | μ_k, Σ_k)
    M:  N_k = Σ_i γ_ik      π_k = N_k / n      μ_k = Σ_i γ_ik x_i / N_k
        Σ_k = Σ_i γ_ik (x_i - μ_k)(x_i - μ_k)ᵀ / N_k

X is (n, d); π is (K,), μ is (K, d) and Σ is (K, d, d). Both steps work on x - μ, a block of rows
at a time, so `e_step` returns a function of a block and `m_step` calls it.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from mllabs.support.arrays import Floats
from mllabs.support.parallel import over_blocks

# With each column in units of its own spread, no direction's variance goes below this.
VARIANCE_FLOOR = 1e-12

# From a block's rows and its x - μ of shape (K, d, b), to γ of shape (K, b) and Σ log p(x).
Responsibilities = Callable[[slice, Floats], tuple[Floats, float]]


class Components(NamedTuple):
    weights: Floats
    means: Floats
    covariances: Floats
    collapsed: int = 0  # how many directions are held up by the floor


def e_step(components: Components) -> Responsibilities:
    """With Σ = L Lᵀ, the exponent is -‖L⁻¹(x - μ)‖² / 2 and log |Σ| / 2 is Σ_j log L_jj."""
    factors = np.linalg.cholesky(components.covariances)
    whiten = np.linalg.inv(factors)
    log_heights = -np.log(np.sqrt(2 * np.pi) * factors.diagonal(axis1=1, axis2=2)).sum(axis=1)
    log_heights += np.log(components.weights.clip(min=1e-300))

    def weigh(_: slice, differences: Floats) -> tuple[Floats, float]:
        whitened = whiten @ differences
        log_joint = log_heights[:, None] - np.einsum("kdb,kdb->kb", whitened, whitened) / 2
        highest = log_joint.max(axis=0)
        # Below exp(-300) a share is nothing, and would slow the products as a subnormal number.
        joint = np.exp(np.maximum(log_joint - highest, -300))
        totals = joint.sum(axis=0)
        return joint / totals, float((highest + np.log(totals)).sum())

    return weigh


def m_step(X: Floats, means: Floats, weigh: Responsibilities) -> tuple[Components, float]:
    """Sums are taken about the old means, so one pass over X serves both steps.

    If a mean moves by s, the covariance about the new mean is that about the old one less s sᵀ.
    """

    def block_sums(rows: slice, differences: Floats) -> tuple[Any, ...]:
        gamma, log_likelihood = weigh(rows, differences)
        weighted = differences * gamma[:, None]
        return (
            gamma.sum(axis=1),
            weighted.sum(axis=2),
            weighted @ differences.swapaxes(1, 2),
            log_likelihood,
        )

    sizes, first, second, log_likelihood = map(
        sum, zip(*over_differences(X, means, block_sums), strict=True)
    )
    divisors = np.maximum(sizes, 1e-300)
    shifts = first / divisors[:, None]
    covariances = second / divisors[:, None, None] - shifts[:, :, None] * shifts[:, None, :]
    symmetric = (covariances + covariances.swapaxes(1, 2)) / 2
    return Components(np.asarray(sizes) / len(X), means + shifts, symmetric), log_likelihood


def over_differences(X: Floats, means: Floats, work: Callable[[slice, Floats], Any]) -> list[Any]:
    def block(rows: slice) -> Any:
        return work(rows, np.ascontiguousarray(X[rows].T) - means[:, :, None])

    return over_blocks(block, len(X), means.size, max(2**17, 4 * means.size * X.shape[1]))


def floored(components: Components, spreads: Floats) -> Components:
    """Raise only the directions that have collapsed, so that a healthy fit is left exact."""
    units = np.outer(spreads, spreads)
    variances, axes = np.linalg.eigh(components.covariances / units)
    floors = VARIANCE_FLOOR * np.maximum(variances[:, -1:], 1)
    lacking = np.maximum(floors - variances, 0)
    added = (axes * lacking[:, None, :]) @ axes.swapaxes(1, 2) * units
    return components._replace(
        covariances=components.covariances + added, collapsed=int(np.count_nonzero(lacking))
    )
