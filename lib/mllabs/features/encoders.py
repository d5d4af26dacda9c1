"""Rows into the form that a model takes. Each encoder learns from training rows alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from mllabs.features.inputs import Schema, fit_schema, read_parts
from mllabs.features.schema import Field, MatrixSchema, Parts, TableSchema
from mllabs.features.tokens import token_kind
from mllabs.kernels.distances import squared_norms
from mllabs.kernels.sums import dense_columns, moments_by_group, one_hot
from mllabs.support import arrays
from mllabs.support.arrays import (
    Array,
    Floats,
    Matrix,
    Weights,
    cells_of,
    is_sparse,
    side_by_side,
    with_values,
)
from mllabs.support.errors import DataError, quoted
from mllabs.support.limits import DENSE_CELLS, check_dense
from mllabs.tables.examples import Features
from mllabs.tables.frames import table_of_rows
from mllabs.tables.table import Table

DENSE_CATEGORIES = 500  # more one-hot columns than this are kept sparse


@dataclass(kw_only=True)
class Encoder:
    """Leaves numbers, categories and words apart, as Naive Bayes wants them.

    `categorical` marks columns of numbers as categories: True for all, or their positions.
    With `finds_flags`, so is any that holds only 0 and 1.
    """

    categorical: bool | Sequence[int] = False
    finds_flags: bool = False
    schema: Schema = field(default_factory=lambda: MatrixSchema("numeric", 0))
    flags: list[int] = field(default_factory=list)  # their positions among the numeric columns
    phrases: ClassVar[bool] = False

    def fit_transform(self, X: Features, weights: Weights = None) -> Any:
        self.schema = fit_schema(X, self.categorical, self.phrases)
        parts = read_parts(self.schema, X)
        self.flags = _flags(parts.numbers) if self.finds_flags else []
        if self.flags and isinstance(X, Table):
            kinds = (field.kind for field in self.schema.fields)
            numeric = [c for c, kind in zip(X.columns, kinds, strict=True) if kind == "numeric"]
            self.flags = [j for j in self.flags if not numeric[j].typed]
        parts = self._flagged(parts)
        self._fit(parts, weights)
        return self._encode(parts)

    def transform(self, X: Features) -> Any:
        return self._encode(self.parts(X))

    def parts(self, X: Features) -> Parts:
        parts = self._flagged(read_parts(self.schema, X))
        has_names = self.flags or isinstance(self.schema, TableSchema)
        # A fold may well hold the only rows of its categories, so only a whole table is judged.
        if has_names and getattr(X, "rows", None) is None and (cells_of(parts.codes) < 0).any():
            self.check_categories(X)
        return parts

    def check_categories(self, X: Features) -> None:
        if coded := {field.name: field for field in self.fields("categorical")}:
            fields = [coded.get(field.name, field) for field in self.schema.fields]
            table = X if isinstance(X, Table) else table_of_rows(arrays.dense(X))
            TableSchema(fields, getattr(self.schema, "named", False)).check_categories(table)

    def fields(self, kind: str) -> list[Field]:
        """The columns that are used as this kind, in the order of the parts."""
        found, flags = [f for f in self.schema.fields if f.kind == kind], set(self.flags)
        if kind == "numeric":
            return [numeric for j, numeric in enumerate(found) if j not in flags]
        if kind == "categorical" and flags:
            names = [f.name for f in self.schema.fields if f.kind == "numeric"]
            found += [Field(names[j], kind, ["0", "1"]) for j in self.flags]
        return found

    def category_sizes(self) -> list[int]:
        """The number of values of each of `fields("categorical")`."""
        sizes = [len(f.values) for f in self.schema.fields if f.kind == "categorical"]
        return sizes + [2] * len(self.flags)

    def feature_names(self) -> list[str]:
        """One name for each number, then each category, then each word."""
        return [
            *(f.name for f in self.fields("numeric")),
            *(f"{f.name}={value}" for f in self.fields("categorical") for value in f.values),
            *(f"{f.name}:" * bool(f.name) + word for f in self.fields("text") for word in f.values),
        ]

    def _flagged(self, parts: Parts) -> Parts:
        if not self.flags:
            return parts
        flags, others = (
            parts.numbers[:, self.flags],
            np.delete(np.arange(parts.numbers.shape[1]), self.flags),
        )
        codes = _mapped(
            flags, lambda x: np.where((x == 0) | (x == 1), x, np.int32(-1)).astype(np.int32)
        )  # -1 is unseen
        codes, sizes = side_by_side([parts.codes, codes]), parts.sizes + [2] * len(self.flags)
        return parts._replace(numbers=parts.numbers[:, others], codes=codes, sizes=sizes)

    def _fit(self, parts: Parts, weights: Weights) -> None:
        """Learn whatever else `_encode` needs."""

    def _encode(self, parts: Parts) -> Any:
        check_counts(parts.words)
        return parts


@dataclass(kw_only=True)
class PhraseEncoder(Encoder):
    """A short text also gives its pairs of words, and the runs of letters in its words. Sparse
    numbers that could be counts are taken as those of words."""

    numbers_are_words: bool = False
    phrases = True

    def fields(self, kind: str) -> list[Field]:
        if not self.numbers_are_words or kind == "categorical":
            return super().fields(kind)
        names = [field.name for field in super().fields("numeric")]
        return [] if kind == "numeric" else [Field("", kind, names), *super().fields(kind)]

    def _fit(self, parts: Parts, weights: Weights) -> None:
        self.numbers_are_words = is_sparse(parts.numbers) and not (parts.numbers.data < 0).any()

    def _encode(self, parts: Parts) -> Parts:
        if self.numbers_are_words:
            counts = _mapped(arrays.csr(parts.numbers), np.nan_to_num)
            words = side_by_side([counts, *[parts.words] * (parts.words is not None)])
            parts = parts._replace(numbers=np.empty((parts.length, 0)), words=words)
        check_counts(parts.words)
        return parts._replace(numbers=arrays.dense(parts.numbers))

    def fit_transform(self, X: Features, weights: Weights = None) -> Parts:
        parts: Parts = super().fit_transform(X, weights)
        tokens = (token for field in self.fields("text") for token in field.values)
        return parts._replace(kinds=np.fromiter(map(token_kind, tokens), np.int8))


def _mapped(X: Matrix, function: Callable[[Array], Array]) -> Matrix:
    """function(X), cell by cell. It must leave a 0 as it is."""
    return with_values(X, function(X.data)) if is_sparse(X) else function(X)


def _flags(numbers: Matrix) -> list[int]:
    """The columns that hold 0 and 1 and nothing else. The first rows rule out nearly all others."""
    if is_sparse(numbers):
        cells, stored = numbers.data, arrays.stored_counts(numbers)
        ones, gaps = (
            np.bincount(numbers.indices, s, len(stored)) for s in (cells == 1, cells != cells)
        )
        return list(
            map(
                int,
                np.flatnonzero((ones > 0) & (ones + gaps == stored) & (stored < numbers.shape[0])),
            )
        )

    def only_0_and_1(X: Array) -> Array:
        return np.asarray(((X == 0) | (X == 1) | (X != X)).all(axis=0))

    likely = np.flatnonzero(only_0_and_1(numbers[:100]))
    X = numbers[:, likely]
    return list(map(int, likely[only_0_and_1(X) & (X == 0).any(axis=0) & (X == 1).any(axis=0)]))


def one_hot_categories(parts: Parts) -> Matrix:
    """A column for each category. A missing or unseen one sets none of them."""
    if is_sparse(parts.codes):  # each 0 that is not stored sets a column too
        check_dense(
            parts.length, 10 * len(parts.sizes), "the one-hot form of the columns of 0 and 1"
        )
    width = sum(parts.sizes)
    sparse = width > DENSE_CATEGORIES or parts.length * width > DENSE_CELLS // 2
    columns = zip(arrays.dense(parts.codes).T, parts.sizes, strict=True)
    return side_by_side([one_hot(codes, size, sparse) for codes, size in columns])


def _joined(numbers: Matrix, parts: Parts, words: Matrix | None) -> Matrix:
    blocks = [numbers, one_hot_categories(parts)] if parts.sizes else [numbers]
    return side_by_side(blocks if words is None else [*blocks, words])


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
            self.origins = np.where(2 * arrays.stored_counts(numbers) > n, self.origin, 0)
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
        return _joined(numbers, parts, words)

    def _numbers(self, parts: Parts) -> Matrix:
        X: Matrix = (
            arrays.dense(parts.numbers) if self.origins is None else arrays.csr(parts.numbers)
        )

        def of_each_cell(by_column: Any) -> Any:
            return by_column[X.indices] if is_sparse(X) else by_column

        if not parts.complete:
            X = _mapped(X, lambda cells: np.where(np.isnan(cells), of_each_cell(self.means), cells))
        if self.scale:
            cells = cells_of(X := arrays.shifted(X, self.origin))
            cells /= of_each_cell(self.deviations)
        return X


class ShiftFreeEncoder(VectorEncoder):
    """For a model to which it is all one where a column's 0 lies. Sparse numbers then stay sparse,
    since only the columns that are mostly filled have their mean taken off."""

    keeps_zeros = True


@dataclass(kw_only=True)
class CountEncoder(Encoder):
    """One matrix of counts. A missing number counts nothing."""

    def _encode(self, parts: Parts) -> Matrix:
        numbers = parts.numbers if parts.complete else _mapped(parts.numbers, np.nan_to_num)
        if cells_of(numbers).min(initial=0) < 0:
            name = quoted(self.feature_names()[int(arrays.dense(numbers.min(axis=0)).argmin())])
            raise DataError(f"Negative values in data: multinomial needs counts, unlike {name}")
        check_counts(parts.words)
        return _joined(numbers, parts, parts.words)


def rarity(texts_with_word: Array, texts: float) -> Floats:
    """The inverse document frequency, smoothed as scikit-learn's is."""
    return np.asarray(np.log((1 + texts) / (1 + texts_with_word)) + 1)


def check_counts(words: Matrix | None) -> None:
    if words is not None and cells_of(words).min(initial=0) < 0:
        raise DataError("Negative values in data: a sparse matrix is read as counts")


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
            return _joined((thresholds < X).astype(float), parts, words)
        present = with_values(
            X, 1.0 * (X.data > thresholds[X.indices]) - (thresholds[X.indices] < 0)
        )
        return _joined(arrays.shifted(present, -1.0 * (thresholds < 0)), parts, words)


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


def dense_floats(X: Matrix) -> Floats:
    return np.ascontiguousarray(arrays.dense(X), float)
