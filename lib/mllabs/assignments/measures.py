"""The measures that the assignments take over from an earlier one. `positive` is as for
`compute_confusion_matrix`: "spam", or 1 for numbers."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from mllabs.assignments.naive_bayes import compute_confusion_matrix, positive_label
from mllabs.evaluation import metrics
from mllabs.support.arrays import Array, Floats
from mllabs.support.errors import DataError


def accuracy(y_true: Any, y_pred: Any) -> float:
    if np.size(y_true) != np.size(y_pred):
        raise DataError("expected equally many actual and predicted labels")
    return float(np.mean(np.ravel(y_true) == np.ravel(y_pred)))


def precision(y_true: Any, y_pred: Any, positive: Hashable = None) -> float:
    return float(_scores(y_true, y_pred, positive).precision[0])


def recall(y_true: Any, y_pred: Any, positive: Hashable = None) -> float:
    return float(_scores(y_true, y_pred, positive).recall[0])


def f1_score(y_true: Any, y_pred: Any, positive: Hashable = None) -> float:
    return float(_scores(y_true, y_pred, positive).f1[0])


def roc_curve(y_true: Any, scores: Any, positive: Hashable = None) -> tuple[Floats, Floats]:
    """The false and the true positive rates, as the threshold falls."""
    return metrics.roc_curve(*_ranked(y_true, scores, positive))


def roc_auc(y_true: Any, scores: Any, positive: Hashable = None) -> float:
    return metrics.area_under_roc(*_ranked(y_true, scores, positive)) or 0.0


def _scores(y_true: Any, y_pred: Any, positive: Hashable) -> metrics.PrecisionRecallF1:
    return metrics.precision_recall_f1(compute_confusion_matrix(y_true, y_pred, positive))


def _ranked(y_true: Any, scores: Any, positive: Hashable) -> tuple[Array, Floats]:
    actual = np.ravel(y_true)
    is_positive = actual == positive_label(actual, positive)
    if np.size(scores) != len(actual) or is_positive.all() or not is_positive.any():
        raise DataError(
            "a ROC curve needs one score for each row, and both positive and negative rows"
        )
    return is_positive, np.ravel(scores).astype(float)
