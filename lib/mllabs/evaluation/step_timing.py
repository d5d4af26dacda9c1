"""The looped descent step against the vectorized one."""

import timeit

import numpy as np

from mllabs.models.descent import looped_step, vectorized_step


def steps_agree(trials: int, size: int, seed: int = 0) -> bool:
    draws = np.random.default_rng(seed).normal(size=(trials, 2, size))
    return all(np.allclose(looped_step(w, g, 0.1), vectorized_step(w, g, 0.1)) for w, g in draws)


def step_seconds(trials: int, size: int, seed: int = 0) -> tuple[float, float]:
    """The looped and the vectorized step's best time."""
    w, gradient = np.random.default_rng(seed).normal(size=(2, size))
    looped = timeit.repeat(lambda: looped_step(w, gradient, 0.1), number=1, repeat=trials)
    vectorized = timeit.repeat(lambda: vectorized_step(w, gradient, 0.1), number=10, repeat=trials)
    return min(looped), min(vectorized) / 10
