"""mllabs evaluate"""

from argparse import Namespace
from pathlib import Path
from typing import Any

import numpy as np

from mllabs.cli import catalog, loading, scoring
from mllabs.cli.parser import Parser
from mllabs.cli.scoring import Trial
from mllabs.evaluation.scorecard import METRICS, Predictions
from mllabs.evaluation.validation import is_search
from mllabs.reports import classifier_plots, scores
from mllabs.reports.console import accuracy_line, paragraphs
from mllabs.reports.files import json_text, write_results
from mllabs.reports.prediction_files import (
    Batch,
    Columns,
    predictions_file,
    text_column,
)
from mllabs.support.errors import quoted
from mllabs.tables.table import Table


def add_arguments(parser: Parser) -> None:
    catalog.add_model(parser)
    loading.add_file_and_columns(parser)
    scoring.add_arguments(parser)
    loading.add_predictions_file(parser, "write a table of the held-out predictions")
    parser.add_switch("--plot", "draw the confusion matrix and the ROC curves in output/evaluate/")


def run(options: Namespace) -> None:
    loading.check_predictions_file(options)
    grid = catalog.settings_grid(options)
    trial = scoring.trial_of(options, is_search(grid))
    columns = _row_columns(options, trial) if options.output else []
    card, predicted = scoring.scored(options.model, grid, trial, options)
    result = {"model": options.model, "label": trial.label, "baseline": trial.baseline()} | card
    pictures = _pictures(options, result, trial, predicted) if options.plot else {}
    files = []
    if options.output:
        columns.append(text_column("predicted", result["classes"], predicted.labels))
        batch = Batch(columns, predicted.probabilities)
        files.append((options.output, predictions_file(options.output, result["classes"], [batch])))
    write_results(pictures, files)
    print(json_text(result, 2) if options.json else _report(result, options))


def _row_columns(options: Namespace, trial: Trial) -> Columns:
    """Which row of its file each prediction is of, in which fold, and its label."""
    X, count = trial.scored.X, len(trial.scored.labels.codes)
    rows = X.select(np.arange(X.length)) if isinstance(X, Table) else np.arange(count)
    columns = loading.id_column(options, trial.scored.table, rows) or [("row", (rows + 1).tolist())]
    if trial.splits:
        folds = np.empty(count, int)
        for number, (_, held) in enumerate(trial.splits, 1):
            folds[held] = number
        columns.append(("fold", folds.tolist()))
    return [*columns, text_column("actual", *trial.scored.labels)]


def _report(result: dict[str, Any], options: Namespace) -> str:
    folds = result.get("folds")
    method = f"stratified {folds}-fold cross-validation" if folds else "the test file"
    method += catalog.spelled_goal(options)
    lines = [f"{result['model']} predicting {quoted(result['label'])}, by {method}"]
    lines += [accuracy_line(result["confusion"]), f"Majority baseline: {result['baseline']:f}"]
    if folds:
        lines.append(f"Standard deviation over the folds: {result['std']:f}")
    for metric, name in METRICS.items():
        if metric != "accuracy" and result[metric] is not None:
            lines.append(f"{name[0].upper()}{name[1:]}: {result[metric]:f}")
    chosen = [catalog.spelled_settings(settings) for settings in result["settings"] if settings]
    for settings in sorted(set(chosen), key=lambda text: (-chosen.count(text), text)):
        how_often = f" in {chosen.count(settings)} of the folds" * (len(chosen) > 1)
        lines.append(f"Settings: {settings}{how_often}")
    missed = scores.missed_classes(result, result["model"], options.balanced)
    return paragraphs("\n".join(lines), scores.mistakes(result), scores.class_table(result), missed)


def _pictures(
    options: Namespace, result: dict[str, Any], trial: Trial, predicted: Predictions
) -> dict[Path, bytes]:
    plots, (classes, actual) = classifier_plots, trial.scored.labels
    title, stem = f"{options.model} on {options.file.name}", f"{options.file.stem}_{options.model}"
    drawn = {"confusion": plots.confusion_plot(result["confusion"], classes, title)}
    curves = {name: (actual == k, predicted.probabilities[:, k]) for k, name in enumerate(classes)}
    drawn["roc"] = plots.roc_plot(curves, title)
    return {Path("output/evaluate", f"{stem}_{name}.png"): png for name, png in drawn.items()}
