"""Usual mistakes in the Enron spam lab."""

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from mllabs.grading.mistakes import JsonMistake, Mistake
from mllabs.labs import spam
from mllabs.labs.lab import Options
from mllabs.models.bayes import LogTable, smoothed_shares
from mllabs.models.classifier import best_class
from mllabs.models.multinomial import word_table
from mllabs.support.arrays import Floats, Ints, Matrix, with_values

Estimate = Callable[[Floats, float], LogTable]  # from word counts and alpha


def _presence(counts: Matrix) -> Matrix:
    return with_values(counts, 1.0 * (counts.data > 0))


def mistakes(arguments: list[str], options: Options) -> Iterator[Mistake]:
    splits, smoothings = spam.load(arguments, options)
    model = spam.counted(splits[0])
    counts, log_prior = model.word_counts_, np.log(model.priors().clip(min=1e-300))
    presences = cache(
        lambda: spam.counted(splits[0]._replace(counts=_presence(splits[0].counts))).word_counts_
    )

    def percents(
        estimate: Estimate = word_table,
        counts: Floats = counts,
        prior: Floats | float = log_prior,
        read: Callable[[Matrix], Matrix] = lambda X: X,
        ties_to_ham: bool = False,
    ) -> list[float]:
        def predictor(table: LogTable) -> Callable[[Matrix], Ints]:
            def predict(X: Matrix) -> Ints:
                scores = table.weighted_sums(read(X)) + prior  # spam is the first column
                return best_class(scores[:, ::-1]) if ties_to_ham else 1 - best_class(scores)

            return predict

        results = [
            spam.confusions(predictor(estimate(counts, alpha)), splits) for alpha in smoothings
        ]
        return [spam.percent(confusion) for result in results for confusion in result]

    def denominator(added: float) -> Estimate:
        return lambda n, alpha: LogTable(
            (n + alpha) / (n.sum(axis=1, keepdims=True) + added * alpha)
        )

    def by_documents(n: Floats, alpha: float) -> LogTable:
        return LogTable((n + alpha) / (model.class_counts_[:, None] + n.shape[1] * alpha))

    def zeros_skipped(n: Floats, alpha: float) -> LogTable:
        shares = smoothed_shares(n, alpha)
        return LogTable(np.where(shares > 0, shares, 1))

    def unseen_dropped(n: Floats, alpha: float) -> LogTable:
        return LogTable(smoothed_shares(n, alpha) * n.any(axis=0))

    variants: list[tuple[str, Callable[[], list[float]]]] = [
        ("fractions for percent", lambda: [value / 100 for value in percents()]),
        ("error rates for accuracies", lambda: [100 - value for value in percents()]),
        ("ties to ham", lambda: percents(ties_to_ham=True)),
        ("the prior left out", lambda: percents(prior=0.0)),
        (
            "unseen words not ignored",
            lambda: percents(
                lambda n, alpha: LogTable(smoothed_shares(n, alpha), ignore_impossible=False)
            ),
        ),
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
        ("no smoothing: alpha is not used", lambda: percents(lambda n, _: word_table(n, 0))),
        ("add-one smoothing, whatever alpha is", lambda: percents(lambda n, _: word_table(n, 1))),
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
