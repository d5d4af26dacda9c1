"""Ways out of a minimum of Lloyd's steps: moving a centre, or single points (Hartigan's rule).

A point pulls its own centre towards itself, so it may stay in a cluster that it would do better to
leave. With its weight w, and W that of a cluster, leaving a saves w W_a / (W_a - w) · ‖x - μ_a‖²,
and joining b costs w W_b / (W_b + w) · ‖x - μ_b‖².
"""

import numpy as np

from mllabs.kernels.distances import squared_norms
from mllabs.kernels.nearest_center import AnyPoints
from mllabs.kernels.sums import GroupMeans
from mllabs.support.arrays import Floats, Ints, Weights, dense

SWAP_DRAWS = 5


def transferred(points: AnyPoints, labels: Ints, k: int, weights: Weights, rounds: int) -> Floats:
    """The centres after some rounds of such moves. Those of a round are made together, the best
    first, and halved in number until they help."""
    means, everyone = GroupMeans(points.X, k, weights), np.arange(len(labels))
    w = 1.0 if weights is None else np.minimum(weights, 1)  # a row of weight 2 is two rows
    origin = (centers := means.of(labels)).mean(axis=0)

    def between(centers: Floats) -> float:
        """A constant less the distortion."""
        return float(means.sizes @ squared_norms(centers - origin))

    best = between(centers)
    for _ in range(rounds):
        sizes, costs = means.sizes.astype(float), points.distances_to(centers)
        savings = costs[labels, everyone] * sizes[labels] / (sizes[labels] - w).clip(min=1e-9)
        savings[sizes[labels] <= (1 if weights is None else weights) * (1 + 1e-9)] = 0
        costs *= (sizes[:, None] / (sizes[:, None] + w)).astype(costs.dtype)
        costs[labels, everyone] = np.inf
        movers = np.flatnonzero((gains := savings - costs.min(axis=0)) > 0)
        movers = movers[np.argsort(-gains[movers], kind="stable")]
        while len(movers):
            moved = labels.copy()
            moved[movers] = costs[:, movers].argmin(axis=0)
            if (found := between(trial := means.of(moved))) > best * (1 + 1e-12):
                break
            movers = movers[: len(movers) // 2]
        else:
            break
        labels, centers, best = moved, trial, found
    return centers


def swapped(
    points: AnyPoints, centers: Floats, weights: Weights, rng: np.random.Generator
) -> Floats:
    """The centres with one moved to a point: of a few far points, the exchange that costs least."""
    distances, k = points.distances_to(centers).clip(min=0), len(centers)
    w, everyone = 1.0 if weights is None else weights, np.arange(distances.shape[1])
    own, nearest = distances.argmin(axis=0), distances.min(axis=0)
    distances[own, everyone] = np.inf
    second, odds = distances.min(axis=0), np.cumsum(nearest * w, dtype=float)
    draws = odds.searchsorted(rng.random(SWAP_DRAWS) * odds[-1])
    costs = []
    for to_new in points.distances_to(dense(points.X[draws])):
        kept = np.minimum(to_new, nearest)
        costs.append(
            (kept * w).sum() + np.bincount(own, (np.minimum(to_new, second) - kept) * w, k)
        )
    draw, leaving = divmod(int(np.argmin(costs)), k)
    moved = centers.copy()
    moved[leaving] = dense(points.X[draws[[draw]]])
    return moved
