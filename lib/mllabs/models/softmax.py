"""Softmax regression, trained by batch or stochastic gradient descent.

X is (n, d), y is (n,), and theta is (K, d + 1), with the bias last. Descent takes a stack of S
thetas with a setting for each, so that a grid search is one descent. One model is a stack of one.

By hand: at θ = 0 every p is 1/2, so the mean gradient of the weights is (1/2, -1/2).

>>> X, y, setting = np.array([[1.0], [-1.0]]), np.array([1, 0]), Settings(*np.eye(3, 1))
>>> _, (theta, cost) = descend(np.zeros((1, 2, 2)), X, y, np.ones(2), setting, epochs=1, rng=None)
>>> theta[0]
array([[-0.5,  0. ],
       [ 0.5,  0. ]])
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from mllabs.kernels.jit import for_each_example
from mllabs.kernels.sums import one_hot, sums_over_rows
from mllabs.kernels.vectors import affine, exponentiate, largest, subtract_scaled, total
from mllabs.models.linear import linear_gradient, linear_scores
from mllabs.support.arrays import Array, Floats, Ints, Matrix, Random


class Settings(NamedTuple):
    """Each is (S,). The handout's lambd is l1 or l2, by its regularizer, and the other is 0."""

    learning_rate: Floats
    l1: Floats
    l2: Floats


def normalize(scores: Floats) -> tuple[Any, Any]:
    """Softmax in place, along the first axis: p_k = exp(s_k) / Σ_j exp(s_j).

    Returns m and t for which log Σ_j exp(s_j) = m + log t.
    """
    highest = largest(scores)
    scores -= highest  # which changes no p, and keeps exp from overflowing
    exponentiate(scores)
    divisor = total(scores)
    scores /= divisor
    return highest, divisor


def softmax(scores: Floats) -> Floats:
    """Along the last axis, into a new array.

    >>> softmax(np.array([1000.0, 1000.0 + np.log(3)])).round(2)
    array([0.25, 0.75])
    """
    probabilities = np.array(scores, float, order="F")
    normalize(probabilities.T)
    return probabilities


def log_softmax(scores: Floats) -> Floats:
    highest, divisor = normalize(np.array(scores.T, float, order="C"))
    return np.asarray(scores.T - highest - np.log(divisor)).T


def cross_entropy(targets: Floats, probabilities: Floats) -> float:
    """-Σ_i Σ_k y_ik log p_ik / n, from (n, K) probabilities. One of 0 counts as 1e-300."""
    return float(-(targets * np.log(np.maximum(probabilities, 1e-300))).sum() / len(targets))


def _loss_and_errors(theta: Floats, X: Matrix, y: Ints, weights: Floats) -> tuple[Any, Floats]:
    scores, targets = linear_scores(theta, X), one_hot(y, theta.shape[-2]).T  # (..., K, n)
    true_scores = np.einsum("...kn,kn->...n", scores, targets)
    highest, divisor = normalize(scores.swapaxes(0, -2))  # in place, so scores is now p
    scores -= targets  # p - y
    return (highest - true_scores + np.log(divisor)) @ weights, scores  # -Σ_i log p_i[y_i]


@sums_over_rows
def loss(theta: Floats, X: Matrix, y: Ints, weights: Floats) -> Any:
    """The summed cross-entropy. It comes from the scores, since a p can round to 0."""
    return _loss_and_errors(theta, X, y, weights)[0]


@sums_over_rows
def loss_and_gradient(theta: Floats, X: Matrix, y: Ints, weights: Floats) -> tuple[Any, Floats]:
    summed, errors = _loss_and_errors(theta, X, y, weights)
    errors *= weights
    return summed, linear_gradient(errors, X)  # Σ_i (p_i - y_i) x_iᵀ


def cost_and_gradient(
    theta: Floats, X: Floats, y: Ints, weights: Floats, settings: Settings
) -> tuple[Floats, Floats]:
    """The mean cross-entropy + l1 Σ |w| + l2 Σ w² / 2. The bias goes free."""
    summed, gradient = loss_and_gradient(theta, X, y, weights)
    n, w = weights.sum(), theta[..., :-1]
    l1, l2 = settings.l1[:, None, None], settings.l2[:, None, None]
    gradient /= n
    gradient[..., :-1] += l1 * np.sign(w) + l2 * w
    return summed / n + (l1 * abs(w) + l2 * w * w / 2).sum(axis=(1, 2)), gradient


def sgd_step(theta: Floats, x: Floats, y: int, weight: float, learning_rate: float) -> None:
    _penalized_step(theta, x, y, learning_rate * weight, 0.0, 0.0, np.empty(len(theta)))


def _stacked_step(
    thetas: Floats, x: Floats, y: int, weight: float, rates: Floats, l1: Floats, l2: Floats
) -> None:
    p = np.empty(thetas.shape[1])
    for s in range(len(thetas)):
        _penalized_step(thetas[s], x, y, rates[s] * weight, l1[s], l2[s], p)


def _penalized_step(
    theta: Floats, x: Floats, y: int, rate: float, l1: float, l2: float, p: Floats
) -> None:
    for k in range(len(theta)):
        p[k] = affine(theta[k], x)
    normalize(p)
    for k in range(len(theta)):
        if l1 or l2:
            for j in range(len(x)):
                theta[k, j] -= rate * (l1 * np.sign(theta[k, j]) + l2 * theta[k, j])
        subtract_scaled(theta[k], rate * (p[k] - (y == k)), x)  # w_k ← w_k - α (p_k - y_k) x


def descend(
    theta: Floats, X: Floats, y: Ints, weights: Floats, settings: Settings, epochs: int, rng: Random
) -> Iterator[tuple[Floats, Floats]]:
    """The stack and its costs, at first and after each epoch. With `rng`, descent is stochastic."""
    steps = theta[..., 0].size * len(X) * epochs if rng else 0
    epoch = for_each_example(_stacked_step, steps)
    for done in range(epochs + 1):
        cost, gradient = cost_and_gradient(theta, X, y, weights, settings)
        yield theta, cost
        if done == epochs:
            break
        if rng:
            theta = theta.copy()
            epoch(theta, X, y, weights, rng.permutation(len(X)), *settings)
        else:
            theta = theta - settings.learning_rate[:, None, None] * gradient  # θ ← θ - α ∇cost


def stalls(cost: Floats, previous: Floats | float, tolerance: Floats | float) -> Array:
    """The handout's stopping rule. A cost that is no longer finite stops descent as well."""
    return np.asarray((cost > previous - tolerance) | ~np.isfinite(cost))


def stop_early(
    thetas: Iterable[Floats], validation_loss: Callable[[Floats], float], patience: int
) -> tuple[Floats, int, list[float]]:
    """The theta with the lowest validation loss, its epoch, and each epoch's loss. It stops when
    `patience` epochs bring no lower one."""
    losses: list[float] = []
    best = 0
    for epoch, theta in enumerate(thetas, 1):
        losses.append(validation_loss(theta))
        if not best or losses[-1] < losses[best - 1]:
            kept, best = theta, epoch
        elif epoch - best >= patience:
            break
    return kept, best, losses
