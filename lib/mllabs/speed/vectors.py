"""The vector operations inside an SGD step, in numpy.

compiled_vectors.py gives numba a loop for each that rounds in the same order, so that the
weights are equal to the last bit with or without it.
"""

import numpy as np

from mllabs.support.arrays import Floats, Ints


def dot(a: Floats, b: Floats) -> float:
    """a · b, summed from left to right, which BLAS does not promise."""
    return float(np.add.accumulate(a * b)[-1]) if len(a) else 0.0


def add_scaled(a: Floats, factor: float, b: Floats) -> None:
    a += factor * b


def prefetch(X: Floats, order: Ints, step: int) -> None:
    """Compiled, this asks the processor for a row that a later step will use."""
