"""Where stochastic descent on the logistic cost may end, whatever its shuffle and stopping rule."""

from typing import NamedTuple

import numpy as np

from mllabs.grading.mistakes.lr import Recipe
from mllabs.kernels.rowwise import softplus
from mllabs.models.logistic import sigmoid
from mllabs.support.arrays import Array, Floats, Ints

FEWEST_EPOCHS, MOST_EPOCHS = 10, 1_000_000  # the caps that a right program may have
LOOSEST_TOLERANCE = 0.1, 0.01  # on the summed cost, and on the mean
USUAL_TOLERANCE = 0.002  # by which a wrong stopping rule is recognised
SHUFFLES, SIMULATED_EPOCHS = 48, 16
SIMULATION_ERROR, FLOW_ERROR = 0.01, 0.08
DEVIATIONS = 6  # a right program falls outside about once in a billion runs


class Ends(NamedTuple):
    """The weights, with the bias last, after each epoch at which a descent may stop."""

    means: Floats  # over the shuffles, (stops, d + 1)
    covariances: Floats  # (stops, d + 1, d + 1)
    errors: Floats  # (stops,): the share by which a mean weight may be off

    def score_range(self, rows: Floats, slack: float) -> tuple[Floats, Floats]:
        """The least and greatest b · x of each row. `slack` adds to the errors."""
        scores = rows @ self.means.T
        products = (rows[:, :, None] * rows[:, None, :]).reshape(len(rows), -1)
        spread = np.sqrt((products @ self.covariances.reshape(len(self.means), -1).T).clip(min=0))
        margin = DEVIATIONS * spread + (self.errors + slack) * (abs(rows) @ abs(self.means.T))
        return (scores - margin).min(axis=1), (scores + margin).max(axis=1)


def simulate(X: Floats, y: Ints, alpha: float, recipe: Recipe) -> Floats:
    """(epochs + 1, shuffles, d + 1), from X with its column of ones. Half of the runs keep one
    order throughout, as a program that never shuffles does."""
    rng, rate = np.random.default_rng(0), recipe.rate(alpha, len(y))
    X, targets = _as_seen(X, y, recipe)
    order = np.tile(np.arange(len(y)), (SHUFFLES, 1))
    path = [np.zeros((SHUFFLES, X.shape[1]))]
    for epoch in range(min(recipe.epochs or SIMULATED_EPOCHS, SIMULATED_EPOCHS)):
        shuffled = slice(SHUFFLES // 2 if epoch else 0, None)
        order[shuffled] = rng.permuted(order[shuffled], axis=1)
        labels = targets[order if recipe.labels_follow_rows else rng.permuted(order, axis=1)]
        b = path[-1].copy()
        for x, label in zip(X[order.T], labels.T, strict=True):
            z = np.einsum("sd,sd->s", path[-1] if recipe.batch else b, x)
            b -= rate * (sigmoid(z) - label)[:, None] * x
        path.append(b)
    return np.array(path)


def ends(X: Floats, y: Ints, alpha: float, recipe: Recipe) -> Ends:
    path = simulate(X, y, alpha, recipe)
    first, last = _stops(path, X, y, recipe)
    runs = path[first : last + 1]
    means = runs.mean(axis=1)
    deviations = runs - means[:, None]
    covariances = np.einsum("sri,srj->sij", deviations, deviations) / (SHUFFLES - 1)
    errors = np.full(len(means), SIMULATION_ERROR)
    if last == SIMULATED_EPOCHS:
        later = _flow(means[-1], X, y, recipe.rate(alpha, len(y)), recipe)
        covariances = np.vstack([covariances, covariances[[-1] * len(later)]])
        means, errors = np.vstack([means, later]), np.r_[errors, [FLOW_ERROR] * len(later)]
    return Ends(means, covariances, errors)


def _as_seen(X: Floats, y: Ints, recipe: Recipe) -> tuple[Floats, Array]:
    kept = np.r_[np.ones(X.shape[1] - 1), recipe.bias]
    return X * kept, np.where(y == 1, 1, recipe.negative_label)


def _cost_gains(path: Floats, X: Floats, y: Ints, recipe: Recipe) -> Floats:
    """(epochs, shuffles): how far the cost falls in each epoch."""
    flips = -1 if recipe.log_p_for_both else 1 - 2 * y
    return np.asarray(-np.diff(softplus(flips * (path @ X.T)).sum(axis=2), axis=0))


def _stops(path: Floats, X: Floats, y: Ints, recipe: Recipe) -> tuple[int, int]:
    """The first epoch at which some run may stop, and the one by which all have."""
    if recipe.epochs and recipe.epochs < FEWEST_EPOCHS:
        return recipe.epochs, recipe.epochs
    gains = _cost_gains(path, X, y, recipe)
    mean, spread = gains.mean(axis=1), DEVIATIONS * gains.std(axis=1)
    mean = abs(mean) if recipe.log_p_for_both and not recipe.stops_on_a_rise else mean
    may = mean - spread < max(LOOSEST_TOLERANCE[0], LOOSEST_TOLERANCE[1] * len(y))
    must = (mean + spread < USUAL_TOLERANCE) & (recipe.log_p_for_both or recipe.stops_on_a_rise)
    must[0] = False  # a program may have no cost to compare the first epoch's with
    last = min(1 + np.r_[must, True].argmax(), len(gains))
    return int(min(1 + np.r_[may, True].argmax(), FEWEST_EPOCHS, last)), int(last)


def _flow(b: Floats, X: Floats, y: Ints, rate: float, recipe: Recipe) -> Floats:
    """The rest of the mean path, by implicit steps that each add a fifth to the epochs."""
    X, targets = _as_seen(X, y, recipe)
    targets = targets if recipe.labels_follow_rows else np.asarray(targets.mean())
    later, epochs = [], float(SIMULATED_EPOCHS)
    while epochs < (recipe.epochs or MOST_EPOCHS):
        p, span = sigmoid(X @ b), epochs / 5
        curvature = (X.T * p * (1 - p)) @ X + np.eye(len(b)) / (rate * span)
        later.append(b := b - np.linalg.solve(curvature, X.T @ (p - targets)))
        epochs += span
    return np.array(later)
