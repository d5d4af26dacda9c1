"""Gradient descent on the softmax cost of softmax.py, for a stack of S settings at once.

One model is a stack of one. The grid search stacks them all.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from mllabs.models.losses import loss_and_gradient
from mllabs.models.sgd import softmax_epoch
from mllabs.speed.jit import compiled
from mllabs.support.arrays import Array, Floats, Ints

if TYPE_CHECKING:
    from mllabs.models.softmax import SoftmaxRegression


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

    def __init__(self, settings: Sequence["SoftmaxRegression"], X: Floats, y: Ints, classes: int):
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
