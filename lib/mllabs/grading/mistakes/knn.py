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

    def by(name: str, distances: Distances) -> LabelMistake:
        def nearest(query: Array) -> int:
            X = training()
            return int(
                np.concatenate(
                    [distances(X[rows], query) for rows in row_blocks(len(X), X.shape[1], 2**19)]
                ).argmin()
            )

        def predict(rows: slice) -> Ints:
            return y[in_parallel(nearest, list(dense(task.test.X[rows])), name)]

        return on_test_rows(name, task, predict, costly=True)

    if getattr(task.training.X, "dtype", None) == np.uint8:
        overflow = "uint8 overflow in distances"
        yield by(f"{overflow}: in the differences", lambda X, q: squared_norms((X - q) * 1.0))
        yield by(
            f"{overflow}: in the differences and their squares",
            lambda X, q: ((X - q) ** 2).sum(axis=1),
        )
        yield by(
            f"{overflow}: in the norms and products",
            lambda X, q: (X**2).sum(axis=1) - 2.0 * (X @ q),
        )
        yield by(
            f"{overflow}: in the norms and products",
            lambda X, q: (X**2).sum(axis=1) * 1.0 - 2 * (X @ q),
        )
    yield by("the training rows' norms left out of the distance", lambda X, q: -(X @ (q * 1.0)))
    yield by(
        "the factor 2 left out of the distance", lambda X, q: squared_norms(X * 1.0) - X @ (q * 1.0)
    )
    yield by("Manhattan distance, not Euclidean", lambda X, q: abs(X - q * 1.0).sum(axis=1))
    yield by("the farthest row chosen, not the nearest", lambda X, q: -squared_norms(X - q * 1.0))

    backwards = cache(lambda: knn.lab_model().train(task.training.X[::-1], y[::-1]))
    yield on_test_rows(
        "ties to the highest training index",
        task,
        lambda rows: backwards().predictAll(task.test.X[rows]),
        costly=True,
    )

    def indices(rows: slice) -> list[str]:
        return [str(row) for row in model().neighbors(task.test.X[rows])[0][:, 0]]

    yield LabelMistake(
        "the neighbour's index written, not its label",
        len(task.test.labels.codes),
        indices,
        costly=True,
    )
    yield from wrong_rows(task, model)
