"""The linear candidates: logistic regression on three sets of features, and Naive Bayes."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from mllabs.auto.basis import WORD_LENGTH, Basis, with_best_pairs
from mllabs.kernels.rough_descent import WIDEST, RoughCurvature
from mllabs.kernels.row_space import for_penalized_fit
from mllabs.kernels.sums import one_hot
from mllabs.models import multinomial
from mllabs.models.linear import linear_scores
from mllabs.models.logistic import initial_weights
from mllabs.models.regularized_logistic import objective
from mllabs.models.softmax import softmax
from mllabs.support.arrays import Floats, Ints, Matrix, is_sparse, with_values

PLAIN, BAYES = "logistic", "multinomial"
PIECES, PAIRS = "logistic with pieces", "logistic with pairs"
PENALTIES, SMOOTHINGS = (10.0, 1.0, 0.1), (0.03, 0.3, 3.0)


class Linear(NamedTuple):
    family: str
    strength: float  # the l2 penalty, or the smoothing


class Labelled(NamedTuple):
    y: Ints
    weights: Floats
    classes: int

    def take(self, rows: Ints) -> Labelled:
        return Labelled(self.y[rows], self.weights[rows], self.classes)


def fit_linear(
    basis: Basis, X: Matrix, rows: Labelled, wanted: Collection[Linear] | None
) -> tuple[Basis, Matrix, dict[Linear, Floats]]:
    """The basis and X with any pairs, and a (K, features + 1) theta for each candidate: for those
    `wanted`, or else for all that suit the features."""
    spans, thetas = basis.spans(), dict[Linear, Floats]()

    def add(family: str, X: Matrix, scales: Floats, least: float | None = None) -> None:
        own = PENALTIES if wanted is None else [c.strength for c in wanted if c.family == family]
        if penalties := sorted({*own, *filter(None, [least])}, reverse=True):
            for l2, theta in _path(X, scales, rows, penalties):
                thetas[Linear(family, l2)] = theta

    has_pieces = bool(len(basis.piece_means))
    wants_pairs = wanted is None or any(candidate.family == PAIRS for candidate in wanted)
    may_pair = wants_pairs and len(set(basis.owners().tolist())) > 1
    plain, pieced = np.ones((2, X.shape[1]))
    plain[spans.pieces], pieced[spans.numbers] = 0, 0.5
    add(PLAIN, X, plain, 1.0 if may_pair and not has_pieces else None)
    if has_pieces:
        add(PIECES, X, pieced, 1.0 if may_pair else None)
    if may_pair:
        scores = linear_scores(thetas[Linear(PIECES if has_pieces else PLAIN, 1.0)], X).T
        errors = (softmax(scores) - one_hot(rows.y, rows.classes)).T * rows.weights
        basis = with_best_pairs(basis, X, errors[rows.classes == 2 :])
        X = basis.with_pairs(X)
        add(PAIRS, X, np.append(pieced, np.ones(basis.pairs.shape[1])))
    if len(basis.words):
        thetas.update(_bayes(X, spans.words, rows))
    for candidate, theta in thetas.items():  # a pair has no weight in a model without pairs
        thetas[candidate] = np.insert(theta, [-1] * (X.shape[1] + 1 - theta.shape[1]), 0, axis=1)
    return basis, X, thetas


def _path(
    X: Matrix, scales: Floats, rows: Labelled, penalties: list[float]
) -> Iterator[tuple[float, Floats]]:
    """From the strongest penalty down, each fit starting at the last. The features are multiplied
    by `scales`, so that a small one is penalised more and one of 0 is left out."""
    used, (y, weights, classes) = np.flatnonzero(scales), rows
    X = X if len(used) == len(scales) else X[:, used]
    X = with_values(X, X.data * scales[used][X.indices]) if is_sparse(X) else X * scales[used]
    width = X.shape[1]
    X, on_own_columns = for_penalized_fit(X, weights, min(penalties), narrowest=WIDEST)
    X = X.astype(np.float32) if classes > 2 else X  # which halves the time of the products
    curvature, theta = RoughCurvature(X, weights, width), initial_weights(X, classes)
    for l2 in penalties:
        cost, _ = objective(X, y, weights, classes, l2)
        theta = curvature.roughly_minimize(cost, theta, l2)
        whole = np.zeros((classes, len(scales) + 1))
        whole[-len(theta) :, np.append(used, -1)] = on_own_columns(theta) * np.append(
            scales[used], 1
        )
        yield l2, whole


def _bayes(X: Matrix, words: slice, rows: Labelled) -> Iterator[tuple[Linear, Floats]]:
    class_counts, word_counts = multinomial.count(X[:, words], rows.y, rows.classes, rows.weights)
    for smoothing in SMOOTHINGS:
        theta = np.zeros((rows.classes, X.shape[1] + 1))
        theta[:, words] = np.log(multinomial.word_probabilities(word_counts, smoothing))
        theta[:, -1] = np.log(multinomial.class_probabilities(class_counts + 0.5))
        # As if each text had length 1, since Naive Bayes grows surer with the length.
        theta[:, words] /= WORD_LENGTH
        yield Linear(BAYES, smoothing), theta - theta.mean(axis=0)
