"""A scorecard as text."""

from typing import Any

import numpy as np

from mllabs.reports.console import confusion_table, table
from mllabs.support.errors import quoted

WIDEST_MATRIX = 120  # characters
SHOWN_PAIRS, SHOWN_CLASSES = 12, 3


def class_table(card: dict[str, Any]) -> str:
    header = ["class", "precision", "recall", "F1", "AUC", "average precision", "rows"]
    return table(header, ([name, *scores.values()] for name, scores in card["per_class"].items()))


def mistakes(card: dict[str, Any]) -> str:
    """The confusion matrix, or its largest cells where it would be too wide to read."""
    confusion, classes = card["confusion"], card["classes"]
    if 4 * len(classes) <= WIDEST_MATRIX:
        matrix = confusion_table(confusion, classes)
        if max(map(len, matrix.splitlines())) <= WIDEST_MATRIX or len(classes) <= 5:
            return matrix
    wrong = confusion - np.diag(confusion.diagonal())
    cells = np.argsort(-wrong, axis=None, kind="stable")[
        : min(np.count_nonzero(wrong), SHOWN_PAIRS)
    ]
    pairs = zip(*np.unravel_index(cells, wrong.shape), strict=True)
    rows = [[classes[a], classes[b], int(wrong[a, b])] for a, b in pairs]
    heading = "The most confused pairs of classes (--json has the whole matrix):"
    return f"{heading}\n{table(['actual', 'predicted', 'rows'], rows, 2)}" if rows else ""


def missed_classes(card: dict[str, Any], model: str, is_balanced: bool) -> str:
    """A sentence on the classes that the model almost never finds, if there are any."""
    if not (missed := card["rarely_found"]):
        return ""
    counts = []
    for name in missed[:SHOWN_CLASSES]:
        row = card["confusion"][k := card["classes"].index(name)]
        counts.append(f"{quoted(name)} ({row[k]} of {row.sum()})")
    more = f" and {len(missed) - len(counts)} more" * (len(missed) > len(counts))
    advice = "" if is_balanced else " --balanced weighs the classes equally."
    return f"{model} almost never finds {', '.join(counts)}{more}.{advice}"
