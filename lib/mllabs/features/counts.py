"""Rows as one matrix of counts, or of what is present."""

from dataclasses import dataclass, field

import numpy as np

from mllabs.features.encoders import Encoder, check_counts, joined, mapped
from mllabs.features.schema import Parts
from mllabs.kernels.sums import dense_columns
from mllabs.support import arrays
from mllabs.support.arrays import (
    Array,
    Floats,
    Matrix,
    Weights,
    cells_of,
    is_sparse,
    with_values,
)
from mllabs.support.errors import DataError, quoted


@dataclass(kw_only=True)
class CountEncoder(Encoder):
    """One matrix of counts. A missing number counts nothing."""

    def _encode(self, parts: Parts) -> Matrix:
        numbers = parts.numbers if parts.complete else mapped(parts.numbers, np.nan_to_num)
        if cells_of(numbers).min(initial=0) < 0:
            name = quoted(self.feature_names()[int(arrays.dense(numbers.min(axis=0)).argmin())])
            raise DataError(f"Negative values in data: multinomial needs counts, unlike {name}")
        check_counts(parts.words)
        return joined(numbers, parts, parts.words)


@dataclass(kw_only=True)
class PresenceEncoder(Encoder):
    """One matrix of 0 and 1: whether each number is above 0.

    With `median_split`, a column is split at its training median, unless it holds counts: it
    starts at 0, and is 0 in a third of the rows or more.
    """

    median_split: bool = False
    thresholds: Floats = field(default_factory=lambda: np.zeros(0))

    def _fit(self, parts: Parts, weights: Weights) -> None:
        X, self.thresholds = parts.numbers, np.zeros(parts.numbers.shape[1])
        places = np.arange(X.shape[1] * self.median_split)
        if is_sparse(X) and self.median_split:  # most columns are plainly counts
            each = np.ones(parts.length) if weights is None else weights
            places = np.flatnonzero((each @ (X < 0) > 0) | (2 * each @ (X != 0) > each.sum()))
        for some, columns in dense_columns(X if len(places) == X.shape[1] else X[:, places]):
            self.thresholds[places[some]] = _splits(columns, weights)

    def _encode(self, parts: Parts) -> Matrix:
        words = parts.words
        if words is not None:
            if not words.has_canonical_format:
                words = words.copy()
                words.sum_duplicates()
            words = with_values(words, (words.data > 0).astype(float))
        X, thresholds = parts.numbers, self.thresholds
        if not is_sparse(X):
            return joined((thresholds < X).astype(float), parts, words)
        present = with_values(
            X, 1.0 * (X.data > thresholds[X.indices]) - (thresholds[X.indices] < 0)
        )
        return joined(arrays.shifted(present, -1.0 * (thresholds < 0)), parts, words)


def _splits(columns: Array, weights: Weights) -> Floats:
    """For each of these rows of numbers, its median, or 0 if it holds counts."""
    if weights is None:
        values = np.sort(columns.astype(float), axis=1)
        masses = 1.0 * (values == values)
    else:
        values = np.take_along_axis(columns, order := columns.argsort(axis=1), 1).astype(float)
        masses = weights[order] * (values == values)
    below, each = masses.cumsum(axis=1), np.arange(len(values))
    total, last = below[:, -1:], ((values == values).sum(axis=1) - 1).clip(min=0)
    lower, upper = (
        values[each, n.sum(axis=1).clip(max=last)] for n in (below < total / 2, below <= total / 2)
    )
    # Where the median is also the maximum, nothing would lie above it.
    second = values[each, ((values < values[each, last, None]).sum(axis=1) - 1).clip(min=0)]
    are_counts = (values[:, 0] == 0) & (3 * (masses * (values == 0)).sum(axis=1) >= total[:, 0])
    return np.where(are_counts, 0, np.nan_to_num(np.minimum((lower + upper) / 2, second)))
