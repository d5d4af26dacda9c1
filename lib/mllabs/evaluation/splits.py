"""Seeded splits that keep each class's share."""

import numpy as np

from mllabs.kernels.sampling import by_class, held_out_mask
from mllabs.support.arrays import Ints
from mllabs.support.errors import note

Split = tuple[Ints, Ints]  # training rows and held-out rows


def stratified_folds(labels: Ints, folds: int, seed: int) -> list[Split]:
    """Rows are dealt out like cards, so a class with few rows is in as many folds as it can be."""
    grouped = by_class(labels, seed)
    if folds > len(labels):
        note(f"there are too few rows for {folds} folds, so each row is a fold")
        folds = len(labels)
    fold_of = np.empty(len(labels), np.int32)
    fold_of[grouped] = np.arange(len(labels)) % folds
    return [(np.flatnonzero(fold_of != f), np.flatnonzero(fold_of == f)) for f in range(folds)]


def stratified_split(labels: Ints, test_share: float, seed: int) -> Split:
    """Both parts are in shuffled order, and neither is empty."""
    held = held_out_mask(labels, test_share, seed)
    order = np.random.default_rng([seed, 1]).permutation(len(labels))
    return order[~held[order]], order[held[order]]
