"""A Gaussian mixture, fitted by expectation maximisation.

    E:  γ_ik ∝ π_k N(x_i | μ_k, Σ_k)
    M:  N_k = Σ_i γ_ik      π_k = N_k / n      μ_k = Σ_i γ_ik x_i / N_k
        Σ_k = Σ_i γ_ik (x_i - μ_k)(x_i - μ_k)ᵀ / N_k

X is (n, d); π is (K,), μ is (K, d) and Σ is (K, d, d).
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from mllabs.features.moments import one_hot
from mllabs.models.clusterer import Clusterer
from mllabs.models.estimator import check_number
from mllabs.models.kmeans import kmeans_plus_plus, lloyd
from mllabs.speed.assignment import Points
from mllabs.support.arrays import Floats, Ints
from mllabs.support.errors import note
from mllabs.support.limits import check_dense
from mllabs.support.parallel import in_parallel, one_blas_thread, over_blocks

# With each column in units of its own spread, no direction's variance goes below this.
VARIANCE_FLOOR = 1e-12

# From a block's rows and its x - μ of shape (K, d, b), to γ of shape (K, b) and Σ log p(x).
Responsibilities = Callable[[slice, Floats], tuple[Floats, float]]


class Components(NamedTuple):
    weights: Floats
    means: Floats
    covariances: Floats
    collapsed: int = 0  # how many directions are held up by the floor


@dataclass(eq=False)
class GaussianMixture(Clusterer):
    """Keeps the best of `restarts` runs from k-means, or makes one run from `start`, which is
    (weights, means, covariances). It stops when the mean log-likelihood moves by less than
    `tolerance`; None runs every iteration.

    By hand: groups this far apart get their own means and variances.

    >>> model = GaussianMixture(2).fit([[0], [2], [100], [104]])
    >>> sorted(model.means_.ravel().tolist()), sorted(model.covariances_.ravel().tolist())
    ([1.0, 102.0], [1.0, 4.0])
    """

    restarts: int = 5
    tolerance: float | None = 1e-6

    def check_settings(self) -> None:
        super().check_settings()
        check_number("tolerance", self.tolerance or 0)

    def _learn(self, X: Floats, start: Any) -> Ints:
        check_dense(self.k * X.shape[1], 10 * X.shape[1], "the mixture's covariances and workspace")
        spreads = (X - X[0]).std(axis=0)
        spreads[spreads < 1e-140] = 1
        with one_blas_thread():
            if start is not None:
                weights, means, covariances = (np.array(part, float) for part in start[:3])
                start = Components(weights, means, covariances)
                runs = [self._run(X, floored(start, spreads), spreads)]
            else:
                points, seeds = Points(X), np.random.SeedSequence(self.seed).spawn(self.restarts)

                def restart(seed: np.random.SeedSequence) -> tuple[Components, list[float]]:
                    return self._run(X, self._from_kmeans(points, seed, spreads), spreads)

                runs = in_parallel(restart, seeds, "restarts")
            # A collapsed component has a huge likelihood and no meaning, so such runs come last.
            best, history = max(runs, key=lambda run: (-run[0].collapsed, run[1][-1]))
            self.weights_, self.means_, self.covariances_ = best[:3]
            self.iterations_ = len(history)
            responsibilities, self.log_likelihood_ = self._posterior(X)
        if best.collapsed:
            note("a component collapsed onto a point or a plane, so its variance is floored")
        if self.tolerance is not None and not self._settled(history):
            note(f"the mixture did not converge in {self.max_iterations} iterations")
        return np.asarray(responsibilities.argmax(axis=1))

    def _from_kmeans(
        self, points: Points, seed: np.random.SeedSequence, spreads: Floats
    ) -> Components:
        centers = kmeans_plus_plus(points, self.k, np.random.default_rng(seed))
        clusters = lloyd(points, centers, max_iterations=30)

        def members(rows: slice, _: Floats) -> tuple[Floats, float]:
            return one_hot(clusters.labels[rows], self.k).T, 0.0

        return floored(m_step(points.X, clusters.centers, members)[0], spreads)

    def _run(
        self, X: Floats, components: Components, spreads: Floats
    ) -> tuple[Components, list[float]]:
        history: list[float] = []
        while len(history) < self.max_iterations and not self._settled(history):
            components, log_likelihood = m_step(X, components.means, e_step(components))
            components = floored(components, spreads)
            history.append(log_likelihood / len(X))
        return components, history

    def _settled(self, history: list[float]) -> bool:
        return len(history) > 1 and abs(history[-1] - history[-2]) < (self.tolerance or 0)

    def _posterior(self, X: Floats) -> tuple[Floats, float]:
        weigh = e_step(self._as_start())
        blocks = _over_differences(X, self.means_, weigh)
        return np.hstack([block[0] for block in blocks]).T, sum(block[1] for block in blocks) / len(
            X
        )

    def _as_start(self) -> Components:
        return Components(self.weights_, self.means_, self.covariances_)

    def _assign(self, X: Floats) -> Ints:
        return np.asarray(self._posterior(X)[0].argmax(axis=1))

    def predict_proba(self, X: Any) -> Floats:
        """γ, of shape (n, K)."""
        return self._posterior(self.points(X))[0]

    def score(self, X: Any, y: object = None) -> float:
        """The mean log-likelihood."""
        return self._posterior(self.points(X))[1]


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
    """Sums are taken about the old means, so one pass over X serves both steps."""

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
        sum, zip(*_over_differences(X, means, block_sums), strict=True)
    )
    divisors = np.maximum(sizes, 1e-300)
    shifts = first / divisors[:, None]
    covariances = second / divisors[:, None, None] - shifts[:, :, None] * shifts[:, None, :]
    symmetric = (covariances + covariances.swapaxes(1, 2)) / 2
    return Components(np.asarray(sizes) / len(X), means + shifts, symmetric), log_likelihood


def _over_differences(X: Floats, means: Floats, work: Callable[[slice, Floats], Any]) -> list[Any]:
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
