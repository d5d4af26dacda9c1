"""Test error against the number of training rows."""

from dataclasses import replace

import numpy as np

from mllabs.estimators.classifier import Classifier
from mllabs.kernels.parallel import in_parallel
from mllabs.support.arrays import Floats, Ints
from mllabs.tables.examples import Examples

REPEATS = 10


def learning_curve(
    model: Classifier, training: Examples, test: Examples, sizes: list[int], seed: int
) -> Floats:
    """(sizes, REPEATS) error rates, each from its own draw of rows without replacement."""
    rng, labelled = np.random.default_rng(seed), test.labels.codes >= 0
    rows = len(training.labels.codes)
    draws = [np.sort(rng.choice(rows, n, replace=False)) for n in sizes for _ in range(REPEATS)]

    def error(draw: Ints) -> float:
        drawn = training.take(draw)
        predicted = replace(model).fit(drawn.X, drawn.labels.codes).predictAll(test.X)
        return float(np.mean((predicted != test.labels.codes)[labelled]))

    return np.reshape(in_parallel(error, draws, "learning curve"), (len(sizes), REPEATS))
