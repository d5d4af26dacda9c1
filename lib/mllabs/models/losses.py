"""Softmax, cross-entropy and their gradient, for every linear model.

    p = softmax(W x + b)        loss = -Σ_i log p_i[y_i]        ∂loss/∂W = Σ_i (p_i - e[y_i]) x_iᵀ

`theta` is [W | b], of shape (K, d + 1). Logistic regression is the case of two classes in
which class 0 keeps the score 0, so that its theta has the one row of class 1.
"""

import numpy as np

from mllabs.support.arrays import Floats, Ints, Matrix, row_range, row_width
from mllabs.support.parallel import BLOCK_CELLS, over_blocks


def log_softmax(scores: Floats, axis: int = -1) -> Floats:
    """Subtracting the maximum changes nothing on paper, and keeps exp from overflowing.

    >>> softmax(np.array([1000.0, 1000.0 + np.log(3)])).round(2)
    array([0.25, 0.75])
    """
    shifted = scores - scores.max(axis, keepdims=True)
    return np.asarray(shifted - np.log(np.exp(shifted).sum(axis, keepdims=True)))


def softmax(scores: Floats, axis: int = -1) -> Floats:
    return np.exp(log_softmax(scores, axis))


def linear_scores(theta: Floats, X: Matrix) -> Floats:
    """(..., K, n), for one theta or a stack of them."""
    rows = theta.reshape(-1, theta.shape[-1])
    scores = np.ascontiguousarray(rows[:, :-1] @ X.T)
    scores += rows[:, -1:]
    return scores.reshape(*theta.shape[:-1], X.shape[0])


def class_scores(theta: Floats, X: Matrix, classes: int) -> Floats:
    """(n, K), with the 0 of class 0 written out in the logistic case."""
    scores = linear_scores(theta, X)
    return (np.vstack([np.zeros_like(scores), scores]) if len(theta) < classes else scores).T


def class_weights(theta: Floats, classes: int) -> Floats:
    """(K, d), likewise."""
    return np.pad(theta[:, :-1], [(classes - len(theta), 0), (0, 0)])


def _logistic_loss(scores: Floats, y: Ints) -> tuple[Floats, Floats]:
    """Σ log(1 + e^s) - y s, written with e^-|s|, which cannot overflow and is returned too."""
    small = np.exp(-abs(scores))
    losses = np.log1p(small) + (np.maximum(scores, 0) - y * scores)
    return np.asarray(losses.sum()), small


def loss_and_errors(scores: Floats, y: Ints, binary: bool) -> tuple[Floats, Floats]:
    """The summed loss, and p - e[y] in the shape of the scores, which are overwritten."""
    if binary:
        loss, small = _logistic_loss(scores, y)
        return loss, np.where(scores > 0, 1, small) / (1 + small) - y
    targets = y == np.arange(scores.shape[-2])[:, None]
    scores -= scores.max(axis=-2, keepdims=True)
    true_scores = np.einsum("...kn,kn->...", scores, targets)
    probabilities = np.exp(scores, out=scores)
    totals = probabilities.sum(axis=-2, keepdims=True)
    probabilities /= totals
    probabilities -= targets
    return np.log(totals).sum(axis=(-2, -1)) - true_scores, probabilities


def summed_loss(theta: Floats, X: Floats, y: Ints, binary: bool = False) -> float:
    def block_loss(rows: slice) -> float:
        if binary:
            return float(_logistic_loss(X[rows] @ theta[0, :-1] + theta[0, -1], y[rows])[0])
        return float(loss_and_errors(linear_scores(theta, X[rows]), y[rows], binary)[0])

    return sum(over_blocks(block_loss, len(X), X.shape[1] + len(theta), 4 * BLOCK_CELLS))


def loss_and_gradient(
    theta: Floats, X: Matrix, y: Ints, binary: bool = False
) -> tuple[Floats, Floats]:
    """The summed loss and its gradient. Each block of X is used twice while it is in cache."""

    def block_terms(rows: slice) -> tuple[Floats, Floats]:
        block = row_range(X, rows)
        loss, errors = loss_and_errors(linear_scores(theta, block), y[rows], binary)
        errors = errors.reshape(-1, block.shape[0])
        return loss, np.column_stack([errors @ block, errors.sum(axis=1)]).reshape(theta.shape)

    width, cells = row_width(X) + theta.size // theta.shape[-1], 4 * max(BLOCK_CELLS, theta.size)
    losses, gradients = zip(*over_blocks(block_terms, len(y), width, cells), strict=True)
    return np.asarray(sum(losses)), np.asarray(sum(gradients))


def mean_cross_entropy(targets: Floats, probabilities: Floats) -> float:
    """The same loss for a row, from (n, K) probabilities. One of 0 counts as the smallest float."""
    return float(-(targets * np.log(np.maximum(probabilities, 1e-300))).sum() / len(targets))
