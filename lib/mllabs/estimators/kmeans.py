"""The k-means clusterer."""

from collections import deque
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from mllabs.estimators.clusterer import Clusterer
from mllabs.features.encoders import Encoder
from mllabs.kernels.nearest_center import NearestCenter, Points
from mllabs.models.kmeans import distortion, lloyd
from mllabs.support.arrays import Floats, Ints, Weights
from mllabs.support.errors import DataError, note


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

    def _learn(self, X: Floats, weights: Weights, encoder: Encoder, earlier: Any) -> Clustering:
        points, start = Points(X), earlier.centers if earlier else self.start

        def run(centers: Floats) -> Clustering:
            return run_lloyd(points, centers, weights, self.max_iterations)

        if start is None:
            best = min(self._restarts(points, weights, run), key=lambda done: done.distortion)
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

    def _assign(self, X: Floats) -> Ints:
        centers = self.learned.centers
        return NearestCenter(Points(X), len(centers)).nearest(centers).astype(np.intp)


def run_lloyd(points: Points, centers: Floats, weights: Weights, most: int) -> Clustering:
    nearest = NearestCenter(points, len(centers)).nearest
    steps = enumerate(islice(lloyd(points.X, centers, nearest, weights), most), 1)
    iterations, (centers, before) = deque(steps, maxlen=1).pop()
    labels = nearest(centers) if iterations == most else before
    J = distortion(points.X, centers, labels, weights)
    return Clustering(centers, labels, J, iterations, np.array_equal(labels, before))
