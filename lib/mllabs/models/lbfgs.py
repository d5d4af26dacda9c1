"""L-BFGS: Newton's step, with the Hessian's inverse H estimated from the latest steps.

    θ ← θ - H ∇cost        where H · (change in the gradient) = (the step that made it)

θ and the gradient have one shape, which may be any.
"""

from collections import deque
from collections.abc import Callable

import numpy as np

from mllabs.support.arrays import Floats
from mllabs.support.progress import progress

Inverse = Callable[[Floats], Floats]  # multiplies by an estimate of the Hessian's inverse
MEMORY = 10


def minimize(
    cost_and_gradient: Callable[[Floats], tuple[float, Floats]],
    theta: Floats,
    inverse_at: Callable[[Floats], Inverse],
    tolerance: float,
    max_iterations: int,
) -> tuple[Floats, int, bool]:
    """The minimum of a convex cost, the iterations taken, and whether they converged.

    By hand: on θ², whose H is 1/2, the first step lands on 0.

    >>> minimize(lambda t: (t @ t, 2 * t), np.array([3.0]), lambda t: lambda g: g / 2, 1e-9, 9)
    (array([0.]), 1, True)
    """
    cost, gradient = cost_and_gradient(theta)
    history: deque[tuple[Floats, Floats, float]] = deque(maxlen=MEMORY)
    refresh = 0
    for iteration in progress(range(max_iterations), "iterations"):
        if iteration == refresh:  # often at first, while the curvature still changes fast
            inverse, refresh = inverse_at(theta), iteration + 1 + iteration // 3
        step = -_two_loop(gradient, history, inverse)
        promised = -float(np.vdot(gradient, step))
        if promised <= tolerance * max(cost, 1e-3):
            return theta, iteration, True
        for _ in range(60):  # halve the step until it keeps a little of its promise
            new_cost, new_gradient = cost_and_gradient(theta + step)
            if new_cost <= cost - 1e-4 * promised:
                break
            step, promised = step / 2, promised / 2
        else:
            return theta, iteration, False
        change = new_gradient - gradient
        if (curvature := float(np.vdot(step, change))) > 0:
            history.append((step, change, curvature))
        theta, cost, gradient = theta + step, new_cost, new_gradient
    return theta, max_iterations, False


def _two_loop(
    gradient: Floats, history: deque[tuple[Floats, Floats, float]], inverse: Inverse
) -> Floats:
    """H · gradient, by Nocedal's two-loop recursion, which never forms H."""
    direction, shares = gradient.copy(), []
    for step, change, curvature in reversed(history):
        shares.append(np.vdot(step, direction) / curvature)
        direction -= shares[-1] * change
    direction = inverse(direction)
    if history:  # fit the estimate's overall size to the latest step
        _, change, curvature = history[-1]
        direction *= curvature / np.vdot(change, inverse(change))
    for step, change, curvature in history:
        direction += (shares.pop() - np.vdot(change, direction) / curvature) * step
    return direction
