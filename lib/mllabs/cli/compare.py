"""mllabs compare"""

import time
from argparse import Namespace
from typing import Any

import numpy as np

from mllabs.cli import catalog, evaluate, loading
from mllabs.cli.parser import Parser
from mllabs.evaluation.scorecard import majority_accuracy, scorecard
from mllabs.evaluation.splits import stratified_folds
from mllabs.evaluation.validation import cross_validate
from mllabs.reports.console import paragraphs, table
from mllabs.reports.files import json_text
from mllabs.support.errors import DataError, FileError, note, quoted


def add_arguments(parser: Parser) -> None:
    loading.add_file_and_columns(parser)
    parser.add_seed()
    evaluate.add_folds(parser)


def run(options: Namespace) -> None:
    examples, source = loading.scored_set(options, in_folds=True)
    (classes, actual), label = examples.labels, loading.label_name(source)
    splits = stratified_folds(
        actual, options.folds or evaluate.FOLDS, options.seed, examples.groups
    )
    ranking: list[dict[str, Any]] = []
    unsuited = {}
    for name in catalog.MODELS:
        model, started = catalog.default_model(name, examples), time.perf_counter()
        try:
            predicted, accuracies, _ = cross_validate(model, {}, examples, splits, options.seed)
        except FileError:
            raise
        except DataError as error:
            unsuited[name] = str(error)
            note(f"{name} does not suit this file: {error}")
            continue
        seconds, card = time.perf_counter() - started, scorecard(actual, predicted, classes)
        measures = {"accuracy": card["accuracy"], "std": float(np.std(accuracies, ddof=1))}
        measures |= {"macro_f1": card["macro_f1"], "auc": card["auc"], "seconds": seconds}
        ranking.append({"model": name} | measures | {"fold_accuracy": accuracies})
    if not ranking:
        raise FileError(options.file, "no model suits this file")
    ranking.sort(key=lambda entry: -entry["accuracy"])
    baseline = majority_accuracy([(actual[a], actual[b]) for a, b in splits])
    record = {"label": label, "folds": len(splits), "baseline": baseline}
    record |= {"models": ranking, "unsuited": unsuited}
    rows = [[*list(entry.values())[:5], f"{entry['seconds']:.2f}"] for entry in ranking]
    method = f"Stratified {len(splits)}-fold cross-validation on {len(actual)} rows"
    method += f", predicting {quoted(label)}"
    ranks = table(["model", "accuracy", "std over folds", "macro F1", "AUC", "seconds"], rows)
    text = paragraphs(f"{method}\nMajority baseline: {baseline:.4f}", ranks)
    print(json_text(record, 2) if options.json else text)
