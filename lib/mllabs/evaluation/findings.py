"""What a model has learned: the features that speak most for each class."""

from typing import Any

import numpy as np

from mllabs.estimators.classifier import Classifier, LinearForm
from mllabs.support.arrays import Floats

CERTAIN = 1e6  # stands for infinite odds, which a smoothing of 0 can give


def findings(model: Classifier, top: int) -> dict[str, list[dict[str, Any]]]:
    """For each class, its strongest features against the mean of the other classes. A `weight` is
    in log odds for each of the file's units, and a `strength` for a usual change in the feature."""
    form, (names, kinds) = model.linear_form(), _names_and_kinds(model)
    is_number, found = np.array(kinds) == "number", {}
    for k in model.tie_order_.tolist():
        weights = _lead(form.weights, k)
        # A low number can speak for a class. An absent word or category hardly does.
        strengths = np.where(is_number, abs(weights) * form.spreads, weights)
        for column, (_, scores) in form.curves.items():
            strengths[column] = _lead(scores, k).std()
        strongest = np.argsort(-strengths, kind="stable")[:top].tolist()
        found[str(model.classes_[k])] = [
            {"feature": names[j], "kind": kinds[j], "weight": weights[j], "strength": strengths[j]}
            | _details(model, form, k, j)
            for j in strongest
            if strengths[j] > 1e-9
        ]
    return found


def _lead(values: Floats, k: int) -> Floats:
    values = np.where(abs(values) > 1e40, np.sign(values) * CERTAIN, values)
    return np.asarray(values[k] - (values.sum(axis=0) - values[k]) / max(len(values) - 1, 1))


def _names_and_kinds(model: Classifier) -> tuple[list[str], list[str]]:
    encoder, names = model.encoder_, model.feature_names_
    kinds = ["number"] * len(encoder.fields("numeric"))
    for j, threshold in enumerate(getattr(encoder, "thresholds", [])):
        names[j], kinds[j] = f"{names[j]}>{threshold:g}", "threshold"
    for field_kind, kind in ("categorical", "category"), ("text", "word"):
        kinds += [kind] * sum(len(field.values) for field in encoder.fields(field_kind))
    return names, kinds + ["pair"] * (len(names) - len(kinds))


def _details(model: Classifier, form: LinearForm, k: int, j: int) -> dict[str, Any]:
    if j in form.curves:
        values, scores = form.curves[j]
        return {"curve": np.column_stack([values, _lead(scores, k)]).tolist()}
    if j < (means := getattr(model, "means_", np.zeros((0, 0)))).shape[1]:
        return {"mean": float(means[k, j]), "std": float(model.learned.variances[k, j] ** 0.5)}
    return {}


def tendency(feature: dict[str, Any]) -> str:
    """Which values of a number speak for the class, in a word or two."""
    if curve := feature.get("curve"):
        peak, highest = max(curve, key=lambda point: point[1])
        if highest - max(curve[0][1], curve[-1][1]) > feature["strength"] / 2:
            return f"near {peak:.4g}"
    if feature["kind"] != "number":
        return ""
    return "high" if feature["weight"] > 0 else "low"
