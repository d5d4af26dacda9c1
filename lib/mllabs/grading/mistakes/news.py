"""Usual mistakes in the newsgroups lab."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from mllabs.grading.mistakes import Mistake, mistake
from mllabs.models import bernoulli, multinomial
from mllabs.models.multinomial import WordCounts
from mllabs.support.arrays import Floats, Ints, Matrix

Likelihood = Callable[[Matrix, Floats, WordCounts], Floats]  # from the documents and μ


def _bernoulli(X: Matrix, mu: Floats, counts: WordCounts) -> Floats:
    return bernoulli.scorer(np.zeros(len(mu)), mu, 1 - mu)(X)


class Recipe(NamedTuple):
    """μ_kj = (added + N_kj) / (N_k + outcomes)."""

    counts_last_row: bool = True
    sizes_count_last_row: bool = True
    prior: Callable[[WordCounts], Any] = lambda c: c.class_counts  # up to a factor
    added: int = 1
    outcomes: Callable[[WordCounts], Any] = lambda c: 2
    likelihood: Likelihood = _bernoulli
    sign: int = 1

    def scores(self, X: Matrix, y: Ints, test: Matrix) -> Floats:
        classes, weights = int(y.max()) + 1, np.ones(len(y))
        weights[len(y) - 1 - np.unique(y[::-1], return_index=True)[1]] = self.counts_last_row
        N_kj = multinomial.count(X, y, classes, weights).word_counts
        counts = WordCounts(np.bincount(y), N_kj)
        N_k = counts.class_counts[:, None] - (not self.sizes_count_last_row)
        mu = (N_kj + self.added) / (N_k + self.outcomes(counts))
        mu = mu.clip(max=1 - 1e-16) if self.added else mu
        return np.asarray(
            self.sign * (np.log(self.prior(counts)) + self.likelihood(test, mu, counts))
        )


def _multinomial(X: Matrix, mu: Floats, counts: WordCounts) -> Floats:
    return np.asarray(X @ np.log(multinomial.word_probabilities(counts.word_counts, 1)).T)


def _cross_terms(X: Matrix, mu: Floats, counts: WordCounts, crossed: str) -> Floats:
    """Σ_i Σ_j x_i w_j, where Σ_j x_j w_j was meant."""
    words, log_in, log_out = (X @ np.ones(X.shape[1]))[:, None], np.log(mu), np.log(1 - mu)
    absent = {
        "present words": log_out.sum(axis=1) - X @ log_out.T,
        "all words": (X.shape[1] - words) * log_out.sum(axis=1),
        "affine form": (1 - words) * log_out.sum(axis=1),
    }
    return np.asarray(words * log_in.sum(axis=1) + absent[crossed])


def _denominator(described: str, outcomes: Callable[[WordCounts], Any]) -> Mistake:
    return mistake(f"the wrong smoothing denominator: {described}, not N_k + 2", outcomes=outcomes)


_NORM = "the prior comes from a matrix norm, not from the number of rows"
_SLICE = "a slice drops each class's last row"
MISTAKES = [
    mistake("no Laplace smoothing", added=0, outcomes=lambda c: 0),
    _denominator("N_k + 1", lambda c: 1),
    _denominator("N_k + the number of classes", lambda c: len(c.class_counts)),
    _denominator("N_k + the number of words", lambda c: c.word_counts.shape[1]),
    mistake("the prior left out", prior=lambda c: 1),
    mistake("the prior smoothed", prior=lambda c: c.class_counts + 1),
    mistake(_NORM, prior=lambda c: np.sqrt(c.word_counts.sum(axis=1))),  # ‖X_k‖
    mistake(_NORM, prior=lambda c: np.sqrt(c.class_counts)),  # ‖y = k‖
    mistake(_NORM, prior=lambda c: np.linalg.norm(c.word_counts, axis=1)),
    mistake(_SLICE, counts_last_row=False),
    mistake(_SLICE, counts_last_row=False, sizes_count_last_row=False),
    mistake(
        _SLICE,
        counts_last_row=False,
        sizes_count_last_row=False,
        prior=lambda c: c.class_counts - 1,
    ),
    mistake(
        "absent words left out of the likelihood", likelihood=lambda X, mu, c: X @ np.log(mu).T
    ),
    mistake("the multinomial model, not the Bernoulli one", likelihood=_multinomial),
    *(
        mistake("an inner product sums cross terms", likelihood=partial(_cross_terms, crossed=part))
        for part in ("present words", "all words", "affine form")
    ),
    mistake("the lowest score chosen, not the highest", sign=-1),
]
