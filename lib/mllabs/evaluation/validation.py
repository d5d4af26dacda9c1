"""Training, testing and cross-validating a classifier, with its settings chosen on the way."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from mllabs.estimators.classifier import Classifier
from mllabs.evaluation.splits import Split, stratified_folds
from mllabs.kernels.parallel import in_parallel
from mllabs.models.softmax import softmax
from mllabs.support.arrays import Floats, Ints
from mllabs.tables.examples import Examples, Features

SettingsGrid = dict[str, Sequence[Any]]
INNER_FOLDS = 5


class Predictions(NamedTuple):
    """Over the classes of the file, of which a model may have seen only some."""

    labels: Ints
    probabilities: Floats  # (n, K)


def predictions(model: Classifier, X: Features, classes: int) -> Predictions:
    scores = model.scores(X)
    probabilities = np.zeros((classes, len(scores)))
    probabilities[model.classes_] = softmax(scores).T
    return Predictions(model.classes_.take(model.best(scores)), probabilities.T)


def with_each_setting(model: Any, grid: SettingsGrid) -> list[Any]:
    return [replace(model, **dict(zip(grid, v, strict=True))) for v in product(*grid.values())]


def is_search(grid: SettingsGrid) -> bool:
    return any(len(values) > 1 for values in grid.values())


def best_choice(model: Classifier, grid: SettingsGrid, examples: Examples, seed: int) -> Classifier:
    """The model with the settings that cross-validate best on these rows; the first, in a tie."""
    choices: list[Classifier] = with_each_setting(model, grid)
    if len(choices) == 1:
        return choices[0]
    splits = stratified_folds(examples.labels.codes, INNER_FOLDS, seed, examples.groups)

    def correct(choice: Classifier) -> int:
        predicted, _, _ = cross_validate(choice, {}, examples, splits, seed)
        return int((predicted.labels == examples.labels.codes).sum())

    return max(choices, key=correct)


def tuned(model: Classifier, grid: SettingsGrid, examples: Examples, seed: int) -> Classifier:
    """A trained copy, whose classes are positions in `examples.labels.values`."""
    classes = np.arange(len(examples.labels.values)) if examples.declared else None
    return best_choice(model, grid, examples, seed).fit(examples.X, examples.labels.codes, classes)


def cross_validate(
    model: Classifier, grid: SettingsGrid, examples: Examples, splits: list[Split], seed: int
) -> tuple[Predictions, list[float], list[dict[str, Any]]]:
    """Each row as predicted by the fold that held it out, and each fold's accuracy and settings."""
    actual, classes = examples.labels.codes, len(examples.labels.values)
    pooled = Predictions(np.empty(len(actual), np.intp), np.empty((classes, len(actual))).T)

    def run_fold(split: Split) -> tuple[float, dict[str, Any]]:
        training, held = split
        trained = tuned(model, grid, examples.take(training), seed)
        found = predictions(trained, examples.X[held], classes)
        pooled.labels[held], pooled.probabilities[held] = found
        settings = {name: getattr(trained, name) for name in grid}
        return float(np.mean(pooled.labels[held] == actual[held])), settings

    accuracies, settings = zip(*in_parallel(run_fold, splits, "folds"), strict=True)
    return pooled, list(accuracies), list(settings)
