"""A Gaussian mixture: p(x) = Σ_k π_k N(x | μ_k, Σ_k), fitted by repeating the steps of em.py.

X is (n, d); π is (K,), μ is (K, d) and Σ is (K, d, d).
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mllabs.features.moments import one_hot
from mllabs.models.clusterer import Clusterer
from mllabs.models.em import Components, e_step, floored, m_step, over_differences
from mllabs.models.estimator import check_number
from mllabs.models.kmeans import kmeans_plus_plus, lloyd
from mllabs.speed.assignment import Points
from mllabs.support.arrays import Floats, Ints
from mllabs.support.errors import DataError, note
from mllabs.support.limits import check_dense
from mllabs.support.parallel import one_blas_thread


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
                runs = [self._run(X, floored(self._checked(start, X.shape[1]), spreads), spreads)]
            else:
                points = Points(X)
                runs = self._each_restart(
                    lambda rng: self._run(X, self._from_kmeans(points, rng, spreads), spreads)
                )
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

    def _checked(self, start: Any, d: int) -> Components:
        parts = [np.array(part, float) for part in start[:3]]
        shapes = [(self.k,), (self.k, d), (self.k, d, d)]
        if [part.shape for part in parts] != shapes or not all(np.isfinite(p).all() for p in parts):
            raise DataError(f"`start` must be finite weights, means and covariances: {shapes}")
        return Components(parts[0], parts[1], parts[2])

    def _from_kmeans(self, points: Points, rng: np.random.Generator, spreads: Floats) -> Components:
        centers = kmeans_plus_plus(points, self.k, rng)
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
        blocks = over_differences(X, self.means_, weigh)
        gammas, log_likelihoods = zip(*blocks, strict=True)
        return np.hstack(gammas).T, sum(log_likelihoods) / max(len(X), 1)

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
