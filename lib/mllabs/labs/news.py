"""Bernoulli Naive Bayes on newsgroups: all groups, or one set of them against another."""

from functools import partial
from pathlib import Path

import numpy as np

from mllabs.estimators.naive_bayes import BernoulliNaiveBayes
from mllabs.labs.arguments import check_argument_count, dataset_name, input_file
from mllabs.labs.lab import Options, Result
from mllabs.labs.task import Task, classification_result, matrix_task
from mllabs.labs.traces.bayes import WordTrace
from mllabs.models.bernoulli import affine_weights
from mllabs.parsers.matlab.reader import read_groups, read_words
from mllabs.reports.console import paragraphs, table
from mllabs.reports.files import json_bytes, labels_bytes
from mllabs.support.arrays import Ints
from mllabs.support.errors import UsageError, quoted
from mllabs.tables.examples import Examples

USAGE = """\
Usage: python3 run_news.py dataset [negative positive]
  dataset - base name of the .mat, .vocab and .groups files in the input/ folder
  negative positive - the groups of class 0 and of class 1, like 1,16,20 17,18,19"""

LISTED_WORDS = 20


def load(arguments: list[str], options: Options) -> Task:
    check_argument_count(arguments, 1, 3)
    task = matrix_task(dataset_name(arguments[0]), options.input)
    if len(arguments) == 1:
        return task
    negative, positive = (_groups(text, task.training.labels.values) for text in arguments[1:])
    if negative & positive:
        raise UsageError(f"group {min(negative & positive)} is both negative and positive")

    def two_classes(examples: Examples) -> Examples:
        sides = [0 if g in negative else 1 if g in positive else -1 for g in examples.labels.values]
        relabelled = examples._replace(labels=examples.labels.recoded(["0", "1"], sides))
        if (examples.labels.codes < 0).all():  # nothing says which rows are in these groups
            return relabelled
        if not len(rows := np.flatnonzero(relabelled.labels.codes >= 0)):
            raise UsageError("no test row is in these groups")
        return relabelled.take(rows)

    return Task(f"{task.name}_binary", two_classes(task.training), two_classes(task.test))


def _groups(text: str, known: list[str]) -> set[str]:
    groups = {group.strip() for group in text.split(",")}
    if unknown := groups - set(known):
        listed = quoted(",".join(known), 80)
        raise UsageError(f"there is no group {quoted(min(unknown))}; the groups are {listed}")
    return groups


def run(arguments: list[str], options: Options) -> Result:
    task = load(arguments, options)
    model = task.trained(BernoulliNaiveBayes())
    predicted, path = model.predictAll(task.test.X), Path("output", "news", f"{task.name}.labels")
    groups = _group_names(arguments, task, options)
    trace = WordTrace(
        model, task.test.X, task.classes, partial(_words, arguments[0], task, options)
    )
    result = classification_result(
        task, predicted, path, "Bernoulli Naive Bayes", trace, names=groups
    )
    training_error = _error(model.predictAll(task.training.X), task.training)
    errors = f"Training error: {training_error:.5f}"
    errors += f"\nTest error: {_error(predicted, task.test):.5f}" if task.is_scored else ""
    legend = table(["class", "group"], zip(task.classes, groups, strict=True), 2) if groups else ""
    text = paragraphs(errors, result.text, legend)
    if len(arguments) == 1:
        return result._replace(text=text)

    words = read_words(input_file(options.input, arguments[0], ".vocab"), task.training.X.shape[1])
    bias, weights = affine_weights(model.log_prior(), *model.coins())
    lists = []
    for title, sign in ("largest", -1), ("smallest", 1):
        # Weights that are equal on paper are listed in vocabulary order.
        top = np.argsort(sign * weights.round(10), kind="stable")[:LISTED_WORDS].tolist()
        header = [f"{len(top)} {title} weights", "alpha_j"]
        lists.append(table(header, ([words[j], weights[j]] for j in top)))
        result.files[path.with_name(f"{task.name}_{title}.txt")] = labels_bytes(
            words[j] for j in top
        )
    affine = {"alpha_0": bias, "alpha": weights}
    result.files[path.with_name(f"{task.name}_weights.json")] = json_bytes(affine)
    return result._replace(text=paragraphs(text, f"alpha_0: {bias:.4f}", *lists))


def _error(predicted: Ints, examples: Examples) -> float:
    actual = examples.labels.codes
    return float(np.mean((predicted != actual)[actual >= 0]))


def _group_names(arguments: list[str], task: Task, options: Options) -> list[str]:
    try:
        names = read_groups(input_file(options.input, arguments[0], ".groups"))
    except UsageError:
        return []  # the handout has no need of this file
    members = arguments[1:] or task.classes
    return [", ".join(names.get(g.strip(), g) for g in groups.split(",")) for groups in members]


def _words(name: str, task: Task, options: Options) -> list[str]:
    """For the trace, which can do without the .vocab file."""
    try:
        return read_words(input_file(options.input, name, ".vocab"), task.training.X.shape[1])
    except UsageError:
        return [f"x{j + 1}" for j in range(task.training.X.shape[1])]
