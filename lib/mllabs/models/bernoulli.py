"""Bernoulli Naive Bayes: each word is a coin, present or absent.

    score(k) = log(N_k / n) + Σ_j x_j log μ_kj + (1 - x_j) log(1 - μ_kj)
    μ_kj = (N_kj + s) / (N_k + 2 s)

Written as Σ_j log(1 - μ_kj) + Σ_j x_j log(μ_kj / (1 - μ_kj)), only the words present cost
anything, so an (n, d) sparse X stays sparse.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mllabs.features.encoders import Encoder, PresenceEncoder
from mllabs.features.moments import class_sums
from mllabs.models.bayes import LOG_ZERO, BayesClassifier, LogTable, products
from mllabs.models.classifier import linear_evidence
from mllabs.support.arrays import Floats, Ints, Matrix


@dataclass(eq=False)
class BernoulliNaiveBayes(BayesClassifier):
    """A number above 0 is present. `median_split` cuts measurements at their median instead.

    By hand: the word is in 2 of 2 documents of class 1 and in 0 of 1 of class 0.

    >>> model = BernoulliNaiveBayes().train([[1], [5], [0]], [1, 1, 0])
    >>> (12 * model.presence_probabilities()).round(9).tolist(), model.predict([1])
    ([[4.0], [9.0]], 1)
    """

    median_split: bool = False

    def _encoder(self) -> Encoder:
        return PresenceEncoder(median_split=self.median_split)

    def _count(self, X: Matrix, y: Ints) -> None:
        self.word_counts_ = class_sums(X, y, len(self.classes_))

    def _log_likelihood(self, X: Matrix) -> Floats:
        present, absent = self._tables
        scores = products(X, self._log_odds)
        scores += self._all_absent
        if present.any_zero or absent.any_zero:
            hits = products(X, 1.0 * present.zeros - absent.zeros) + absent.zeros.sum(axis=1)
            scores += LOG_ZERO * hits
        return scores

    def _evidence(self, X: Matrix, winners: Ints, rivals: Ints) -> Matrix:
        present, absent = self._tables
        return linear_evidence(X, present.weights() - absent.weights(), winners, rivals)

    def presence_probabilities(self) -> Floats:
        """μ, of shape (K, d)."""
        return self._share_of_class(self.word_counts_)

    def affine_weights(self) -> tuple[float, Floats]:
        """α_0 and α for two classes: the second is predicted where α_0 + α·x > 0."""
        first, second = self._log_prior + self._all_absent
        return float(second - first), self._log_odds[1] - self._log_odds[0]

    def _share_of_class(self, counts: Floats) -> Floats:
        halves = self.class_counts_[:, None] / 2 + self.smoothing  # halved, so nothing overflows
        return np.asarray((counts + self.smoothing) / np.where(halves > 0, halves, 1) * 0.5)

    @cached_property
    def _tables(self) -> tuple[LogTable, LogTable]:
        """For words present and absent. What is impossible in every class is ignored."""
        absences = self.class_counts_[:, None] - self.word_counts_
        present, absent = self.presence_probabilities(), self._share_of_class(absences)
        return LogTable(present), LogTable(absent)

    @cached_property
    def _log_odds(self) -> Floats:
        return np.asfortranarray(self._tables[0].logs - self._tables[1].logs)

    @cached_property
    def _all_absent(self) -> Floats:
        return np.asarray(self._tables[1].logs.sum(axis=1))
