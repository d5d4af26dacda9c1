"""Multinomial Naive Bayes on mail in the Enron layout."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from mllabs.estimators.naive_bayes import MultinomialNaiveBayes
from mllabs.evaluation.metrics import accuracy, confusion_matrix
from mllabs.labs.arguments import dataset_and_rest, input_file, positive_number
from mllabs.labs.lab import Options, Result
from mllabs.models.multinomial import log_probabilities
from mllabs.parsers import enron
from mllabs.reports.classifier_plots import confusion_plot
from mllabs.reports.console import classification_report, paragraphs, table
from mllabs.reports.files import json_bytes
from mllabs.reports.traces import prior_trace, score_trace
from mllabs.support.arrays import Ints, Matrix
from mllabs.support.errors import UsageError

USAGE = """\
Usage: python3 run_spam.py dataset [alpha ...]
  dataset - name of a folder in the input/ folder, in the Enron layout
  alpha - smoothing values to try; with none there is no smoothing"""

CLASSES = ["ham", "spam"]
SPAM_FIRST = [1, 0]  # the handout gives a tie to spam
TRACED_WORDS = 20


def load(arguments: list[str], options: Options) -> tuple[list[enron.Mails], list[float]]:
    """The three splits, and the smoothings to try."""
    name, rest = dataset_and_rest(arguments)
    smoothings = [positive_number(text, "alpha") for text in rest]
    folder = options.input / name
    if not os.path.isdir(folder):
        raise UsageError(f"the folder {folder} does not exist")
    for file in enron.FILES:
        input_file(folder, file, "")
    return enron.read_corpus(folder), smoothings or [0.0]


def counted(training: enron.Mails) -> MultinomialNaiveBayes:
    return MultinomialNaiveBayes().train(training.counts, training.labels, SPAM_FIRST)


def confusions(predict: Callable[[Matrix], Ints], splits: list[enron.Mails]) -> list[Ints]:
    return [confusion_matrix(split.labels, predict(split.counts), 2) for split in splits]


def percents(confusions: list[Ints]) -> list[float]:
    return [100 * accuracy(confusion) for confusion in confusions]


def run(arguments: list[str], options: Options) -> Result:
    splits, smoothings = load(arguments, options)
    model = counted(splits[0])
    results = [confusions(model.with_smoothing(alpha).predictAll, splits) for alpha in smoothings]
    rows = [[f"{a:g}", *percents(r)] for a, r in zip(smoothings, results, strict=True)]
    best = max(range(len(results)), key=lambda position: accuracy(results[position][1]))
    chosen = f", with alpha {smoothings[best]:g}, the best on validation" if arguments[1:] else ""
    confusion, path = results[best][2], Path("nb2.json" if arguments[1:] else "nb1.json")
    model, folder = model.with_smoothing(smoothings[best]), options.input / arguments[0]
    text = paragraphs(
        _trace(model, folder, splits[2]) if options.trace else "",
        table(["alpha", "train %", "validation %", "test %"], rows),
        f"Test set{chosen}\n{classification_report(confusion, CLASSES)}",
    )
    draw = partial(confusion_plot, confusion, CLASSES, f"Multinomial Naive Bayes on {arguments[0]}")
    picture = Path("output", "spam", f"{arguments[0]}_{path.stem}_confusion.png")
    answer = json_bytes([value for row in rows for value in row[1:]])
    return Result(text, {path: answer}, extra_pictures={picture: draw})


def _trace(model: MultinomialNaiveBayes, folder: Path, test: enron.Mails) -> str:
    vocabulary = sorted(enron.read_vocabulary(folder / enron.VOCABULARY).items())
    ham, spam = model.learned.word_counts.astype(int)
    logs = log_probabilities(model.word_probabilities())
    rows = [
        [*vocabulary[j], ham[j], spam[j], f"{logs[0, j]:.8g}", f"{logs[1, j]:.8g}"]
        for j in range(min(TRACED_WORDS, len(vocabulary)))
    ]
    header = ["id", "word", "in ham", "in spam", "log p(word|ham)", "log p(word|spam)"]
    totals = f"Words in ham: {ham.sum()}; in spam: {spam.sum()}; vocabulary: {len(vocabulary)}"
    scores = score_trace(model.scores(test.counts), CLASSES)
    return paragraphs(prior_trace(model, CLASSES), totals, table(header, rows, 2), scores)
