"""Naive Bayes over columns of any kind, each by its own likelihood.

    score(k) = log p(k) + Σ_j log p(x_j | k)        p(k) = (N_k + s) / (n + s K)

A missing cell, or a category that training never saw, adds nothing to the sum.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mllabs.features.encoders import Encoder, checked_counts, one_hot_categories
from mllabs.features.moments import Moments, class_moments, class_sums
from mllabs.features.schema import Parts
from mllabs.models import categorical
from mllabs.models.bayes import BayesClassifier, LogTable
from mllabs.models.classifier import linear_evidence
from mllabs.models.gaussian import Gaussians
from mllabs.models.multinomial import word_table
from mllabs.support.arrays import Floats, Ints, Matrix, csr, side_by_side


@dataclass(eq=False)
class NaiveBayes(BayesClassifier):
    """Categories are counted, numbers get a Gaussian, and text or sparse counts a multinomial.

    `categorical` marks columns of numbers as categories: True for all, or their positions.

    By hand: "no" has 3/5 · 3/4 and "yes" has 2/5 · 1/3, which is 27/35 against 8/35.

    >>> model = NaiveBayes().train([["sun"], ["sun"], ["rain"]], ["no", "no", "yes"])
    >>> model.predict(["sun"]), (35 * model.predict_proba(["sun"])).round(9)
    ('no', array([[27.,  8.]]))
    """

    categorical: bool | Sequence[int] = False
    smooths_prior = True

    def _encoder(self) -> Encoder:
        return Encoder(self.categorical)

    def _count(self, X: Parts, y: Ints) -> None:
        classes = len(self.classes_)
        self.sizes_, self.listed_ = X.sizes, X.listed
        if X.sizes:
            self.category_counts_ = categorical.count_categories(X.codes, X.sizes, y, classes)
        if X.numbers.size:
            self.counts_, self.means_, self.variances_ = class_moments(
                X.numbers, y, classes, X.complete
            )
        if X.words is not None:
            self.word_counts_ = class_sums(checked_counts(X.words), y, classes)

    def _log_likelihood(self, X: Parts) -> Floats:
        terms = []
        if X.sizes:
            terms.append(categorical.log_likelihood(X.codes, self._offsets, self._category_table))
        if X.numbers.shape[1]:
            terms.append(self._gaussians.log_likelihood(X.numbers, X.complete))
        if X.words is not None:
            terms.append(self._word_table.weighted_sums(checked_counts(X.words)))
        total = sum(terms[1:], terms[0]) if terms else np.zeros((len(X.codes), len(self.classes_)))
        if X.numbers.shape[1] or X.words is not None:
            total[:, self._empty_classes] = -np.inf  # no row to estimate a density from
        return total

    def _evidence(self, X: Parts, winners: Ints, rivals: Ints) -> Matrix:
        blocks = [csr((len(winners), 0))]
        if X.numbers.shape[1]:
            densities = self._gaussians.log_densities
            blocks.append(csr(densities(X.numbers, winners) - densities(X.numbers, rivals)))
        if X.sizes:
            weights = np.hstack(self.category_log_probabilities())
            blocks.append(linear_evidence(one_hot_categories(X), weights, winners, rivals))
        if X.words is not None:
            blocks.append(linear_evidence(X.words, self._word_table.weights(), winners, rivals))
        return side_by_side(blocks)

    def category_counts(self) -> list[Ints]:
        """N_kjv: for each categorical column, a (K, values) table."""
        return [self.category_counts_[:, span] for span in categorical.value_slots(self.sizes_)]

    def category_log_probabilities(self) -> list[Floats]:
        return [self._category_table[:, span] for span in categorical.value_slots(self.sizes_)]

    @cached_property
    def _category_table(self) -> Floats:
        counts = self.category_counts_, self.sizes_
        return np.asfortranarray(
            categorical.log_probabilities(*counts, self.smoothing, self.listed_)
        )

    @cached_property
    def _offsets(self) -> Ints:
        return categorical.first_slots(self.sizes_)

    @cached_property
    def _gaussians(self) -> Gaussians:
        return Gaussians(Moments(self.counts_, self.means_, self.variances_))

    @cached_property
    def _word_table(self) -> LogTable:
        return word_table(self.word_counts_, self.smoothing)

    @cached_property
    def _empty_classes(self) -> Ints:
        return np.flatnonzero(self.class_counts_ == 0)
