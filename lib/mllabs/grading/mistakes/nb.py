"""Usual mistakes in the Naive Bayes lab."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from mllabs.estimators.naive_bayes import NaiveBayes
from mllabs.grading.mistakes import Mistake, by_scores, on_test_rows, wrong_rows
from mllabs.labs import nb
from mllabs.labs.lab import Options
from mllabs.models.categorical import best_class, log_conditionals, log_prior
from mllabs.models.multinomial import LOG_ZERO
from mllabs.support.arrays import Floats, Ints

# From one column's N_kjv, of shape (K, |V_j|), and its N_kj, of shape (K, 1), to its log terms.
Estimate = Callable[[Ints, Ints], Floats]


def _laplace(N_kjv: Ints, N_kj: Ints) -> Floats:
    return log_conditionals(N_kjv, 1)


def mistakes(arguments: list[str], options: Options) -> Iterator[Mistake]:
    task = nb.load(arguments, options)
    model = task.trained(NaiveBayes())
    test, sizes = model.encoder_.transform(task.test.X), model.learned.class_counts
    smoothed, plain, classes = log_prior(sizes, 1), log_prior(sizes, 0), len(sizes)

    def scores(estimate: Estimate = _laplace, prior: Floats = smoothed, power: float = 1) -> Floats:
        tables = [estimate(N, N.sum(axis=1, keepdims=True)) for N in model.category_counts()]
        total = model.scorer_of(prior, tables, model.learned.variances**power)(test)
        return np.nan_to_num(total, nan=-np.inf, neginf=-1e300)

    def variant(name: str, *changes: Any, **named: Any) -> Mistake:
        return by_scores(task, name, lambda: scores(*changes, **named))

    def unsmoothed(log_zero: float, prior: Floats) -> Mistake:
        name = "no Laplace smoothing" + ", with zero counts skipped" * (log_zero == 0)
        return variant(name, lambda N, total: np.where(N > 0, np.log(N / total), log_zero), prior)

    def denominator(described: str, added: int) -> Mistake:
        name = f"the wrong smoothing denominator: {described}, not N_k + the number of values"
        return variant(name, lambda N, total: np.log((N + 1) / (total + added)))

    for log_zero in -np.inf, LOG_ZERO, 0.0:
        yield from (unsmoothed(log_zero, prior) for prior in (smoothed, plain))
    yield denominator("N_k alone", 0)
    yield denominator("N_k + 1", 1)
    yield denominator("N_k + 2", 2)
    yield denominator("N_k + the number of classes", classes)
    yield denominator("N_k + the number of features", len(test.sizes))
    yield denominator("N_k + the number of rows", int(sizes.sum()))
    name = "the wrong smoothing denominator: all training rows, not those of the class"
    yield variant(name, lambda N, _: np.log((N + 1) / (sizes.sum() + N.shape[1])))
    name = "missing cells counted in the denominator"
    yield variant(name, lambda N, _: np.log((N + 1) / (sizes[:, None] + N.shape[1])))
    yield variant("the prior left out", prior=np.zeros(classes))
    yield variant("the prior not smoothed", prior=plain)
    name = "probabilities added, not their logs"
    yield variant(name, lambda *counts: np.exp(_laplace(*counts)), np.exp(smoothed))
    yield variant("the standard deviation used as the variance", power=0.5)
    yield by_scores(task, "the lowest score chosen, not the highest", lambda: -scores())
    name = "ties to the last class"
    yield on_test_rows(name, task, lambda r: classes - 1 - best_class(scores()[r, ::-1]), False)
    yield from wrong_rows(task, lambda: model)
