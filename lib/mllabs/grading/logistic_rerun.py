"""The logistic regression lab's own descent, with a recipe's mistakes in it."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from mllabs.estimators.linear import LogisticRegression
from mllabs.features.vectors import VectorEncoder, dense_floats
from mllabs.grading.mistakes import lr as lr_mistakes
from mllabs.labs.task import Task
from mllabs.models import logistic, softmax
from mllabs.models.descent import diverged
from mllabs.models.linear import linear_scores
from mllabs.models.logistic import sgd_step as logistic_step
from mllabs.models.softmax import sgd_step as softmax_step
from mllabs.support.arrays import Floats


def _without_bias(theta: Floats, x: Floats, y: int, weight: float, learning_rate: float) -> None:
    if len(theta) == 1:
        logistic_step(theta, x, y, weight, learning_rate)
    else:
        softmax_step(theta, x, y, weight, learning_rate)
    theta[:, -1] = 0


def descended(task: Task, model: LogisticRegression, recipe: lr_mistakes.Recipe) -> Floats:
    encoder, y = VectorEncoder(scale=model.scale), task.training.labels.codes
    X, ones = dense_floats(encoder.fit_transform(task.training.X)), np.ones(len(y))
    classes, rate = len(task.training.labels.values), recipe.rate(model.learning_rate, len(y))
    family = logistic if classes == 2 else softmax
    theta, epochs = logistic.initial_weights(X, classes), recipe.epochs or model.max_epochs
    tolerance = model.tolerance * (len(y) if recipe.mean_cost else 1)
    targets = np.where(y == 0, recipe.negative_label, y) if classes == 2 else y
    costed = np.ones_like(y) if recipe.log_p_for_both else y

    def batch_costs() -> Iterator[float]:
        for _ in range(epochs + 1):
            cost, gradient = family.loss_and_gradient(theta, X, y, ones)
            yield cost
            theta[:] -= rate * gradient

    def loss(theta: Floats, *_: Any) -> Any:
        return family.loss(theta, X, costed, ones)

    rng = np.random.default_rng(model.seed) if model.shuffle else None
    step = family.sgd_step if recipe.bias else _without_bias
    costs = logistic.sgd(theta, X, targets, ones, rate, epochs, tolerance, rng, step, loss)
    for before, cost in pairwise(batch_costs() if recipe.batch else costs):
        if not np.isfinite(cost):
            raise diverged(rate)
        if abs(before - cost) < tolerance or (recipe.stops_on_a_rise and cost > before):
            break
    test = dense_floats(encoder.transform(task.test.X))
    scores = linear_scores(logistic.for_each_class(theta, classes), test).T
    return np.asarray(recipe.sign * scores + recipe.threshold * (np.arange(classes) == 0))
