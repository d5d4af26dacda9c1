"""Usual mistakes in the nearest-neighbour lab."""

from collections.abc import Callable
from typing import NamedTuple

from mllabs.grading.mistakes import mistake
from mllabs.kernels.distances import squared_norms
from mllabs.support.arrays import Array


class Recipe(NamedTuple):
    distances: Callable[[Array, Array], Array] = lambda X, q: squared_norms(X - q * 1.0)
    sign: int = 1
    gives_index: bool = False


# `check` can give a program floats in place of bytes, and so need not guess where it overflows.
OVERFLOW = mistake("uint8 overflow in distances", right_on_floats=True)
_IN_DIFFERENCES = f"{OVERFLOW.name}: in the differences"
_IN_PRODUCTS = f"{OVERFLOW.name}: in the norms and products"
MISTAKES = [
    mistake(_IN_DIFFERENCES, distances=lambda X, q: squared_norms((X - q) * 1.0)),
    mistake(_IN_DIFFERENCES, distances=lambda X, q: squared_norms((q - X) * 1.0)),
    mistake(f"{_IN_DIFFERENCES} and their squares", distances=lambda X, q: ((X - q) ** 2).sum(1)),
    mistake(_IN_PRODUCTS, distances=lambda X, q: (X**2).sum(axis=1) - 2.0 * (X @ q)),
    mistake(_IN_PRODUCTS, distances=lambda X, q: (X**2).sum(axis=1) * 1.0 - 2 * (X @ q)),
    mistake(
        "the training rows' norms left out of the distance", distances=lambda X, q: -(X @ (q * 1.0))
    ),
    mistake(
        "the training rows' norms not squared",
        distances=lambda X, q: squared_norms(X * 1.0) ** 0.5 - X @ (q * 2.0),
    ),
    mistake(
        "the factor 2 left out of the distance",
        distances=lambda X, q: squared_norms(X * 1.0) - X @ (q * 1.0),
    ),
    mistake(
        "the product added in the distance, not subtracted",
        distances=lambda X, q: squared_norms(X + q * 1.0),
    ),
    mistake("Manhattan distance, not Euclidean", distances=lambda X, q: abs(X - q * 1.0).sum(1)),
    mistake("the farthest row chosen, not the nearest", sign=-1),
    mistake("the neighbour's index written, not its label", gives_index=True),
]
