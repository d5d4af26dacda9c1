"""Logistic regression as a practitioner wants it: regularised, and solved to its minimum.

    cost = -Σ_i log p(y_i | x_i) + l2 · Σ w² / 2

This is scikit-learn's LogisticRegression with alpha = l2. X is (n, d), dense or sparse.

By hand: by symmetry b = 0, and the minimum has w = 2 / (1 + exp(w)), so w = 0.675.

>>> X, y = np.array([[1.0], [-1.0]]), np.array([1, 0])
>>> fit(X, y, np.ones(2), K=2, l2=1, tolerance=1e-9, most=99)[0].round(3) + 0
array([[0.675, 0.   ]])
"""

import numpy as np

from mllabs.kernels.curvature import Curvature
from mllabs.kernels.lbfgs import Objective, minimize
from mllabs.models import logistic, softmax
from mllabs.models.linear import linear_scores
from mllabs.support.arrays import Floats, Ints, Matrix


def objective(X: Matrix, y: Ints, weights: Floats, K: int, l2: float) -> tuple[Objective, Floats]:
    """The function from theta to the cost and its gradient, and the penalty on each column."""
    loss_and_gradient = logistic.loss_and_gradient if K == 2 else softmax.loss_and_gradient
    penalties = np.append(np.full(X.shape[1], float(l2)), 0)  # the bias goes free

    def cost_and_gradient(theta: Floats) -> tuple[float, Floats]:
        loss, gradient = loss_and_gradient(theta, X, y, weights)
        return float(loss + np.vdot(penalties * theta, theta) / 2), gradient + penalties * theta

    return cost_and_gradient, penalties


def fit(
    X: Matrix, y: Ints, weights: Floats, K: int, l2: float, tolerance: float, most: int
) -> tuple[Floats, int, bool]:
    """theta for K classes, the iterations taken, up to `most`, and whether they converged."""
    cost_and_gradient, penalties = objective(X, y, weights, K, l2)
    theta = logistic.initial_weights(X, K)

    def probabilities(theta: Floats, rows: Matrix) -> Floats:
        scores = linear_scores(theta, rows).T
        return np.asarray(logistic.sigmoid(scores) if K == 2 else softmax.softmax(scores))

    curvature = Curvature(X, weights, penalties, len(theta), probabilities)

    def is_flat(cost: float, gradient: Floats) -> bool:
        """Each slope is small beside the usual terms of its sum, or the penalty leaves it too
        little to gain: at most slope² / (2 · l2)."""
        sizes = curvature.sums + np.sqrt(penalties * cost)  # sums: of each column, without outliers
        slopes = abs(curvature.centered(gradient))
        return bool((slopes <= max(tolerance, 1e-20) ** 0.5 * sizes).all())

    return minimize(cost_and_gradient, theta, curvature.inverse_at, is_flat, tolerance, most)
