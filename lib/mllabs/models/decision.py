"""The last step of every classifier: ŷ = argmax_k score(k)."""

import numpy as np

from mllabs.support.arrays import Floats, Ints


def best_class(scores: Floats) -> Ints:
    """The position of each row's highest score. A tie goes to the first class.

    Sums that are equal on paper can differ in their last bits, so this close is a tie:

    >>> best_class(np.array([[0.3, 0.1 + 0.2], [0.3, 0.4]]))
    array([0, 1])
    """
    highest = scores.max(axis=1, keepdims=True)
    tied = scores >= highest - 1e-14 * (abs(highest) + 100)
    return np.asarray(tied.argmax(axis=1))
