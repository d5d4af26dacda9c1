"""Usual mistakes in the Naive Bayes lab."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from mllabs.grading.mistakes import Mistake, mistake
from mllabs.models.categorical import log_prior
from mllabs.models.multinomial import LOG_ZERO
from mllabs.support.arrays import Floats, Ints


class Counts(NamedTuple):
    N_kjv: Ints  # of one feature, (K, |V_j|)
    N_k: Ints
    features: int


class Recipe(NamedTuple):
    """p(x_j = v | y = k) = (N_kjv + added) / (rows + values)."""

    added: int = 1
    rows: Callable[[Counts], Any] = lambda c: c.N_kjv.sum(axis=1, keepdims=True)
    values: Callable[[Counts], Any] = lambda c: c.N_kjv.shape[1]
    prior: Callable[[Ints], Floats] = lambda N_k: log_prior(N_k, 1)
    log_zero: float = -np.inf
    term: Callable[[Floats], Floats] = lambda logs: logs  # what is added up
    variance_power: float = 1
    sign: int = 1

    def terms(self, N_k: Ints, tables: list[Ints]) -> tuple[Floats, list[Floats]]:
        """The prior's term, and a table of terms for each feature."""

        def conditional(counts: Counts) -> Floats:
            top, bottom = counts.N_kjv + self.added, self.rows(counts) + self.values(counts)
            return self.term(np.where(top > 0, np.log(top / bottom), self.log_zero))

        return self.term(self.prior(N_k)), [
            conditional(Counts(N, N_k, len(tables))) for N in tables
        ]


def _plain_prior(N_k: Ints) -> Floats:
    return log_prior(N_k, 0)


def _denominator(described: str, values: Callable[[Counts], Any]) -> Mistake:
    name = f"the wrong smoothing denominator: {described}, not N_k + the number of values"
    return mistake(name, values=values)


MISTAKES = [
    *(
        mistake(name, added=0, values=lambda c: 0, log_zero=log_zero, prior=prior)
        for name, log_zero in [
            ("no Laplace smoothing", -np.inf),
            ("no Laplace smoothing", LOG_ZERO),
            ("no Laplace smoothing, with zero counts skipped", 0.0),
        ]
        for prior in (Recipe().prior, _plain_prior)
    ),
    mistake("the numerator adds 2, not 1", added=2),
    _denominator("N_k alone", lambda c: 0),
    _denominator("N_k + 1", lambda c: 1),
    _denominator("N_k + 2", lambda c: 2),
    _denominator("N_k + the number of classes", lambda c: len(c.N_k)),
    _denominator("N_k + the number of features", lambda c: c.features),
    _denominator("N_k + the number of rows", lambda c: c.N_k.sum()),
    _denominator("N_k + the values seen in that class", lambda c: (c.N_kjv > 0).sum(1)[:, None]),
    _denominator("N_k + the values seen in training", lambda c: c.N_kjv.any(axis=0).sum()),
    mistake(
        "the wrong smoothing denominator: all training rows, not those of the class",
        rows=lambda c: c.N_k.sum(),
    ),
    mistake("missing cells counted in the denominator", rows=lambda c: c.N_k[:, None]),
    mistake("the prior left out", prior=lambda N_k: np.zeros(len(N_k))),
    mistake("the prior not smoothed", prior=_plain_prior),
    mistake("probabilities added, not their logs", term=np.exp),
    mistake("the standard deviation used as the variance", variance_power=0.5),
    mistake("the lowest score chosen, not the highest", sign=-1),
]
