"""Rows into the form that a model takes. Each encoder learns from training rows alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mllabs.features.inputs import fit_schema, read_parts
from mllabs.features.moments import class_moments
from mllabs.features.schema import Parts
from mllabs.support.arrays import (
    Floats,
    Matrix,
    csr,
    dense,
    side_by_side,
    squared_norms,
    with_values,
)
from mllabs.support.errors import DataError, quoted
from mllabs.support.limits import DENSE_CELLS
from mllabs.tables.examples import Features

DENSE_CATEGORIES = 500  # more one-hot columns than this are kept sparse


@dataclass
class Encoder:
    """Leaves numbers, categories and words apart, as Naive Bayes wants them."""

    categorical: bool | Sequence[int] = False

    def fit_transform(self, X: Features) -> Any:
        self.schema_ = fit_schema(X, self.categorical, flags_as_categories=type(self) is Encoder)
        parts = read_parts(self.schema_, X)
        self._fit(parts)
        return self._encode(parts)

    def transform(self, X: Features) -> Any:
        return self._encode(read_parts(self.schema_, X))

    def _fit(self, parts: Parts) -> None:
        pass

    def _encode(self, parts: Parts) -> Any:
        return parts


def one_hot_categories(parts: Parts) -> Matrix:
    """A column for each category. A missing or unseen one sets none of them."""
    offsets = np.cumsum([0, *parts.sizes])
    n, width = len(parts.codes), int(offsets[-1])
    rows, columns = np.nonzero(parts.codes >= 0)
    places = parts.codes[rows, columns] + offsets[columns]
    if width > DENSE_CATEGORIES or n * width > DENSE_CELLS // 2:
        return csr((np.ones(len(rows)), (rows, places)), shape=(n, width))
    indicator = np.zeros((n, width))
    indicator[rows, places] = 1
    return indicator


def _joined(numbers: Matrix, parts: Parts, words: Matrix | None) -> Matrix:
    blocks = [numbers, one_hot_categories(parts)] if parts.sizes else [numbers]
    return side_by_side(blocks if words is None else [*blocks, words])


@dataclass
class VectorEncoder(Encoder):
    """One matrix of numbers, with the training mean in place of a missing one.

    With `scale`, numbers become (x - mean) / deviation and word counts log(1 + count).
    With `unit_words` too, words are weighted by rarity (idf) and each text has length 1.
    """

    scale: bool = False
    unit_words: bool = False

    def _fit(self, parts: Parts) -> None:
        n, numbers = len(parts.numbers), parts.numbers
        if self.scale or not parts.complete:
            moments = class_moments(numbers, np.zeros(n, np.intp), 1, parts.complete)
            self.means_: Floats = moments.means[0]
            deviations = np.sqrt(moments.variances[0])
            # A column that never varied in training tells nothing, whatever it holds later.
            self.deviations_ = np.where(deviations > 0, deviations, np.inf)
        else:
            self.means_ = np.einsum("ij->j", numbers, dtype=float) / n
        if parts.words is not None and self.scale and self.unit_words:
            texts_with_word = np.bincount(parts.words.indices, minlength=parts.words.shape[1])
            self.rarity_ = np.log((1 + n) / (1 + texts_with_word)) + 1

    def _encode(self, parts: Parts) -> Matrix:
        numbers, words = parts.numbers, parts.words
        if not parts.complete:
            numbers = np.where(np.isnan(numbers), self.means_, numbers)
        if self.scale:
            numbers = numbers - self.means_
            numbers /= self.deviations_
        if self.scale and words is not None:
            words = with_values(words, np.copysign(np.log1p(abs(words.data * 1.0)), words.data))
            if self.unit_words:
                words.data *= self.rarity_[words.indices]
                lengths = np.sqrt(squared_norms(words)).clip(min=1e-300)
                words.data /= np.repeat(lengths, np.diff(words.indptr))
        return _joined(numbers, parts, words)


@dataclass
class CountEncoder(Encoder):
    """One matrix of counts. A missing number counts nothing."""

    def _encode(self, parts: Parts) -> Matrix:
        numbers = parts.numbers if parts.complete else np.nan_to_num(parts.numbers)
        if numbers.size and numbers.min() < 0:
            name = self.schema_.feature_names()[int(numbers.min(axis=0).argmin())]
            raise DataError(f"multinomial needs counts, but {quoted(name)} has a negative number")
        return _joined(numbers, parts, checked_counts(parts.words))


def checked_counts(words: Matrix | None) -> Matrix | None:
    if words is not None and words.data.min(initial=0) < 0:
        raise DataError("a sparse matrix is read as counts, but this one has a negative number")
    return words


@dataclass
class PresenceEncoder(Encoder):
    """One matrix of 0 and 1: whether each number is above 0.

    With `median_split`, a column is split at its training median, unless it holds counts: it
    starts at 0, and is 0 in a third of the rows or more.
    """

    median_split: bool = False

    def _fit(self, parts: Parts) -> None:
        self.thresholds_ = np.zeros(parts.numbers.shape[1])
        for position, column in enumerate(parts.numbers.T if self.median_split else []):
            present = column[column == column]
            if len(present) and not (present.min() == 0 and np.mean(present == 0) >= 1 / 3):
                median = np.median(present)
                # Where the median is also the maximum, nothing would lie above it.
                lower = present[present < present.max()]
                self.thresholds_[position] = min(median, lower.max()) if len(lower) else median

    def _encode(self, parts: Parts) -> Matrix:
        words = parts.words
        if words is not None:
            if not words.has_canonical_format:
                words = words.copy()
                words.sum_duplicates()
            words = with_values(words, (words.data > 0).astype(float))
        return _joined((parts.numbers > self.thresholds_).astype(float), parts, words)


def dense_floats(X: Matrix) -> Floats:
    return np.ascontiguousarray(dense(X), float)
