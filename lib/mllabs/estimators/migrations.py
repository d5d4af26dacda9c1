"""A model file of an earlier format version, as the fields of the present one."""

from typing import Any

import numpy as np

from mllabs.kernels.moments import Moments
from mllabs.models.gaussian import across_classes
from mllabs.tables.examples import Source


def migrated(parts: dict[str, Any], version: int) -> dict[str, Any]:
    for step in (_from_version_1, _from_version_2, _from_version_3)[version - 1 :]:
        parts = step(parts)
    return parts


def _from_version_3(parts: dict[str, Any]) -> dict[str, Any]:
    if "scale" in parts["encoder"]:
        parts["encoder"]["origins"] = None
    if parts["model"] == "AutoClassifier":
        parts["encoder"]["counted"] = []
    return parts


def _from_version_2(parts: dict[str, Any]) -> dict[str, Any]:
    for field in parts["schema"].get("fields", []):
        field["rule"] = None
    return parts


def _from_version_1(old: dict[str, Any]) -> dict[str, Any]:
    """It stored each object as {"type", "state": its attributes}. What its code took for granted
    becomes data: the variance floor, the tokenizer, the rule for ties, and no 0/1 categories."""
    name, (settings, learned) = old["model"]["type"], _settings_and_learned(old["model"])
    encoder, fitted = _settings_and_learned(learned.pop("encoder"))
    schema, classes = fitted.pop("schema")["state"], learned.pop("classes")
    classes = classes["labels"] if isinstance(classes, dict) else classes
    del learned["n_features_in"]
    if "fields" in schema:
        added = {"tokenizer": "shapes", "open_ended": False}
        schema |= {"fields": [field["state"] | added for field in schema["fields"]], "bare": False}
    encoder |= {"finds_flags": False, "flags": []} | fitted
    if "scale" in encoder:
        encoder = {"rarity": None} | encoder | ({} if encoder["scale"] else {"deviations": None})
    if name == "NaiveBayes":
        learned = _naive_bayes(learned)
    elif name == "NearestNeighbors":
        settings["share_ties"], learned["weights"] = False, np.ones(len(learned["labels"]))
    elif "theta" in learned:
        steps = learned.get("iterations", len(learned.setdefault("costs", [])) - 1)
        learned = {"iterations": steps, "validation_losses": [], "best_epoch": steps} | learned
    source = old["source"] and Source(*old["source"])._asdict()
    named = {"model": name, "classes": classes, "tie_order": range(len(classes)), "source": source}
    parts = {"settings": settings, "schema": schema, "encoder": encoder, "learned": learned}
    return named | parts | {"rows": old["rows"]}


def _settings_and_learned(stored: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    state = stored["state"].items()
    return {k: v for k, v in state if k[-1] != "_"}, {k[:-1]: v for k, v in state if k[-1] == "_"}


def _naive_bayes(learned: dict[str, Any]) -> dict[str, Any]:
    sizes, _ = learned.pop("sizes"), learned.pop("listed")
    absent = "category_counts", "counts", "means", "variances", "word_counts"
    new = dict.fromkeys(absent, np.zeros((len(learned["class_counts"]), 0), int)) | learned
    # Each feature's counts began with a slot for its missing cells.
    missing = np.cumsum([0, *(size + 1 for size in sizes)])[:-1]
    new["category_counts"] = np.delete(new["category_counts"], missing, axis=1)
    if new["counts"].size:
        counts, means, variances = moments = Moments(*(learned[name] for name in Moments._fields))
        mean, pooled, overall = across_classes(moments)
        floor = 1e-9 * np.where(pooled > 0, pooled, overall)
        new["means"] = np.where(counts > 0, means, mean)
        floored = np.maximum(np.where(counts > 0, variances, overall), floor)
        new["variances"] = np.where(floor > 1e-300, floored, 0)
    return new
