"""Usual mistakes in the nearest-neighbour lab."""

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from mllabs.grading.mistakes import LabelMistake, Mistake, on_test_rows, wrong_rows
from mllabs.kernels.distances import squared_norms
from mllabs.kernels.parallel import in_parallel, row_blocks
from mllabs.labs import knn
from mllabs.labs.lab import Options
from mllabs.support.arrays import Array, Ints, dense

Distances = Callable[[Array, Array], Array]  # from training rows and one query


def mistakes(arguments: list[str], options: Options) -> Iterator[Mistake]:
    task, _ = knn.load(arguments, options)
    y = task.training.labels.codes
    model = cache(lambda: task.trained(knn.lab_model()))
    training = cache(lambda: np.ascontiguousarray(dense(task.training.X)))

    def by(name: str, distances: Distances) -> Mistake:
        def nearest(query: Array) -> int:
            blocks = row_blocks(len(y), training().shape[1], 2**19)
            return int(np.concatenate([distances(training()[b], query) for b in blocks]).argmin())

        def predict(rows: slice) -> Ints:
            return y[in_parallel(nearest, list(dense(task.test.X[rows])), name)]

        return on_test_rows(name, task, predict, costly=True)

    if getattr(task.training.X, "dtype", None) == np.uint8:
        name = "uint8 overflow in distances: in the differences"
        yield by(name, lambda X, q: squared_norms((X - q) * 1.0))
        yield by(f"{name} and their squares", lambda X, q: ((X - q) ** 2).sum(axis=1))
        name = "uint8 overflow in distances: in the norms and products"
        yield by(name, lambda X, q: (X**2).sum(axis=1) - 2.0 * (X @ q))
        yield by(name, lambda X, q: (X**2).sum(axis=1) * 1.0 - 2 * (X @ q))
    yield by("the training rows' norms left out of the distance", lambda X, q: -(X @ (q * 1.0)))
    name = "the factor 2 left out of the distance"
    yield by(name, lambda X, q: squared_norms(X * 1.0) - X @ (q * 1.0))
    yield by("Manhattan distance, not Euclidean", lambda X, q: abs(X - q * 1.0).sum(axis=1))
    yield by("the farthest row chosen, not the nearest", lambda X, q: -squared_norms(X - q * 1.0))

    backwards = cache(lambda: knn.lab_model().train(task.training.X[::-1], y[::-1]))
    name = "ties to the highest training index"
    yield on_test_rows(name, task, lambda r: backwards().predictAll(task.test.X[r]), costly=True)

    def indices(rows: slice) -> list[str]:
        return [str(row) for row in model().neighbors(task.test.X[rows])[0][:, 0]]

    name = "the neighbour's index written, not its label"
    yield LabelMistake(name, len(task.test.labels.codes), indices, costly=True)
    yield from wrong_rows(task, model)
