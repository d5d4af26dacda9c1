"""One epoch of stochastic gradient descent: a step after every example.

    w_k ← w_k - learning_rate · (p_k - [y = k]) · x

Each step needs the one before it, so these loops cannot be vectorised. speed/jit.py compiles
them as they stand. The last entry of each row of `theta` is the bias.
"""

import math

import numpy as np

from mllabs.speed.vectors import add_scaled, dot, prefetch
from mllabs.support.arrays import Floats, Ints


def logistic_epoch(theta: Floats, X: Floats, y: Ints, order: Ints, learning_rate: float) -> None:
    weights = theta[0, :-1]
    for step, i in enumerate(order):
        prefetch(X, order, step)
        score = dot(weights, X[i]) + theta[0, -1]
        small = math.exp(-abs(score))  # the sigmoid, in a form that cannot overflow
        change = -learning_rate * ((1.0 if score > 0 else small) / (1 + small) - y[i])
        add_scaled(weights, change, X[i])
        theta[0, -1] += change


def softmax_epoch(
    theta: Floats, X: Floats, y: Ints, order: Ints, learning_rate: float, l1: float, l2: float
) -> None:
    classes = len(theta)
    odds = np.empty(classes)
    for step, i in enumerate(order):
        prefetch(X, order, step)
        highest, total = -math.inf, 0.0
        for k in range(classes):
            odds[k] = dot(theta[k, :-1], X[i]) + theta[k, -1]
            highest = max(highest, odds[k])
        for k in range(classes):
            odds[k] = math.exp(odds[k] - highest)
            total += odds[k]
        for k in range(classes):
            weights = theta[k, :-1]
            if l1 or l2:
                for j in range(len(weights)):
                    weights[j] -= learning_rate * (l1 * np.sign(weights[j]) + l2 * weights[j])
            change = -learning_rate * (odds[k] / total - (1.0 if y[i] == k else 0.0))
            add_scaled(weights, change, X[i])
            theta[k, -1] += change
