"""A cheap estimate of the logistic cost's Hessian, which cuts L-BFGS's iterations.

It only chooses directions. The minimum is still that of the exact cost on every row.
"""

import numpy as np

from mllabs.models.lbfgs import Inverse
from mllabs.models.losses import class_scores, softmax
from mllabs.support.arrays import Floats, Matrix, dense, is_sparse, side_by_side

FULL_PARAMETERS = 600  # up to here the whole Hessian is estimated
BLOCK_WIDTH = 130  # else, up to this many columns, each class's own block; else the diagonal
ROWS_PER_PARAMETER = 20


class Curvature:
    """Block (k, l) of the Hessian is Σ_i (p_k [k = l] - p_k p_l) x xᵀ, plus the penalties."""

    def __init__(self, X: Matrix, penalties: Floats, outputs: int, binary: bool) -> None:
        n, parameters = X.shape[0], outputs * len(penalties)
        self.full = parameters <= FULL_PARAMETERS
        self.blocks = self.full or len(penalties) <= BLOCK_WIDTH
        estimated = parameters if self.full else len(penalties) if self.blocks else 0
        wanted = max(
            ROWS_PER_PARAMETER * estimated, 100 * outputs, 20_000 if is_sparse(X) else 2000
        )
        if n > wanted:
            X = X[np.sort(np.random.default_rng(0).choice(n, wanted, replace=False))]
        self.sample, self.weight = X, n / X.shape[0]
        design = side_by_side([X, np.ones((X.shape[0], 1))])
        self.design = dense(design) if self.blocks else design * design
        self.penalties, self.outputs, self.classes = penalties, outputs, outputs + binary

    def inverse_at(self, theta: Floats) -> Inverse:
        """Adding one vector to every class's weights changes no probability, so the minimum has
        weights that sum to 0 over the classes. Steps that stay among those lose no time."""
        inverse = self._estimate(theta)

        def centred(gradient: Floats) -> Floats:
            step = inverse(gradient)
            step -= step.mean(axis=0)
            return step

        return centred if self.outputs > 1 else inverse

    def _estimate(self, theta: Floats) -> Inverse:
        scores = class_scores(theta, self.sample, self.classes)
        p = softmax(scores.T, axis=0)[-self.outputs :].clip(min=1e-30)  # (K, m)
        variances = self.weight * (p * (1 - p) + 1e-6)
        if not self.blocks:
            diagonal = np.ascontiguousarray(variances @ self.design + self.penalties + 1e-12)
            if is_sparse(self.design):  # common words overlap so much that it overstates theirs
                diagonal = np.sqrt(diagonal)
            return lambda gradient: gradient / diagonal
        hessians = np.array([self._own_block(variance) for variance in variances])
        if self.full and self.outputs > 1:
            (m, width), classes = self.design.shape, np.arange(self.outputs)
            spread = (p.T[:, :, None] * self.design[:, None, :]).reshape(m, -1)
            whole = (-self.weight * (spread.T @ spread)).reshape(-1, width, self.outputs, width)
            whole[classes, :, classes, :] = hessians
            hessians = whole.reshape(1, theta.size, theta.size)
        # In units of its own diagonal, with a ridge for directions that the cost ignores.
        units = 1 / np.sqrt(hessians.diagonal(axis1=1, axis2=2) + 1e-300)[:, :, None]
        ridge = 1e-11 * np.eye(hessians.shape[1])
        inverses = np.linalg.inv(hessians * units * units.swapaxes(1, 2) + ridge)

        def inverse(gradient: Floats) -> Floats:
            step = units * (inverses @ (units * gradient.reshape(units.shape)))
            return np.asarray(step.reshape(theta.shape))

        return inverse

    def _own_block(self, variances: Floats) -> Floats:
        """Rows that this class has no doubt about add next to nothing, and are skipped."""
        rows = np.flatnonzero(variances > 1e-3 * variances.mean())
        weighted = self.design[rows] * np.sqrt(variances[rows])[:, None]
        return np.asarray(weighted.T @ weighted + np.diag(self.penalties))
