"""Pieces of a numeric column, whose weighted sum can bend.

A piece rises from 0 to 1 between its two ends. Most lie between quantiles. A steep one stands where
the classes part most sharply, and one without ends is 1 where the cell is missing.
"""

from itertools import pairwise

import numpy as np

from mllabs.kernels.distances import squared_norms
from mllabs.kernels.sums import sums_by_group
from mllabs.support.arrays import Array, Floats, Ints, Matrix

PIECES, MOST_PIECED = 5, 100  # between the quantiles of each column; and the columns that are cut
MOST_STEPS = 8


def rises(numbers: Array, ends: Floats) -> Floats:
    """Each piece's value, from a column of numbers for each."""
    risen = ((numbers - ends[0]) / (ends[1] - ends[0])).clip(0, 1)
    marks = np.flatnonzero(np.isnan(ends[0]))
    risen[:, marks] = np.isnan(numbers[:, marks])
    return np.asarray(risen)


def fit_pieces(
    numbers: Array, standard: Floats, y: Ints, weights: Floats, classes: int
) -> tuple[Ints, Floats]:
    """Each piece's column, and their (2, pieces) ends. `standard` is the numbers, standardised."""
    varied = np.flatnonzero(standard.any(axis=0))
    if len(varied) > MOST_PIECED:
        # A column may tell by how far it is from its mean, on either side.
        cells = standard[:, varied]
        best = np.argsort(
            -worths(cells, y, classes) - worths(abs(cells), y, classes), kind="stable"
        )
        varied = np.sort(varied[best[:MOST_PIECED]])
    # A rare class counts for more, so that some cuts fall where its rows are.
    masses = weights / np.sqrt(np.bincount(y, weights)[y])
    pieces: list[tuple[float, ...]] = []
    steps: list[tuple[float, ...]] = []
    for column in varied.tolist():
        known = numbers[:, column] == numbers[:, column]
        values, codes = np.unique(numbers[known, column], return_inverse=True)
        tally = np.bincount(
            codes * classes + y[known], masses[known], len(values) * classes
        ).reshape(-1, classes)
        cuts = values[_quantile_places(tally.sum(axis=1))].tolist()
        pieces += [(column, *ends) for ends in pairwise(cuts)]
        if len(values) > len(cuts):
            gain, place = _sharpest_step(tally)
            steps.append((gain, column, *values[place : place + 2].tolist()))
    pieces += [step[1:] for step in sorted(steps, reverse=True)[:MOST_STEPS]]
    with_gaps = np.flatnonzero((numbers != numbers).any(axis=0))[:MOST_PIECED]
    table = np.array([*pieces, *((column, np.nan, np.nan) for column in with_gaps)], float).reshape(
        -1, 3
    )
    return table[:, 0].astype(np.intp), table[:, 1:].T.copy()


def _quantile_places(masses: Floats) -> list[int]:
    """Among sorted values: the first, the quantiles and the last. No one value, such as a common 0,
    counts for more than a piece."""
    for _ in range(2):
        masses = masses.clip(max=masses.sum() / PIECES)
    below = masses.cumsum()
    inner = below.searchsorted(below[-1] * np.arange(1, PIECES) / PIECES)
    return sorted({0, *inner.tolist(), len(masses) - 1})


def _sharpest_step(tally: Array) -> tuple[float, int]:
    """From each sorted value's mass in each class: the most variance of the classes that one step
    explains, and the value after which it comes."""
    below, total = tally.cumsum(axis=0)[:-1], tally.sum(axis=0)
    share = below.sum(axis=1) / total.sum()
    gains = (
        squared_norms(below - np.outer(share, total))
        / (share * (1 - share)).clip(min=1e-12)
        / total.sum()
    )
    return float(gains.max()), int(gains.argmax())


def worths(X: Matrix, y: Ints, classes: int, owners: Ints | None = None) -> Floats:
    """For each feature, the share of its variance that lies between the classes; or that of all the
    features with its owner."""
    sums, counts = sums_by_group(X, y, classes), np.bincount(y, minlength=classes).clip(min=1)
    of_the_mean = sums.sum(axis=0) ** 2 / len(y)
    between, total = (1 / counts) @ sums**2 - of_the_mean, squared_norms(X.T) - of_the_mean
    if owners is not None:
        between, total = (np.bincount(owners, part)[owners] for part in (between, total))
    return np.asarray(between.clip(min=0) / total.clip(min=1e-9))
