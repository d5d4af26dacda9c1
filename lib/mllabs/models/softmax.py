"""Softmax regression as the assignment has it: gradient descent at a fixed learning rate.

    cost = mean cross-entropy + strength · (Σ |w| for l1, or Σ w² / 2 for l2)
    θ ← θ - learning_rate · ∂cost/∂θ

The bias is not penalised. X is (n, d) and θ is (K, d + 1).
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mllabs.features.encoders import dense_floats
from mllabs.models.estimator import check_count, check_number
from mllabs.models.linear import LinearClassifier, report_descent
from mllabs.models.losses import loss_and_gradient, summed_loss
from mllabs.models.sgd import softmax_epoch
from mllabs.speed.jit import compiled
from mllabs.support.arrays import Array, Floats, Ints, Matrix
from mllabs.support.errors import DataError, UsageError
from mllabs.support.progress import progress


@dataclass(eq=False)
class SoftmaxRegression(LinearClassifier):
    """With a `tolerance`, descent stops once an epoch lowers the cost by less than that.

    With `early_stopping`, it sets rows aside, stops when their loss has not improved for
    `patience` epochs, and keeps the weights of their best epoch.

    By hand: at θ = 0 every p is 1/2, so the mean gradient of the weights is (1/2, -1/2).

    >>> SoftmaxRegression(learning_rate=1, epochs=1).train([[1], [-1]], [1, 0]).theta_
    array([[-0.5,  0. ],
           [ 0.5,  0. ]])
    """

    learning_rate: float = 0.01
    epochs: int = 1000
    tolerance: float | None = None
    penalty: str | None = None
    strength: float = 0.0
    stochastic: bool = False
    early_stopping: bool = False
    validation_fraction: float = 0.1
    patience: int = 10
    scale: bool = False
    seed: int = 0

    def check_settings(self) -> None:
        check_number("learning_rate", self.learning_rate, positive=True)
        check_number("strength", self.strength)
        check_number("tolerance", self.tolerance or 0)
        check_count("epochs", self.epochs)
        check_count("patience", self.patience)
        if self.penalty not in ("l1", "l2", None):
            raise UsageError(f"the regularizer must be 'l1', 'l2' or None, not {self.penalty!r}")
        if self.early_stopping and not 0 < self.validation_fraction < 1:
            raise UsageError("validation_fraction must lie between 0 and 1")

    def _learn(self, X: Matrix, y: Ints) -> None:
        X = dense_floats(X)
        if self.early_stopping:
            held = self._validation_rows(y)
            X, y, X_held, y_held = X[~held], y[~held], X[held], y[held]
        descent = Descent([self], X, y, len(self.classes_))
        self.costs_ = costs = [float(descent.cost[0])]
        self.validation_losses_: list[float] = []
        self.theta_, self.best_epoch_ = descent.theta[0], 0
        lowest, stopped = math.inf, False
        for epoch in progress(range(1, self.epochs + 1), "epochs"):
            descent.step()
            costs.append(float(descent.cost[0]))
            stopped = bool(stalls(costs[-1], costs[-2], self.tolerance))
            if self.early_stopping and math.isfinite(costs[-1]):
                loss = summed_loss(descent.theta[0], X_held, y_held) / len(y_held)
                self.validation_losses_.append(loss)
                lowest = min(lowest, loss)
            if not self.validation_losses_ or self.validation_losses_[-1] == lowest:
                self.theta_, self.best_epoch_ = descent.theta[0], epoch
            if stopped := stopped or epoch - self.best_epoch_ >= self.patience:
                break
        report_descent(costs, self.learning_rate, self.tolerance is not None and not stopped)

    def _validation_rows(self, y: Ints) -> Array:
        """A mask of rows spread evenly over the classes."""
        if len(y) < 2:
            raise DataError("early stopping needs at least two rows")
        count = min(max(round(self.validation_fraction * len(y)), 1), len(y) - 1)
        by_class = np.lexsort((np.random.default_rng(self.seed).random(len(y)), y))
        held = np.zeros(len(y), bool)
        held[by_class[((np.arange(count) + 0.5) * len(y) / count).astype(int)]] = True
        return held


def stalls(
    cost: Floats | float, previous: Floats | float, tolerance: Floats | float | None
) -> Array:
    """The handout's stopping rule. A cost that is no longer finite stops descent as well."""
    too_slow = tolerance is not None and cost > previous - tolerance
    return np.asarray(too_slow | ~np.isfinite(cost))


class Descent:
    """Descent from θ = 0 for S settings at once: `theta` is (S, K, d + 1) and `cost` is (S,).

    The settings may differ in learning rate, penalty and strength.
    """

    def __init__(self, settings: Sequence[SoftmaxRegression], X: Floats, y: Ints, classes: int):
        self.X, self.y, self.stochastic = X, y, settings[0].stochastic
        self.rate = np.array([setting.learning_rate for setting in settings], float)
        self.l1 = np.array([s.strength * (s.penalty == "l1") for s in settings], float)
        self.l2 = np.array([s.strength * (s.penalty == "l2") for s in settings], float)
        self.rng = np.random.default_rng(settings[0].seed)
        steps = len(settings) * len(X) * classes * settings[0].epochs
        self.sgd_epoch = compiled(softmax_epoch, steps * self.stochastic)
        self.theta: Floats = np.zeros((len(settings), classes, X.shape[1] + 1))
        self._measure()

    def step(self) -> None:
        """One epoch. `theta` becomes a new array, so earlier ones can be kept."""
        with np.errstate(over="ignore", invalid="ignore"):
            if self.stochastic:
                self.theta, order = self.theta.copy(), self.rng.permutation(len(self.X))
                for theta, *setting in zip(self.theta, self.rate, self.l1, self.l2, strict=True):
                    self.sgd_epoch(theta, self.X, self.y, order, *setting)
            else:
                self.theta = self.theta - self.rate[:, None, None] * self.gradient
            self._measure()

    def keep(self, going: Array) -> None:
        """Go on with only these settings."""
        for name in "rate", "l1", "l2", "theta", "cost", "gradient":
            setattr(self, name, getattr(self, name)[going])

    def _measure(self) -> None:
        loss, gradient = loss_and_gradient(self.theta, self.X, self.y)
        weights, l1, l2 = self.theta[..., :-1], self.l1[:, None, None], self.l2[:, None, None]
        penalty = l1 * abs(weights) + l2 * weights * weights / 2
        self.cost = loss / len(self.y) + penalty.sum(axis=(1, 2))
        self.gradient = gradient / len(self.y)
        self.gradient[..., :-1] += l1 * np.sign(weights) + l2 * weights
