"""The k-means clusterer."""

from dataclasses import dataclass
from itertools import islice
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from mllabs.estimators.clusterer import Clusterer
from mllabs.features.encoders import Encoder
from mllabs.kernels.nearest_center import AnyPoints, points_of
from mllabs.kernels.parallel import in_parallel
from mllabs.kernels.transfers import transferred
from mllabs.models.kmeans import distortion, lloyd
from mllabs.support.arrays import Floats, Ints, Matrix, Weights
from mllabs.support.errors import DataError, note

# Restarts stop when a step moves this share of the points, and only the best few go on.
ROUGHLY_SETTLED, FINALISTS, TRANSFER_ROUNDS = 0.01, 2, 30
DISTORTION = attrgetter("distortion")


class Clustering(NamedTuple):
    centers: Floats
    labels: Ints
    distortion: float
    iterations: int
    converged: bool


@dataclass(eq=False)
class KMeans(Clusterer):
    """Keeps the best of `restarts` runs from k-means++ centres, or makes one run from `start`."""

    Learned = Clustering

    def _learn(self, X: Matrix, weights: Weights, encoder: Encoder, earlier: Any) -> Clustering:
        points, start = points_of(X), earlier.centers if earlier else self.start

        def run(centers: Floats, settled: float = 0) -> Clustering:
            return run_lloyd(points, centers, weights, self.max_iterations, settled)

        def finished(rough: Clustering) -> Clustering:
            done = run(rough.centers)
            if not done.converged:
                return done
            better = run(transferred(points, done.labels, self.k, weights, TRANSFER_ROUNDS))
            steps = rough.iterations + done.iterations
            return min(done, better, key=DISTORTION)._replace(iterations=steps)

        if start is None:
            runs = self._restarts(points, weights, lambda centers: run(centers, ROUGHLY_SETTLED))
            best = min(
                in_parallel(finished, sorted(runs, key=DISTORTION)[:FINALISTS]), key=DISTORTION
            )
        elif np.shape(start) == (self.k, X.shape[1]) and np.isfinite(start).all():
            best = run(np.array(start, float))
        else:
            raise DataError(f"`start` must hold {self.k} centres of {X.shape[1]} finite numbers")
        if not best.converged:
            note(f"k-means did not converge in {self.max_iterations} iterations")
        return best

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
    nearest, iterations = points.finder(len(centers)), 0
    before, labels, few = None, None, settled * points.X.shape[0]
    for step in islice(lloyd(points.X, centers, nearest, weights), most):
        before, (centers, labels), iterations = labels, step, iterations + 1
        if few > 1 and before is not None and np.count_nonzero(labels != before) < few:
            break
    assert labels is not None
    final = nearest(centers)
    J = distortion(points.X, centers, final, weights)
    return Clustering(centers, final, J, iterations, np.array_equal(final, labels))
