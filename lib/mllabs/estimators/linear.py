"""The linear classifiers. `theta_` applies to the features after any scaling."""

import math
from abc import abstractmethod
from collections import deque
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from mllabs.estimators.classifier import (
    Classifier,
    LinearForm,
    Scorer,
    form_in_own_units,
    linear_evidence,
)
from mllabs.features.encoders import Encoder
from mllabs.features.vectors import ShiftFreeEncoder, VectorEncoder, dense_floats
from mllabs.kernels.parallel import one_blas_thread
from mllabs.kernels.row_space import for_penalized_fit
from mllabs.kernels.sampling import held_out_mask
from mllabs.models import logistic, regularized_logistic, softmax
from mllabs.models.descent import diverged
from mllabs.models.linear import LinearFit, linear_scores
from mllabs.support.arrays import Floats, Ints, Matrix, Weights
from mllabs.support.errors import DataError, UsageError, check_number, check_whole_number, note
from mllabs.support.limits import check_dense
from mllabs.support.progress import progress


class LinearClassifier(Classifier):
    Learned = LinearFit
    scale: bool
    encoder_: VectorEncoder
    theta_: Floats
    costs_: list[float]

    def _encoder(self) -> Encoder:
        return VectorEncoder(scale=self.scale)

    def _learn(self, X: Matrix, y: Ints, classes: int, weights: Weights) -> LinearFit:
        with np.errstate(over="ignore", invalid="ignore"):
            return self._descend(X, y, classes, np.ones(len(y)) if weights is None else weights)

    @abstractmethod
    def _descend(self, X: Matrix, y: Ints, classes: int, weights: Floats) -> LinearFit: ...

    def _scorer(self) -> Scorer:
        theta = np.asfortranarray(logistic.for_each_class(self.theta_, len(self.classes_)))

        def scores(X: Matrix) -> Floats:
            with np.errstate(over="ignore", invalid="ignore"):
                found = linear_scores(theta, X).T
            if not np.isfinite(found).all():
                raise DataError("the scores overflow: the weights or these rows are far too large")
            return found

        return scores

    def linear_form(self) -> LinearForm:
        theta = logistic.for_each_class(self.theta_, len(self.classes_))
        return form_in_own_units(self.encoder_, theta[:, :-1], theta[:, -1])

    def evidence(self, X: Matrix, winners: Ints, rivals: Ints) -> Matrix:
        theta = logistic.for_each_class(self.theta_, len(self.classes_))
        return linear_evidence(self.encoder_.from_means(X), theta, winners, rivals)


@dataclass(eq=False)
class LogisticRegression(LinearClassifier):
    """The lab's model: per-example SGD from zero weights, until an epoch changes the cost by less
    than `tolerance`. `alpha` is the handout's name for `learning_rate`, and wins where given."""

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
        check_whole_number("max_epochs", self.max_epochs)

    @property
    def _rate(self) -> float:
        return self.learning_rate if self.alpha is None else self.alpha

    def _descend(self, X: Matrix, y: Ints, classes: int, weights: Floats) -> LinearFit:
        family, theta = logistic if classes == 2 else softmax, logistic.initial_weights(X, classes)
        rng = np.random.default_rng(self.seed) if self.shuffle else None
        settings = float(self._rate), self.max_epochs, self.tolerance, rng
        steps = family.sgd_step, family.loss
        descent = logistic.sgd(theta, dense_floats(X), y, weights, *settings, *steps)
        costs = list(map(float, progress(descent, "epochs", self.max_epochs)))
        _report(costs, self._rate, cut_short=abs(costs[-1] - costs[-2]) >= self.tolerance)
        return LinearFit(theta, len(costs) - 1, costs, [], len(costs) - 1)


