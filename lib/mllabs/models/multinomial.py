"""Multinomial Naive Bayes: a document is a bag of words, drawn with its class's probabilities.

    score(k) = log(N_k / n) + Σ_w x_w log θ_kw        θ_kw = (N_kw + s) / (Σ_v N_kv + s V)

X is (n, V) counts, dense or sparse. N_kw counts word w in all documents of class k.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mllabs.features.encoders import CountEncoder, Encoder
from mllabs.features.moments import class_sums
from mllabs.models.bayes import BayesClassifier, LogTable, smoothed_shares
from mllabs.models.classifier import best_class, linear_evidence
from mllabs.support.arrays import Floats, Ints, Matrix


@dataclass(eq=False)
class MultinomialNaiveBayes(BayesClassifier):
    """By hand: θ is (4/6, 2/6) for ham and (1/4, 3/4) for spam, so the second word means spam.

    >>> model = MultinomialNaiveBayes().train([[3, 1], [0, 2]], ["ham", "spam"])
    >>> (12 * model.word_probabilities()).round(9).tolist(), model.predict([0, 1])
    ([[8.0, 4.0], [3.0, 9.0]], 'spam')
    """

    def _encoder(self) -> Encoder:
        return CountEncoder()

    def _count(self, X: Matrix, y: Ints) -> None:
        self.word_counts_ = class_sums(X, y, len(self.classes_))

    def _log_likelihood(self, X: Matrix) -> Floats:
        return self._table.weighted_sums(X)

    def _evidence(self, X: Matrix, winners: Ints, rivals: Ints) -> Matrix:
        return linear_evidence(X, self.word_log_probabilities(), winners, rivals)

    def word_probabilities(self) -> Floats:
        """θ, of shape (K, V)."""
        return smoothed_shares(self.word_counts_, self.smoothing)

    def word_log_probabilities(self) -> Floats:
        """log θ as it is scored: LOG_ZERO for an impossible word, and 0 for an ignored one."""
        return self._table.weights()

    @cached_property
    def _table(self) -> LogTable:
        return word_table(self.word_counts_, self.smoothing)


def word_table(counts: Floats, smoothing: float) -> LogTable:
    return LogTable(smoothed_shares(counts, smoothing))


def predict_from_probabilities(X: Matrix, priors: Floats, word_probabilities: Floats) -> Ints:
    """The same decision, for a caller who holds the parameters and no model."""
    with np.errstate(divide="ignore"):
        return best_class(LogTable(word_probabilities).weighted_sums(X) + np.log(priors))
