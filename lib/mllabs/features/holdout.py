"""Choosing rows to hold out, so that each class keeps its share."""

import numpy as np

from mllabs.support.arrays import Array, Ints
from mllabs.support.errors import DataError


def by_class(labels: Ints, seed: int) -> Ints:
    """The rows grouped by class, and shuffled within each."""
    if len(labels) < 2:
        raise DataError("holding rows out needs at least two rows")
    shuffled = np.random.default_rng(seed).permutation(len(labels))
    return shuffled[np.argsort(labels[shuffled].astype(np.int16), kind="stable")]


def held_out_mask(labels: Ints, share: float, seed: int) -> Array:
    """About this share of the rows, but neither none nor all."""
    n, grouped = len(labels), by_class(labels, seed)
    count = min(max(round(share * n), 1), n - 1)
    held = np.zeros(n, bool)
    held[grouped[((np.arange(count) + 0.5) * n / count).astype(int)]] = True
    return held
