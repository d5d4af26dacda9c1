"""Cross-validation of many softmax settings at once.

All settings descend as one stacked array, and those that differ only in tolerance share a path,
from which each takes the weights of the epoch at which it would have stopped.
"""

from itertools import pairwise

import numpy as np

from mllabs.estimators.linear import SoftmaxRegression
from mllabs.evaluation.splits import Split
from mllabs.evaluation.validation import SettingsGrid
from mllabs.features.vectors import VectorEncoder, dense_floats
from mllabs.models.categorical import best_class
from mllabs.models.linear import linear_scores
from mllabs.models.softmax import Settings, descend, stalls
from mllabs.support.arrays import Floats, Ints
from mllabs.support.progress import progress
from mllabs.tables.examples import Examples

Candidates = list[SoftmaxRegression]
HANDOUT_GRID: SettingsGrid = {
    "strength": (0.1, 0.01, 0.001, 0.0001),
    "tolerance": (1e-3, 1e-4, 1e-5, 1e-6, 1e-7),
    "learning_rate": (0.1, 0.01, 0.001),
    "penalty": ("l1", "l2"),
}


def grid_accuracies(settings: Candidates, examples: Examples, splits: list[Split]) -> Floats:
    """(settings, folds). A setting that diverges scores 0."""
    accuracies = []
    for training_rows, held_rows in progress(splits, "grid"):
        training, held = examples.take(training_rows), examples.take(held_rows)
        encoder = VectorEncoder(scale=settings[0].scale)
        X = dense_floats(encoder.fit_transform(training.X))
        classes, y = np.unique(training.labels.codes, return_inverse=True)
        thetas = fit_all(settings, X, y, len(classes))
        X_held = dense_floats(encoder.transform(held.X))
        accuracies.append([_accuracy(t, X_held, classes, held.labels.codes) for t in thetas])
    return np.transpose(accuracies)


def _accuracy(theta: Floats, X: Floats, classes: Ints, actual: Ints) -> float:
    if not np.isfinite(theta).all():
        return 0.0
    return float(np.mean(classes[best_class(linear_scores(theta, X).T)] == actual))


def fit_all(settings: Candidates, X: Floats, y: Ints, classes: int) -> Floats:
    """(settings, K, d + 1): the θ that each would reach alone."""
    paths, path = np.unique([s.step_settings() for s in settings], axis=0, return_inverse=True)
    rng = np.random.default_rng(settings[0].seed) if settings[0].stochastic else None
    thetas = np.empty((len(settings), classes, X.shape[1] + 1))
    stack, left = np.zeros((len(paths), *thetas.shape[1:])), settings[0].epochs
    # One entry for each setting that is still descending:
    going, path = np.arange(len(settings)), path.ravel()
    tolerance = np.array([-np.inf if s.tolerance is None else s.tolerance for s in settings])
    while len(going):
        descent = descend(stack, X, y, np.ones(len(y)), Settings(*paths.T.copy()), left, rng)
        with np.errstate(over="ignore", invalid="ignore"):
            for (_, previous), (reached, cost) in pairwise(descent):
                stack, left = reached, left - 1
                if (stops := stalls(cost[path], previous[path], tolerance) | (not left)).any():
                    break
        thetas[going[stops]] = stack[path[stops]]
        going, tolerance = going[~stops], tolerance[~stops]
        needed, path = np.unique(path[~stops], return_inverse=True)
        stack, paths = stack[needed], paths[needed]
    return thetas
