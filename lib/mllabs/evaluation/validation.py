"""Training, testing and cross-validating a classifier, with its settings chosen on the way."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from mllabs.estimators.classifier import Classifier
from mllabs.evaluation.metrics import equal_classes
from mllabs.evaluation.scorecard import Predictions, merit_of
from mllabs.evaluation.splits import Split, stratified_folds
from mllabs.kernels.parallel import in_parallel
from mllabs.models.softmax import softmax
from mllabs.tables.examples import Examples, Features

SettingsGrid = dict[str, Sequence[Any]]
INNER_FOLDS = 5


class Goal(NamedTuple):
    metric: str = "accuracy"  # by which a search chooses
    balanced: bool = False  # in training, each class weighs as much as any other


ACCURACY = Goal()


def predictions(model: Classifier, X: Features, classes: int) -> Predictions:
    scores = model.scores(X)
    probabilities = np.zeros((classes, len(scores)))
    probabilities[model.classes_] = softmax(scores).T
    return Predictions(model.classes_.take(model.best(scores)), probabilities.T)


def with_each_setting(model: Any, grid: SettingsGrid) -> list[Any]:
    return [replace(model, **dict(zip(grid, v, strict=True))) for v in product(*grid.values())]


def is_search(grid: SettingsGrid) -> bool:
    return any(len(values) > 1 for values in grid.values())


def best_choice(
    model: Classifier, grid: SettingsGrid, examples: Examples, seed: int, goal: Goal = ACCURACY
) -> Classifier:
    """The model with the settings that cross-validate best on these rows; the first, in a tie."""
    choices: list[Classifier] = with_each_setting(model, grid)
    if len(choices) == 1:
        return choices[0]
    splits = stratified_folds(examples.labels.codes, INNER_FOLDS, seed, examples.groups)

    def merit(choice: Classifier) -> float:
        predicted = cross_validate(choice, {}, examples, splits, seed, goal)[0]
        return merit_of(examples.labels.codes, predicted, goal.metric)

    return max(choices, key=merit)


def fitted(model: Classifier, examples: Examples, y: Any, classes: Any, goal: Goal) -> Classifier:
    weights = equal_classes(examples.labels.codes) if goal.balanced else None
    extra = {"groups": examples.groups} if model.holds_rows_out else {}
    return model.fit(examples.X, y, classes, weights, **extra)


def tuned(
    model: Classifier, grid: SettingsGrid, examples: Examples, seed: int, goal: Goal = ACCURACY
) -> Classifier:
    """A trained copy, whose classes are positions in `examples.labels.values`."""
    classes = np.arange(len(examples.labels.values)) if examples.declared else None
    best = best_choice(model, grid, examples, seed, goal)
    return fitted(best, examples, examples.labels.codes, classes, goal)


def cross_validate(
    model: Classifier,
    grid: SettingsGrid,
    examples: Examples,
    splits: list[Split],
    seed: int,
    goal: Goal = ACCURACY,
) -> tuple[Predictions, list[float], list[dict[str, Any]]]:
    """Each row as predicted by the fold that held it out, and each fold's accuracy and settings."""
    actual, classes = examples.labels.codes, len(examples.labels.values)
    pooled = Predictions(np.empty(len(actual), np.intp), np.empty((classes, len(actual))).T)

    def run_fold(split: Split) -> tuple[float, dict[str, Any]]:
        training, held = split
        trained = tuned(model, grid, examples.take(training), seed, goal)
        found = predictions(trained, examples.X[held], classes)
        pooled.labels[held], pooled.probabilities[held] = found
        return float(np.mean(pooled.labels[held] == actual[held])), chosen(trained, grid)

    accuracies, settings = zip(*in_parallel(run_fold, splits, "folds"), strict=True)
    return pooled, list(accuracies), list(settings)


def chosen(trained: Classifier, grid: SettingsGrid) -> dict[str, Any]:
    """What a search, or the model itself, has chosen."""
    return {name: getattr(trained, name) for name in grid} | getattr(trained, "choices_", {})
