"""Rows as one matrix of measurements, for the models that take distances or weighted sums."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from mllabs.features.encoders import Encoder, joined, mapped
from mllabs.features.schema import Parts
from mllabs.kernels.distances import squared_norms
from mllabs.kernels.moments import moments_by_group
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


@dataclass(kw_only=True)
class VectorEncoder(Encoder):
    """One matrix of numbers, with the training mean in place of a missing one.

    With `scale`, numbers become (x - mean) / deviation and word counts log(1 + count).
    With `unit_words` too, words are weighted by rarity (idf) and each text has length 1.
    """

    scale: bool = False
    unit_words: bool = False
    means: Floats | None = None
    deviations: Floats | None = None  # with `scale`
    rarity: Floats | None = None  # with `unit_words` too
    origins: Floats | None = None  # what `scale` takes off, where that is not the means
    keeps_zeros: ClassVar[bool] = False

    @property
    def origin(self) -> Floats:
        return np.asarray(self.means if self.origins is None else self.origins)

    def from_means(self, X: Matrix) -> Matrix:
        """Encoded rows as they would be if every mean had been taken off."""
        if self.origins is None or not self.scale:
            return X
        rest = (np.asarray(self.means) - self.origins) / np.asarray(self.deviations)
        return arrays.shifted(X, np.pad(rest, (0, X.shape[1] - len(rest))))

    def _fit(self, parts: Parts, weights: Weights) -> None:
        n, numbers, words = parts.length, parts.numbers, parts.words
        if self.scale or not parts.complete or weights is not None or is_sparse(numbers):
            _, (self.means,), (squares,) = moments_by_group(numbers, np.zeros(n, int), 1, weights)
            # A column that never varied in training tells nothing, whatever it holds later.
            deviations = np.where(squares > 0, np.sqrt(squares), np.inf)
            self.deviations = deviations if self.scale else None
        else:
            self.means = np.einsum("ij->j", numbers, dtype=float) / n
        if self.keeps_zeros and is_sparse(numbers):
            self.origins = np.zeros(numbers.shape[1])
            filled = arrays.filled_columns(numbers)
            self.origins[filled] = np.asarray(self.means)[filled]
        if words is not None and self.scale and self.unit_words:
            weights = np.ones(n) if weights is None else weights
            texts_with_word = weights @ (words != 0)
            self.rarity = rarity(texts_with_word, float(weights.sum()))

    def _encode(self, parts: Parts) -> Matrix:
        numbers, words = self._numbers(parts), parts.words
        if self.scale and words is not None:
            words = with_values(words, np.copysign(np.log1p(abs(words.data * 1.0)), words.data))
            if self.rarity is not None:
                words.data *= self.rarity[words.indices]
                lengths = np.sqrt(squared_norms(words)).clip(min=1e-300)
                words.data /= np.repeat(lengths, np.diff(words.indptr))
        return joined(numbers, parts, words)

    def _numbers(self, parts: Parts) -> Matrix:
        X: Matrix = (
            arrays.dense(parts.numbers) if self.origins is None else arrays.csr(parts.numbers)
        )

        def of_each_cell(by_column: Any) -> Any:
            return by_column[X.indices] if is_sparse(X) else by_column

        if not parts.complete:
            X = mapped(X, lambda cells: np.where(np.isnan(cells), of_each_cell(self.means), cells))
        if self.scale:
            cells = cells_of(X := arrays.shifted(X, self.origin))
            cells /= of_each_cell(self.deviations)
        return X


class ShiftFreeEncoder(VectorEncoder):
    """For a model to which it is all one where a column's 0 lies. Sparse numbers then stay sparse,
    since only the columns that are mostly filled have their mean taken off."""

    keeps_zeros = True


def rarity(texts_with_word: Array, texts: float) -> Floats:
    """The inverse document frequency, smoothed as scikit-learn's is."""
    return np.asarray(np.log((1 + texts) / (1 + texts_with_word)) + 1)


def dense_floats(X: Matrix) -> Floats:
    return np.ascontiguousarray(arrays.dense(X), float)
