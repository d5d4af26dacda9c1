"""Choices and orders of rows."""

import numpy as np

from mllabs.support.arrays import Array, Floats, Ints, Matrix, is_sparse, with_values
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


def fingerprints(X: Matrix) -> Floats:
    """A number for each sparse row, which equal rows share and others all but never."""
    known = with_values(X, np.nan_to_num(X.data, nan=np.pi))
    return np.asarray(known @ np.random.default_rng(0).random(X.shape[1]))


def content_order(X: Array) -> Ints:
    """An order for which X[order] is the same however the rows of X are shuffled."""
    cells = np.ascontiguousarray(np.where(X == X, X + 0.0, np.inf), ">f8")  # one zero, one NaN
    return np.argsort(cells.view(f"V{8 * X.shape[1]}").ravel(), kind="stable")


def fold_copies(X: Matrix, y: Ints, weights: Floats, kept: int) -> tuple[Ints, Floats] | None:
    """The first `kept` copies of each (row, y), and weights with the same total for each.
    None where too few rows repeat for that to save time."""
    if is_sparse(X) or len(X) < 1000:
        return None
    rng = np.random.default_rng(0)
    mixer = rng.random(X.shape[1])
    if len(np.unique(np.einsum("ij,j->i", X[rng.choice(len(X), 1000, False)], mixer))) > 980:
        return None
    order = np.lexsort((np.einsum("ij,j->i", X, mixer), y))  # brings copies together
    differs = (X[order[1:]] != X[order[:-1]]).any(axis=1) | (np.diff(y[order]) != 0)
    places = np.arange(len(X))
    copy_numbers = places - np.maximum.accumulate(places * np.append(True, differs))
    firsts = np.flatnonzero(copy_numbers < kept)
    by_row = np.argsort(order[firsts])
    return order[firsts][by_row], np.add.reduceat(weights[order], firsts)[by_row]
