"""A cheap estimate of the logistic cost's Hessian, which cuts L-BFGS's iterations.

It only chooses directions. The minimum is still that of the exact cost on every row.
"""

import numpy as np

from mllabs.models.lbfgs import Inverse
from mllabs.models.losses import class_scores, softmax
from mllabs.support.arrays import Floats, Matrix, dense, is_sparse, side_by_side

FULL_PARAMETERS = 600  # above this, only the diagonal is estimated
ROWS_PER_PARAMETER = 20


class Curvature:
    def __init__(self, X: Matrix, penalties: Floats, outputs: int, binary: bool) -> None:
        n, parameters = X.shape[0], outputs * len(penalties)
        self.full = parameters <= FULL_PARAMETERS
        wanted = max(ROWS_PER_PARAMETER * parameters, 4000) if self.full else 20_000
        if n > wanted and (self.full or not is_sparse(X)):
            X = X[np.sort(np.random.default_rng(0).choice(n, wanted, replace=False))]
        self.sample, self.weight = X, n / X.shape[0]
        design = side_by_side([X, np.ones((X.shape[0], 1))])
        self.design = dense(design) if self.full else design * design
        self.penalties, self.outputs, self.classes = penalties, outputs, outputs + binary

    def inverse_at(self, theta: Floats) -> Inverse:
        scores = class_scores(theta, self.sample, self.classes)
        p = softmax(scores).T[-self.outputs :].clip(min=1e-30)  # (K, m)
        variances = p * (1 - p) + 1e-6
        if not self.full:
            diagonal = self.weight * (variances @ self.design) + self.penalties + 1e-12
            return lambda gradient: gradient / diagonal
        # Block (k, l) is Σ_i (p_k [k = l] - p_k p_l) x xᵀ.
        m, width = self.design.shape
        hessian = np.zeros((theta.size, theta.size))
        if self.outputs > 1:
            spread = (p.T[:, :, None] * self.design[:, None, :]).reshape(m, -1)
            hessian -= spread.T @ spread
        for k, variance in enumerate(variances):
            block, rows = (
                slice(k * width, (k + 1) * width),
                self.design * np.sqrt(variance)[:, None],
            )
            hessian[block, block] = rows.T @ rows
        hessian = self.weight * hessian + np.diag(np.tile(self.penalties, self.outputs))
        # In units of its own diagonal, with a ridge for directions that the cost ignores.
        units = 1 / np.sqrt(hessian.diagonal() + 1e-300)
        inverse = np.linalg.inv(hessian * units * units[:, None] + 1e-11 * np.eye(theta.size))
        return lambda gradient: (units * (inverse @ (units * gradient.ravel()))).reshape(
            theta.shape
        )
