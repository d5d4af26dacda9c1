"""Usual mistakes in the Enron spam lab."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from mllabs.grading.mistakes import JsonMistake, Mistake
from mllabs.labs import spam
from mllabs.labs.lab import Options
from mllabs.models.categorical import best_class
from mllabs.models.multinomial import scorer, split_logs, word_probabilities
from mllabs.support.arrays import Floats, Ints, Matrix, with_values

Estimate = Callable[[Floats, float], Floats]  # from word counts and alpha to θ


def _presence(counts: Matrix) -> Matrix:
    return with_values(counts, 1.0 * (counts.data > 0))


def mistakes(arguments: list[str], options: Options) -> Iterator[Mistake]:
    splits, smoothings = spam.load(arguments, options)
    model = spam.counted(splits[0])
    documents, counts = model.learned
    present = splits[0]._replace(counts=_presence(splits[0].counts))
    presences = spam.counted(present).learned.word_counts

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

        tables = (spam.confusions(predictor(estimate(counts, a)), splits) for a in smoothings)
        return [value for each in tables for value in spam.percents(each)]

    def denominator(added: float) -> Estimate:
        return lambda n, alpha: (n + alpha) / (n.sum(axis=1, keepdims=True) + added * alpha)

    def by_documents(n: Floats, alpha: float) -> Floats:
        return np.asarray((n + alpha) / (documents[:, None] + n.shape[1] * alpha))

    def zeros_skipped(n: Floats, alpha: float) -> Floats:
        return np.where((theta := word_probabilities(n, alpha)) > 0, theta, 1)

    def unseen_dropped(n: Floats, alpha: float) -> Floats:
        return np.asarray(word_probabilities(n, alpha) * n.any(axis=0))

    def variant(name: str, *changes: Any, **named: Any) -> Mistake:
        return JsonMistake(name, lambda: percents(*changes, **named))

    yield JsonMistake("fractions for percent", lambda: [value / 100 for value in percents()])
    yield JsonMistake("error rates for accuracies", lambda: [100 - value for value in percents()])
    yield variant("ties to ham", best=best_class)
    yield variant("the prior left out", with_prior=False)
    yield variant("unseen words not ignored", ignores_unseen=False)
    yield variant("unseen words ignored, though smoothing gives them a probability", unseen_dropped)
    yield variant("log 0 taken as 0, not -1e50", zeros_skipped)
    yield variant("presence for counts", counts=presences, read=_presence)
    yield variant("presence for counts, in training", counts=presences)
    yield variant("presence for counts, in prediction", read=_presence)
    yield variant("word counts divided by the number of documents, not of words", by_documents)
    yield variant("no smoothing: alpha is not used", lambda n, _: word_probabilities(n, 0))
    yield variant("add-one smoothing, whatever alpha is", lambda n, _: word_probabilities(n, 1))
    wrong = "the wrong smoothing denominator"
    yield variant(f"{wrong}: alpha is not added to it", denominator(0))
    yield variant(f"{wrong}: alpha is added once, not once a word", denominator(1))
