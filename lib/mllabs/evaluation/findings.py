"""What a model has learned: the features that speak most for each class."""

from typing import Any

import numpy as np

from mllabs.estimators.classifier import Classifier
from mllabs.support.arrays import Array, Floats

CERTAIN = 1e6  # stands for infinite odds, which a smoothing of 0 can give


def findings(model: Classifier, top: int) -> dict[str, list[dict[str, Any]]]:
    """For each class, its strongest features against the mean of the other classes. A `weight` is
    in log odds for each of the file's units, and a `strength` for a usual change in the feature."""
    form, (names, kinds) = model.linear_form(), _names_and_kinds(model)
    has_two_ways, found = np.isin(kinds, ["number", "pair"]), {}
    has_rows = getattr(model, "class_counts_", np.ones(len(model.classes_))) > 0
    leads, curves = (
        _leads(form.weights, has_rows),
        {j: (x, _leads(y)) for j, (x, y) in form.curves.items()},
    )
    # A low number can speak for a class. An absent word or category hardly does.
    all_strengths = np.where(has_two_ways, abs(leads), leads) * form.spreads
    all_strengths[:, np.array(kinds) == "constant"] = 0
    for column, (_, scores) in curves.items():
        all_strengths[:, column] = scores.std(axis=1)
    for k in (k for k in model.tie_order_.tolist() if has_rows[k]):
        weights, strengths = leads[k], all_strengths[k]
        strongest = np.argsort(-strengths, kind="stable")[:top].tolist()
        found[str(model.classes_[k])] = [
            {"feature": names[j], "kind": kinds[j], "weight": weights[j], "strength": strengths[j]}
            | _details(model, curves, k, j)
            for j in strongest
            if strengths[j] > 1e-9
        ]
    return found


def _leads(values: Floats, among: Array | slice = slice(None)) -> Floats:
    """Each class's row, less the mean of the others' that it is `among`."""
    values = np.where(abs(values) > 1e40, np.sign(values) * CERTAIN, values)
    others = (values[among].sum(axis=0) - values) / max(len(values[among]) - 1, 1)
    return np.asarray(values - others)


def _names_and_kinds(model: Classifier) -> tuple[list[str], list[str]]:
    encoder, names = model.encoder_, model.feature_names_
    kinds = ["number"] * len(encoder.fields("numeric"))
    for j, threshold in enumerate(getattr(encoder, "thresholds", [])):
        names[j], kinds[j] = f"{names[j]}>{threshold:g}", "threshold"
    for field in encoder.fields("categorical"):
        kinds += ["category" if len(field.values) > 1 else "constant"] * len(field.values)
    kinds += ["word"] * sum(len(field.values) for field in encoder.fields("text"))
    return names, kinds + ["pair"] * (len(names) - len(kinds))


def _details(
    model: Classifier, curves: dict[int, tuple[Floats, Floats]], k: int, j: int
) -> dict[str, Any]:
    if j in curves:
        values, scores = curves[j]
        return {"curve": np.column_stack([values, scores[k]]).tolist()}
    if j < (means := getattr(model, "means_", np.zeros((0, 0)))).shape[1]:
        return {"mean": float(means[k, j]), "std": float(model.learned.variances[k, j] ** 0.5)}
    return {}
