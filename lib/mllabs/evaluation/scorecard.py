"""All the measures of one set of predictions, under the names that --json prints."""

from typing import Any, NamedTuple

import numpy as np

from mllabs.evaluation import metrics
from mllabs.kernels.parallel import in_parallel, row_blocks
from mllabs.support.arrays import Floats, Ints

METRICS = {  # as the reports spell them
    "accuracy": "accuracy",
    "balanced_accuracy": "balanced accuracy",
    "macro_f1": "macro F1",
    "auc": "AUC",
    "average_precision": "average precision",
    "log_loss": "log loss",
}
RARELY, FEWEST_ROWS = 0.15, 5  # the recall below which a class of so many rows is remarked on


class Predictions(NamedTuple):
    """Over the classes of the file, of which a model may have seen only some."""

    labels: Ints
    probabilities: Floats  # (n, K)


def scorecard(actual: Ints, predicted: Predictions, classes: list[str]) -> dict[str, Any]:
    """An overall measure that each class has is a plain mean over the classes that have rows."""
    confusion = metrics.confusion_matrix(actual, predicted.labels, len(classes))
    scores, support = metrics.precision_recall_f1(confusion), confusion.sum(axis=1)

    def rankings_of(some: slice) -> list[Any]:
        codes = range(some.start, some.stop)
        return [metrics.ranking_scores(actual == k, predicted.probabilities[:, k]) for k in codes]

    blocks = in_parallel(rankings_of, row_blocks(len(classes), len(actual)))
    areas, precisions = zip(*(pair for block in blocks for pair in block), strict=True)
    is_missed = (scores.recall < RARELY) & (support >= FEWEST_ROWS)
    return {
        "accuracy": metrics.accuracy(confusion),
        "correct": int(confusion.trace()),
        "total": int(confusion.sum()),
        "balanced_accuracy": float(scores.recall[support > 0].mean()),
        "macro_f1": float(scores.f1[support > 0].mean()),
        "auc": _mean_of_known(areas),
        "average_precision": _mean_of_known(precisions),
        "log_loss": metrics.log_loss(actual, predicted.probabilities),
        "classes": classes,
        "confusion": confusion,
        "rarely_found": [classes[k] for k in np.flatnonzero(is_missed)],
        "per_class": {
            name: {measure: float(values[k]) for measure, values in scores._asdict().items()}
            | {"auc": areas[k], "average_precision": precisions[k], "support": int(support[k])}
            for k, name in enumerate(classes)
        },
    }


def _mean_of_known(values: tuple[float | None, ...]) -> float | None:
    known = [value for value in values if value is not None]
    return float(np.mean(known)) if known else None


def merit(card: dict[str, Any], metric: str) -> float:
    """The metric, turned so that higher is better."""
    return float(-card[metric] if metric == "log_loss" else card[metric] or 0)


def merit_of(actual: Ints, predicted: Predictions, metric: str) -> float:
    classes = list(map(str, range(predicted.probabilities.shape[1])))
    return merit(scorecard(actual, predicted, classes), metric)


def majority_accuracy(splits: list[tuple[Ints, Ints]]) -> float:
    """Of always giving the commonest training label. Each split is (training, held-out) labels."""
    hits = sum(int((held == np.bincount(training).argmax()).sum()) for training, held in splits)
    return hits / sum(len(held) for _, held in splits)
