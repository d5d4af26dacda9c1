"""Seeded splits that keep each class's share."""

import numpy as np

from mllabs.support.arrays import Ints
from mllabs.support.errors import DataError, note

Split = tuple[Ints, Ints]  # training rows and held-out rows


def _by_class(labels: Ints, seed: int) -> Ints:
    """The rows grouped by class, and shuffled within each."""
    shuffled = np.random.default_rng(seed).permutation(len(labels))
    return shuffled[np.argsort(labels[shuffled].astype(np.int16), kind="stable")]


def stratified_folds(labels: Ints, folds: int, seed: int) -> list[Split]:
    """Rows are dealt out like cards, so a class with few rows is in as many folds as it can be."""
    if len(labels) < 2:
        raise DataError("cross-validation needs at least two rows")
    if folds > len(labels):
        note(f"there are too few rows for {folds} folds, so each row is a fold")
        folds = len(labels)
    fold_of = np.empty(len(labels), np.int32)
    fold_of[_by_class(labels, seed)] = np.arange(len(labels)) % folds
    return [(np.flatnonzero(fold_of != f), np.flatnonzero(fold_of == f)) for f in range(folds)]


def stratified_split(labels: Ints, test_share: float, seed: int) -> Split:
    """Both parts are in shuffled order, and neither is empty."""
    n = len(labels)
    if n < 2:
        raise DataError("a split into training and test rows needs at least two rows")
    count = min(max(round(test_share * n), 1), n - 1)
    held = np.zeros(n, bool)
    held[_by_class(labels, seed)[((np.arange(count) + 0.5) * n / count).astype(int)]] = True
    order = np.random.default_rng([seed, 1]).permutation(n)
    return order[~held[order]], order[held[order]]
