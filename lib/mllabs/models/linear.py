"""What the linear classifiers share: score(k) = w_k · x + b_k.

`theta` is [W | b], of shape (K, d + 1). Logistic regression is the case of two classes in which
class 0 keeps the score 0, so that its theta has only the row of class 1.
"""

from typing import NamedTuple

import numpy as np

from mllabs.kernels.rowwise import products
from mllabs.support.arrays import Floats, Matrix


class LinearFit(NamedTuple):
    theta: Floats
    iterations: int  # or epochs
    costs: list[float]  # of descent: before the first epoch, and after each
    validation_losses: list[float]  # with early stopping: after each epoch
    best_epoch: int  # the epoch whose theta is kept


def linear_scores(theta: Floats, X: Matrix) -> Floats:
    """(..., K, n): W x + b, for one theta or a stack of them."""
    rows = theta.reshape(-1, theta.shape[-1])
    scores = products(X, rows[:, :-1]).T
    scores += rows[:, -1:]
    return scores.reshape(*theta.shape[:-1], X.shape[0])


def linear_gradient(errors: Floats, X: Matrix) -> Floats:
    """(..., K, d + 1): Σ_i error_i · [x_i, 1], from errors of shape (..., K, n)."""
    rows = errors.reshape(-1, X.shape[0])
    return np.column_stack([rows @ X, rows.sum(axis=1)]).reshape(*errors.shape[:-1], -1)
