"""The function of the nearest-neighbour homework."""

from typing import Any

from mllabs.labs.knn import lab_model
from mllabs.support.arrays import Array


def nn(X: Any, Y: Any, test: Any) -> Array:
    """The label of the nearest row of X, for each row of `test`."""
    return lab_model().fit(X, Y).predictAll(test)
