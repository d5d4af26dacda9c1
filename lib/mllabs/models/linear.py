"""What the three linear classifiers share: score(k) = w_k · x + b_k."""

import numpy as np

from mllabs.features.encoders import Encoder, VectorEncoder
from mllabs.models.classifier import Classifier, linear_evidence
from mllabs.models.descent import diverged
from mllabs.models.losses import class_scores, class_weights
from mllabs.support.arrays import Floats, Ints, Matrix
from mllabs.support.errors import DataError, note


class LinearClassifier(Classifier):
    """`theta_` is [W | b], as in losses.py, and applies to the features after any scaling."""

    scale: bool
    theta_: Floats

    def _encoder(self) -> Encoder:
        return VectorEncoder(scale=self.scale)

    def _score(self, X: Matrix) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            scores = class_scores(self.theta_, X, len(self.classes_))
        if not np.isfinite(scores).all():
            raise DataError("the scores overflow: the weights or these rows are far too large")
        return scores

    def _evidence(self, X: Matrix, winners: Ints, rivals: Ints) -> Matrix:
        return linear_evidence(X, class_weights(self.theta_, len(self.classes_)), winners, rivals)

    def _zero_theta(self, features: int) -> Floats:
        """One row for two classes, and otherwise one a class."""
        return np.zeros((1 if self._binary else len(self.classes_), features + 1))

    @property
    def _binary(self) -> bool:
        return len(self.classes_) == 2


def report_descent(costs: list[float], learning_rate: float, cut_short: bool) -> None:
    """Say so if descent did not end well. `costs` starts with the cost before any step."""
    if not np.isfinite(costs[-1]):
        raise diverged(learning_rate)
    if costs[-1] > costs[0]:
        note(
            f"descent diverges at learning rate {learning_rate:g}: the cost rose from "
            f"{costs[0]:.6g} to {costs[-1]:.6g}; try a smaller one"
        )
    elif cut_short:
        note(f"descent did not converge in {len(costs) - 1} epochs; the cost is {costs[-1]:.6g}")
