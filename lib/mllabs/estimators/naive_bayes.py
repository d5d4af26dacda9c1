"""The Naive Bayes classifiers. Training only counts, so the smoothing may change afterwards."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from itertools import groupby
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from mllabs.estimators.classifier import Classifier, LinearForm, Scorer, linear_evidence
from mllabs.features.counts import CountEncoder, PresenceEncoder
from mllabs.features.encoders import Encoder, one_hot_categories
from mllabs.features.schema import MatrixSchema, Parts
from mllabs.kernels.moments import Moments
from mllabs.kernels.parallel import BLOCK_CELLS, over_blocks
from mllabs.models import bernoulli, categorical, gaussian, multinomial
from mllabs.support import arrays
from mllabs.support.arrays import Array, Floats, Ints, Matrix, Weights
from mllabs.support.errors import check_number
from mllabs.support.limits import MAGNITUDE


@dataclass(eq=False)
class BayesClassifier(Classifier):
    smoothing: float = 1.0
    Learned: ClassVar[Any] = multinomial.WordCounts

    def check_settings(self) -> None:
        check_number("smoothing", self.smoothing)

    def _learn(self, X: Any, y: Ints, classes: int, weights: Weights) -> Any:
        return multinomial.count(X, y, classes, weights)

    @property
    def _smoothing(self) -> float:
        return min(float(self.smoothing), MAGNITUDE)  # no count matters beside this

    def log_prior(self) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(multinomial.class_probabilities(self.learned.class_counts))

    def word_probabilities(self) -> Floats:
        """θ, of shape (K, V)."""
        return multinomial.word_probabilities(self.learned.word_counts, self._smoothing)

    def evidence(self, X: Any, winners: Ints, rivals: Ints) -> Matrix:
        return linear_evidence(X, self.linear_form().weights, winners, rivals)

    def with_smoothing(self, smoothing: float) -> Self:
        """The model that another smoothing would have given, without counting again."""
        return copy(self).set_params(smoothing=smoothing)


@dataclass(eq=False)
class MultinomialNaiveBayes(BayesClassifier):
    """For counts of words: see models/multinomial.py."""

    _counts = True

    def _encoder(self) -> Encoder:
        return CountEncoder()

    def _scorer(self) -> Scorer:
        logs, impossible = multinomial.split_logs(self.word_probabilities())
        return multinomial.scorer(self.log_prior(), logs, impossible)

    def linear_form(self) -> LinearForm:
        weights = multinomial.log_probabilities(self.word_probabilities())
        return LinearForm(weights, self.log_prior(), 1.0 * self.learned.word_counts.any(axis=0))


@dataclass(eq=False)
class BernoulliNaiveBayes(BayesClassifier):
    """A number above 0 is present. `median_split` cuts measurements at their median instead."""

    median_split: bool = False

    def _encoder(self) -> Encoder:
        return PresenceEncoder(median_split=self.median_split)

    def coins(self) -> tuple[Floats, Floats]:
        """μ and 1 - μ, each of shape (K, d), and each from its own count."""
        N_k, N_kj = self.learned
        present = bernoulli.presence_probabilities(N_kj, N_k, self._smoothing)
        return present, bernoulli.presence_probabilities(N_k[:, None] - N_kj, N_k, self._smoothing)

    def _scorer(self) -> Scorer:
        return bernoulli.scorer(self.log_prior(), *self.coins())

    def linear_form(self) -> LinearForm:
        present, absent = map(multinomial.log_probabilities, self.coins())
        intercepts = self.log_prior() + absent.sum(axis=1)
        return LinearForm(present - absent, intercepts, 1.0 * self.learned.word_counts.any(axis=0))


class MixedCounts(NamedTuple):
    """Each has a row a class, and no column where the data has none of its kind."""

    class_counts: Array
    category_counts: Array  # the N_kjv of all features, side by side
    counts: Floats  # of the numbers that are not missing
    means: Floats
    variances: Floats
    word_counts: Floats


@dataclass(eq=False)
class NaiveBayes(BayesClassifier):
    """Categories are counted, numbers get a Gaussian, and text or sparse counts a multinomial.
    A missing cell, or a category that training never saw, adds nothing.

    A column of only 0 and 1 is a category. `categorical` marks other columns of numbers as
    categories: True for all, or their positions.

    >>> model = NaiveBayes().train([["sun"], ["sun"], ["rain"]], ["no", "no", "yes"])
    >>> model.predict(["sun"]), (35 * model.predict_proba(["sun"])).round(9)
    ('no', array([[27.,  8.]]))
    """

    categorical: bool | Sequence[int] = False
    Learned = MixedCounts

    def _encoder(self) -> Encoder:
        return Encoder(categorical=self.categorical, finds_flags=True)

    def _learn(self, X: Parts, y: Ints, classes: int, weights: Weights) -> MixedCounts:
        N_k, N_kjv = categorical.count(X.codes, y, X.sizes, classes, weights)
        nothing = np.zeros((classes, 0), int)
        moments = (
            gaussian.fit(X.numbers, y, classes, weights) if X.numbers.shape[1] else [nothing] * 3
        )
        words = nothing if X.words is None else multinomial.count(X.words, y, classes, weights)[1]
        return MixedCounts._make([N_k, np.hstack([nothing, *N_kjv]), *moments, words])

    def log_prior(self) -> Floats:
        return categorical.log_prior(self.learned.class_counts, self._smoothing)

    def category_counts(self) -> list[Array]:
        """N_kjv: for each categorical column, a (K, values) table."""
        return [table for stack in self._stacked_counts() for table in stack]

    def _stacked_counts(self) -> Iterator[Array]:
        """(columns, K, values), for each run of columns that have equally many values."""
        counts, start = self.learned.category_counts, 0
        for size, run in groupby(self.encoder_.category_sizes()):
            stop = start + size * (columns := len(list(run)))
            yield counts[:, start:stop].reshape(len(counts), columns, size).swapaxes(0, 1)
            start = stop

    def category_log_probabilities(self) -> list[Floats]:
        """A value that no class can have adds nothing. A matrix of codes has only those it used."""
        schema, tables, smoothing = self.encoder_.schema, list[Floats](), self._smoothing
        if smoothing and not (isinstance(schema, MatrixSchema) and schema.size):
            stacks = (categorical.log_conditionals(N, smoothing) for N in self._stacked_counts())
            return [table for stack in stacks for table in stack]
        for counts in self.category_counts():
            used = counts.any(axis=0)
            tables.append(np.zeros(counts.shape))
            tables[-1][:, used] = categorical.log_conditionals(counts[:, used], smoothing)
        return tables

    def _scorer(self) -> Scorer:
        conditionals = self.category_log_probabilities()
        return self.scorer_of(self.log_prior(), conditionals, self.learned.variances)

    def scorer_of(self, prior: Floats, conditionals: list[Floats], variances: Floats) -> Scorer:
        learned = self.learned
        if learned.means.size or learned.word_counts.size:  # no row to estimate a density from
            prior = np.where(learned.class_counts > 0, prior, -np.inf)
        categories = categorical.scorer(prior, conditionals) if conditionals else None
        numbers = gaussian.scorer(learned.means, variances)
        words = multinomial.scorer(0.0, *multinomial.split_logs(self.word_probabilities()))

        def scores(X: Parts) -> Floats:
            total = categories(X.codes) if categories else prior
            if X.numbers.shape[1] or not (categories or X.words is not None):
                total = total + numbers(X.numbers)
            return total if X.words is None else total + words(X.words)

        return scores

    def _by_blocks(self, work: Callable[[Any], Array], X: Any) -> Array:
        width = (arrays.row_width(X.numbers) + arrays.row_width(X.codes) + 1) * len(self.classes_)
        width += 0 if X.words is None else arrays.row_width(X.words)
        if X.length * width <= (cells := max(2 * BLOCK_CELLS, 8 * width)):
            return work(X)
        blocks = over_blocks(lambda rows: work(X.rows(rows)), X.length, width, cells)
        return np.concatenate(blocks)

    def _is_linear(self) -> bool:
        return not self.learned.means.size

    def linear_form(self) -> LinearForm:
        """For a number, as if every class had the pooled variance."""
        _, category_counts, counts, means, variances, word_counts = self.learned
        _, pooled, overall = gaussian.across_classes(Moments(counts, means, variances))
        slopes = means / np.where(pooled > 0, pooled, np.inf)
        words = multinomial.log_probabilities(self.word_probabilities())
        weights = np.hstack([slopes, *self.category_log_probabilities(), words])
        spreads = np.hstack(
            [np.sqrt(overall), category_counts.any(axis=0), word_counts.any(axis=0)]
        )
        return LinearForm(weights, self.log_prior() - (slopes * means).sum(axis=1) / 2, spreads)

    def evidence(self, X: Parts, winners: Ints, rivals: Ints) -> Matrix:
        means, (a, b) = self.learned.means, gaussian.log_density_terms(self.learned.variances)
        won, lost = (
            a[k] * (arrays.dense(X.numbers) - means[k]) ** 2 + b[k] for k in (winners, rivals)
        )
        blocks = [arrays.csr(np.nan_to_num(won) - np.nan_to_num(lost))]
        if X.sizes:
            weights = np.hstack(self.category_log_probabilities())
            blocks.append(linear_evidence(one_hot_categories(X), weights, winners, rivals))
        if X.words is not None:
            weights = multinomial.log_probabilities(self.word_probabilities())
            blocks.append(linear_evidence(X.words, weights, winners, rivals))
        return arrays.side_by_side(blocks)
