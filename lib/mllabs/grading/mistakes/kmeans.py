"""Usual mistakes in the k-means lab."""

import random
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import islice

import numpy as np

from mllabs.grading.mistakes import JsonMistake, Mistake
from mllabs.kernels.distances import all_distances
from mllabs.labs import kmeans
from mllabs.labs.lab import Options
from mllabs.models.kmeans import lloyd
from mllabs.support.arrays import Floats, Ints

MOST_ITERATIONS = 300


def mistakes(arguments: list[str], options: Options) -> Iterator[Mistake]:
    runs = kmeans.load(arguments, options)

    def variant(
        name: str,
        start: Callable[[str], Floats] = lambda key: kmeans.course_start(*runs[key]),
        distances: Callable[[Floats, Floats], Floats] = all_distances,
        iterations: int = MOST_ITERATIONS,
        settled: Callable[[Floats, Floats], object] = np.array_equal,
    ) -> JsonMistake:
        def cluster(key: str) -> tuple[Floats, Ints]:
            (X, _), before = runs[key], start(key)
            for step in islice(
                lloyd(X, before, lambda mu: distances(X, mu).argmin(axis=1)), iterations
            ):
                if settled(before, step[0]):
                    break
                before = step[0]
            return step

        return JsonMistake(name, lambda: kmeans.answer(runs, cluster))

    @cache
    def seeded_once(samples: int) -> dict[str, Floats]:
        rng = random.Random(kmeans.COURSE_SEED)
        return {
            key: X[[rng.sample(range(len(X)), k) for _ in range(samples)][-1]]
            for key, (X, k) in runs.items()
        }

    def numpy_start(key: str, replace: bool) -> Floats:
        X, k = runs[key]
        return X[np.random.RandomState(kmeans.COURSE_SEED).choice(len(X), k, replace)]

    other = "another k-means start"
    yield variant(
        f"{other}: the first sample, not the second",
        lambda key: kmeans.course_start(*runs[key], samples=1),
    )
    yield variant(
        f"{other}: a third sample", lambda key: kmeans.course_start(*runs[key], samples=3)
    )
    yield variant(f"{other}: the first K points", lambda key: runs[key][0][: runs[key][1]])
    yield variant(f"{other}: seeded once, not for each run", lambda key: seeded_once(2)[key])
    yield variant(f"{other}: seeded once, not for each run", lambda key: seeded_once(1)[key])
    for replace in False, True:
        yield variant(
            f"{other}: drawn by NumPy, not by Python's random",
            partial(numpy_start, replace=replace),
        )
    yield variant("stopping after the first iteration", iterations=1)
    for count in 2, 3, 5, 10:
        yield variant(f"stopping after {count} iterations", iterations=count)
    yield variant(
        "stopping once any centre stays put, not all",
        settled=lambda a, b: (a == b).all(axis=1).any(),
    )
    yield variant(
        "Manhattan distance, not Euclidean",
        distances=lambda X, mu: abs(X[:, None] - mu).sum(axis=2),
    )
