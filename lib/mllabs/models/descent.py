"""Gradient descent on any function: w ← w - learning_rate · ∇f(w)."""

from collections.abc import Callable

import numpy as np

from mllabs.support.arrays import Floats
from mllabs.support.errors import DataError, check_number, check_whole_number, note

Gradient = Callable[[Floats], Floats]


def looped_step(w: Floats, gradient: Floats, learning_rate: float) -> Floats:
    stepped = np.array(w, float)
    for i in range(len(stepped)):
        stepped[i] -= learning_rate * gradient[i]
    return stepped


def vectorized_step(w: Floats, gradient: Floats, learning_rate: float) -> Floats:
    return w - learning_rate * gradient


def diverged(learning_rate: float) -> DataError:
    return DataError(f"descent diverged at learning rate {learning_rate:g}; try a smaller one")


def descend(
    gradient: Gradient,
    start: Floats,
    learning_rate: float,
    tolerance: float,
    max_steps: int,
    may_diverge: bool = False,
) -> Floats:
    """Every w on the way, until a step is shorter than `tolerance`. One that overflows is an
    error, or if descent `may_diverge`, the end.

    By hand: on f(w) = w², a rate of 1/4 halves w at each step.

    >>> descend(lambda w: 2 * w, np.array([8.0]), 0.25, tolerance=1.5, max_steps=99).ravel()
    array([8., 4., 2., 1.])
    """
    check_number("the learning rate", learning_rate, positive=True)
    check_number("the tolerance", tolerance)
    check_whole_number("max_steps", max_steps)
    path: list[Floats] = [np.asarray(start, float)]
    with np.errstate(over="ignore", invalid="ignore"):
        for _ in range(max_steps):
            path.append(vectorized_step(path[-1], gradient(path[-1]), learning_rate))
            if not np.isfinite(path[-1]).all():
                if may_diverge:
                    return np.array(path[:-1])
                raise diverged(learning_rate)
            if np.linalg.norm(path[-1] - path[-2]) < tolerance:
                return np.array(path)
    note(f"descent at learning rate {learning_rate:g} did not converge in {max_steps} steps")
    return np.array(path)
