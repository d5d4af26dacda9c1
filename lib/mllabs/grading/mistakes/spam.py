"""Usual mistakes in multinomial Naive Bayes, for the Enron lab and the SMS lab."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from mllabs.grading.mistakes import best_classes, mistake
from mllabs.models.multinomial import LOG_ZERO, WordCounts, class_probabilities, count
from mllabs.support.arrays import Array, Floats, Ints, Matrix

EXACT_HITS = 3  # so many terms of -1e50 have one sum, however they are grouped


def presence(X: Matrix) -> Matrix:
    return (X > 0) * 1.0


class Recipe(NamedTuple):
    """θ_kw = (N_kw + α) / (total + α · words)."""

    counted: Callable[[Matrix], Matrix] = lambda X: X
    prior: Callable[[WordCounts], Floats] = lambda c: class_probabilities(c.class_counts)
    alpha: Callable[[float], float] = lambda alpha: alpha
    total: Callable[[WordCounts], Any] = lambda c: c.word_counts.sum(axis=1, keepdims=True)
    words: Callable[[WordCounts], Any] = lambda c: c.word_counts.shape[1]
    smooths_unseen: bool = True
    read: Callable[[Matrix], Matrix] = lambda X: X
    with_prior: bool = True
    ignores_unseen: bool = True
    log_zero: float = LOG_ZERO
    tie: int = 1  # the class that wins one
    sign: int = 1
    reported: Callable[[Floats], Floats] = lambda percent: percent

    def counts(self, X: Matrix, y: Ints) -> WordCounts:
        return count(self.counted(X), y, classes=2)

    def estimate(self, counts: WordCounts, alpha: float) -> tuple[Floats, Floats]:
        N_kw, alpha = counts.word_counts, self.alpha(alpha)
        theta = (N_kw + alpha) / (self.total(counts) + alpha * self.words(counts))
        return self.prior(counts), np.nan_to_num(theta) * (self.smooths_unseen | N_kw.any(axis=0))

    def scores(self, X: Matrix, prior: Floats, theta: Floats) -> Floats:
        """(n, 2), without the terms that are log 0."""
        logs = self.read(X) @ np.log(np.where(theta > 0, theta, 1)).T
        return np.asarray(self.sign * (logs + np.log(prior) * self.with_prior))

    def outcomes(
        self, X: Matrix, prior: Floats, theta: Floats, exact_hits: int = EXACT_HITS
    ) -> tuple[Ints, Array]:
        """Each document's class, and whether a right program may give it the other one."""
        X, zero = self.read(X), theta == 0
        one_sided = zero & ~zero.all(axis=0)
        hits = X @ (one_sided if self.ignores_unseen else zero).T.astype(float)
        scores = self.scores(X, prior, theta)
        if self.log_zero:  # the other terms vanish beside even one of these
            scores = np.where(hits > 0, self.sign * self.log_zero * hits, scores)
        tied = best_classes(scores).all(axis=1)
        # A tie is exact only where both classes add the same terms. Elsewhere rounding decides.
        differing = one_sided.any(axis=0), theta[0] != theta[1]
        by_zeros, by_others = (X @ (1.0 * words) > 0 for words in differing)
        by_zeros &= np.isfinite(self.log_zero) & (hits.min(axis=1) > exact_hits)
        rounded = np.where(hits.all(axis=1), by_zeros, by_others | (prior[0] != prior[1]))
        return np.where(tied, self.tie, scores.argmax(axis=1)), tied & rounded


_DENOMINATOR = "the wrong smoothing denominator"
MISTAKES = [
    mistake("fractions for percent", reported=lambda percent: percent / 100),
    mistake("error rates for accuracies", reported=lambda percent: 100 - percent),
    mistake("ties to ham", tie=0),
    mistake("the lowest score chosen, not the highest", sign=-1),
    mistake("the prior left out", with_prior=False),
    mistake(
        "the prior counts words, not documents",
        prior=lambda c: class_probabilities(c.word_counts.sum(axis=1)),
    ),
    mistake("unseen words not ignored", ignores_unseen=False),
    mistake(
        "unseen words ignored, though smoothing gives them a probability", smooths_unseen=False
    ),
    mistake("log 0 taken as 0, not -1e50", log_zero=0),
    mistake("log 0 taken as minus infinity, not -1e50", log_zero=-np.inf),
    mistake("presence for counts", counted=presence, read=presence),
    mistake("presence for counts, in training", counted=presence),
    mistake("presence for counts, in prediction", read=presence),
    mistake(
        "word counts divided by the number of documents, not of words",
        total=lambda c: c.class_counts[:, None],
    ),
    mistake(
        "word counts divided by the words of both classes", total=lambda c: c.word_counts.sum()
    ),
    mistake("no smoothing: alpha is not used", alpha=lambda alpha: 0),
    mistake("add-one smoothing, whatever alpha is", alpha=lambda alpha: 1),
    mistake(f"{_DENOMINATOR}: alpha is not added to it", words=lambda c: 0),
    mistake(f"{_DENOMINATOR}: alpha is added once, not once a word", words=lambda c: 1),
    mistake(f"{_DENOMINATOR}: alpha is added once a class, not once a word", words=lambda c: 2),
]
