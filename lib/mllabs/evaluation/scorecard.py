"""All the measures of one set of predictions, under the names that --json prints."""

from typing import Any

import numpy as np

from mllabs.evaluation import metrics
from mllabs.evaluation.validation import Predictions
from mllabs.kernels.parallel import in_parallel, row_blocks
from mllabs.support.arrays import Ints


def scorecard(actual: Ints, predicted: Predictions, classes: list[str]) -> dict[str, Any]:
    """The overall AUC and F1 are plain means over the classes that have rows."""
    confusion = metrics.confusion_matrix(actual, predicted.labels, len(classes))
    scores, support = metrics.precision_recall_f1(confusion), confusion.sum(axis=1)

    def areas_of(some: slice) -> list[float | None]:
        codes = range(some.start, some.stop)
        return [metrics.area_under_roc(actual == k, predicted.probabilities[:, k]) for k in codes]

    blocks = in_parallel(areas_of, row_blocks(len(classes), len(actual)))
    areas = [area for block in blocks for area in block]
    known_areas = [area for area in areas if area is not None]
    return {
        "accuracy": metrics.accuracy(confusion),
        "correct": int(confusion.trace()),
        "total": int(confusion.sum()),
        "auc": float(np.mean(known_areas)) if known_areas else None,
        "macro_f1": float(scores.f1[support > 0].mean()),
        "classes": classes,
        "confusion": confusion,
        "per_class": {
            name: {measure: float(values[k]) for measure, values in scores._asdict().items()}
            | {"auc": areas[k], "support": int(support[k])}
            for k, name in enumerate(classes)
        },
    }


def majority_accuracy(splits: list[tuple[Ints, Ints]]) -> float:
    """Of always giving the commonest training label. Each split is (training, held-out) labels."""
    hits = sum(int((held == np.bincount(training).argmax()).sum()) for training, held in splits)
    return hits / sum(len(held) for _, held in splits)
