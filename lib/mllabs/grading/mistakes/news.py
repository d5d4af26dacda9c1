"""Usual mistakes in the newsgroups lab."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from mllabs.estimators.naive_bayes import BernoulliNaiveBayes, MultinomialNaiveBayes
from mllabs.grading.mistakes import Mistake, by_scores, wrong_rows
from mllabs.labs import news
from mllabs.labs.lab import Options
from mllabs.models import bernoulli, multinomial
from mllabs.support.arrays import Floats


def mistakes(arguments: list[str], options: Options) -> Iterator[Mistake]:
    task = news.load(arguments, options)
    model = task.trained(BernoulliNaiveBayes())
    test, log_prior = model.encoder_.transform(task.test.X), model.log_prior()
    (N_k, N_kj), variant = model.learned, partial(by_scores, task)

    def denominator(described: str, added: int) -> Mistake:
        def scores() -> Floats:
            mu = ((N_kj + 1) / (N_k[:, None] + added)).clip(max=1 - 1e-16)
            return bernoulli.scorer(log_prior, mu, 1 - mu)(test)

        return variant(f"the wrong smoothing denominator: {described}, not N_k + 2", scores)

    yield variant("no Laplace smoothing", lambda: model.with_smoothing(0).scores(test))
    yield denominator("N_k + 1", 1)
    yield denominator("N_k + the number of classes", len(model.classes_))
    yield denominator("N_k + the number of words", test.shape[1])
    yield variant("the prior left out", lambda: model.scores(test) - log_prior)
    name = "absent words left out of the likelihood"
    yield variant(name, lambda: multinomial.scorer(log_prior, np.log(model.coins()[0]))(test))
    name = "the multinomial model, not the Bernoulli one"
    yield variant(name, lambda: task.trained(MultinomialNaiveBayes()).scores(test))
    yield from wrong_rows(task, lambda: model)
