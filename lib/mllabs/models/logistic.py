"""Logistic regression, trained by stochastic gradient descent.

X is (n, d) and y is (n,) of 0 and 1. theta is (1, d + 1): the weights w, then the bias, whose
feature is always 1. The prediction is the more likely class: 1 where p(y = 1 | x) > 1/2.

By hand: at w = 0, p is 1/2, so the first example moves (w, b) to (1/2, 1/2). The second then
scores 0 too, and moves them to (1, 0).

>>> X, y, theta = np.array([[1.0], [-1.0]]), np.array([1, 0]), np.zeros((1, 2))
>>> _ = list(sgd(theta, X, y, np.ones(2), learning_rate=1.0, max_epochs=1, tolerance=0))
>>> theta
array([[1., 0.]])
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from mllabs.kernels.jit import for_each_example
from mllabs.kernels.rowwise import softplus
from mllabs.kernels.sums import sums_over_rows
from mllabs.kernels.vectors import affine, exp, subtract_scaled
from mllabs.models.linear import linear_gradient, linear_scores
from mllabs.support.arrays import Floats, Ints, Matrix, Random


def sigmoid(z: Any) -> Any:
    """p(y = 1 | x) = 1 / (1 + e^-z), where z = w · x + b."""
    small = exp(-abs(z))  # below 0, p is written as e^z / (1 + e^z), which cannot overflow
    return np.maximum(small, z > 0) / (1 + small)  # the top is 1 above 0, and e^z below


@sums_over_rows
def loss(theta: Floats, X: Matrix, y: Ints, weights: Floats) -> float:
    """The cost J = -Σ_i y_i log p_i + (1 - y_i) log(1 - p_i)."""
    z = linear_scores(theta, X)[0]
    # -log p = log(1 + e^-z) where y is 1, and -log(1 - p) = log(1 + e^z) where y is 0
    return float(weights @ softplus((1 - 2 * y) * z))


def sgd_step(theta: Floats, x: Floats, y: int, weight: float, learning_rate: float) -> None:
    w = theta[0]
    error = sigmoid(affine(w, x)) - y  # ∂J_i/∂w = (p - y) x
    subtract_scaled(w, learning_rate * weight * error, x)  # w ← w - α (p - y) x


def sgd(
    theta: Floats,
    X: Floats,
    y: Ints,
    weights: Floats,
    learning_rate: float,
    max_epochs: int,
    tolerance: float,
    rng: Random = None,
    step: Callable[..., None] = sgd_step,
    loss: Callable[..., float] = loss,
) -> Iterator[float]:
    """Train theta, which starts as zeros, in place. Yields the cost at first and after each epoch.

    With more than two classes, `step` and `loss` are those of softmax.py.
    """
    epoch = for_each_example(step, steps=len(X) * len(theta) * max_epochs)
    cost = loss(theta, X, y, weights)
    yield cost
    for _ in range(max_epochs):
        order = rng.permutation(len(X)) if rng else np.arange(len(X))  # shuffle X and y together
        epoch(theta, X, y, weights, order, learning_rate)  # a step for each example
        cost, previous = loss(theta, X, y, weights), cost
        yield cost
        if not abs(cost - previous) >= tolerance:  # converged, or no longer a number
            break


@sums_over_rows
def loss_and_gradient(theta: Floats, X: Matrix, y: Ints, weights: Floats) -> tuple[Any, Floats]:
    """J and ∂J/∂w = Σ_i (p_i - y_i) x_i, for methods that step once for all the examples."""
    signs = 1.0 - 2 * y
    wrong_way = signs * linear_scores(theta, X)  # so that p - y keeps its digits when it is tiny
    errors = signs * sigmoid(wrong_way)  # p - y
    return softplus(wrong_way)[0] @ weights, linear_gradient(weights * errors, X)
