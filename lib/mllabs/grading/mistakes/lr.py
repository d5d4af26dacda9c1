"""Usual mistakes in the logistic regression lab."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

from mllabs.estimators.linear import LogisticRegression
from mllabs.features.encoders import VectorEncoder, dense_floats
from mllabs.grading.mistakes import Mistake, by_scores, wrong_rows
from mllabs.labs import lr
from mllabs.labs.lab import Options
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


def mistakes(arguments: list[str], options: Options) -> Iterator[Mistake]:
    task, model = lr.load(arguments, options)
    yield from _of_recipe(task, model, "")
    # The lab's own scaling and seed are not a student's, so the handout's check is tried too.
    other = replace(model, shuffle=options.handout, scale=options.handout)
    in_order = "in file order and unscaled, as with --handout"
    recipe = "shuffled and scaled" if options.handout else in_order
    name = f"the other recipe: {recipe}"
    yield by_scores(task, name, lambda: task.trained(other).scores(task.test.X))
    if not options.handout:
        yield from _of_recipe(task, other, f" ({recipe})")
    yield from wrong_rows(task, cache(lambda: task.trained(model)))


def _of_recipe(task: Task, model: LogisticRegression, remark: str) -> Iterator[Mistake]:
    encoder, y = VectorEncoder(scale=model.scale), task.training.labels.codes
    X = dense_floats(encoder.fit_transform(task.training.X))
    test, ones = dense_floats(encoder.transform(task.test.X)), np.ones(len(y))
    classes, rate = len(task.training.labels.values), model.learning_rate
    family = logistic if classes == 2 else softmax
    lab: dict[str, Any] = {"y": y, "times": ones, "step": family.sgd_step, "loss": family.loss}
    lab |= {"learning_rate": rate, "max_epochs": model.max_epochs, "tolerance": model.tolerance}

    def scores(stops: Any = lambda gain: False, batch: bool = False, **changes: Any) -> Floats:
        theta = logistic.initial_weights(X, classes)

        def batch_costs() -> Iterator[float]:
            for _ in range(model.max_epochs + 1):
                cost, gradient = family.loss_and_gradient(theta, X, y, ones)
                yield cost
                theta[:] -= rate * gradient

        rng = np.random.default_rng(model.seed) if model.shuffle else None
        costs = batch_costs() if batch else logistic.sgd(theta, X, rng=rng, **lab | changes)
        for before, cost in pairwise(costs):
            if not np.isfinite(cost):
                raise diverged(rate)
            if stops(before - cost):
                break
        return linear_scores(logistic.for_each_class(theta, classes), test).T

    def variant(name: str, *rule: Any, **changes: Any) -> Mistake:
        return by_scores(task, name + remark, lambda: scores(*rule, **changes))

    yield variant("no bias term", step=_without_bias)
    yield variant("mean for summed cost in the stopping rule", tolerance=model.tolerance * len(y))
    yield variant("the step divided by the number of rows", learning_rate=rate / len(y))
    name = "stopping when the cost rises: no absolute value in the stopping rule"
    yield variant(name, lambda gain: gain < 0)
    name, signs = "labels left at -1 and 1 in the gradient", 2 * y - 1 if classes == 2 else y
    yield variant(name, y=signs, loss=lambda theta, *_: family.loss(theta, X, y, ones))
    yield variant("only one epoch", max_epochs=1)
    yield from (variant(f"stopping after {n} epochs", max_epochs=n) for n in (100, 1000))
    name = "one step an epoch (batch descent), not one an example"
    yield variant(name, lambda gain: abs(gain) < model.tolerance, batch=True)
    name = "w·x compared with 0.5, not with 0"
    yield by_scores(task, name + remark, lambda: scores() + 0.5 * (np.arange(classes) == 0))
    name = "the classes swapped, as by a wrong sign in the sigmoid"
    yield by_scores(task, name + remark, lambda: -scores())
