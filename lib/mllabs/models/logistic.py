"""Logistic regression, trained by stochastic gradient descent.

X is (n, d) and y is (n,) of 0 and 1. theta is (1, d + 1), and holds the handout's weights b.
The last is the bias, whose feature is the 1 that is appended to each x. An example counts `times`
times, which in the lab is once.

By hand: at b = 0, p is 1/2, so the first example moves b to (1/2, 1/2). The second then scores 0
too, and moves it to (1, 0).

>>> X, y = np.array([[1.0], [-1.0]]), np.array([1, 0])
>>> _ = list(sgd(theta := initial_weights(X, 2), X, y, np.ones(2), 1.0, max_epochs=1, tolerance=0))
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
    """p(y = 1 | x) = 1 / (1 + e^-z), where z = b · [x, 1]. It is above 1/2 where z is above 0."""
    small = exp(-abs(z))  # below 0, p is written as e^z / (1 + e^z), which cannot overflow
    top = np.maximum(small, z > 0)  # 1 above 0, and e^z below
    return top / (1 + small)


@sums_over_rows
def loss(theta: Floats, X: Matrix, y: Ints, times: Floats) -> float:
    """The cost J = -Σ_i [y_i log p_i + (1 - y_i) log(1 - p_i)]."""
    z = linear_scores(theta, X)[0]
    # With softplus(t) = log(1 + e^t), -log p is softplus(-z), and -log(1 - p) is softplus(z).
    return float(times @ softplus((1 - 2 * y) * z))


def initial_weights(X: Matrix, classes: int) -> Floats:
    return np.zeros((1 if classes == 2 else classes, X.shape[1] + 1))  # + 1 for the bias


def sgd_step(theta: Floats, x: Floats, y: int, times: float, learning_rate: float) -> None:
    b = theta[0]
    error = sigmoid(affine(b, x)) - y  # p - y, so that ∂J_i/∂b = (p - y) [x, 1]
    subtract_scaled(b, learning_rate * times * error, x)  # b ← b - α (p - y) [x, 1]


def sgd(
    theta: Floats,
    X: Floats,
    y: Ints,
    times: Floats,
    learning_rate: float,
    max_epochs: int,
    tolerance: float,
    rng: Random = None,
    step: Callable[..., None] = sgd_step,  # with more than two classes, softmax.py's
    loss: Callable[..., float] = loss,  # likewise
) -> Iterator[float]:
    """Train theta in place, and yield the cost at first and after each epoch."""
    step_for_each_example = for_each_example(step, len(X) * len(theta) * max_epochs)
    cost = loss(theta, X, y, times)
    yield cost
    for _ in range(max_epochs):
        order = rng.permutation(len(X)) if rng else np.arange(len(X))  # shuffle X and y together
        step_for_each_example(theta, X, y, times, order, learning_rate)
        previous, cost = cost, loss(theta, X, y, times)
        yield cost
        if abs(cost - previous) < tolerance or not np.isfinite(cost):  # converged, or diverged
            break


def for_each_class(theta: Floats, classes: int) -> Floats:
    """Weights by which class 0 scores 0 and class 1 scores z. `categorical.best_class` then picks
    the more likely outcome: 1 where z > 0."""
    return np.pad(theta, [(classes - len(theta), 0), (0, 0)])


@sums_over_rows
def loss_and_gradient(theta: Floats, X: Matrix, y: Ints, times: Floats) -> tuple[Any, Floats]:
    """J and ∂J/∂b = Σ_i (p_i - y_i) [x_i, 1], for methods that step once for all the examples."""
    flips = 1.0 - 2 * y  # where y is 1, p - 1 is -sigmoid(-z), which keeps its digits when tiny
    flipped = flips * linear_scores(theta, X)
    return softplus(flipped)[0] @ times, linear_gradient(times * flips * sigmoid(flipped), X)
