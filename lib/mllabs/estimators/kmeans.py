"""The k-means clusterer."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from mllabs.estimators.clusterer import Clusterer
from mllabs.features.encoders import Encoder
from mllabs.kernels.nearest_center import AnyPoints, near_origin, points_of
from mllabs.kernels.parallel import in_parallel
from mllabs.kernels.row_space import is_wide, row_space
from mllabs.kernels.sums import GroupMeans
from mllabs.kernels.transfers import swapped, transferred
from mllabs.models.kmeans import distortion, lloyd, refill_empty
from mllabs.support.arrays import Floats, Ints, Matrix, Weights
from mllabs.support.errors import DataError, note

# On large data, restarts stop when a step moves this share of the points. Only the best few go on.
ROUGHLY_SETTLED, FINALISTS, TRANSFER_ROUNDS, SWAP_ROUNDS = 0.01, 2, 30, 3
OVERSHOOT = 1.8
FEW_POINTS = 3000  # among which more swaps cost little
DISTORTION = attrgetter("distortion")


class Clustering(NamedTuple):
    centers: Floats
    labels: Ints
    distortion: float
    iterations: int
    converged: bool


@dataclass(eq=False)
class KMeans(Clusterer):
    """Keeps the best of `restarts` runs from k-means++ centres, and improves it by moving a centre
    or single points. From a `start`, it makes one plain run."""

    Learned = Clustering

    def _learn(self, X: Matrix, weights: Weights, encoder: Encoder, earlier: Any) -> Clustering:
        start = earlier.centers if earlier else self.start
        if start is None:
            best = self._search(X, weights)
        elif np.shape(start) == (self.k, X.shape[1]) and np.isfinite(start).all():
            best = run_lloyd(points_of(X), np.array(start, float), weights, self.max_iterations)
        else:
            raise DataError(f"`start` must hold {self.k} centres of {X.shape[1]} finite numbers")
        if not best.converged:
            note(f"k-means did not converge in {self.max_iterations} iterations")
        return best

    def _search(self, X: Matrix, weights: Weights) -> Clustering:
        if not is_wide(X):
            return self._best_of_restarts(points_of(X), weights)
        rows = near_origin(X)
        labels = self._best_of_restarts(points_of(row_space(rows)[0]), weights).labels
        centers = refill_empty(X, GroupMeans(X, self.k, weights).of(labels), labels)
        return run_lloyd(points_of(X), centers, weights, self.max_iterations)

    def _best_of_restarts(self, points: AnyPoints, weights: Weights) -> Clustering:
        roughly = min(1e-9 * math.prod(points.X.shape) * self.k, ROUGHLY_SETTLED)

        def run(centers: Floats) -> Clustering:
            return run_lloyd(points, centers, weights, self.max_iterations, roughly)

        def finished(rough: Clustering) -> Clustering:
            if not (left := self.max_iterations - rough.iterations):
                return rough
            done = run_lloyd(points, rough.centers, weights, left)
            steps = rough.iterations + done.iterations
            if done.converged:
                moved = transferred(points, done.labels, self.k, weights, TRANSFER_ROUNDS)
                done = min(done, run_lloyd(points, moved, weights, left), key=DISTORTION)
            return done._replace(iterations=steps)

        runs = sorted(self._restarts(points, weights, run), key=DISTORTION)
        rng = np.random.default_rng([self.seed, 1])
        rounds = SWAP_ROUNDS * (3 if points.X.shape[0] <= FEW_POINTS else 1)
        for _ in range(rounds if self.restarts > 1 else 0):
            starts = [swapped(points, runs[0].centers, weights, rng) for _ in range(2)]
            runs = sorted([*runs[:FINALISTS], *in_parallel(run, starts)], key=DISTORTION)
        return min(in_parallel(finished, runs[:FINALISTS]), key=DISTORTION)

    def score(self, X: Any, y: object = None, sample_weight: Any = None) -> float:
        """-J, since scikit-learn's tools look for the highest score."""
        points = self.points(X)
        return -distortion(points, self.learned.centers, self._assign(points), sample_weight)

    def _assign(self, X: Matrix) -> Ints:
        centers = self.learned.centers
        return points_of(X).finder(len(centers))(centers).astype(np.intp)


def run_lloyd(
    points: AnyPoints, centers: Floats, weights: Weights, most: int, settled: float = 0
) -> Clustering:
    """It also stops once a step moves less than the share `settled` of the points."""
    nearest, few = points.finder(len(centers)), settled * points.X.shape[0]
    steps = lloyd(points.X, centers, _overshooting(nearest) if few > 1 else nearest, weights)
    (centers, labels), iterations = next(steps), 1
    for step in islice(steps, most - 1):
        before, (centers, labels), iterations = labels, step, iterations + 1
        if few > 1 and np.count_nonzero(labels != before) < few:
            break
    final = nearest(centers)
    J = distortion(points.X, centers, final, weights)
    return Clustering(centers, final, J, iterations, np.array_equal(final, labels))


def _overshooting(nearest: Callable[[Floats], Ints]) -> Callable[[Floats], Ints]:
    """Each centre is carried on past its mean, over shallow minima (Jancey's step)."""
    last: list[Floats] = []

    def nearest_beyond(means: Floats) -> Ints:
        last[:] = [last[0] + OVERSHOOT * (means - last[0]) if last else means]
        return nearest(last[0])

    return nearest_beyond
