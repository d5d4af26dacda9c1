"""The traces of logistic and softmax regression."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mllabs.estimators.linear import LinearClassifier, LogisticRegression, SoftmaxRegression
from mllabs.labs.task import Task
from mllabs.labs.traces.shown import MORE, MOST_COLUMNS, cut_table
from mllabs.models import logistic, softmax
from mllabs.reports.console import paragraphs, table
from mllabs.reports.workings import exact, linear_working, number
from mllabs.support.arrays import Floats, dense

SOFTMAX_RULE = """\
The features are standardised, and Θ starts at 0. The cost is the mean cross-entropy with its
penalty. A step is Θ ← Θ - rate · (the mean of (p - y) [x, 1], plus the penalty's gradient)."""
UPDATES, EPOCHS, WEIGHTS = 3, 4, 8


@dataclass
class LinearTrace:
    model: LinearClassifier
    task: Task

    @property
    def rows(self) -> int:
        return len(self.task.test.X)

    def costs(self) -> str:
        rows: list[Any] = [[epoch, exact(cost)] for epoch, cost in enumerate(self.model.costs_)]
        if len(rows) > EPOCHS + 3:
            rows[EPOCHS:-2] = [["...", ""]]
        return table(["epoch", "cost"], rows, 0)

    def weights(self, theta: Floats, title: str = "weight") -> str:
        """The bias, and then the first weights."""
        classes = self.task.spelled(self.model.classes_)[-len(theta) :][:MOST_COLUMNS]
        names, columns = (
            ["bias", *self.model.feature_names_],
            np.roll(theta, 1, axis=1)[:MOST_COLUMNS].T,
        )
        rows = [[name, *map(exact, column)] for name, column in zip(names, columns, strict=True)]
        return cut_table([title, *(f"class {name}" for name in classes)], rows, WEIGHTS)

    def numbers(self) -> dict[str, Any]:
        model, X = self.model, self.task.test.X
        record: dict[str, Any] = {"classes": self.task.spelled(model.classes_)}
        record |= {"features": [*model.feature_names_, "bias"]}
        record |= {"costs": model.costs_, "weights": model.theta_}
        return record | {
            "probabilities": model.predict_proba(X),
            "predicted": self.task.spelled(model.predictAll(X)),
        }

    def worked(self, row: int) -> str:
        model, X = self.model, self.task.test.X[row : row + 1]
        names = model.feature_names_, self.task.spelled(model.classes_)
        working = linear_working(dense(model.encoded(X)[0])[0], model.theta_, *names)
        scaled = ", with its numbers standardised" * model.scale
        (predicted,) = self.task.spelled(model.predictAll(X))
        return f"Test row {row + 1}{scaled}:\n{working}\nThe prediction is {predicted}."


class LogisticTrace(LinearTrace):
    model: LogisticRegression

    def updates(self) -> Iterator[dict[str, Any]]:
        """The steps of the first epoch, taken again one by one."""
        model, training, classes = self.model, self.task.training, len(self.model.classes_)
        X, y = dense(model.encoded(training.X)[0]), training.labels.codes
        theta, step = (
            logistic.initial_weights(X, classes),
            (logistic if classes == 2 else softmax).sgd_step,
        )
        order = (
            np.random.default_rng(model.seed).permutation(len(y))
            if model.shuffle
            else range(len(y))
        )
        for i in order:
            x = np.append(X[i], 1)
            p = softmax.softmax(logistic.for_each_class(theta, classes) @ x)[-len(theta) :]
            seen = {"row": int(i) + 1, "y": int(y[i]), "x": x, "z": theta @ x, "p": p}
            step(theta, X[i], y[i], 1.0, model.learning_rate)
            yield seen | {"weights": theta.copy()}

    def steps(self) -> str:
        rate = self.model.learning_rate
        lines = [f"The weights b start at 0. Each example takes b ← b - {rate:g} (p - y) [x, 1]."]
        is_binary = len(self.model.classes_) == 2
        lines += ["Here p = 1 / (1 + exp(-z))." if is_binary else "Here p = exp(z) / Σ exp(z)."]
        lines += [
            "The rows are shuffled and standardised; --handout does neither."
        ] * self.model.scale
        for _, update in zip(range(UPDATES), self.updates(), strict=False):
            z, p = (number(update[name][:MOST_COLUMNS].squeeze()) for name in "zp")
            own = f", for class {self.task.classes[update['y']]}," * (len(update["p"]) > 1)
            b = update["weights"][min(update["y"], len(update["p"]) - 1)]
            lines += [
                f"Training row {update['row']} has y = {update['y']}.",
                f"  [x, 1] = {_ends(update['x'])}",
                f"  z = b · [x, 1] = {z}",
                f"  p = {p}",
                f"  Now b{own} is {_ends(b)}.",
            ]
        cost = "The cost is -Σ log p(y | x), summed over the training rows:\n" + self.costs()
        return paragraphs("\n".join(lines), cost, self.weights(self.model.theta_), MORE)

    def numbers(self) -> dict[str, Any]:
        return super().numbers() | {"first_epoch": list(self.updates())}


def _ends(vector: Floats) -> str:
    """Its first numbers and its last."""
    texts = [f"{value + 0.0:.6g}" for value in vector]
    return f"({', '.join(texts if len(texts) <= 6 else [*texts[:4], '...', texts[-1]])})"


@dataclass
class SoftmaxTrace(LinearTrace):
    """`model` is the chosen one among `models`."""

    models: dict[str, SoftmaxRegression]

    def _first_weights(self, model: SoftmaxRegression) -> Floats:
        """After one epoch."""
        return self.task.trained(replace(model, epochs=1, tolerance=None)).theta_

    def steps(self) -> str:
        parts = [SOFTMAX_RULE]
        for kind, model in self.models.items():
            if kind != "early_stopping":
                trace = LinearTrace(model, self.task)
                parts += [
                    f"{kind.title()} descent:\n{trace.costs()}",
                    trace.weights(self._first_weights(model), "after epoch 1"),
                    trace.weights(model.theta_, "at the end"),
                ]
        return paragraphs(*parts, MORE)

    def numbers(self) -> dict[str, Any]:
        return {
            kind: LinearTrace(model, self.task).numbers()
            | {"first_weights": self._first_weights(model)}
            for kind, model in self.models.items()
        }
