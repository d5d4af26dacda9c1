"""Logistic regression as a practitioner wants it: regularised, and solved to its minimum.

    cost = -Σ_i log p(y_i | x_i) + l2 · Σ w² / 2

This is scikit-learn's LogisticRegression with C = 1 / l2. X is (n, d), dense or sparse.
"""

from dataclasses import dataclass

import numpy as np

from mllabs.models.estimator import check_count, check_number
from mllabs.models.lbfgs import minimize
from mllabs.models.linear import LinearClassifier
from mllabs.models.losses import loss_and_gradient
from mllabs.speed.curvature import Curvature
from mllabs.support.arrays import Floats, Ints, Matrix
from mllabs.support.errors import note
from mllabs.support.limits import check_dense
from mllabs.support.parallel import one_blas_thread


@dataclass(eq=False)
class RegularizedLogistic(LinearClassifier):
    """It stops when the next step promises less than `tolerance` of the cost.

    By hand: by symmetry b = 0, and the minimum has w = 2 / (1 + exp(w)), so w = 0.675.

    >>> RegularizedLogistic().train([[1], [-1]], [1, 0]).theta_.round(3) + 0
    array([[0.675, 0.   ]])
    """

    l2: float = 1.0
    max_iterations: int = 1000
    tolerance: float = 1e-9
    scale: bool = False

    def check_settings(self) -> None:
        check_number("l2", self.l2)
        check_number("tolerance", self.tolerance)
        check_count("max_iterations", self.max_iterations)

    def _learn(self, X: Matrix, y: Ints) -> None:
        check_dense(20 * len(self.classes_), X.shape[1], "the optimiser's memory")
        X = X.astype(float, copy=False)
        penalties = np.append(np.full(X.shape[1], float(self.l2)), 0)  # the bias goes free

        def cost_and_gradient(theta: Floats) -> tuple[float, Floats]:
            loss, gradient = loss_and_gradient(theta, X, y, self._binary)
            pull = penalties * theta
            return float(loss + np.vdot(pull, theta) / 2), gradient + pull

        start = self._zero_theta(X.shape[1])
        curvature = Curvature(X, penalties, len(start), self._binary)
        with one_blas_thread(), np.errstate(over="ignore", invalid="ignore"):
            self.theta_, self.iterations_, converged = minimize(
                cost_and_gradient, start, curvature.inverse_at, self.tolerance, self.max_iterations
            )
        if not converged:
            note(f"logistic did not converge in {self.iterations_} iterations; try a larger l2")
