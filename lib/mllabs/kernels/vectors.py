"""Array operations for code that numba may compile.

compiled_vectors.py has a loop for each that rounds in the same order, so that on one example the
results are equal to the last bit with or without numba.
"""

import math
from typing import Any

import numpy as np

from mllabs.support.arrays import Floats, Ints


def affine(w: Floats, x: Floats) -> float:
    """w[:-1] · x + w[-1], summed from left to right, which BLAS does not promise."""
    return float((np.add.accumulate(w[:-1] * x)[-1] if len(x) else 0.0) + w[-1])


def subtract_scaled(w: Floats, factor: float, x: Floats) -> None:
    """w -= factor · [x, 1]."""
    w[:-1] -= factor * x
    w[-1] -= factor


def exp(z: Any) -> Any:
    return math.exp(z) if isinstance(z, float) else np.exp(z)


def largest(a: Floats) -> Any:
    return a.max(axis=0)


def total(a: Floats) -> Any:
    return a.sum(axis=0) if a.ndim > 1 else np.add.accumulate(a)[-1]


def exponentiate(a: Floats) -> None:
    """a[:] = exp(a)."""
    if a.ndim > 1:
        np.exp(a, out=a)
    else:
        a[:] = list(map(math.exp, a))


def prefetch(X: Floats, order: Ints, step: int) -> None:
    """Compiled, this asks the processor for a row that a later step will use."""
