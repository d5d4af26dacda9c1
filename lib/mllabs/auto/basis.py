"""The features that `auto` chooses among, side by side in one matrix:

    standardised numbers | pieces of numbers | categories | words | pairs

A pair is the product of two pieces or categories, less their means, so it shows where they act
together.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mllabs.auto.pieces import fit_pieces, rises
from mllabs.features.encoders import one_hot_categories
from mllabs.features.schema import Parts
from mllabs.features.vectors import rarity
from mllabs.kernels.distances import squared_norms
from mllabs.kernels.moments import moments_by_group
from mllabs.kernels.sums import sums_by_group
from mllabs.models.multinomial import word_probabilities
from mllabs.support.arrays import (
    Floats,
    Ints,
    Matrix,
    dense,
    side_by_side,
    stored_rows,
    with_values,
)

CUTTING_ROWS = 20_000  # the first, which are a random sample
MOST_PAIRS, MOST_PAIRED, ROWS_PER_PAIR = 150, 200, 5
MOST_WORD_WEIGHTS = 2_000_000  # words times classes
LEAST_RATIO = 0.1  # since a word that all classes use alike can still matter beside others
WORD_LENGTH = 3.0  # of each kind of token in a text, at which one penalty suits words and columns


class Spans(NamedTuple):
    """Where each kind of feature is in the matrix."""

    numbers: slice
    pieces: slice
    categories: slice
    words: slice
    pairs: slice


class Basis(NamedTuple):
    means: Floats
    deviations: Floats  # infinite for a constant, so that it counts as 0
    piece_columns: Ints
    piece_ends: Floats  # (2, pieces): where each starts and stops rising
    piece_means: Floats
    sizes: Ints  # of the categorical columns
    words: Ints  # those of the encoder's that are used
    word_kinds: Ints  # as `token_kind` gives them
    word_weights: Floats
    pairs: Ints  # (2, pairs): positions in the matrix
    pair_means: Floats  # (2, pairs)

    def spans(self) -> Spans:
        widths = len(self.means), len(self.piece_means), self.sizes.sum(), len(self.words)
        ends = np.cumsum([0, *widths, self.pairs.shape[1]]).tolist()
        return Spans._make(slice(*ends) for ends in pairwise(ends))

    def owners(self) -> Ints:
        """For each feature before the words, its column: numeric ones first, then categorical."""
        numbers = len(self.means)
        coded = np.repeat(numbers + np.arange(len(self.sizes)), self.sizes)
        return np.concatenate([np.arange(numbers), self.piece_columns, coded])

    def matrix(self, rows: Parts) -> Matrix:
        """A missing cell counts as the mean of each of its features."""
        standard = (rows.numbers - self.means) / self.deviations
        pieces = rises(rows.numbers[:, self.piece_columns], self.piece_ends) - self.piece_means
        blocks = [standard, pieces] if rows.complete else [*map(np.nan_to_num, (standard, pieces))]
        blocks += [one_hot_categories(rows)] if rows.sizes else []
        blocks += [] if rows.words is None else [self._weighted(rows.words)]
        return self.with_pairs(side_by_side(blocks))

    def with_pairs(self, X: Matrix) -> Matrix:
        if not self.pairs.size:
            return X
        first, second = (
            dense(X[:, p]) - m for p, m in zip(self.pairs, self.pair_means, strict=True)
        )
        return side_by_side([X, 2 * first * second])

    def _weighted(self, counts: Matrix) -> Matrix:
        counts = counts[:, self.words]
        cells, kinds = np.log1p(counts.data * 1.0), self.word_kinds[counts.indices]
        cells *= self.word_weights[counts.indices]
        # Each kind of token in each text gets one length.
        groups = 3 * stored_rows(counts) + kinds
        lengths = np.sqrt(np.bincount(groups, cells**2)).clip(min=1e-300)
        return with_values(counts, WORD_LENGTH * cells / lengths[groups])


def fit_basis(rows: Parts, y: Ints, weights: Floats, classes: int) -> Basis:
    """Without pairs, which are chosen by what a model of the rest gets wrong."""
    _, (means,), (variances,) = moments_by_group(rows.numbers, 0 * y, 1, weights)
    deviations = np.where(variances > 0, np.sqrt(variances), np.inf)
    some = slice(CUTTING_ROWS)
    standard = np.nan_to_num((rows.numbers[some] - means) / deviations)
    columns, ends = fit_pieces(rows.numbers[some], standard, y[some], weights[some], classes)
    _, (piece_means,), _ = moments_by_group(
        rises(rows.numbers[:, columns], ends), 0 * y, 1, weights
    )
    words, word_weights = _weigh_words(rows.words, y, classes, rows.kinds)
    numbers = means, deviations, columns, ends, piece_means
    vocabulary = words, rows.kinds[words], word_weights
    no_pairs = np.zeros((2, 0), np.intp), np.zeros((2, 0))
    return Basis(*numbers, np.array(rows.sizes, np.intp), *vocabulary, *no_pairs)


def _weigh_words(counts: Matrix | None, y: Ints, classes: int, kinds: Ints) -> tuple[Ints, Floats]:
    """By rarity (idf), and by the root of Naive Bayes's log ratio between the classes that use the
    word most and least. Where there are too many words, the commonest are kept."""
    if counts is None:
        return np.arange(0), np.zeros(0)
    present = with_values(counts, 1.0 * (counts.data > 0))
    texts = np.bincount(present.indices, present.data, present.shape[1])
    room = min(MOST_WORD_WEIGHTS // classes, np.count_nonzero(texts))
    words = np.sort(np.lexsort((kinds, -texts))[:room])
    shares = word_probabilities(sums_by_group(present[:, words], y, classes), 1)
    ratios = np.ptp(np.log(shares), axis=0)
    return words, rarity(texts[words], len(y)) * np.sqrt(LEAST_RATIO + ratios)


def with_best_pairs(basis: Basis, X: Matrix, errors: Floats) -> Basis:
    """The pairs along which the cost falls most surely: by (Σ_i error_i · a_i b_i)² over the sum of
    its terms' squares, which is the score test. `errors` is p - y, with a row for each class."""
    spans, owners = basis.spans(), basis.owners()
    places = np.arange(spans.pieces.start, spans.categories.stop)
    twins = spans.categories.start + np.cumsum(basis.sizes)[basis.sizes == 2] - 1
    places = np.setdiff1d(places, twins)  # the second of two categories only mirrors the first
    if len(places) > MOST_PAIRED:
        spreads = (
            squared_norms(X[:, places].T) - np.asarray(X[:, places].sum(axis=0)) ** 2 / X.shape[0]
        )
        places = np.sort(places[np.argsort(-spreads, kind="stable")[:MOST_PAIRED]])
    cells = dense(X[:, places])
    centered = (cells - (means := cells.mean(axis=0))).astype(np.float32)
    squares, sureness = centered**2, np.zeros((len(places), len(places)))
    for error in errors.astype(np.float32):
        rows = np.flatnonzero(abs(error) > 0.01)
        terms = centered[rows] * error[rows, None]
        sureness += (terms.T @ centered[rows]) ** 2 / ((terms**2).T @ squares[rows] + 0.25)
    sureness[owners[places, None] >= owners[places]] = 0  # each pair once, and of two columns
    count = min(MOST_PAIRS, len(cells) // ROWS_PER_PAIR, np.count_nonzero(sureness))
    best = np.array(np.unravel_index(np.argsort(-sureness, None, "stable")[:count], sureness.shape))
    return basis._replace(pairs=places[best], pair_means=means[best])
