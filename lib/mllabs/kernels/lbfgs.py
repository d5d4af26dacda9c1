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
Objective = Callable[[Floats], tuple[float, Floats]]  # the cost and its gradient
History = deque[tuple[Floats, Floats, float]]  # each step, the change that it made, their product
MEMORY = 10


def minimize(
    objective: Objective,
    theta: Floats,
    inverse_at: Callable[[Floats, bool], Inverse],
    is_flat: Callable[[float, Floats], bool],
    tolerance: float,
    max_iterations: int,
    memory: int = MEMORY,
) -> tuple[Floats, int, bool]:
    """The minimum of a convex cost, the iterations taken, and whether they converged.

    It goes on until the next step promises less than `tolerance` of the cost, and the gradient
    `is_flat` too: a poor H can promise little anywhere. Once stuck, it forgets its steps, and
    asks `inverse_at` for a thorough estimate.
    """
    cost, gradient = objective(theta)
    history: History = deque(maxlen=memory)
    refresh, idle, thorough = 0, 0, False
    for iteration in progress(range(max_iterations), "iterations"):
        if iteration >= refresh:  # often at first, while the curvature still changes fast
            inverse, refresh = inverse_at(theta, thorough), iteration + 1 + iteration // 3
        step = -_two_loop(gradient, history, inverse)
        spent = -np.vdot(gradient, step) <= tolerance * max(cost, 1e-3)
        if spent and is_flat(cost, gradient):
            return theta, iteration, True
        if found := _line_search(objective, theta, cost, gradient, step, stretch=bool(spent)):
            step, cost, new_gradient = found
            theta, gradient, change = theta + step, new_gradient, new_gradient - gradient
            if (curvature := float(np.vdot(step, change))) > 0:
                history.append((step, change, curvature))
        elif thorough and not history:
            return theta, iteration, is_flat(cost, gradient)
        if not found or (idle := idle + int(spent)) == MEMORY:
            history.clear()
            refresh, idle, thorough = 0, 0, True
    return theta, max_iterations, False


def _line_search(
    objective: Objective, theta: Floats, cost: float, gradient: Floats, step: Floats, stretch: bool
) -> tuple[Floats, float, Floats] | None:
    """A multiple of the step that lowers the cost, with the cost and the gradient there.

    A convex cost has fallen wherever it is still falling, even if by too little to measure.
    """
    for tries in range(30):
        promised = -np.vdot(gradient, step)
        if not promised > 0 or (theta + step == theta).all():
            return None
        new_cost, new_gradient = objective(theta + step)
        if new_cost < cost - 1e-4 * promised or np.vdot(new_gradient, step) <= 0:
            break
        step = step / 2 ** (1 + tries // 3)
    else:
        return None
    for _ in range(30 * stretch):
        far_cost, far_gradient = objective(theta + 4 * step)
        if not np.vdot(far_gradient, step) < 0:
            break
        step, new_cost, new_gradient = 4 * step, far_cost, far_gradient
    return step, new_cost, new_gradient


def _two_loop(gradient: Floats, history: History, inverse: Inverse) -> Floats:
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
