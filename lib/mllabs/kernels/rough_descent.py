"""Minimising a logistic cost well enough to predict by, many times over on one X.

L-BFGS starts from the Hessian that it would have if every row were equally in doubt: doubt · XᵀWX
+ l2. That serves every class alike. A wide or sparse X has only its diagonal.
"""

import numpy as np

from mllabs.kernels.lbfgs import Objective, minimize
from mllabs.support.arrays import Floats, Matrix, is_sparse, side_by_side

TOLERANCE, MOST_ITERATIONS, MEMORY = 3e-3, 40, 4
DOUBT = 0.03  # a usual p (1 - p), once a model has learned something
SAMPLE_ROWS, WIDEST = 2000, 600


class RoughCurvature:
    def __init__(self, X: Matrix, weights: Floats, width: int) -> None:
        """X may be the row space of so many columns. It then takes the steps that they would."""
        step = 1 if is_sparse(X) else X.shape[0] // SAMPLE_ROWS + 1
        sample, weights = (X, weights) if step == 1 else (X[::step], weights[::step] * step)
        design = side_by_side([sample, np.ones((len(weights), 1), X.dtype)])
        if is_sparse(X) or width > min(WIDEST, X.shape[1]):
            self.products = (weights @ (design * design)).astype(X.dtype)
            if width > X.shape[1]:
                self.products[:-1] = self.products[:-1].sum() / width
        else:
            rooted = design * np.sqrt(weights, dtype=X.dtype)[:, None]
            self.products = rooted.T @ rooted

    def roughly_minimize(self, objective: Objective, theta: Floats, l2: float) -> Floats:
        """In the precision of X."""
        hessian, dtype = DOUBT * self.products, self.products.dtype
        whole = (
            np.linalg.inv(hessian + l2 * np.eye(len(hessian), dtype=dtype))
            if hessian.ndim == 2
            else None
        )
        diagonal = hessian + l2

        def inverse(gradient: Floats) -> Floats:
            return gradient / diagonal if whole is None else gradient @ whole

        def in_own_precision(theta: Floats) -> tuple[float, Floats]:
            cost, gradient = objective(theta)
            return cost, gradient.astype(dtype, copy=False)

        start, settings = theta.astype(dtype), (TOLERANCE, MOST_ITERATIONS, MEMORY)
        return minimize(in_own_precision, start, lambda *_: inverse, lambda *_: True, *settings)[0]
