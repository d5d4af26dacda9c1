"""The softmax assignment: summary, grid search, both descents, early stopping and the test."""

import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from mllabs.estimators.linear import SoftmaxRegression
from mllabs.evaluation.metrics import accuracy, confusion_matrix
from mllabs.evaluation.softmax_grid import HANDOUT_GRID, grid_accuracies
from mllabs.evaluation.splits import stratified_folds, stratified_split
from mllabs.evaluation.summary import REDUNDANT_CORRELATION, STATISTICS, redundant_pairs, summarize
from mllabs.evaluation.validation import with_each_setting
from mllabs.features.vectors import VectorEncoder
from mllabs.labs.arguments import check_argument_count, dataset_name, input_file
from mllabs.labs.lab import Options, Result
from mllabs.labs.task import Task, classification_result
from mllabs.labs.traces.linear import SoftmaxTrace
from mllabs.parsers.formats import read_table
from mllabs.reports.classifier_plots import early_stopping_plot
from mllabs.reports.console import classification_report, paragraphs, table
from mllabs.reports.data_plots import pair_plot
from mllabs.reports.files import json_bytes
from mllabs.support.errors import Note
from mllabs.tables.examples import training_examples
from mllabs.tables.table import Table

USAGE = """\
Usage: python3 run_softmax.py dataset
  dataset - base name of a .csv file in the input/ folder, with the label last"""

TEST_SHARE = 0.2
FOLDS = 5
EARLY_TITLE = "Stochastic descent with early stopping"


def run(arguments: list[str], options: Options) -> Result:
    check_argument_count(arguments, 1)
    name = dataset_name(arguments[0])
    examples, _ = training_examples(read_table(input_file(options.input, name, ".csv")))
    training_rows, test_rows = stratified_split(examples.labels.codes, TEST_SHARE, options.seed)
    task = Task(name, examples.take(training_rows), examples.take(test_rows))
    numeric = examples.X.with_columns([c for c in examples.X.columns if c.kind == "numeric"])
    record: dict[str, Any] = {"classes": task.classes}
    record.update(training_rows=training_rows, test_rows=test_rows)

    models = {}
    for kind in "batch", "stochastic":
        base = SoftmaxRegression(stochastic=kind == "stochastic", scale=True, seed=options.seed)
        models[kind], results = _search(base, task, options.seed)
        record[kind] = {"settings": results, "cross_validated": max(r["accuracy"] for r in results)}
    best = max(models, key=lambda kind: record[kind]["cross_validated"])
    # At the grid's learning rates, batch descent is still improving when its epochs run out.
    models["early_stopping"] = replace(models["stochastic"], tolerance=None, early_stopping=True)
    reports = [_test(k, m, task, record.setdefault(k, {})) for k, m in models.items()]

    path = Path("output", "softmax", f"{name}.labels")
    predicted, stopped = models[best].predictAll(task.test.X), models["early_stopping"].learned
    result = classification_result(
        task, predicted, path, "Softmax regression", SoftmaxTrace(models[best], task, models)
    )
    result.files[path.with_name(f"{name}.json")] = json_bytes(record | {"chosen": best}, 1)
    plots = {path.with_name(f"{name}_early_stopping.png"): lambda: early_stopping_plot(stopped)}
    if numeric.columns:
        X, names = numeric.numbers(numeric.columns), numeric.names
        rows = [[n, *map(summarize(X[:, j]).get, STATISTICS)] for j, n in enumerate(names)]
        summary = table(["feature", *STATISTICS], rows)
        reports = [summary, _redundancy(numeric[training_rows]), *reports]
        pairs = X, names, examples.labels.codes, task.classes, f"Pairs of features in {name}"
        plots[path.with_name(f"{name}_pairs.png")] = lambda: pair_plot(*pairs)
    text = paragraphs(*reports, f"The labels file is from {best} descent, by cross-validation.")
    return result._replace(text=text, pictures=plots)


def _search(base: SoftmaxRegression, task: Task, seed: int) -> tuple[SoftmaxRegression, list[Any]]:
    """The first setting with the highest mean accuracy, and every setting's result."""
    grid = with_each_setting(base, HANDOUT_GRID)
    splits = stratified_folds(task.training.labels.codes, FOLDS, seed)
    folds = grid_accuracies(grid, task.training, splits)
    means = folds.mean(axis=1).round(12)
    results = [
        _settings(setting) | {"accuracy": mean, "fold_accuracy": each}
        for setting, mean, each in zip(grid, means.tolist(), folds, strict=True)
    ]
    return grid[int(np.argmax(means))], results


def _settings(model: SoftmaxRegression) -> dict[str, Any]:
    """Under the handout's names."""
    values = model.strength, model.tolerance, model.learning_rate, model.penalty
    return dict(zip(("lambd", "tol", "learning_rate", "regularizer"), values, strict=True))


def _test(kind: str, model: SoftmaxRegression, task: Task, record: Any) -> str:
    """Train the model, add its results to the record, and report them."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "descent did not converge", Note)  # the report says it
        predicted = task.trained(model).predictAll(task.test.X)
    confusion = confusion_matrix(task.test.labels.codes, predicted, len(task.classes))
    epochs, settings = len(model.costs_) - 1, _settings(model)
    record.update(best=settings, epochs=epochs, accuracy=accuracy(confusion), confusion=confusion)
    title = EARLY_TITLE if model.early_stopping else f"{kind.title()} descent"
    lines = [f"{title}: " + ", ".join(f"{name} {value}" for name, value in settings.items())]
    if "settings" in record:
        tried, score = len(record["settings"]), record["cross_validated"]
        lines.append(f"Best of {tried} settings, with cross-validated accuracy {score:.4f}")
    ending = "Stopped after" if epochs < model.epochs else "Did not converge within"
    keeping = f", keeping epoch {model.learned.best_epoch}" * model.early_stopping
    lines.append(f"{ending} {epochs} epochs{keeping}")
    return "\n".join([*lines, classification_report(confusion, task.classes)])


def _redundancy(numeric: Table) -> str:
    pairs = redundant_pairs(VectorEncoder(scale=True).fit_transform(numeric))
    heading = f"Redundant features (|correlation| of {REDUNDANT_CORRELATION} or more in training):"
    rows = [[numeric.names[i], numeric.names[j], r] for i, j, r in pairs]
    listed = table(["feature", "nearly repeats", "correlation"], rows, 2)
    return f"{heading}\n{listed}" if rows else f"{heading} none"
