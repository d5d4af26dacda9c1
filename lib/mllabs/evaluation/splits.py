"""Seeded splits that keep each class's share, and any group of rows whole."""

import numpy as np

from mllabs.kernels.sampling import by_class, held_out_mask
from mllabs.support.arrays import Floats, Ints
from mllabs.support.errors import DataError, note

Split = tuple[Ints, Ints]  # training rows and held-out rows
PLACED_GROUPS = 10_000  # the largest are placed one by one, and any others at random


def stratified_folds(
    labels: Ints, folds: int, seed: int, groups: Ints | None = None
) -> list[Split]:
    """Rows are dealt out like cards, so a class with few rows is in as many folds as it can be."""
    unit, count = ("row", len(labels)) if groups is None else ("group", len(np.unique(groups)))
    if folds > count > 1:
        note(f"there are too few {unit}s for {folds} folds, so each {unit} is a fold")
        folds = count
    if groups is None:
        fold_of: Ints = np.empty(len(labels), np.int32)
        fold_of[by_class(labels, seed)] = np.arange(len(labels)) % folds
    else:
        fold_of = _parts_of_groups(labels, groups, np.full(folds, 1 / folds), seed)
    return [(np.flatnonzero(fold_of != f), np.flatnonzero(fold_of == f)) for f in range(folds)]


def stratified_split(
    labels: Ints, test_share: float, seed: int, groups: Ints | None = None
) -> Split:
    """Both parts are in shuffled order, and neither is empty."""
    if groups is None:
        held = held_out_mask(labels, test_share, seed)
    else:
        held = _parts_of_groups(labels, groups, np.array([1 - test_share, test_share]), seed) == 1
    order = np.random.default_rng([seed, 1]).permutation(len(labels))
    return order[~held[order]], order[held[order]]


def _parts_of_groups(labels: Ints, groups: Ints, shares: Floats, seed: int) -> Ints:
    """Each row's part. From the largest group down, each goes to the part that is furthest from its
    share of the group's classes."""
    _, group_of, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    if len(sizes) < 2:
        raise DataError("holding groups out needs at least two groups")
    rng = np.random.default_rng(seed)
    order = rng.permutation(len(sizes))
    order = order[np.argsort(-sizes[order], kind="stable")]
    by_group, ends = labels[np.argsort(group_of, kind="stable")], sizes.cumsum()
    part_of = rng.choice(len(shares), len(sizes), p=shares)
    totals = np.bincount(labels).clip(min=1)
    filled = np.zeros((len(shares), len(totals)))  # of each part's share of each class
    for placed, group in enumerate(order[:PLACED_GROUPS].tolist()):
        counts = np.bincount(
            by_group[ends[group] - sizes[group] : ends[group]], minlength=len(totals)
        )
        overall = filled @ totals
        part = placed if placed < len(shares) else np.lexsort((overall, filled @ counts))[0]
        filled[part] += counts / totals / shares[part]
        part_of[group] = part
    return part_of[group_of]
