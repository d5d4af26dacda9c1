"""Why a model gave each row its label."""

import numpy as np

from mllabs.features.inputs import read_parts
from mllabs.models.classifier import Classifier, best_class
from mllabs.models.neighbors import NearestNeighbors
from mllabs.support.arrays import Floats, Ints
from mllabs.tables.examples import Features

STRONGEST = 3


def strongest_evidence(model: Classifier, X: Features, scores: Floats) -> list[str]:
    """For each row, the features that add most to the log odds against the runner-up."""
    winners, others = best_class(scores), scores.copy()
    others[np.arange(len(scores)), winners] = -np.inf
    rivals = others.argmax(axis=1)
    evidence = model.evidence(X, winners, rivals)
    names = model.encoder_.schema_.feature_names()
    numbers = read_parts(model.encoder_.schema_, X).numbers
    explanations = []
    for row, rival in enumerate(rivals.tolist()):
        stored = slice(evidence.indptr[row], evidence.indptr[row + 1])
        weights, features = evidence.data[stored], evidence.indices[stored]
        reasons = []
        for place in np.argsort(-weights, kind="stable")[:STRONGEST].tolist():
            if weights[place] > 0:
                j = features[place]
                value = f"={numbers[row, j]:g}".replace("nan", "?") if j < numbers.shape[1] else ""
                reasons.append(f"{names[j]}{value} ({weights[place]:+.3g})")
        against = f"against {model.classes_[rival]}: " if rival != winners[row] else ""
        explanations.append(
            against + (", ".join(reasons) or "no feature here; the base rates decide")
        )
    return explanations


def nearest_rows(model: NearestNeighbors, X: Features, file_rows: Ints | None) -> list[str]:
    """For each row, its neighbours by their number among the training file's rows."""
    found, distances = model.neighbors(X)
    labels = model.classes_[model.labels_[found]]
    numbers = 1 + (found if file_rows is None else file_rows[found])
    return [
        ", ".join(f"row {n} ({label}, distance {d:.3g})" for n, label, d in zip(*row, strict=True))
        for row in zip(numbers.tolist(), labels.tolist(), distances.tolist(), strict=True)
    ]
