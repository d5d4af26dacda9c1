"""Multinomial Naive Bayes on mail in the Enron layout."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from mllabs.estimators.naive_bayes import MultinomialNaiveBayes
from mllabs.evaluation.metrics import accuracy, confusion_matrix
from mllabs.labs.arguments import dataset_and_rest, input_file, positive_number
from mllabs.labs.lab import Options, Result
from mllabs.labs.traces.bayes import WordTrace
from mllabs.parsers import enron
from mllabs.reports.classifier_plots import confusion_plot
from mllabs.reports.console import classification_report, paragraphs, table
from mllabs.reports.files import json_bytes
from mllabs.support.arrays import Ints, Matrix
from mllabs.support.errors import UsageError

USAGE = """\
Usage: python3 run_spam.py dataset [alpha ...]
  dataset - name of a folder in the input/ folder, in the Enron layout
  alpha - smoothing values to try; with none there is no smoothing"""

CLASSES = ["ham", "spam"]
SPAM_FIRST = [1, 0]  # the handout gives a tie to spam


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
        table(["alpha", "train %", "validation %", "test %"], rows),
        f"Test set{chosen}\n{classification_report(confusion, CLASSES)}",
    )
    draw = partial(confusion_plot, confusion, CLASSES, f"Multinomial Naive Bayes on {arguments[0]}")
    picture = Path("output", "spam", f"{arguments[0]}_{path.stem}_confusion.png")
    answer = json_bytes([value for row in rows for value in row[1:]])
    trace = WordTrace(model, splits[2].counts, CLASSES, partial(_words, folder))
    return Result(text, {path: answer}, trace, extra_pictures={picture: draw})


def _words(folder: Path) -> list[str]:
    return [word for _, word in sorted(enron.read_vocabulary(folder / enron.VOCABULARY).items())]
