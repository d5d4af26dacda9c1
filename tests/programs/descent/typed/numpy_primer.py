"""Vector warm-ups and a small optimiser."""

from collections.abc import Callable
from dataclasses import dataclass

import autograd.numpy as anp
import numpy as np
from autograd import grad

DEFAULT_STEPS = 500


def is_valid_matrix_multiplication(matrices: list[np.ndarray]) -> bool:
    width = None
    for matrix in matrices:
        rows, columns = matrix.shape
        if width is not None and rows != width:
            return False
        width = columns
    return True


def mean_squared_error(y_true: np.ndarray, y_pred: np.ndarray) -> float:
    return float(np.square(np.asarray(y_pred) - np.asarray(y_true)).mean())


def looped_gradient_descent_step(w: np.ndarray, grad_w: np.ndarray, alpha: float) -> np.ndarray:
    out = np.array(w, dtype=float)
    for i, partial in enumerate(grad_w):
        out[i] -= alpha * partial
    return out


def vectorized_gradient_descent_step(w: np.ndarray, grad_w: np.ndarray, alpha: float) -> np.ndarray:
    return np.asarray(w) - alpha * np.asarray(grad_w)


@dataclass
class Walker:
    slope: Callable
    position: np.ndarray

    def advance(self, alpha: float) -> float:
        """Take one step and return its length."""
        old = self.position
        self.position = vectorized_gradient_descent_step(old, self.slope(old), alpha)
        return float(np.linalg.norm(self.position - old))


def gradient_descent(
    f: Callable, initial_w: np.ndarray, alpha: float, epsilon: float, max_steps: int = DEFAULT_STEPS
) -> np.ndarray:
    walker = Walker(grad(f), np.asarray(initial_w, dtype=float))
    for _ in range(max_steps):
        if walker.advance(alpha) <= epsilon:
            break
    return walker.position


def diy_function(w: np.ndarray) -> float:
    return anp.sum(anp.sqrt(1 + w * w))
