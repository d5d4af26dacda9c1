"""Usual mistakes in the newsgroups lab."""

from collections.abc import Callable, Iterator

import numpy as np

from mllabs.grading.mistakes import LabelMistake, Mistake, on_test_rows, wrong_rows
from mllabs.labs import news
from mllabs.labs.lab import Options
from mllabs.models.bayes import products
from mllabs.models.bernoulli import BernoulliNaiveBayes
from mllabs.models.classifier import best_class
from mllabs.models.multinomial import MultinomialNaiveBayes
from mllabs.support.arrays import Floats


def mistakes(arguments: list[str], options: Options) -> Iterator[Mistake]:
    task = news.load(arguments, options)
    model = task.trained(BernoulliNaiveBayes())
    test, log_prior = model.encoder_.transform(task.test.X), np.log(model.priors())

    def variant(name: str, scores: Callable[[], Floats]) -> LabelMistake:
        return on_test_rows(name, task, lambda rows: best_class(scores())[rows])

    def denominator(described: str, added: int) -> LabelMistake:
        def scores() -> Floats:
            mu = ((model.word_counts_ + 1) / (model.class_counts_[:, None] + added)).clip(
                max=1 - 1e-16
            )
            return np.asarray(
                products(test, np.log(mu / (1 - mu))) + np.log1p(-mu).sum(axis=1) + log_prior
            )

        return variant(f"the wrong smoothing denominator: {described}, not N_k + 2", scores)

    yield variant("no Laplace smoothing", lambda: model.with_smoothing(0).scores(test))
    yield denominator("N_k + 1", 1)
    yield denominator("N_k + the number of classes", len(model.classes_))
    yield denominator("N_k + the number of words", test.shape[1])
    yield variant("the prior left out", lambda: model.scores(test) - log_prior)
    yield variant(
        "absent words left out of the likelihood",
        lambda: products(test, np.log(model.presence_probabilities())) + log_prior,
    )
    yield variant(
        "the multinomial model, not the Bernoulli one",
        lambda: task.trained(MultinomialNaiveBayes()).scores(test),
    )
    yield from wrong_rows(task, lambda: model)
