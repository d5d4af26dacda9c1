"""Rows into the form that a model takes. Each encoder learns from training rows alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from mllabs.features.inputs import Schema, fit_schema, read_parts
from mllabs.features.schema import Field, MatrixSchema, Parts, TableSchema
from mllabs.features.tokens import token_kind
from mllabs.kernels.sums import one_hot
from mllabs.support import arrays
from mllabs.support.arrays import (
    Array,
    Matrix,
    Weights,
    cells_of,
    is_sparse,
    side_by_side,
    with_values,
)
from mllabs.support.errors import DataError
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
        codes = mapped(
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
    columns that are mostly 0, and never below, are taken as counts of words."""

    counted: list[int] = field(default_factory=list)  # their positions among the numeric columns
    phrases = True

    def fields(self, kind: str) -> list[Field]:
        if not self.counted or kind == "categorical":
            return super().fields(kind)
        numeric, counted = super().fields("numeric"), set(self.counted)
        if kind == "numeric":
            return [field for j, field in enumerate(numeric) if j not in counted]
        return [Field("", kind, [numeric[j].name for j in self.counted]), *super().fields(kind)]

    def _fit(self, parts: Parts, weights: Weights) -> None:
        if is_sparse(X := parts.numbers):
            others = np.union1d(arrays.filled_columns(X), X.indices[X.data < 0])
            self.counted = np.delete(np.arange(X.shape[1]), others).tolist()

    def _encode(self, parts: Parts) -> Parts:
        check_counts(parts.words)
        numbers, words = parts.numbers, parts.words
        if self.counted:  # a missing or negative count is none
            counts = mapped(arrays.csr(numbers[:, self.counted]), lambda cells: np.fmax(cells, 0))
            words = counts if words is None else side_by_side([counts, words])
            numbers = numbers[:, np.delete(np.arange(numbers.shape[1]), self.counted)]
        return parts._replace(numbers=arrays.dense(numbers), words=words)

    def fit_transform(self, X: Features, weights: Weights = None) -> Parts:
        parts: Parts = super().fit_transform(X, weights)
        tokens = (token for field in self.fields("text") for token in field.values)
        return parts._replace(kinds=np.fromiter(map(token_kind, tokens), np.int8))


def mapped(X: Matrix, function: Callable[[Array], Array]) -> Matrix:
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


def joined(numbers: Matrix, parts: Parts, words: Matrix | None) -> Matrix:
    blocks = [numbers, one_hot_categories(parts)] if parts.sizes else [numbers]
    return side_by_side(blocks if words is None else [*blocks, words])


def check_counts(words: Matrix | None) -> None:
    if words is not None and cells_of(words).min(initial=0) < 0:
        raise DataError("Negative values in data: a sparse matrix is read as counts")
