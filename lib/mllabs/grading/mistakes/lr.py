"""Usual mistakes in the logistic regression lab."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from mllabs.features.encoders import VectorEncoder, dense_floats
from mllabs.grading.mistakes import Mistake, on_test_rows, wrong_rows
from mllabs.labs import lr
from mllabs.labs.lab import Options
from mllabs.labs.task import Task
from mllabs.models.classifier import best_class
from mllabs.models.logistic import LogisticRegression
from mllabs.models.losses import loss_and_gradient
from mllabs.support.arrays import Floats, Ints

# Features this much larger, at a rate smaller by its square, give the same scores to the last
# bit, while the bias, whose feature stays 1, learns nothing.
DWARFING = 2.0**100


class _StopsOnAnyRise(LogisticRegression):
    def _settled(self, costs: list[float]) -> bool:
        return costs[-2] - costs[-1] < self.tolerance


class _Batch(LogisticRegression):
    def _epochs(self, X: Floats, y: Ints) -> Iterator[None]:
        for _ in range(self.max_epochs):
            self.theta_ -= (
                self.learning_rate * loss_and_gradient(self.theta_, X, y, self._binary)[1]
            )
            yield


class _KeepsMinusOne(LogisticRegression):
    def _epochs(self, X: Floats, y: Ints) -> Iterator[None]:
        return super()._epochs(X, 2 * y - 1 if self._binary else y)


def mistakes(arguments: list[str], options: Options) -> Iterator[Mistake]:
    task, model = lr.load(arguments, options)
    yield from _of_recipe(task, model, "")
    # The lab's own scaling and seed are not a student's, so the handout's check is tried too.
    other = replace(model, shuffle=options.handout, scale=options.handout)
    recipe = (
        "shuffled and scaled"
        if options.handout
        else "in file order and unscaled, as with --handout"
    )
    yield on_test_rows(
        f"the other recipe: {recipe}",
        task,
        lambda rows: task.trained(other).predictAll(task.test.X)[rows],
    )
    if not options.handout:
        yield from _of_recipe(task, other, f" ({recipe})")
    yield from wrong_rows(task, cache(lambda: task.trained(model)))


def _of_recipe(task: Task, model: LogisticRegression, remark: str) -> Iterator[Mistake]:
    encoder, y = VectorEncoder(scale=model.scale), task.training.labels.codes
    X, test = (
        dense_floats(encoder.fit_transform(task.training.X)),
        dense_floats(encoder.transform(task.test.X)),
    )
    settings = model.get_params() | {"scale": False}

    def scores(
        kind: type[LogisticRegression] = LogisticRegression, unit: float = 1, **changes: Any
    ) -> Floats:
        classes = range(len(task.training.labels.values))
        return kind(**settings | changes).train(X * unit, y, classes).scores(test * unit)

    def raised_threshold() -> Floats:
        right = scores()
        right[:, 0] += 0.5
        return right

    variants: dict[str, Callable[[], Floats]] = {
        "no bias term": lambda: scores(
            unit=DWARFING, learning_rate=model.learning_rate / DWARFING**2
        ),
        "mean for summed cost in the stopping rule": lambda: scores(
            tolerance=model.tolerance * len(y)
        ),
        "the step divided by the number of rows": lambda: scores(
            learning_rate=model.learning_rate / len(y)
        ),
        "stopping when the cost rises: no absolute value in the stopping rule": lambda: scores(
            _StopsOnAnyRise
        ),
        "labels left at -1 and 1 in the gradient": lambda: scores(_KeepsMinusOne),
        "only one epoch": lambda: scores(max_epochs=1),
        "stopping after 100 epochs": lambda: scores(max_epochs=100),
        "stopping after 1000 epochs": lambda: scores(max_epochs=1000),
        "one step an epoch (batch descent), not one an example": lambda: scores(_Batch),
        "w·x compared with 0.5, not with 0": raised_threshold,
        "the classes swapped, as by a wrong sign in the sigmoid": lambda: -scores(),
    }
    for name, compute in variants.items():
        yield on_test_rows(name + remark, task, _deciding(compute))


def _deciding(compute: Callable[[], Floats]) -> Callable[[slice], Ints]:
    return lambda rows: np.asarray(best_class(compute())[rows])
