"""Why a model gave each row its label."""

import numpy as np

from mllabs.estimators.classifier import Classifier
from mllabs.estimators.neighbors import NearestNeighbors
from mllabs.features.schema import Parts
from mllabs.support.arrays import Floats, Ints
from mllabs.tables.examples import Features

STRONGEST = 3
NO_EVIDENCE = "no feature here; the base rates decide"


def strongest_evidence(model: Classifier, X: Features, scores: Floats) -> list[str]:
    """For each row, the features that add most to the log odds against the runner-up."""
    winners, others = model.best(scores), scores.copy()
    others[np.arange(len(scores)), winners] = -np.inf
    rivals = model.tie_order_[others[:, model.tie_order_].argmax(axis=1)]
    encoded = model.encoded(X)[0]
    numbers = (encoded if isinstance(encoded, Parts) else model.encoder_.parts(X)).numbers
    evidence, name_of = model.evidence(encoded, winners, rivals), model.evidence_names(encoded)
    explanations = []
    for row, rival in enumerate(rivals.tolist()):
        stored = slice(evidence.indptr[row], evidence.indptr[row + 1])
        weights, features = evidence.data[stored], evidence.indices[stored]
        reasons = []
        for place in np.argsort(-weights, kind="stable")[:STRONGEST].tolist():
            if weights[place] > 1e-9:
                j = features[place]
                value = (
                    f"={numbers[row, j] + 0.0:g}".replace("nan", "?")
                    if j < numbers.shape[1]
                    else ""
                )
                reasons.append(f"{name_of(row, j)}{value} ({weights[place]:+.3g})")
        against = f"against {model.classes_[rival]}: " if rival != winners[row] else ""
        explanations.append(against + (", ".join(reasons) or NO_EVIDENCE))
    return explanations


def nearest_rows(
    knn: NearestNeighbors, X: Features, scores: Floats, used: Ints | None
) -> list[str]:
    """For each row, its neighbours by their number in the file, whose rows `used` it learned."""
    (found, distances), (_, labels, weights) = knn.neighbors(X), knn.learned
    others = np.exp(scores).sum(axis=1) - weights[found].sum(axis=1)
    parts = 1 + (found if used is None else used[found]), knn.classes_[labels[found]], distances
    return [
        ", ".join(f"row {n} ({label}, distance {d:.3g})" for n, label, d in zip(*row, strict=True))
        + f", and {more:.0f} more as near" * (more > 0.5)
        for more, *row in zip(others.tolist(), *(part.tolist() for part in parts), strict=True)
    ]
