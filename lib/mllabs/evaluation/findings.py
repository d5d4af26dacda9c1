"""What a model has learned: the features that speak most for each class."""

from typing import Any

import numpy as np

from mllabs.estimators.classifier import Classifier, LinearForm
from mllabs.support.arrays import Array, Floats

CERTAIN = 1e6  # stands for infinite odds, which a smoothing of 0 can give


def findings(model: Classifier, top: int) -> dict[str, list[dict[str, Any]]]:
    """For each class, its strongest features against the mean of the other classes. A `weight` is
    in log odds for each of the file's units, and a `strength` for a usual change in the feature."""
    form, (names, kinds) = model.linear_form(), _names_and_kinds(model)
    has_two_ways, found = np.isin(kinds, ["number", "pair"]), {}
    has_rows = getattr(model, "class_counts_", np.ones(len(model.classes_))) > 0
    for k in (k for k in model.tie_order_.tolist() if has_rows[k]):
        weights = _lead(form.weights, k, has_rows)
        # A low number can speak for a class. An absent word or category hardly does.
        strengths = np.where(has_two_ways, abs(weights), weights) * form.spreads
        strengths[np.array(kinds) == "constant"] = 0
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


def _lead(values: Floats, k: int, among: Array | slice = slice(None)) -> Floats:
    values = np.where(abs(values) > 1e40, np.sign(values) * CERTAIN, values)
    others = (values[among].sum(axis=0) - values[k]) / max(len(values[among]) - 1, 1)
    return np.asarray(values[k] - others)


def _names_and_kinds(model: Classifier) -> tuple[list[str], list[str]]:
    encoder, names = model.encoder_, model.feature_names_
    kinds = ["number"] * len(encoder.fields("numeric"))
    for j, threshold in enumerate(getattr(encoder, "thresholds", [])):
        names[j], kinds[j] = f"{names[j]}>{threshold:g}", "threshold"
    for field in encoder.fields("categorical"):
        kinds += ["category" if len(field.values) > 1 else "constant"] * len(field.values)
    kinds += ["word"] * sum(len(field.values) for field in encoder.fields("text"))
    return names, kinds + ["pair"] * (len(names) - len(kinds))


def _details(model: Classifier, form: LinearForm, k: int, j: int) -> dict[str, Any]:
    if j in form.curves:
        values, scores = form.curves[j]
        return {"curve": np.column_stack([values, _lead(scores, k)]).tolist()}
    if j < (means := getattr(model, "means_", np.zeros((0, 0)))).shape[1]:
        return {"mean": float(means[k, j]), "std": float(model.learned.variances[k, j] ** 0.5)}
    return {}


def tendency(feature: dict[str, Any]) -> str:
    """Which values of a number or a pair speak for the class, in a few words."""
    if curve := feature.get("curve"):
        x, scores = np.transpose(curve)
        ends, clearly = scores[[0, -1]], feature["strength"] / 2
        if scores.max() - ends.max() > clearly:
            return f"near {x[scores.argmax()]:.4g}"
        if ends.min() - scores.min() > clearly:
            return f"far from {x[scores.argmin()]:.4g}"
    ways = {"number": ("low", "high"), "pair": ("only one", "both or neither")}
    return ways.get(feature["kind"], ("", ""))[bool(feature["weight"] > 0)]
