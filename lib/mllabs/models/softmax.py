"""Softmax regression as the assignment has it: gradient descent at a fixed learning rate.

    cost = mean cross-entropy + strength · (Σ |w| for l1, or Σ w² / 2 for l2)
    θ ← θ - learning_rate · ∂cost/∂θ

The strength counts only with a penalty, and never for the bias. X is (n, d) and θ is (K, d + 1).
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from mllabs.features.encoders import dense_floats
from mllabs.features.holdout import held_out_mask
from mllabs.models.estimator import check_count, check_number
from mllabs.models.linear import LinearClassifier, report_descent
from mllabs.models.losses import summed_loss
from mllabs.models.softmax_descent import Descent, stalls
from mllabs.support.arrays import Floats, Ints, Matrix
from mllabs.support.errors import UsageError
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
        if not self.early_stopping:
            for theta in self._epochs(X, y):
                self.theta_ = theta
            return
        held = held_out_mask(y, self.validation_fraction, self.seed)
        X_held, y_held = X[held], y[held]
        self.validation_losses_: list[float] = []
        self.best_epoch_, lowest = 0, math.inf
        for epoch, theta in enumerate(self._epochs(X[~held], y[~held]), 1):
            loss = summed_loss(theta, X_held, y_held) / len(y_held)
            self.validation_losses_.append(loss)
            if loss < lowest:
                self.theta_, self.best_epoch_, lowest = theta, epoch, loss
            elif epoch - self.best_epoch_ >= self.patience:
                report_descent(self.costs_, self.learning_rate, cut_short=False)
                break

    def _epochs(self, X: Floats, y: Ints) -> Iterator[Floats]:
        """θ after each epoch, until the cost stalls or the epochs run out."""
        descent = Descent([self], X, y, len(self.classes_))
        self.costs_ = costs = [float(descent.cost[0])]
        for _ in progress(range(self.epochs), "epochs"):
            descent.step()
            costs.append(float(descent.cost[0]))
            if math.isfinite(costs[-1]):
                yield descent.theta[0]
            if stalled := bool(stalls(costs[-1], costs[-2], self.tolerance)):
                break
        report_descent(costs, self.learning_rate, self.tolerance is not None and not stalled)
