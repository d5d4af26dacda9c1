"""The Naive Bayes assignment on labelled messages, from the summary to the ROC curve."""

from pathlib import Path
from typing import Any

import numpy as np

from mllabs.evaluation import metrics
from mllabs.evaluation import text_selection as selection
from mllabs.evaluation.scorecard import Predictions
from mllabs.evaluation.splits import stratified_folds, stratified_split
from mllabs.evaluation.summary import STATISTICS, summarize, telling_words
from mllabs.evaluation.text_selection import Setting
from mllabs.evaluation.validation import predictions
from mllabs.features.normalizing import normalizer
from mllabs.features.tokens import Bag, bag_of_words, used_columns
from mllabs.labs.arguments import check_argument_count, dataset_name, input_file
from mllabs.labs.lab import Options, Picture, Result
from mllabs.labs.traces.bayes import WordTrace
from mllabs.parsers.messages import Messages, read_messages
from mllabs.reports.classifier_plots import confusion_plot, roc_plot
from mllabs.reports.console import classification_report, paragraphs, table
from mllabs.reports.data_plots import class_bar_plot, word_cloud_plot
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
    folds = stratified_folds(y[training], FOLDS, options.seed)
    scores = selection.fold_f1_scores(variants, y, [(training[a], training[b]) for a, b in folds])
    best = selection.best_setting(scores)

    # The handout wants the best of each model on the test rows. The overall best comes first.
    of_each_model = (selection.best_setting(scores, model) for model in selection.MODELS)
    finalists = dict.fromkeys([best, *of_each_model])
    trained = {s: selection.trained_with(s, variants, y, split) for s in finalists}
    outcomes = {s: predictions(model, held, 2) for s, (model, held) in trained.items()}
    measures = {setting: _measures(y[test], outcome) for setting, outcome in outcomes.items()}
    shown = _best_of_each_variant(scores)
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

    classes, sizes, chosen = messages.classes, np.bincount(y).tolist(), outcomes[best]
    curves = {s.model: (y[test] == 1, each.probabilities[:, 1]) for s, each in outcomes.items()}
    roc = curves, f"ROC curves for {classes[1]} on the test rows of {name}"
    plots: dict[Path, Picture] = {
        path("_classes.png"): lambda: class_bar_plot(classes, sizes, f"Classes of {name}"),
        path("_cloud_negative.png"): lambda: _cloud(messages, 0),
        path("_cloud_positive.png"): lambda: _cloud(messages, 1),
        path("_roc.png"): lambda: roc_plot(*roc),
    }
    confusion = measures[best]["confusion"], classes[::-1], f"Naive Bayes on {name}"
    labels = labels_bytes(classes[code] for code in chosen.labels)
    files = {path(".labels"): labels, path(".json"): json_bytes(record, 1)}
    trace = WordTrace(*trained[best], classes, lambda: _vocabulary(bag, best, training))
    extra = {path("_confusion.png"): lambda: confusion_plot(*confusion)}
    return Result(text, files, trace, plots, extra)


def _vocabulary(bag: Bag, setting: Setting, training: Ints) -> list[str]:
    own = bag.respelled(normalizer(*setting[:2]))
    return [own.words[j] for j in used_columns(own.counts[training])] or ["(none)"]


def _measures(actual: Ints, outcome: Predictions) -> dict[str, Any]:
    confusion = metrics.confusion_matrix(1 - actual, 1 - outcome.labels, 2)  # spam first
    by_class = metrics.precision_recall_f1(confusion)._asdict()
    scores = {name: float(values[0]) for name, values in by_class.items()}
    area = metrics.area_under_roc(actual == 1, outcome.probabilities[:, 1])
    return scores | {"accuracy": metrics.accuracy(confusion), "auc": area, "confusion": confusion}


def _test_report(setting: Setting, chosen: bool, measures: Any, classes: list[str]) -> str:
    normalization, stop_words, model, alpha = _spelled(setting)
    heading = f"{'Chosen' if chosen else 'Best of the other kind'}: {model}, alpha {alpha}"
    heading += f", normalization {normalization}, stop words {stop_words}. On the test rows:\n"
    figures = [[measures[name] for name in ("precision", "recall", "f1", "auc")]]
    scores = table(["Precision", "Recall", "F1", "AUC"], figures, 0)
    return paragraphs(heading + scores, classification_report(measures["confusion"], classes))


def _spelled(setting: Setting) -> list[str]:
    stop_words = "kept" if setting.keep_stop_words else "removed"
    return [setting.normalization, stop_words, setting.model, f"{setting.alpha:g}"]


def _best_of_each_variant(scores: dict[Setting, list[float]]) -> list[Setting]:
    variants = dict.fromkeys(setting[:2] for setting in scores)
    groups = ({s: f1 for s, f1 in scores.items() if s[:2] == variant} for variant in variants)
    return list(map(selection.best_setting, groups))


def _summary(messages: Messages, bag: Bag) -> str:
    lengths, y = np.array([len(text) for text in messages.texts], float), messages.labels
    rows = [
        [f"{name}, {measure}", *(f"{v:.1f}" for v in summarize(values[y == code]).values())]
        for measure, values in (("characters", lengths), ("tokens", bag.counts.sum(axis=1)))
        for code, name in enumerate(messages.classes)
    ]
    counts = ", ".join(f"{np.sum(y == code)} {name}" for code, name in enumerate(messages.classes))
    return paragraphs(f"{len(y)} messages: {counts}", table(["per message", *STATISTICS], rows))


def _cloud(messages: Messages, code: int) -> bytes:
    counts = telling_words(messages.texts, messages.labels == code)
    return word_cloud_plot(counts, f"Words that mark the class {messages.classes[code]}")
