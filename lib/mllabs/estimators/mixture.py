"""The mixture clusterer."""

from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from mllabs.estimators.clusterer import Clusterer
from mllabs.estimators.kmeans import run_lloyd
from mllabs.features.encoders import Encoder, VectorEncoder, check_counts
from mllabs.kernels.nearest_center import Points
from mllabs.kernels.sums import moments_by_group, one_hot
from mllabs.models.mixture import VARIANCE_FLOOR, Mixture, e_step, em, m_step
from mllabs.support.arrays import Floats, Ints, Weights
from mllabs.support.errors import DataError, check_number, note
from mllabs.support.limits import check_dense


class Units(NamedTuple):
    """EM runs on numbers in units of their own spread, where one floor suits every column."""

    origin: Floats
    spreads: Floats

    def of_rows(self, X: Floats) -> Floats:
        X, d = np.array(X, order="F"), len(self.origin)
        X[:, :d] -= self.origin
        X[:, :d] /= self.spreads
        return X


class MixtureFit(NamedTuple):
    weights: Floats
    means: Floats  # of the numeric columns
    covariances: Floats
    shares: Floats  # of the categories and words
    labels: Ints
    log_likelihood: float  # the mean over the rows
    log_likelihoods: list[float]  # at the start, and after each iteration
    iterations: int
    collapsed: int  # how many directions are held up by the floor
    units: Units
    mixture: Mixture  # in those units


@dataclass(eq=False)
class GaussianMixture(Clusterer):
    """Keeps the best of `restarts` runs from k-means. It stops when the mean log-likelihood moves
    by less than `tolerance`; None runs every iteration.

    Numbers get a Gaussian. Categories, columns of only 0 and 1, and words get a probability in
    each component. From a `start`, which is (weights, means, covariances), it makes one run, and
    every column gets a Gaussian.
    """

    restarts: int = 5
    tolerance: float | None = 1e-6
    Learned = MixtureFit

    def check_settings(self) -> None:
        super().check_settings()
        check_number("tolerance", self.tolerance or 0)

    def _encoder(self) -> Encoder:
        return VectorEncoder(scale=self.scale, finds_flags=self.start is None)

    def _learn(self, X: Floats, weights: Weights, encoder: Encoder, earlier: Any) -> MixtureFit:
        coded = encoder.fields("categorical") + encoder.fields("text") if self.start is None else []
        sizes = [len(field.values) for field in coded]
        d = X.shape[1] - sum(sizes)
        check_counts(X[:, d:])
        check_dense(self.k * d, 10 * d, "the mixture's covariances and workspace")
        _, (origin,), (variances,) = moments_by_group(X[:, :d], np.zeros(len(X), int), 1, weights)
        spreads = np.sqrt(np.where(variances > 1e-280, variances, 1))
        units = earlier.units if earlier else Units(origin, spreads)
        rows, each = units.of_rows(X), np.ones((len(X), 1)) if weights is None else weights[:, None]

        def run(start: Mixture) -> MixtureFit:
            history: list[float] = []
            for step in islice(em(rows, start, sizes, weights), self.max_iterations + 1):
                history.append(step[2] - float(np.log(units.spreads).sum()))
                if self._settled(history):
                    break
            return _in_own_units(step[0], step[1].argmax(axis=1), history, units)

        def from_kmeans(centers: Floats) -> MixtureFit:
            gamma = one_hot(run_lloyd(points, centers, weights, 30).labels, self.k) * each
            start = m_step(rows, gamma, sizes)  # EM could never raise a share of 0
            shares = 0.9 * start.shares + 0.1 * start.weights @ start.shares
            return run(start._replace(shares=shares))

        if earlier or self.start is not None:
            runs = [run(earlier.mixture if earlier else self._checked_start(units))]
        else:
            runs = self._restarts(points := Points(X), weights, from_kmeans)
        # A collapsed component has a huge likelihood and no meaning, so such runs come last.
        best = max(runs, key=lambda fit: (-fit.collapsed, fit.log_likelihood))
        if best.collapsed:
            note("a component collapsed onto a point or a plane, so its variance is floored")
        if self.tolerance is not None and not self._settled(best.log_likelihoods):
            note(f"the mixture did not converge in {self.max_iterations} iterations")
        return best

    def _checked_start(self, units: Units) -> Mixture:
        parts, (origin, spreads) = [np.array(part, float) for part in self.start[:3]], units
        shapes = [(self.k, *[len(origin)] * rank) for rank in range(3)]
        if [part.shape for part in parts] != shapes or not all(np.isfinite(p).all() for p in parts):
            raise DataError(f"`start` must be finite weights, means and covariances: {shapes}")
        means, covariances = (parts[1] - origin) / spreads, parts[2] / np.outer(spreads, spreads)
        return Mixture(parts[0], means, covariances, means[:, :0])

    def _settled(self, history: list[float]) -> bool:
        return len(history) > 1 and abs(history[-1] - history[-2]) < (self.tolerance or 0)

    def _posterior(self, X: Floats) -> tuple[Floats, Floats]:
        return e_step(self.learned.units.of_rows(X), self.learned.mixture)

    def _assign(self, X: Floats) -> Ints:
        return np.asarray(self._posterior(X)[0].argmax(axis=1))

    def predict_proba(self, X: Any) -> Floats:
        """γ, of shape (n, K)."""
        return self._posterior(self.points(X))[0]

    def score(self, X: Any, y: object = None, sample_weight: Any = None) -> float:
        """The mean log-likelihood."""
        mean = np.average(self._posterior(self.points(X))[1], weights=sample_weight)
        return float(mean - np.log(self.learned.units.spreads).sum())


def _in_own_units(mixture: Mixture, labels: Ints, history: list[float], units: Units) -> MixtureFit:
    variances, axes = np.linalg.eigh(mixture.covariances)
    lacking = np.maximum(VARIANCE_FLOOR - variances, 0)
    floored = mixture.covariances + (axes * lacking[:, None, :]) @ axes.swapaxes(1, 2)
    means = mixture.means * units.spreads + units.origin
    covariances = floored * np.outer(units.spreads, units.spreads)
    course = history[-1], history, len(history) - 1, int(np.count_nonzero(lacking))
    parameters = mixture._replace(means=means, covariances=covariances)
    return MixtureFit(*parameters, labels, *course, units, mixture)
