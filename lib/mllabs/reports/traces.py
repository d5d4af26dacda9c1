"""What --trace prints: the numbers that a student compares their own with."""

from collections.abc import Sequence

import numpy as np

from mllabs.estimators.naive_bayes import BayesClassifier, NaiveBayes
from mllabs.reports.console import paragraphs, table
from mllabs.support.arrays import Floats


def _exact(values: Floats) -> list[str]:
    return [f"{value:.6f}" if abs(value) < 1e12 else f"{value:.6g}" for value in values.tolist()]


def prior_trace(model: BayesClassifier, classes: Sequence[str]) -> str:
    logs = _exact(model.log_prior())
    names = [classes[code] for code in model.classes_]
    rows = zip(names, model.learned.class_counts, logs, strict=True)
    return table(["class", "count", "log prior"], rows)


def naive_bayes_trace(model: NaiveBayes, classes: Sequence[str]) -> str:
    names = [classes[code] for code in model.classes_]
    parts = [prior_trace(model, classes)]
    if coded := model.encoder_.fields("categorical"):
        estimates = model.category_counts(), model.category_log_probabilities()
        rows = [
            [field.name, value, name, counts[k, v], f"{logs[k, v]:.6f}"]
            for field, counts, logs in zip(coded, *estimates, strict=True)
            for v, value in enumerate(field.values)
            for k, name in enumerate(names)
        ]
        parts.append(table(["feature", "value", "class", "count", "log p(value|class)"], rows, 3))
    if numeric := model.encoder_.fields("numeric"):
        learned = model.learned
        counts, means, variances = learned.counts, learned.means, learned.variances
        rows = [
            [field.name, name, int(counts[k, j]), f"{means[k, j]:.8g}", f"{variances[k, j]:.8g}"]
            for j, field in enumerate(numeric)
            for k, name in enumerate(names)
        ]
        parts.append(table(["feature", "class", "count", "mean", "variance"], rows, 2))
    return paragraphs(*parts)


def score_trace(scores: Floats, names: Sequence[str], title: str = "log score") -> str:
    rows = ([number, *_exact(row)] for number, row in enumerate(scores, 1))
    return table(["test row", *(f"{title} {name}" for name in names)], rows, 0)


def cost_trace(costs: Sequence[float]) -> str:
    return table(["epoch", "cost"], enumerate(_exact(np.array(costs))), 0)


def weight_trace(theta: Floats, features: list[str], classes: Sequence[str]) -> str:
    header = ["weight", *(f"class {name}" for name in classes[-len(theta) :])]
    weights = zip([*features, "bias"], theta.T, strict=True)
    return table(header, ([name, *_exact(row)] for name, row in weights))
