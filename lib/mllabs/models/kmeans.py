"""k-means: alternate two steps that each lower J = Σ_i ‖x_i - μ[c_i]‖².

    c_i = argmin_k ‖x_i - μ_k‖²        μ_k = the mean of the points with c_i = k

X is (n, d) and μ is (K, d). A point equally near two centres joins the first.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from mllabs.models.clusterer import Clusterer
from mllabs.models.distances import pair_distances
from mllabs.speed.assignment import Assignment, Points
from mllabs.support.arrays import Floats, Ints
from mllabs.support.errors import DataError, note
from mllabs.support.parallel import one_blas_thread, over_blocks


class Clustering(NamedTuple):
    distortion: float
    centers: Floats
    labels: Ints
    iterations: int
    converged: bool


@dataclass(eq=False)
class KMeans(Clusterer):
    """Keeps the best of `restarts` runs from k-means++ centres, or makes one run from `start`.

    By hand: from 0 and 1 the centres move to 0 and 7, and then to 0.5 and 10.

    >>> KMeans(2, start=[[0], [1]]).fit([[0], [1], [9], [11]]).centers_.ravel()
    array([ 0.5, 10. ])
    """

    def _learn(self, X: Floats, start: Any) -> Ints:
        shape = self.k, X.shape[1]
        if start is not None and not (np.shape(start) == shape and np.isfinite(start).all()):
            raise DataError(f"`start` must hold {self.k} centres of {X.shape[1]} finite numbers")
        with one_blas_thread():
            points, most = Points(X), self.max_iterations
            if start is not None:
                done = [lloyd(points, np.array(start, float), most)]
            else:
                done = self._each_restart(
                    lambda rng: lloyd(points, kmeans_plus_plus(points, self.k, rng), most)
                )
        best = min(done, key=lambda clustering: clustering.distortion)
        if not best.converged:
            note(f"k-means did not converge in {self.max_iterations} iterations")
        self.centers_, self.distortion_, self.iterations_ = (
            best.centers,
            best.distortion,
            best.iterations,
        )
        return best.labels

    def score(self, X: Any, y: object = None) -> float:
        """-J, since scikit-learn's tools look for the highest score."""
        points = self.points(X)
        return -float(_own_distances(points, self.centers_, self._assign(points)).sum())

    def _as_start(self) -> Floats:
        return self.centers_

    def _assign(self, X: Floats) -> Ints:
        return Assignment(Points(X), self.centers_).labels


def lloyd(points: Points, centers: Floats, max_iterations: int) -> Clustering:
    """Iterate until no point changes its cluster.

    `assignment.labels` is always all_distances(X, centers).argmin(axis=1), found with less work.
    """
    assignment = Assignment(points, centers)
    iterations, moved = 0, True
    while moved and iterations < max_iterations:
        centers = _refill_empty(points.X, assignment.means(), assignment)  # μ_k
        moved = assignment.update(centers)  # c_i
        iterations += 1
    distortion = float(_own_distances(points.X, assignment.centers, assignment.labels).sum())
    return Clustering(distortion, assignment.centers, assignment.labels, iterations, not moved)


def _own_distances(X: Floats, centers: Floats, labels: Ints) -> Floats:
    def block(rows: slice) -> Floats:
        return pair_distances(centers, labels[rows], X, np.arange(rows.start, rows.stop))

    return np.concatenate(over_blocks(block, *X.shape))


def _refill_empty(X: Floats, centers: Floats, assignment: Assignment) -> Floats:
    """An emptied cluster starts again at the point that its own centre serves worst."""
    if len(empty := np.flatnonzero(assignment.sizes == 0)):
        distances = _own_distances(X, centers, assignment.labels)
        centers[empty] = X[np.argsort(-distances, kind="stable")[: len(empty)]]
    return centers


def kmeans_plus_plus(points: Points, k: int, rng: np.random.Generator) -> Floats:
    """Draw each centre with probability in proportion to its squared distance from those
    before it, and keep the best of a few draws."""
    chosen = [int(rng.integers(len(points.X)))]
    nearest = points.rough_distances(chosen)[0]
    for _ in range(k - 1):
        totals = np.cumsum(nearest, dtype=float)
        draws = np.searchsorted(totals, rng.random(2 + int(np.log(k))) * totals[-1])
        outcomes = np.minimum(points.rough_distances(draws), nearest)
        best = outcomes.sum(axis=1).argmin()
        chosen.append(int(draws[best]))
        nearest = outcomes[best]
    return points.X[chosen]
