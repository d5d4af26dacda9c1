"""What `evaluate` and `compare` share: the rows to score a model on, and scoring it."""

from argparse import Namespace
from typing import Any, NamedTuple

import numpy as np

from mllabs.cli import catalog, loading
from mllabs.cli.parser import Parser, existing_file, whole_number
from mllabs.evaluation import validation
from mllabs.evaluation.scorecard import Predictions, majority_accuracy, scorecard
from mllabs.evaluation.splits import Split, stratified_folds
from mllabs.evaluation.validation import SettingsGrid
from mllabs.support.errors import FileError, UsageError, quoted
from mllabs.tables.examples import Examples

FOLDS = 10


class Trial(NamedTuple):
    label: str
    training: Examples
    scored: Examples  # the test file's rows, or else the training rows, each in its turn
    splits: list[Split]  # none with a test file

    def baseline(self) -> float:
        y = self.training.labels.codes
        pairs = [(y[a], y[b]) for a, b in self.splits] or [(y, self.scored.labels.codes)]
        return majority_accuracy(pairs)


def add_arguments(parser: Parser) -> None:
    parser.add_option("--test", "FILE", "test on this file, with no folds", existing_file)
    parser.add_option("--folds", "K", f"stratified folds (default {FOLDS})", whole_number(2))
    loading.add_groups(parser)
    catalog.add_goal(parser)
    parser.add_switch("--json", "print JSON")


def trial_of(options: Namespace, searches: bool) -> Trial:
    if options.test and options.folds:
        raise UsageError("give --test or --folds, not both")
    training, source = loading.training_set(options, in_folds=searches or not options.test)
    label, (classes, y) = loading.label_name(source), training.labels
    if (y == y[0]).all():
        cause = (
            f"there is only one class to score: {quoted(label)} is always {quoted(classes[y[0]])}"
        )
        raise FileError(options.file, cause + ". Name the class with --label" * bool(source))
    if options.test:
        return Trial(
            label, training, loading.held_out_set(options.test, options, training, source), []
        )
    splits = stratified_folds(y, options.folds or FOLDS, options.seed, training.groups)
    return Trial(label, training, training, splits)


def scored(
    name: str, grid: SettingsGrid, trial: Trial, options: Namespace
) -> tuple[dict[str, Any], Predictions]:
    """The model's scorecard, with its settings, and the predictions that it is of."""
    model, goal = catalog.model_for(name, trial.training, options), catalog.goal_of(options)
    (classes, actual), X = trial.scored.labels, trial.scored.X
    if trial.splits:
        predicted, accuracies, settings = validation.cross_validate(
            model, grid, trial.training, trial.splits, options.seed, goal
        )
        record = {"settings": settings, "folds": len(settings), "fold_accuracy": accuracies}
        record["std"] = float(np.std(accuracies, ddof=1))
    else:
        trained = validation.tuned(model, grid, trial.training, options.seed, goal)
        if getattr(X, "rows", None) is not None:  # a slice, since some rows had no label
            trained.encoder_.check_categories(X)
        predicted = validation.predictions(trained, X, len(classes))
        record = {"settings": [validation.chosen(trained, grid)]}
    return record | scorecard(actual, predicted, classes), predicted
