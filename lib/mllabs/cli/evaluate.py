"""mllabs evaluate"""

from argparse import Namespace
from pathlib import Path
from typing import Any

import numpy as np

from mllabs.cli import catalog, loading
from mllabs.cli.parser import Parser, existing_file, whole_number
from mllabs.evaluation import validation
from mllabs.evaluation.scorecard import majority_accuracy, scorecard
from mllabs.evaluation.splits import stratified_folds
from mllabs.reports import classifier_plots
from mllabs.reports.console import accuracy_line, confusion_table, paragraphs, table
from mllabs.reports.files import json_text
from mllabs.support.arrays import Floats, Ints
from mllabs.support.errors import UsageError, note, quoted
from mllabs.support.writing import write_files

FOLDS = 10


def add_arguments(parser: Parser) -> None:
    catalog.add_model(parser)
    loading.add_file_and_columns(parser)
    parser.add_option("--test", "FILE", "test on this file, with no folds", existing_file)
    add_folds(parser)
    parser.add_switch("--plot", "draw the confusion matrix and the ROC curves in output/evaluate/")


def add_folds(parser: Parser) -> None:
    parser.add_option("--folds", "K", f"stratified folds (default {FOLDS})", whole_number(2))
    loading.add_groups(parser)
    parser.add_switch("--json", "print JSON")


def run(options: Namespace) -> None:
    if options.test and options.folds:
        raise UsageError("give --test or --folds, not both")
    grid = catalog.settings_grid(options)
    examples, source = loading.scored_set(options, not options.test or validation.is_search(grid))
    model, (classes, actual) = catalog.default_model(options.model, examples), examples.labels
    result: dict[str, Any] = {"model": options.model, "label": loading.label_name(source)}
    if options.test:
        test = loading.held_out_set(options.test, options, examples, source)
        trained = validation.tuned(model, grid, examples, options.seed)
        if getattr(test.X, "rows", None) is not None:  # a slice, since some rows had no label
            trained.encoder_.check_categories(test.X)
        result["baseline"] = majority_accuracy([(actual, test.labels.codes)])
        result["settings"] = [{name: getattr(trained, name) for name in grid}]
        classes, actual = test.labels
        predicted = validation.predictions(trained, test.X, len(classes))
    else:
        splits = stratified_folds(actual, options.folds or FOLDS, options.seed, examples.groups)
        validated = validation.cross_validate(model, grid, examples, splits, options.seed)
        predicted, accuracies, settings = validated
        result["baseline"] = majority_accuracy([(actual[a], actual[b]) for a, b in splits])
        result.update(settings=settings, folds=len(splits), fold_accuracy=accuracies)
    result.update(scorecard(actual, predicted, classes))
    if options.plot:
        _plot(options, result, actual, predicted.probabilities)
    print(json_text(result, 2) if options.json else _report(result))


def _report(result: dict[str, Any]) -> str:
    folds = result.get("folds")
    method = f"stratified {folds}-fold cross-validation" if folds else "the test file"
    lines = [f"{result['model']} predicting {quoted(result['label'])}, by {method}"]
    lines += [accuracy_line(result["confusion"]), f"Majority baseline: {result['baseline']:f}"]
    if folds:
        deviation = np.std(result["fold_accuracy"], ddof=1)
        lines.append(f"Standard deviation over the folds: {deviation:f}")
    if result["auc"] is not None:
        lines.append(f"AUC: {result['auc']:f}")
    chosen = [catalog.spelled_settings(settings) for settings in result["settings"] if settings]
    for settings in sorted(set(chosen), key=lambda text: (-chosen.count(text), text)):
        how_often = f" in {chosen.count(settings)} of the folds" * (len(chosen) > 1)
        lines.append(f"Settings: {settings}{how_often}")
    rows = [[name, *scores.values()] for name, scores in result["per_class"].items()]
    per_class = table(["class", "precision", "recall", "F1", "AUC", "rows"], rows)
    confusion = confusion_table(result["confusion"], result["classes"])
    return paragraphs("\n".join(lines), confusion, per_class)


def _plot(options: Namespace, result: dict[str, Any], actual: Ints, probabilities: Floats) -> None:
    plots, classes = classifier_plots, result["classes"]
    title, stem = f"{options.model} on {options.file.name}", f"{options.file.stem}_{options.model}"
    pictures = {"confusion": plots.confusion_plot(result["confusion"], classes, title)}
    pictures["roc"] = plots.roc_plot(actual, probabilities, dict(enumerate(classes)), title)
    files = {Path("output/evaluate", f"{stem}_{name}.png"): png for name, png in pictures.items()}
    write_files(files.items())
    note(f"drew {' and '.join(map(str, files))}")
