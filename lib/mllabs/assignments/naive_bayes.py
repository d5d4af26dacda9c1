"""The Naive Bayes functions of the descent homework, over words and plain dictionaries."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from mllabs.estimators.naive_bayes import MultinomialNaiveBayes
from mllabs.evaluation.metrics import confusion_matrix
from mllabs.features.tokens import count_tokens, tokenize
from mllabs.models.categorical import best_class
from mllabs.models.multinomial import class_probabilities, scorer, split_logs
from mllabs.support.arrays import Array, Floats, Ints, Matrix
from mllabs.support.errors import DataError
from mllabs.tables.letters import fold_case

Message = str | Sequence[str]  # its text, or its tokens
Likelihood = dict[Any, dict[str, float]]


def _folded(word: str) -> str:
    return fold_case(word, "NFKC")


def _tokens(message: Message) -> Sequence[str]:
    return tokenize(message) if isinstance(message, str) else list(map(_folded, message))


def most_probable(X: Matrix, priors: Floats, word_probabilities: Floats) -> Ints:
    """The multinomial model's decision, for a caller who holds its parameters."""
    with np.errstate(divide="ignore"):
        return best_class(scorer(np.log(priors), *split_logs(word_probabilities))(X))


def calculate_prior_probabilities(labels: Sequence[Hashable]) -> dict[Any, float]:
    model = MultinomialNaiveBayes().fit(np.zeros((len(labels), 1)), labels)
    priors = class_probabilities(model.learned.class_counts)
    return dict(zip(model.classes_.tolist(), priors.tolist(), strict=True))


def calculate_likelihood(messages: Sequence[Message], labels: Any, alpha: float = 1) -> Likelihood:
    """likelihood[label][word] is p(word | label), with words in lower case."""
    bag = count_tokens([_tokens(message) for message in messages])
    model = MultinomialNaiveBayes(alpha).fit(bag.counts, labels)
    rows = (dict(zip(bag.words, row, strict=True)) for row in model.word_probabilities().tolist())
    return dict(zip(model.classes_.tolist(), rows, strict=True))


def predict(message: Any, priors: dict[Any, float], likelihood: Likelihood) -> Any:
    """The most probable label, or a list of them for several messages. A list or array of single
    words is one message's tokens. Words that training never saw are ignored."""
    is_column = hasattr(message, "iloc")
    message = message if isinstance(message, str) else list(message)
    single = not is_column and all(isinstance(w, str) and len(w.split()) <= 1 for w in message)
    bag = count_tokens([_tokens(each) for each in ([message] if single else message)])
    folded = [{_folded(word): p for word, p in likelihood[label].items()} for label in priors]
    table = np.array([[row.get(word, 0.0) for word in bag.words] for row in folded])
    best = most_probable(bag.counts, np.array(list(priors.values())), table)
    labels = [list(priors)[code] for code in best]
    return labels[0] if single else labels


def positive_label(actual: Array, given: Hashable) -> Any:
    return given if given is not None else 1 if actual.dtype.kind in "biuf" else "spam"


def compute_confusion_matrix(y_true: Any, y_pred: Any, positive: Hashable = None) -> Any:
    """[[TP, FN], [FP, TN]]. By default the positive label is "spam", or 1 for numbers."""
    actual, predicted = np.ravel(y_true), np.ravel(y_pred)
    positive = positive_label(actual, positive)
    if len(actual) != len(predicted) or len({*actual, *predicted} - {positive}) > 1:
        raise DataError(f"expected equally many labels, each {positive!r} or one other")
    return confusion_matrix(1 * (actual != positive), 1 * (predicted != positive), 2)
