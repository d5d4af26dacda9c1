"""k-means: alternate two steps that never raise the distortion J = Σ_n ‖x_n - μ[c_n]‖².

X is (n, d) and the centres μ are (K, d). The label c_n is the k for which r_nk = 1. The lab
starts from K of the points, which `course_start` in labs/kmeans.py draws.

By hand: from 0 and 1 the centres move to 0 and 7, and then to 0.5 and 10.

>>> X = np.array([[0.0], [1], [9], [11]])
>>> nearest = lambda mu: ((X[:, None] - mu) ** 2).sum(axis=2).argmin(axis=1)  # as NearestCenter's
>>> [mu.ravel().tolist() for mu, _ in lloyd(X, X[:2], nearest)]
[[0.0, 7.0], [0.5, 10.0]]
"""

from collections.abc import Callable, Iterator

import numpy as np

from mllabs.kernels.distances import own_distances
from mllabs.kernels.nearest_center import AnyPoints
from mllabs.kernels.sums import GroupMeans
from mllabs.support.arrays import Floats, Ints, Matrix, Weights, dense


def lloyd(
    X: Matrix, centers: Floats, nearest: Callable[[Floats], Ints], weights: Weights = None
) -> Iterator[tuple[Floats, Ints]]:
    """Each iteration's new centres, with the labels that they were computed from."""
    means, previous = GroupMeans(X, len(centers), weights), None
    while True:
        labels = nearest(centers)  # c_n = argmin_k ‖x_n - μ_k‖², and the first in a tie
        if previous is not None and np.array_equal(labels, previous):  # no assignment changed
            return
        centers = means.of(labels)  # μ_k = Σ_n r_nk x_n / Σ_n r_nk, or NaN for an empty cluster
        centers = refill_empty(X, centers, labels)
        yield centers, labels
        previous = labels


def distortion(X: Matrix, centers: Floats, labels: Ints, weights: Weights = None) -> float:
    distances = own_distances(X, centers, labels)  # ‖x_n - μ[c_n]‖²
    return float(distances.sum() if weights is None else distances @ weights)  # J


def refill_empty(X: Matrix, centers: Floats, labels: Ints) -> Floats:
    """An emptied cluster starts again at the point that its centre serves worst."""
    if len(empty := np.flatnonzero(np.isnan(centers[:, 0]))):
        worst_first = np.argsort(-own_distances(X, centers, labels), kind="stable")
        centers[empty] = dense(X[worst_first[: len(empty)]])
    return centers


def kmeans_plus_plus(
    points: AnyPoints, k: int, rng: np.random.Generator, weights: Floats
) -> Floats:
    """A start: draw each centre with probability in proportion to its squared distance from
    those before it, and keep the best of a few draws."""

    def draw(odds: Floats, count: int) -> Ints:
        totals = np.cumsum(odds)
        return np.asarray(totals.searchsorted(rng.random(count) * totals[-1]))

    chosen = [draw(weights, 1)[0]]
    squared = points.rough_distances(chosen)[0]  # to the nearest chosen centre, within 1%
    for _ in range(k - 1):
        draws = draw(squared * weights, count=2 + int(np.log(k)))  # as many as is customary
        outcomes = np.minimum(points.rough_distances(draws), squared)
        best = (outcomes @ weights).argmin()
        chosen.append(draws[best])
        squared = outcomes[best]
    return dense(points.X[chosen])
