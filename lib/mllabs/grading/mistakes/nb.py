"""Usual mistakes in the Naive Bayes lab."""

from collections.abc import Callable, Iterator

import numpy as np

from mllabs.estimators.naive_bayes import NaiveBayes
from mllabs.grading.mistakes import LabelMistake, Mistake, by_scores, on_test_rows, wrong_rows
from mllabs.labs import nb
from mllabs.labs.lab import Options
from mllabs.models.categorical import log_conditionals, log_prior
from mllabs.models.decision import best_class
from mllabs.models.multinomial import LOG_ZERO
from mllabs.support.arrays import Floats, Ints

# From one column's N_kjv, of shape (K, |V_j|), and its N_kj, of shape (K, 1), to its log terms.
Estimate = Callable[[Ints, Ints], Floats]


def mistakes(arguments: list[str], options: Options) -> Iterator[Mistake]:
    task = nb.load(arguments, options)
    model = task.trained(NaiveBayes())
    test, sizes = model.encoder_.transform(task.test.X), model.learned.class_counts
    smoothed_prior, plain_prior, classes = log_prior(sizes, 1), log_prior(sizes, 0), len(sizes)

    def scores(
        estimate: Estimate = lambda counts, _: log_conditionals(counts, 1),
        prior: Floats = smoothed_prior,
        power: float = 1,
    ) -> Floats:
        tables = [estimate(N, N.sum(axis=1, keepdims=True)) for N in model.category_counts()]
        total = model.scorer_of(prior, tables, model.learned.variances**power)(test)
        return np.nan_to_num(total, nan=-np.inf, neginf=-1e300)

    def variant(name: str, compute: Callable[[], Floats]) -> LabelMistake:
        return by_scores(name, task, compute)

    def unsmoothed(log_zero: float, prior: Floats) -> LabelMistake:
        def estimate(counts: Ints, totals: Ints) -> Floats:
            return np.where(counts > 0, np.log(counts / totals), log_zero)

        name = "no Laplace smoothing" + ", with zero counts skipped" * (log_zero == 0)
        return variant(name, lambda: scores(estimate, prior))

    def denominator(described: str, added: int) -> LabelMistake:
        name = f"the wrong smoothing denominator: {described}, not N_k + the number of values"
        return variant(
            name, lambda: scores(lambda counts, totals: np.log((counts + 1) / (totals + added)))
        )

    for log_zero in -np.inf, LOG_ZERO, 0.0:
        yield from (unsmoothed(log_zero, prior) for prior in (smoothed_prior, plain_prior))
    yield denominator("N_k alone", 0)
    yield denominator("N_k + 1", 1)
    yield denominator("N_k + 2", 2)
    yield denominator("N_k + the number of classes", classes)
    yield denominator("N_k + the number of features", len(test.sizes))
    yield denominator("N_k + the number of rows", int(sizes.sum()))
    yield variant(
        "the wrong smoothing denominator: all training rows, not those of the class",
        lambda: scores(lambda counts, _: np.log((counts + 1) / (sizes.sum() + counts.shape[1]))),
    )
    yield variant(
        "missing cells counted in the denominator",
        lambda: scores(lambda counts, _: np.log((counts + 1) / (sizes[:, None] + counts.shape[1]))),
    )
    yield variant("the prior left out", lambda: scores(prior=np.zeros(classes)))
    yield variant("the prior not smoothed", lambda: scores(prior=plain_prior))
    yield variant(
        "probabilities added, not their logs",
        lambda: scores(
            lambda counts, _: np.exp(log_conditionals(counts, 1)), np.exp(smoothed_prior)
        ),
    )
    yield variant("the standard deviation used as the variance", lambda: scores(power=0.5))
    yield variant("the lowest score chosen, not the highest", lambda: -scores())
    yield on_test_rows(
        "ties to the last class", task, lambda rows: classes - 1 - best_class(scores()[rows, ::-1])
    )
    yield from wrong_rows(task, lambda: model)
