"""The numpy and gradient descent functions of the descent homework."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from mllabs.evaluation import step_timing
from mllabs.models.descent import descend, looped_step, vectorized_step
from mllabs.parsers.text import PathLike
from mllabs.reports import descent_plots
from mllabs.support.arrays import Floats
from mllabs.support.writing import write_files

Function = Callable[[Floats], Any]  # written with autograd.numpy


def is_valid_matrix_multiplication(matrices: Sequence[Any]) -> bool:
    shapes = [np.shape(matrix) for matrix in matrices]
    return all(len(s) == 2 for s in shapes) and all(a[1] == b[0] for a, b in pairwise(shapes))


def mean_squared_error(y_true: Any, y_pred: Any) -> float:
    return float(np.mean((np.ravel(y_true).astype(float) - np.ravel(y_pred)) ** 2))


def looped_gradient_descent_step(w: Any, gradient: Any, alpha: float) -> Floats:
    return looped_step(w, gradient, alpha)


def vectorized_gradient_descent_step(w: Any, gradient: Any, alpha: float) -> Floats:
    return vectorized_step(np.asarray(w, float), np.asarray(gradient, float), alpha)


def test_gradient_descent_step(num_trials: int = 100, w_size: int = 100) -> bool:
    return step_timing.steps_agree(num_trials, w_size)


test_gradient_descent_step.__test__ = False  # type: ignore[attr-defined]  # not one of pytest's


def compare_gradient_descent_speed(num_trials: int = 5, w_size: int = 100_000) -> float:
    """How many times faster the vectorized step is."""
    looped, vectorized = step_timing.step_seconds(num_trials, w_size)
    return looped / vectorized


def _path(
    f: Function,
    initial_w: Any,
    alpha: float,
    epsilon: float,
    max_steps: int,
    may_diverge: bool = False,
) -> Floats:
    from autograd import grad

    return descend(grad(f), np.asarray(initial_w, float), alpha, epsilon, max_steps, may_diverge)


def gradient_descent(
    f: Function, initial_w: Any, alpha: float = 0.01, epsilon: float = 1e-6, max_steps: int = 1000
) -> Floats:
    return np.asarray(_path(f, initial_w, alpha, epsilon, max_steps)[-1])


def plot_f_and_derivative(path: PathLike = "derivative.png") -> Path:
    from mllabs.labs.descent import derivative_picture

    write_files([(Path(path), derivative_picture())])
    return Path(path)


def animate_descent(
    f: Function,
    initial_w: Any,
    alpha: float | Sequence[float] = 0.01,
    epsilon: float = 1e-6,
    max_steps: int = 300,
    path: PathLike = "descent.gif",
) -> Path:
    """A GIF with a panel for each alpha, even one that diverges. w has one number or two."""
    paths = {a: _path(f, initial_w, a, epsilon, max_steps, True) for a in np.ravel(alpha).tolist()}
    write_files([(Path(path), descent_plots.descent_animation(f, paths))])
    return Path(path)
