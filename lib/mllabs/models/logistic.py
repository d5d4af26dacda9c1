"""Logistic regression as the lab has it: per-example SGD from zero weights.

    p(y = 1 | x) = 1 / (1 + exp(-(w · x + b)))        cost = -Σ_i log p(y_i | x_i)

It stops when an epoch changes the cost by less than the tolerance. More than two classes use
softmax. X is (n, d); sgd.py has the steps.
"""

import math
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass

import numpy as np

from mllabs.features.encoders import dense_floats
from mllabs.models.estimator import check_count, check_number
from mllabs.models.linear import LinearClassifier, report_descent
from mllabs.models.losses import summed_loss
from mllabs.models.sgd import logistic_epoch, softmax_epoch
from mllabs.speed.jit import compiled
from mllabs.support.arrays import Floats, Ints, Matrix
from mllabs.support.progress import progress


@dataclass(eq=False)
class LogisticRegression(LinearClassifier):
    """`alpha` is the handout's name for `learning_rate`, and wins where it is given.

    By hand: at zero weights p = 1/2, so the first example moves (w, b) to (1/2, 1/2). The
    second then scores 0 too, and moves them to (1, 0).

    >>> model = LogisticRegression(1.0, shuffle=False, scale=False, tolerance=1)
    >>> model.train([[1], [-1]], [1, 0]).theta_
    array([[1., 0.]])
    """

    learning_rate: float = 0.02
    _: KW_ONLY
    alpha: float | None = None
    max_epochs: int = 10_000
    tolerance: float = 1e-4
    shuffle: bool = True
    scale: bool = True
    seed: int = 0

    def check_settings(self) -> None:
        check_number("the learning rate", self._rate, positive=True)
        check_number("tolerance", self.tolerance)
        check_count("max_epochs", self.max_epochs)

    @property
    def _rate(self) -> float:
        return self.learning_rate if self.alpha is None else self.alpha

    def _learn(self, X: Matrix, y: Ints) -> None:
        X = dense_floats(X)
        self.theta_ = self._zero_theta(X.shape[1])
        self.costs_ = costs = [self._cost(X, y)]
        with np.errstate(over="ignore", invalid="ignore"):
            for _ in self._epochs(X, y):
                costs.append(self._cost(X, y))
                if self._settled(costs) or not math.isfinite(costs[-1]):
                    break
        report_descent(costs, self._rate, cut_short=not self._settled(costs))

    def _epochs(self, X: Floats, y: Ints) -> Iterator[None]:
        """Runs one epoch each time it is advanced."""
        loop, penalties = (logistic_epoch, ()) if self._binary else (softmax_epoch, (0.0, 0.0))
        epoch = compiled(loop, steps=len(X) * len(self.theta_) * self.max_epochs)
        rng, order = np.random.default_rng(self.seed), np.arange(len(X))
        for _ in progress(range(self.max_epochs), "epochs"):
            if self.shuffle:
                order = rng.permutation(len(X))
            epoch(self.theta_, X, y, order, float(self._rate), *penalties)
            yield

    def _cost(self, X: Floats, y: Ints) -> float:
        return summed_loss(self.theta_, X, y, self._binary)

    def _settled(self, costs: list[float]) -> bool:
        return abs(costs[-1] - costs[-2]) < self.tolerance
