"""How good predictions are. Labels are positions in a list of classes."""

from typing import NamedTuple

import numpy as np

from mllabs.support.arrays import Array, Floats, Ints, Weights


class PrecisionRecallF1(NamedTuple):
    """One value a class. A ratio with nothing to divide by is 0."""

    precision: Floats
    recall: Floats
    f1: Floats


def confusion_matrix(actual: Ints, predicted: Ints, classes: int) -> Ints:
    """Rows are actual classes, and columns predicted ones. A row with the label -1 is skipped."""
    cells = np.bincount((actual + 1) * classes + predicted, minlength=(classes + 1) * classes)
    return cells[classes:].reshape(classes, classes)


def accuracy(confusion: Ints) -> float:
    return int(confusion.trace()) / int(confusion.sum())


def precision_recall_f1(confusion: Ints) -> PrecisionRecallF1:
    """
    >>> precision_recall_f1(np.array([[3, 1], [0, 4]])).precision
    array([1. , 0.8])
    """
    hits, actual, predicted = confusion.diagonal(), confusion.sum(axis=1), confusion.sum(axis=0)
    precision, recall = hits / np.maximum(predicted, 1), hits / np.maximum(actual, 1)
    return PrecisionRecallF1(precision, recall, 2 * hits / np.maximum(actual + predicted, 1))


def area_under_roc(positive: Array, scores: Floats) -> float | None:
    return ranking_scores(positive, scores)[0]


def ranking_scores(positive: Array, scores: Floats) -> tuple[float, float] | tuple[None, None]:
    """The AUC, which is the chance that a positive row outscores a negative one, with ties
    as halves; and the average precision, which is the mean precision at each positive row's score.

    >>> ranking_scores(np.array([True, False, True]), np.array([0.9, 0.5, 0.1]))
    (0.5, 0.8333333333333333)
    """
    positives, negatives = np.sort(scores[positive]), np.sort(scores[~positive])
    if not (len(positives) and len(negatives)):
        return None, None
    below, up_to = (negatives.searchsorted(positives, side) for side in ("left", "right"))
    area = int(below.sum() + up_to.sum()) / (2 * len(positives) * len(negatives))
    hits = len(positives) - positives.searchsorted(positives)
    return area, float(np.mean(hits / (hits + len(negatives) - below)))


def log_loss(actual: Ints, probabilities: Floats, weights: Weights = None) -> float:
    """The mean of -log p(actual class). As in scikit-learn, a p of 0 counts as 2.2e-16."""
    given = probabilities[np.arange(len(actual)), actual].clip(min=np.finfo(float).eps)
    return float(np.average(-np.log(given), weights=weights)) + 0.0


def equal_classes(labels: Ints, weights: Weights = None) -> Floats:
    """Weights with the same sum as before, of which each class has an equal share."""
    totals = np.bincount(labels, weights)
    factors = totals.sum() / np.count_nonzero(totals) / totals[labels]
    return np.asarray(factors if weights is None else factors * weights)


def roc_curve(positive: Array, scores: Floats) -> tuple[Floats, Floats]:
    """False and true positive rates, as the threshold falls through every score."""
    order = np.argsort(-scores)
    last_of_each = np.append(np.diff(scores[order]) != 0, True)
    false, true = (np.append(0, np.cumsum(s[order])[last_of_each]) for s in (~positive, positive))
    return false / false[-1], true / true[-1]
