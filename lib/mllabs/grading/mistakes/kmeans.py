"""Usual mistakes in the k-means lab."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from mllabs.grading.mistakes import Mistake, mistake
from mllabs.kernels.distances import all_distances
from mllabs.models.kmeans import refill_empty
from mllabs.support.arrays import Floats, Ints


class Recipe(NamedTuple):
    start: str = "the course's"
    samples: int = 2
    distances: Callable[[Floats, Floats], Floats] = all_distances
    nearest: Callable[[Floats], Ints] = lambda distances: distances.argmin(axis=1)
    center: Callable[[Floats], Any] = partial(np.mean, axis=0)
    in_place: bool = False
    iterations: int = 300
    settled: Callable[[Floats, Floats], object] = np.array_equal

    def cluster(self, X: Floats, centers: Floats) -> tuple[Floats, Ints]:
        for _ in range(1 if self.in_place else self.iterations):
            labels, before = self.nearest(self.distances(X, centers)), centers
            centers = np.array([self.center(X[labels == k]) for k in range(len(centers))])
            if self.settled(before, centers := refill_empty(X, centers, labels)):
                break
        return centers, labels


def _below_first_distance(distances: Floats, keeps_label: bool, skipped: int = 0) -> Ints:
    """Each point's search starts from the first point's distance to the first centre."""
    labels: list[int] = []
    for row in distances[:, skipped:]:
        unchanged = labels[-1] if keeps_label and labels else 0
        labels.append(skipped + row.argmin() if row.min() < distances[0, 0] else unchanged)
    return np.array(labels)


def _never_reset(distances: Floats) -> Ints:
    least = distances.min(axis=1)
    records = np.r_[True, least[1:] < np.minimum.accumulate(least)[:-1]]
    return np.asarray(
        distances.argmin(axis=1)[np.maximum.accumulate(records * np.arange(len(least)))]
    )


def _start(described: str, **changes: Any) -> Mistake:
    return mistake(f"another k-means start: {described}", **changes)


_FROM_FIRST = "the running minimum starts from the first point's distance"
MISTAKES = [
    _start("the first sample, not the second", samples=1),
    _start("a third sample", samples=3),
    _start("the first K points", start="first points"),
    *(_start("seeded once, not for each run", start="seeded once", samples=n) for n in (1, 2)),
    _start("drawn by NumPy, not by Python's random", start="numpy"),
    _start("drawn by NumPy, not by Python's random", start="numpy, with repeats"),
    mistake("stopping after the first iteration", iterations=1),
    *(mistake(f"stopping after {n} iterations", iterations=n) for n in (2, 3, 5, 10)),
    mistake(
        "stopping once any centre stays put, not all", settled=lambda a, b: (a == b).all(1).any()
    ),
    mistake("the new centres alias the old list, so the loop stops at once", in_place=True),
    mistake(
        "Manhattan distance, not Euclidean", distances=lambda X, mu: abs(X[:, None] - mu).sum(2)
    ),
    mistake(
        "only the first coordinate in the distance",
        distances=lambda X, mu: abs(X[:, :1] - mu[:, 0]),
    ),
    mistake("the farthest centre chosen, not the nearest", nearest=partial(np.argmax, axis=1)),
    mistake(_FROM_FIRST, nearest=partial(_below_first_distance, keeps_label=False)),
    mistake(_FROM_FIRST, nearest=partial(_below_first_distance, keeps_label=True)),
    mistake(_FROM_FIRST, nearest=partial(_below_first_distance, keeps_label=False, skipped=1)),
    mistake("the running minimum is not reset for each point", nearest=_never_reset),
    mistake("the median for the mean", center=partial(np.median, axis=0)),
    mistake("the points summed, but not divided by their number", center=partial(np.sum, axis=0)),
]
