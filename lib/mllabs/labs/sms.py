"""The Naive Bayes assignment on labelled messages, from the summary to the ROC curve."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from mllabs.evaluation import text_selection as selection
from mllabs.evaluation.metrics import (
    accuracy,
    area_under_roc,
    confusion_matrix,
    precision_recall_f1,
)
from mllabs.evaluation.splits import stratified_folds, stratified_split
from mllabs.evaluation.summary import STATISTICS, summarize
from mllabs.evaluation.validation import Predictions, predictions
from mllabs.features.normalizing import STOP_WORDS
from mllabs.features.tokens import Bag, bag_of_words
from mllabs.kernels.sums import sums_by_group
from mllabs.labs.arguments import check_argument_count, dataset_name, input_file
from mllabs.labs.lab import Options, Picture, Result
from mllabs.parsers.messages import Messages, read_messages
from mllabs.reports import classifier_plots, data_plots
from mllabs.reports.console import classification_report, paragraphs, table
from mllabs.reports.files import json_bytes, labels_bytes
from mllabs.support.arrays import Ints

USAGE = """\
Usage: python3 run_sms.py dataset
  dataset - base name of a message file in the input/ folder: .tsv, .csv or no extension"""

TEST_SHARE = 0.2
FOLDS = 5
SETTING_HEADER = ["normalization", "stop words", "model", "alpha", "cross-validated F1"]


def run(arguments: list[str], options: Options) -> Result:
    check_argument_count(arguments, 1)
    name = dataset_name(arguments[0])
    messages = read_messages(input_file(options.input, name, ".tsv", ".csv", "", ".txt"))
    y, bag = messages.labels, bag_of_words(messages.texts)
    variants = selection.text_variants(bag)
    training, test = split = stratified_split(y, TEST_SHARE, options.seed)
    folds = [
        (training[a], training[b]) for a, b in stratified_folds(y[training], FOLDS, options.seed)
    ]
    scores = selection.fold_f1_scores(variants, y, folds)
    best = selection.best_setting(scores)

    # The handout wants the best of each model on the test rows. The overall best comes first.
    finalists = dict.fromkeys(
        [best, *(selection.best_setting(scores, m) for m in selection.MODELS)]
    )
    outcomes = {
        s: predictions(*selection.trained_with(s, variants, y, split), 2) for s in finalists
    }
    measures = {setting: _measures(y[test], outcome) for setting, outcome in outcomes.items()}
    shown = list(scores) if options.trace else _best_of_each_variant(scores)
    text = paragraphs(
        _summary(messages, bag),
        table(SETTING_HEADER, ([*_spelled(s), float(np.mean(scores[s]))] for s in shown), 3),
        *(_test_report(s, s is best, measures[s], messages.classes[::-1]) for s in finalists),
    )
    record = {
        "classes": messages.classes[::-1],
        "training_rows": training,
        "test_rows": test,
        "best": best._asdict(),
        "test": [s._asdict() | measures[s] for s in finalists],
        "settings": [s._asdict() | {"f1": np.mean(f1), "fold_f1": f1} for s, f1 in scores.items()],
    }

    def path(ending: str) -> Path:
        return Path("output", "sms", name + ending)

    plots: dict[Path, Picture] = {
        path("_classes.png"): lambda: data_plots.class_bar_plot(
            messages.classes, np.bincount(y).tolist(), f"Classes of {name}"
        ),
        path("_cloud_negative.png"): partial(_cloud, messages, bag, 0),
        path("_cloud_positive.png"): partial(_cloud, messages, bag, 1),
        path("_roc.png"): lambda: classifier_plots.roc_plot(
            y[test],
            outcomes[best].probabilities,
            {1: messages.classes[1]},
            f"ROC curve on the test rows of {name}",
        ),
    }
    confusion = {
        path("_confusion.png"): lambda: classifier_plots.confusion_plot(
            measures[best]["confusion"], messages.classes[::-1], f"Naive Bayes on {name}"
        )
    }
    labels = labels_bytes(messages.classes[code] for code in outcomes[best].labels)
    return Result(
        text, {path(".labels"): labels, path(".json"): json_bytes(record, 1)}, plots, confusion
    )


def _measures(actual: Ints, outcome: Predictions) -> dict[str, Any]:
    confusion = confusion_matrix(1 - actual, 1 - outcome.labels, 2)  # spam first
    scores = {
        name: float(values[0]) for name, values in precision_recall_f1(confusion)._asdict().items()
    }
    area = area_under_roc(actual == 1, outcome.probabilities[:, 1])
    return scores | {"accuracy": accuracy(confusion), "auc": area, "confusion": confusion}


def _test_report(
    setting: selection.Setting, chosen: bool, measures: dict[str, Any], classes: list[str]
) -> str:
    normalization, stop_words, model, alpha = _spelled(setting)
    heading = f"{'Chosen' if chosen else 'Best of the other kind'}: {model}, alpha {alpha}"
    figures = [[measures[name] for name in ("precision", "recall", "f1", "auc")]]
    return paragraphs(
        f"{heading}, normalization {normalization}, stop words {stop_words}. On the test rows:\n"
        + table(["Precision", "Recall", "F1", "AUC"], figures, 0),
        classification_report(measures["confusion"], classes),
    )


def _spelled(setting: selection.Setting) -> list[str]:
    stop_words = "kept" if setting.keep_stop_words else "removed"
    return [setting.normalization, stop_words, setting.model, f"{setting.alpha:g}"]


def _best_of_each_variant(scores: dict[selection.Setting, list[float]]) -> list[selection.Setting]:
    variants = dict.fromkeys(setting[:2] for setting in scores)
    return [
        selection.best_setting({s: f1 for s, f1 in scores.items() if s[:2] == v}) for v in variants
    ]


def _summary(messages: Messages, bag: Bag) -> str:
    sizes = {
        "characters": np.array([len(t) for t in messages.texts], float),
        "tokens": bag.counts.sum(axis=1),
    }
    rows = [
        [
            f"{name}, {measure}",
            *(f"{v:.1f}" for v in summarize(values[messages.labels == code]).values()),
        ]
        for measure, values in sizes.items()
        for code, name in enumerate(messages.classes)
    ]
    counts = ", ".join(
        f"{n} {name}"
        for n, name in zip(np.bincount(messages.labels), messages.classes, strict=True)
    )
    return paragraphs(
        f"{len(messages.texts)} messages: {counts}", table(["per message", *STATISTICS], rows)
    )


def _cloud(messages: Messages, bag: Bag, code: int) -> bytes:
    totals = sums_by_group(bag.counts, messages.labels, 2)[code].tolist()
    counts = {
        word: count
        for word, count in zip(bag.words, totals, strict=True)
        if count and word.isalpha() and len(word) > 1 and word not in STOP_WORDS
    }
    return data_plots.word_cloud_plot(counts, f"Words of class {messages.classes[code]}")
