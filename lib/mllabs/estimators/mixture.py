"""The mixture clusterer."""

from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np

from mllabs.estimators.clusterer import Clusterer
from mllabs.estimators.kmeans import DISTORTION, run_lloyd
from mllabs.estimators.mixture_runs import Run, Runner, last_gain
from mllabs.features.encoders import Encoder, check_counts
from mllabs.kernels.moments import moments_by_group
from mllabs.kernels.nearest_center import points_of
from mllabs.kernels.parallel import in_parallel
from mllabs.kernels.spectra import spectra
from mllabs.models.mixture import VARIANCE_FLOOR, Mixture, e_step
from mllabs.support.arrays import (
    Floats,
    Ints,
    Matrix,
    Weights,
    is_sparse,
    row_width,
    side_by_side,
    split_columns,
)
from mllabs.support.errors import DataError, check_number, note
from mllabs.support.limits import check_dense

RACE_WORK = 5 * 10**9  # that each restart may take, on large data


class Units(NamedTuple):
    """EM runs on numbers in units of their own spread, where one floor suits every column."""

    origin: Floats
    spreads: Floats

    def of_rows(self, X: Matrix) -> Matrix:
        numbers, others = split_columns(X, len(self.origin))
        rows = side_by_side([(numbers - self.origin) / self.spreads, others])
        return rows if is_sparse(rows) else np.asfortranarray(rows)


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
    by less than `tolerance`; None runs every iteration. "auto" is 1e-6 on small data, and rises
    with the work of an iteration, up to 2e-4. There, restarts compete at 20 times that.

    Numbers get a Gaussian. Categories, columns of only 0 and 1, and words get a probability in
    each component. From a `start`, which is (weights, means, covariances), it makes one run, and
    every column gets a Gaussian.
    """

    restarts: int = 5
    tolerance: float | Literal["auto"] | None = "auto"
    Learned = MixtureFit

    def check_settings(self) -> None:
        super().check_settings()
        check_number("tolerance", 0 if self.tolerance in (None, "auto") else self.tolerance)

    def _encoder(self) -> Encoder:
        return replace(super()._encoder(), finds_flags=self.start is None)

    def _learn(self, X: Matrix, weights: Weights, encoder: Encoder, earlier: Any) -> MixtureFit:
        coded = encoder.fields("categorical") + encoder.fields("text") if self.start is None else []
        sizes = [len(field.values) for field in coded]
        d = X.shape[1] - sum(sizes)
        check_counts(X[:, d:])
        check_dense(self.k * d, 10 * d, "the mixture's covariances and workspace")
        n = X.shape[0]
        _, (origin,), (variances,) = moments_by_group(X[:, :d], np.zeros(n, int), 1, weights)
        spreads = np.sqrt(np.where(variances > 1e-280, variances, 1))
        units = earlier.units if earlier else Units(origin, spreads)
        runner = Runner(units.of_rows(X), sizes, weights, self.max_iterations)
        work = n * self.k * (d * d + 10 * row_width(X))  # of an iteration
        rough, tolerance = self._tolerances(work)
        if earlier or self.start is not None:
            best = runner.run(earlier.mixture if earlier else self._checked_start(units), tolerance)
        else:
            points = points_of(X)
            starts = self._restarts(points, weights, lambda c: run_lloyd(points, c, weights, 30))
            racer = runner
            if rough > tolerance:
                most = min(max(RACE_WORK // work, 2), self.max_iterations)
                racer = runner._replace(max_iterations=most)
                if n < self.k * d:  # every run must collapse, so EM cannot tell them apart
                    starts = [min(starts, key=DISTORTION)]
            runs = in_parallel(lambda s: racer.from_clusters(s.labels, self.k, rough), starts, "EM")
            best = runner.finished(max(runs, key=Run.merit), tolerance)
        if best.collapsed:
            note("a component collapsed onto a point or a plane, so its variance is floored")
        if self.tolerance is not None and last_gain(best.history) >= tolerance:
            note(f"the mixture did not converge in {self.max_iterations} iterations")
        return _in_own_units(best, units)

    def _tolerances(self, work: int) -> tuple[float, float]:
        """That at which restarts compete, and that at which the best one ends."""
        if self.tolerance != "auto":
            return self.tolerance or 0, self.tolerance or 0
        tolerance = min(max(1e-11 * work, 1e-6), 2e-4)
        return 20 * tolerance if tolerance > 1e-6 else tolerance, tolerance

    def _checked_start(self, units: Units) -> Mixture:
        parts, (origin, spreads) = [np.array(part, float) for part in self.start[:3]], units
        shapes = [(self.k, *[len(origin)] * rank) for rank in range(3)]
        if [part.shape for part in parts] != shapes or not all(np.isfinite(p).all() for p in parts):
            raise DataError(f"`start` must be finite weights, means and covariances: {shapes}")
        means, covariances = (parts[1] - origin) / spreads, parts[2] / np.outer(spreads, spreads)
        return Mixture(parts[0], means, covariances, means[:, :0])

    def _posterior(self, X: Matrix) -> tuple[Floats, Floats]:
        return e_step(self.learned.units.of_rows(X), self.learned.mixture)

    def _assign(self, X: Matrix) -> Ints:
        return np.asarray(self._posterior(X)[0].argmax(axis=1))

    def predict_proba(self, X: Any) -> Floats:
        """γ, of shape (n, K)."""
        return self._posterior(self.points(X))[0]

    def score(self, X: Any, y: object = None, sample_weight: Any = None) -> float:
        """The mean log-likelihood."""
        mean = np.average(self._posterior(self.points(X))[1], weights=sample_weight)
        return float(mean - np.log(self.learned.units.spreads).sum())


def _in_own_units(run: Run, units: Units) -> MixtureFit:
    (mixture, labels, history, collapsed), covariances = run, run.mixture.covariances.copy()
    for covariance in covariances:
        if collapsed:
            (variances,), (axes,) = spectra(covariance[None], VARIANCE_FLOOR)
            covariance += (axes * np.maximum(VARIANCE_FLOOR - variances, 0)) @ axes.T
        covariance *= np.outer(units.spreads, units.spreads)
    means = mixture.means * units.spreads + units.origin
    parameters = mixture._replace(means=means, covariances=covariances)
    history = [value - float(np.log(units.spreads).sum()) for value in history]
    course = history[-1], history, len(history) - 1, collapsed
    return MixtureFit(*parameters, labels, *course, units, mixture)