@dataclass(eq=False)
class SoftmaxRegression(LinearClassifier):
    """The assignment's model: descent at a fixed learning rate. With a `tolerance`, it stops once
    an epoch lowers the cost by less than that.

    With `early_stopping`, it sets rows aside, stops when their loss has not improved for
    `patience` epochs, and keeps the weights of their best epoch.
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
        check_whole_number("epochs", self.epochs)
        check_whole_number("patience", self.patience)
        if self.penalty not in ("l1", "l2", None):
            raise UsageError(f"the regularizer must be 'l1', 'l2' or None, not {self.penalty!r}")
        if self.early_stopping and not 0 < self.validation_fraction < 1:
            raise UsageError("validation_fraction must lie between 0 and 1")

    def step_settings(self) -> tuple[float, ...]:
        """The learning rate, l1 and l2. The strength counts only with a penalty."""
        l1, l2 = (self.strength * (self.penalty == name) for name in ("l1", "l2"))
        return float(self.learning_rate), l1, l2

    def _descend(self, X: Matrix, y: Ints, classes: int, weights: Floats) -> LinearFit:
        data: list[Any] = [dense_floats(X), y, weights / weights.mean()]
        costs: list[float] = []
        if not self.early_stopping:
            theta = deque(self._epochs(data, classes, costs), maxlen=1).pop()
            return LinearFit(theta, len(costs) - 1, costs, [], len(costs) - 1)
        held = held_out_mask(y, self.validation_fraction, self.seed)
        validation = [part[held] for part in data]

        def mean_loss(theta: Floats) -> float:
            return float(softmax.loss(theta, *validation) / validation[2].sum())

        thetas = self._epochs([part[~held] for part in data], classes, costs)
        theta, best, losses = softmax.stop_early(thetas, mean_loss, self.patience)
        if len(losses) - best >= self.patience:
            _report(costs, self.learning_rate, cut_short=False)
        return LinearFit(theta, len(losses), costs, losses, best)

    def _epochs(self, data: Any, classes: int, costs: list[float]) -> Iterator[Floats]:
        """θ after each epoch, until the cost stalls or the epochs run out. It adds to `costs`."""
        (X, y, weights), tolerance = data, -math.inf if self.tolerance is None else self.tolerance
        settings = softmax.Settings(*np.array(self.step_settings())[:, None])
        rng = np.random.default_rng(self.seed) if self.stochastic else None
        start = np.zeros((1, classes, X.shape[1] + 1))
        descent = softmax.descend(start, X, y, weights, settings, self.epochs, rng)
        costs.append(float(next(descent)[1][0]))
        for (theta,), (cost,) in progress(descent, "epochs", self.epochs):
            costs.append(float(cost))
            if math.isfinite(cost):
                yield theta
            if stalled := bool(softmax.stalls(cost, costs[-2], tolerance)):
                break
        _report(costs, self.learning_rate, self.tolerance is not None and not stalled)


@dataclass(eq=False)
class RegularizedLogistic(LinearClassifier):
    """It stops when the gradient is flat to within the root of `tolerance`, and the next step
    promises less than `tolerance` of the cost."""

    l2: float = 1.0
    max_iterations: int = 1000
    tolerance: float = 1e-9
    scale: bool = False

    def check_settings(self) -> None:
        check_number("l2", self.l2)
        check_number("tolerance", self.tolerance)
        check_whole_number("max_iterations", self.max_iterations)

    def _encoder(self) -> Encoder:
        return ShiftFreeEncoder(scale=self.scale)  # the bias makes up for a shift, and goes free

    def _descend(self, X: Matrix, y: Ints, classes: int, weights: Floats) -> LinearFit:
        check_dense(20 * classes, X.shape[1], "the optimiser's memory")
        X, settings = X.astype(float, copy=False), (self.l2, self.tolerance, self.max_iterations)
        with one_blas_thread():
            X, on_own_columns = for_penalized_fit(X, weights, self.l2)
            theta, steps, converged = regularized_logistic.fit(X, y, weights, classes, *settings)
        if not converged:
            note(f"logistic did not converge in {steps} iterations; try a larger l2")
        return LinearFit(on_own_columns(theta), steps, [], [], steps)


def _report(costs: list[float], learning_rate: float, cut_short: bool) -> None:
    """Say so if descent did not end well. `costs` starts with the cost before any step."""
    if not np.isfinite(costs[-1]):
        raise diverged(learning_rate)
    if costs[-1] > costs[0]:
        rise = f"the cost rose from {costs[0]:.6g} to {costs[-1]:.6g}"
        note(f"descent diverges at learning rate {learning_rate:g}: {rise}; try a smaller one")
    elif cut_short:
        note(f"descent did not converge in {len(costs) - 1} epochs; the cost is {costs[-1]:.6g}")
