"""Usual mistakes in the Enron spam lab."""

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from mllabs.grading.mistakes import JsonMistake, Mistake
from mllabs.labs import spam
from mllabs.labs.lab import Options
from mllabs.models.decision import best_class
from mllabs.models.multinomial import scorer, split_logs, word_probabilities
from mllabs.support.arrays import Floats, Ints, Matrix, with_values

Estimate = Callable[[Floats, float], Floats]  # from word counts and alpha to θ


def _presence(counts: Matrix) -> Matrix:
    return with_values(counts, 1.0 * (counts.data > 0))


def mistakes(arguments: list[str], options: Options) -> Iterator[Mistake]:
    splits, smoothings = spam.load(arguments, options)
    model = spam.counted(splits[0])
    documents, counts = model.learned
    presences = cache(
        lambda: spam.counted(splits[0]._replace(counts=_presence(splits[0].counts))).learned[1]
    )

    def percents(
        estimate: Estimate = word_probabilities,
        counts: Floats = counts,
        with_prior: bool = True,
        read: Callable[[Matrix], Matrix] = lambda X: X,
        best: Callable[[Floats], Ints] = model.best,
        ignores_unseen: bool = True,
    ) -> list[float]:
        def predictor(theta: Floats) -> Callable[[Matrix], Ints]:
            logs, impossible = split_logs(theta)
            prior = model.log_prior() if with_prior else 0.0
            scores = scorer(prior, logs, impossible if ignores_unseen else theta == 0)
            return lambda X: best(scores(read(X)))

        results = [
            spam.confusions(predictor(estimate(counts, alpha)), splits) for alpha in smoothings
        ]
        return [spam.percent(confusion) for result in results for confusion in result]

    def denominator(added: float) -> Estimate:
        return lambda n, alpha: (n + alpha) / (n.sum(axis=1, keepdims=True) + added * alpha)

    def by_documents(n: Floats, alpha: float) -> Floats:
        return np.asarray((n + alpha) / (documents[:, None] + n.shape[1] * alpha))

    def zeros_skipped(n: Floats, alpha: float) -> Floats:
        return np.where((theta := word_probabilities(n, alpha)) > 0, theta, 1)

    def unseen_dropped(n: Floats, alpha: float) -> Floats:
        return np.asarray(word_probabilities(n, alpha) * n.any(axis=0))

    variants: list[tuple[str, Callable[[], list[float]]]] = [
        ("fractions for percent", lambda: [value / 100 for value in percents()]),
        ("error rates for accuracies", lambda: [100 - value for value in percents()]),
        ("ties to ham", lambda: percents(best=best_class)),
        ("the prior left out", lambda: percents(with_prior=False)),
        ("unseen words not ignored", lambda: percents(ignores_unseen=False)),
        (
            "unseen words ignored, though smoothing gives them a probability",
            lambda: percents(unseen_dropped),
        ),
        ("log 0 taken as 0, not -1e50", lambda: percents(zeros_skipped)),
        ("presence for counts", lambda: percents(counts=presences(), read=_presence)),
        ("presence for counts, in training", lambda: percents(counts=presences())),
        ("presence for counts, in prediction", lambda: percents(read=_presence)),
        (
            "word counts divided by the number of documents, not of words",
            lambda: percents(by_documents),
        ),
        (
            "no smoothing: alpha is not used",
            lambda: percents(lambda n, _: word_probabilities(n, 0)),
        ),
        (
            "add-one smoothing, whatever alpha is",
            lambda: percents(lambda n, _: word_probabilities(n, 1)),
        ),
        (
            "the wrong smoothing denominator: alpha is not added to it",
            lambda: percents(denominator(0)),
        ),
        (
            "the wrong smoothing denominator: alpha is added once, not once a word",
            lambda: percents(denominator(1)),
        ),
    ]
    return (JsonMistake(*variant) for variant in variants)
