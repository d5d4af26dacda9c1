"""Usual mistakes in the k-means lab."""

import random
from collections.abc import Callable, Iterator
from functools import cache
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
            steps = lloyd(X, before, lambda centers: distances(X, centers).argmin(axis=1))
            for step in islice(steps, iterations):
                if settled(before, step[0]):
                    break
                before = step[0]
            return step

        return JsonMistake(name, lambda: kmeans.answer(runs, cluster))

    @cache
    def seeded_once(samples: int) -> dict[str, Floats]:
        rng = random.Random(kmeans.COURSE_SEED)
        return {key: kmeans.course_start(*run, samples, rng) for key, run in runs.items()}

    def numpy_start(key: str, replace: bool) -> Floats:
        X, k = runs[key]
        return X[np.random.RandomState(kmeans.COURSE_SEED).choice(len(X), k, replace)]

    starts: list[tuple[str, Callable[[str], Floats]]] = [
        ("the first sample, not the second", lambda key: kmeans.course_start(*runs[key], 1)),
        ("a third sample", lambda key: kmeans.course_start(*runs[key], 3)),
        ("the first K points", lambda key: runs[key][0][: runs[key][1]]),
        ("seeded once, not for each run", lambda key: seeded_once(2)[key]),
        ("seeded once, not for each run", lambda key: seeded_once(1)[key]),
        ("drawn by NumPy, not by Python's random", lambda key: numpy_start(key, False)),
        ("drawn by NumPy, not by Python's random", lambda key: numpy_start(key, True)),
    ]
    yield from (variant(f"another k-means start: {name}", start) for name, start in starts)
    yield variant("stopping after the first iteration", iterations=1)
    yield from (variant(f"stopping after {n} iterations", iterations=n) for n in (2, 3, 5, 10))
    name = "stopping once any centre stays put, not all"
    yield variant(name, settled=lambda a, b: (a == b).all(axis=1).any())
    name = "Manhattan distance, not Euclidean"
    yield variant(name, distances=lambda X, mu: abs(X[:, None] - mu).sum(axis=2))
